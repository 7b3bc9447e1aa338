"""Block size (the paper's Figure 1), associativity (Table 2) and the L2 (Figure 2)."""

import math
from itertools import pairwise, product
from typing import Any

import pandas as pd

from hashscalar.analyse import Results
from hashscalar.report import Column, Report, Verdict
from hashscalar.report.formats import fixed, listing, percent, span
from hashscalar.report.plots import Chart

from .terms import (
    CLOSE,
    FINE_GAIN,
    HASHES,
    ISAS,
    KB,
    L1_SIZES,
    LARGE,
    LEAD,
    LITTLE,
    MEDIUM,
    NONE,
    PAPER,
    RATIO,
    SMALL,
    WHOLE_PERCENT,
    ByHash,
    both_caches,
    by_hash,
    code_bytes,
    hash_names,
    is_close,
    kilobytes,
    overflowing_hashes,
    statistic,
    triple,
)

WAYS = {"1": "Direct", "2": "2-way", "4": "4-way", "full": "Full"}
PAPER_BLOCKS = (16, 32, 64)
AMAT = fixed(3)
SIZE_LABEL = "L1 caches, instruction and data together"


def analyse(results: Results, report: Report) -> None:
    _blocks(results, report)
    _associativity_table(results, report)
    _judge_small_cache(results, report)
    _judge_associativity(results, report)
    _judge_misses(results, report)
    _second_level(results, report)


def _named(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows under the names that the report prints, the leading ISA first."""
    rows = rows[rows["workload"].isin(HASHES)]
    return pd.DataFrame(
        {
            "isa": pd.Categorical(rows["isa"].map(ISAS), list(ISAS.values())),
            "hash": rows["workload"].map(HASHES),
            "l1_total": rows["l1.size"].map(both_caches),
        },
        index=rows.index,
    )


def _blocks(results: Results, report: Report) -> None:
    runs = results.rows("blocks")
    misses = (runs["il1.misses"] + runs["dl1.misses"]).astype(float)
    rate = misses / (runs["il1.accesses"] + runs["dl1.accesses"]).astype(float)
    data = _named(runs).assign(block_bytes=runs["l1.block"], miss_percent=100 * rate)
    chart = Chart(
        frame=data,
        x="block_bytes",
        y="miss_percent",
        series="l1_total",
        column="hash",
        row="isa",
        xlabel="Block size, bytes",
        ylabel="L1 miss rate, %",
        log=True,
        panel_inches=1.3,
    )
    report.figure("figure-1", chart.lines(), data)

    lead = runs[runs["isa"] == LEAD]
    keys = zip(lead["workload"], lead["l1.size"], lead["l1.block"], strict=True)
    rates = dict(zip(keys, rate[lead.index], strict=True))
    cases = list(product(HASHES, L1_SIZES))
    best_64 = [rates[h, s, 64] <= min(rates[h, s, b] for b in PAPER_BLOCKS) for h, s in cases]
    better_128 = [rates[h, s, 128] < rates[h, s, 64] for h, s in cases]
    report.claim(
        "blocks",
        Verdict.of(best_64),
        ours=f"It does in {sum(best_64)} of {len(cases)} pairs of hash and size. The 128-byte "
        f"blocks that the paper could not run miss less again in {sum(better_128)} of them.",
        test="64 bytes has the lowest miss rate of the three, for each hash and size.",
    )
    factors = by_hash(lambda h: rates[h, SMALL, 16] / rates[h, SMALL, 128])
    report.facts["block_factor"] = triple(factors, fixed(1))
    at_64 = {s: {h: rates[h, s, 64] for h in HASHES} for s in L1_SIZES}
    report.claim(
        "largest-cache",
        Verdict.of(
            rates[h, LARGE, b] <= (1 + NONE) * min(rates[h, s, b] for s in L1_SIZES)
            for h, b in product(HASHES, PAPER_BLOCKS)
        ),
        ours="With 64-byte blocks the miss rates are "
        + "; ".join(f"{triple(at_64[s], percent(3))} at {both_caches(s)}" for s in L1_SIZES)
        + ".",
        test="no smaller cache has a lower miss rate. A tie counts as agreement.",
    )


def _amat(results: Results, l1_size: int, ways: str, column: str = "amat_eq1") -> ByHash:
    return statistic(results, column, "associativity", {"l1.size": l1_size, "l1.assoc": ways})


def _associativity_table(results: Results, report: Report) -> None:
    published = report.published("table-2").set_index(["workload", "total_kb", "assoc"])["amat"]
    rows, plotted = [], []
    for workload, l1_size in product(HASHES, L1_SIZES):
        row: dict[str, Any] = {"hash": HASHES[workload], "l1_total": both_caches(l1_size)}
        for source, ways in product(("paper", *ISAS), WAYS):
            if source == "paper":
                amat = published[workload, 2 * l1_size // KB, ways]
            else:
                point = {"l1.size": l1_size, "l1.assoc": ways}
                run = results.row("associativity", point, workload=workload, isa=source)
                amat, row[f"{source}_{ways}_real"] = run["amat_eq1"], run["amat"]
            row[f"{source}_{ways}"] = amat
            if l1_size == SMALL:
                plotted.append((HASHES[workload], ISAS.get(source, PAPER), WAYS[ways], amat))
        rows.append(row)
    table = pd.DataFrame(rows)
    for name, suffix, sources in (
        ("table-2", "", {"paper": PAPER, **ISAS}),
        ("table-2-real-latencies", "_real", ISAS),
    ):
        columns = [Column("hash", "Hash"), Column("l1_total", "Size")] + [
            Column(f"{source}_{ways}{suffix}", ways.title(), AMAT, title)
            for source, title in sources.items()
            for ways in WAYS
        ]
        report.table(name, table[[column.key for column in columns]], columns, merge=1)
    data = pd.DataFrame(plotted, columns=["hash", "source", "ways", "amat_eq1"])
    chart = Chart(
        frame=data, x="ways", y="amat_eq1", series="source", column="hash", ylabel="AMAT, cycles"
    )
    report.figure("small-cache", chart.lines(), data)


def _judge_small_cache(results: Results, report: Report) -> None:
    published = report.published("table-2").set_index(["workload", "total_kb", "assoc"])["amat"]
    ours = {ways: _amat(results, SMALL, ways) for ways in WAYS}
    close = [
        workload
        for workload in HASHES
        if all(is_close(ours[w][workload] - 1, published[workload, 16, w] - 1) for w in WAYS)
    ]
    ranges = (f"{span((ours[w][h] for w in WAYS), RATIO)} for {HASHES[h]}" for h in HASHES)
    report.claim(
        "small-cache",
        Verdict.of(workload in close for workload in HASHES),
        ours=f"We get {listing(ranges)}. That is close for {hash_names(close)}.",
        test=f"the time beyond a hit is within {WHOLE_PERCENT(CLOSE)} of the paper's, at every "
        "associativity.",
    )
    code = by_hash(lambda h: code_bytes(results, h, LEAD, "O2"))
    rising = [h for h in HASHES if ours["full"][h] > (1 + NONE) * ours["1"][h]]
    overflowing = overflowing_hashes(results, "O2", SMALL)
    report.facts["small_cache"] = {
        "close": hash_names(close),
        "code": triple(code, kilobytes),
        "overflowing": hash_names(overflowing) if overflowing else None,
        "rising": hash_names(rising) if rising else None,
        "md5_fits": "md5" not in close and code["md5"] <= SMALL,
        "equation": triple(ours["2"], AMAT),
        "real": triple(_amat(results, SMALL, "2", "amat"), AMAT),
    }


def _judge_associativity(results: Results, report: Report) -> None:
    amat = {(s, w): _amat(results, s, w) for s, w in product(L1_SIZES, WAYS)}
    spreads = [
        {h: max(amat[s, w][h] for w in WAYS) - min(amat[s, w][h] for w in WAYS) for h in HASHES}
        for s in L1_SIZES
    ]
    report.claim(
        "associativity",
        Verdict.of(
            large[h] <= small[h] + NONE for small, large in pairwise(spreads) for h in HASHES
        ),
        ours=f"Across the four associativities, AMAT spans {triple(spreads[0], AMAT)} cycles at "
        f"{both_caches(SMALL)} and {triple(spreads[-1], AMAT)} at {both_caches(LARGE)}.",
        test="the span does not grow with the size.",
    )
    excess = {
        point: [amat[point][h] / min(times[h] for times in amat.values()) - 1 for h in HASHES]
        for point in ((LARGE, "1"), (MEDIUM, "full"), (MEDIUM, "1"))
    }

    def standing(excesses: list[float]) -> str:
        bound = math.ceil(1e4 * max(excesses)) / 1e4
        return f"come within {percent(2)(bound)} of" if bound else "reach"

    named = excess[LARGE, "1"] + excess[MEDIUM, "full"]
    report.claim(
        "enough-cache",
        Verdict.of(each < NONE for each in named),
        ours=f"Both {standing(named)} the lowest AMAT in the table. Direct-mapped caches "
        f"of {both_caches(MEDIUM)} {standing(excess[MEDIUM, '1'])} it.",
        test="no other cache is measurably better.",
    )


def _judge_misses(results: Results, report: Report) -> None:
    code, data = (_amat(results, SMALL, "2", f"{cache}.misses") for cache in ("il1", "dl1"))
    worst = max(HASHES, key=lambda workload: code[workload] + data[workload])
    verdict = Verdict.of(data[workload] > code[workload] for workload in HASHES)
    report.claim(
        "data-misses",
        verdict,
        ours=f"At {both_caches(SMALL)}, 2-way, the instruction cache misses "
        f"{triple(code, fixed(0))} times and the data cache {triple(data, fixed(0))} times.",
        test="most misses are in the data cache.",
    )
    report.facts["misses"] = {
        "instructions": verdict is Verdict.DIFFERS,
        "worst": HASHES[worst],
        "code": fixed(0)(code[worst]),
        "data": fixed(0)(data[worst]),
    }


def _second_level(results: Results, report: Report) -> None:
    kinds = {
        "No L2": ("second-level", {"l2": "none"}),
        "L2 twice the L1s": ("second-level-doubled", {}),
        "Default L2": ("second-level", {"l2": "default"}),
    }
    figures = ["cycles_per_byte", "amat", "amat_eq1"]
    runs = {kind: results.rows(*where) for kind, where in kinds.items()}
    data = pd.concat(
        _named(rows).assign(l2=kind).join(rows[figures]) for kind, rows in runs.items()
    )
    chart = Chart(
        frame=data,
        x="l1_total",
        y="cycles_per_byte",
        series="l2",
        column="hash",
        row="isa",
        xlabel=SIZE_LABEL,
        ylabel="Cycles per byte",
        panel_inches=1.15,
    )
    report.figure("figure-2", chart.bars(), data)

    def figure(kind: str, l1_size: int, name: str = "sim_cycle") -> ByHash:
        experiment, settings = kinds[kind]
        return statistic(results, name, experiment, {"l1.size": l1_size, **settings})

    def slowdown(kind: str, l1_size: int) -> ByHash:
        return by_hash(lambda h: figure(kind, l1_size)[h] / figure("Default L2", l1_size)[h])

    doubled = [
        1 / ratio - 1 for s in L1_SIZES for ratio in slowdown("L2 twice the L1s", s).values()
    ]
    report.claim(
        "second-level",
        Verdict.of(abs(change) < LITTLE for change in doubled),
        ours=f"An L2 of twice the L1s' size changes the speed by {span(doubled, FINE_GAIN)}. "
        f"With no L2, the hashes take {triple(slowdown('No L2', SMALL), RATIO)} times as long at "
        f"{both_caches(SMALL)}, and {triple(slowdown('No L2', MEDIUM), RATIO)} at "
        f"{both_caches(MEDIUM)}.",
        test="the doubled and the default L2 differ little.",
    )
    slower = slowdown("No L2", SMALL)
    worst = max(HASHES, key=lambda workload: slower[workload])
    report.facts["no_l2"] = {"hash": HASHES[worst], "slowdown": RATIO(slower[worst])} | {
        f"{name}_{key}": AMAT(figure(kind, SMALL, name)[worst])
        for name in ("amat", "amat_eq1")
        for key, kind in (("without", "No L2"), ("with", "Default L2"))
    }
