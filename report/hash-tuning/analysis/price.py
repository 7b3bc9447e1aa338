"""The best machine once caches cost area and clock speed, against the paper's."""

from typing import Any

import pandas as pd

from hashscalar.analyse import Results, geometric_mean
from hashscalar.analyse.experiment import Experiment
from hashscalar.report import Column, Report, Verdict, plots
from hashscalar.report.formats import fixed, size

from .terms import LEAD, RATIO, WHOLE_PERCENT

SETTINGS = ("il1.size", "dl1.size", "l2", "issue.width")
ESTIMATES = ("area_mm2", "clock_ghz", "cycles_per_byte", "time_s", "energy_j")


def analyse(results: Results, report: Report) -> None:
    runs = results.rows("priced")[["point", *SETTINGS, *ESTIMATES]]
    ranked = Experiment(results, results.experiment("priced")).machines()
    machines = pd.DataFrame(
        _machine(runs[runs["point"] == point]) | {"on_front": on_front, "knee": knee}
        for point, on_front, knee in ranked[["point", "on_front", "knee"]].itertuples(index=False)
    )
    paper = _machine(results.rows("paper-machines", point="best-for-all", isa=LEAD))
    figure = plots.front(
        machines,
        x="area_mm2",
        y="time_ms",
        xlabel="Estimated area, mm²",
        ylabel="Estimated time to hash Hamlet, ms",
        marks={"the paper’s machine": (paper["area_mm2"], paper["time_ms"])},
    )
    report.figure("price", figure, machines)
    front = machines[machines["on_front"]].sort_values("area_mm2")
    _table(front, paper, report)
    _judge(machines, paper, report)


def _machine(runs: pd.DataFrame) -> dict[str, Any]:
    """One machine's settings, and its estimates as geometric means over the hashes."""
    means = {key: geometric_mean(runs[key]) for key in ESTIMATES}
    means["time_ms"], means["energy_mj"] = 1e3 * means.pop("time_s"), 1e3 * means.pop("energy_j")
    return {key: runs[key].iloc[0] for key in SETTINGS} | means


def _table(front: pd.DataFrame, paper: dict[str, Any], report: Report) -> None:
    names = ["Knee" if knee else "Front" for knee in front["knee"]]
    table = pd.concat([front.assign(machine=names), pd.DataFrame([paper | {"machine": "Paper’s"}])])
    columns = [
        Column("machine", "Machine"),
        Column("il1.size", "I-cache", size),
        Column("dl1.size", "D-cache", size),
        Column("l2", "L2"),
        Column("issue.width", "Width"),
        Column("cycles_per_byte", "Cycles per byte", fixed(1)),
        Column("clock_ghz", "GHz", RATIO, "Estimates"),
        Column("area_mm2", "mm²", fixed(1), "Estimates"),
        Column("time_ms", "ms", RATIO, "Estimates"),
        Column("energy_mj", "mJ", RATIO, "Estimates"),
    ]
    report.table(
        "price-front",
        table[[column.key for column in columns]],
        columns,
        shaded=table["machine"] == "Paper’s",
        strong=table["machine"] == "Knee",
    )


def _describe(machine: "pd.Series[Any]", paper: dict[str, Any]) -> dict[str, str]:
    return {
        "machine": f"{machine['issue.width']}-wide, with {size(machine['il1.size'])} for "
        f"instructions, {size(machine['dl1.size'])} for data and "
        + ("no L2" if machine["l2"] == "none" else "the default L2"),
        "speed": RATIO(paper["time_ms"] / machine["time_ms"]),
        "area": WHOLE_PERCENT(machine["area_mm2"] / paper["area_mm2"]),
        "energy": WHOLE_PERCENT(machine["energy_mj"] / paper["energy_mj"]),
        "clock": RATIO(machine["clock_ghz"]),
    }


def _judge(machines: pd.DataFrame, paper: dict[str, Any], report: Report) -> None:
    smaller = machines["area_mm2"] < paper["area_mm2"]
    better = int((smaller & (machines["time_ms"] < paper["time_ms"])).sum())
    report.claim(
        "optimal",
        Verdict.of([not better]),
        ours=f"Of our {len(machines)} machines, {better} are both smaller and faster.",
        test="no machine beats the paper's in both estimated area and estimated time.",
    )
    report.facts["price"] = {
        "machines": len(machines),
        "beaten": better > 0,
        "paper_clock": RATIO(paper["clock_ghz"]),
        "fastest": _describe(machines.sort_values(["time_ms", "area_mm2"]).iloc[0], paper),
        "knee": _describe(machines[machines["knee"]].iloc[0], paper),
    }
