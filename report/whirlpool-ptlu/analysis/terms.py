"""The names, thresholds and look-ups that the sections share."""

import pandas as pd

from hashscalar.analyse import Results
from hashscalar.analyse.blocks import per_block
from hashscalar.report import Report, Verdict
from hashscalar.report.formats import fixed, percent

MODULES = {"whirlpool-ptlu": "PTLU-64", "whirlpool-ptlu128": "PTLU-128"}
CODES = {"whirlpool": "Tables"} | MODULES
ONE_WAY = "1-way"
WIDE = ["2-way", "4-way", "8-way"]
STRICT, LEAD = "strict", "one-per-cycle"
ORDERS = {"false": "Out of order", "true": "In order"}  # by `issue.inorder`

CLOSE = 0.10
NONE = 0.005

WHOLE, TENTHS, RATIO, CHANGE = fixed(0), fixed(1), fixed(2), percent(0, signed=True)


def machines(results: Results, reading: str = LEAD, workload: str = "whirlpool") -> pd.DataFrame:
    """The cost of a block on each machine of the paper's Table 1, under one reading of "1-way"."""
    one_way, wide = per_block(results, "one-way"), per_block(results, "superscalar")
    parts = [
        one_way[one_way["point"] == reading].assign(machine=ONE_WAY),
        wide.assign(machine=wide["issue.width"].map("{}-way".format)),
    ]
    parts = [part[part["workload"] == workload] for part in parts]
    if workload == "whirlpool" and results.has("ptlu"):
        modules = per_block(results, "ptlu")
        modules = modules[modules["point"] == reading]
        parts.append(modules.assign(machine=modules["workload"].map(MODULES)))
    return pd.concat(parts).set_index("machine", drop=False)


def leave_untested(report: Report, claim: str) -> None:
    report.claim(claim, Verdict.UNTESTED, ours="This simulator has no PTLU.", test="none.")
