"""Figures that SimpleScalar spreads over several statistics, and the command behind a row."""

import shlex
from functools import cache
from pathlib import PurePosixPath
from typing import Any

import pandas as pd


def direction_accuracy(rows: pd.DataFrame) -> "pd.Series[float]":
    """The share of branches whose direction was predicted; missing for `perfect`."""
    # The statistic's name starts with the predictor's, so a row has at most one of these.
    rates = [column for column in rows if str(column).endswith(".bpred_dir_rate")]
    return rows[rates].astype(float).max(axis=1)


def command_lines(rows: pd.DataFrame, simulator: dict[str, Any]) -> list[str]:
    """Shell commands that repeat the runs, from the folder that holds `results/`."""
    # A real simulator passes its environment to the guest, which would move the stack.
    launch = "hashscalar-sim" if simulator["builtin"] else 'env -i "$(command -v sim-outorder)"'

    @cache
    def around_options(program: str, args: str, stdin: str) -> tuple[str, str]:
        path = PurePosixPath(program)
        guest = f"{shlex.quote(path.name)} {args}".rstrip()
        source = shlex.quote(stdin or "/dev/null")
        return f"(cd {shlex.quote(str(path.parent))} && {launch}", f"{guest}) < {source}"

    columns = (rows[name].fillna("").tolist() for name in ("options", "program", "args", "stdin"))
    commands = []
    for options, *run in zip(*columns, strict=True):
        before, after = around_options(*run)
        commands.append(" ".join(part for part in (before, options, after) if part))
    return commands
