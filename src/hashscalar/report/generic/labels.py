"""Headings and formats for the columns of the runs table."""

import numbers
from functools import partial
from typing import Any

import pandas as pd

from hashscalar.analyse.experiment import is_cache_size
from hashscalar.report.document import Column
from hashscalar.report.formats import fixed, percent, plain, prefixed, shortened, size

_KNOWN = {
    column.key: column
    for column in (
        Column("program", "Program"),
        Column("point", "Point"),
        Column("isa", "ISA"),
        Column("sim_num_insn", "Instructions"),
        Column("sim_cycle", "Cycles"),
        Column("sim_IPC", "IPC", fixed(3)),
        Column("speedup", "Speedup", fixed(3)),
        Column("il1.miss_rate", "I-cache misses", percent(2)),
        Column("dl1.miss_rate", "D-cache misses", percent(2)),
        Column("branch_accuracy", "Branches predicted", percent(1)),
        Column("area_mm2", "Area, mm²", fixed(2)),
        Column("clock_ghz", "Clock, GHz", fixed(2)),
        Column("time_s", "Time", prefixed("s")),
        Column("energy_j", "Energy", prefixed("J")),
        Column("edp_js", "Energy × delay, J s"),
    )
}


def column(key: str) -> Column:
    """How to print a metric or a setting."""
    return _KNOWN.get(key) or Column(key, shortened(key, 40), partial(setting_text, key))


def label(key: str) -> str:
    return column(key).label or key


def axis_label(key: str) -> str:
    """A table's cells carry their own units where these vary; an axis must name them."""
    return {"time_s": "Time, s", "energy_j": "Energy, J"}.get(key) or label(key)


def reading(key: str, value: float) -> str:
    """A metric's value, as its table shows it."""
    return column(key).show(value)


def setting_text(setting: str, value: Any) -> str:
    """A setting's value as a study file would give it."""
    if is_cache_size(setting) and pd.isna(value):
        return "none"
    if is_cache_size(setting) and isinstance(value, numbers.Real):
        return size(float(value))
    return shortened(plain(value), 60)


def point_name(point: str) -> str:
    return f"“{shortened(point, 200)}”"
