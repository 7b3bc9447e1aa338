"""The names, thresholds and look-ups that the sections share."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from hashscalar.analyse import Results
from hashscalar.report.formats import Format, fixed, listing, percent, size

HASHES = {"md5": "MD5", "ripemd160": "RIPEMD-160", "sha1": "SHA-1"}
ISAS = {"pisa": "PISA", "alpha": "Alpha"}
LEAD = "pisa"
PAPER = "Paper"

KB = 1024
SMALL, MEDIUM, LARGE = L1_SIZES = (8 * KB, 32 * KB, 128 * KB)

# What the paper's words are taken to mean, for every claim alike.
NONE = 0.005
LITTLE = 0.05
CLOSE = 0.25

GAIN = percent(1, signed=True)
FINE_GAIN = percent(2, signed=True)
RATIO = fixed(2)
WHOLE_PERCENT = percent(0)

_SLASH = "\N{NARROW NO-BREAK SPACE}/\N{NARROW NO-BREAK SPACE}"

ByHash = dict[str, float]


def by_hash(figure: Callable[[str], float]) -> ByHash:
    return {workload: float(figure(workload)) for workload in HASHES}


def statistic(
    results: Results, name: str, experiment: str, settings: Mapping[str, Any], isa: str = LEAD
) -> ByHash:
    """One column of one point, for each hash."""
    return by_hash(lambda hash_: results.row(experiment, settings, workload=hash_, isa=isa)[name])


def default_run(results: Results, workload: str, isa: str, opt: str = "O2") -> dict[str, Any]:
    return results.row("compiler", workload=workload, isa=isa, opt=opt)


def code_bytes(results: Results, workload: str, isa: str, opt: str) -> int:
    """The size of the compression function."""
    return int(results.program(workload, isa, opt)["functions"]["hash_compress"])


def overflowing_hashes(results: Results, opt: str, cache_bytes: int) -> list[str]:
    return [name for name in HASHES if code_bytes(results, name, LEAD, opt) > cache_bytes]


def default_il1_bytes(results: Results) -> int:
    return int(default_run(results, "md5", LEAD)["il1.size"])


def triple(values: Mapping[Any, float], show: Format) -> str:
    """The three hashes' figures, in the order that the report announces."""
    texts = [show(values[workload]) for workload in HASHES]
    unit = texts[-1].lstrip("+−0123456789.,")
    if all(text.endswith(unit) for text in texts):
        texts[:-1] = [text.removesuffix(unit) for text in texts[:-1]]
    return _SLASH.join(texts)


def hash_names(workloads: Iterable[str]) -> str:
    return listing((HASHES[workload] for workload in workloads), empty="no hash")


def is_close(ours: float, published: float) -> bool:
    return abs(ours / published - 1) <= CLOSE


def kilobytes(count: float) -> str:
    return fixed(1)(count / KB) + "\N{NO-BREAK SPACE}KB"


def level_name(opt: str) -> str:
    return "-" + opt.replace("-unroll", " unrolled")


def both_caches(l1_size: float) -> str:
    """A size as the paper states it: the instruction and data caches together."""
    return size(2 * l1_size)
