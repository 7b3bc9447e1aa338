"""Where an experiment's runs succeed, but do not measure what their rows seem to say."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from hashscalar.plan.rows import Row, window_of
from hashscalar.workloads import Workload, files_named_by


def find_cautions(rows: Sequence[Row], folder: Path) -> list[tuple[str, str]]:
    """Each one's name and message. `folder` is the study's."""
    programs = dict.fromkeys(row.program for row in rows)
    found = [caution for p in programs for caution in _of_workload(p.workload, folder)]
    if any(map(_compares_parts_of_different_code, rows)):
        message = (
            "A window of instructions covers different work in different binaries, so a speedup "
            "from one level or workload to another says nothing about run time. "
            "Run those to the end, on a smaller input."
        )
        found.append(("window-over-different-code", message))
    return list(dict.fromkeys(found))


def _of_workload(workload: Workload, folder: Path) -> Iterator[tuple[str, str]]:
    for name in files_named_by(workload.args, folder):
        if name not in workload.files and name != workload.program_name:
            yield (
                "file-not-declared",
                f"'{workload.name}' is given the name of the file {name}, but runs in a private "
                "folder without it. If it reads that file, list it under `files`.",
            )
    if levels := [flag for flag in workload.flags if flag.startswith("-O")]:
        yield (
            "flags-override-opt",
            f"'{workload.name}' is built at {levels[-1]}, whatever `opt` says, because its "
            "`flags` come last. Give the level as `opt`.",
        )


def _compares_parts_of_different_code(row: Row) -> bool:
    if not row.baseline or row.baseline[0] is row.program:
        return False
    other, options = row.baseline
    is_part = row.program.guest.window or window_of(options)
    return bool(is_part) and other.binary != row.program.binary
