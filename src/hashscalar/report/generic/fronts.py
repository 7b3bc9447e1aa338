"""An experiment with objectives: its front and knee, or for one objective its best machines."""

import pandas as pd

from hashscalar.report import plots
from hashscalar.report.formats import counted, listing, plain
from hashscalar.report.generic.labels import axis_label, column, point_name
from hashscalar.report.generic.section import Section

_MOST_ROWS = 24
_BEST_SHOWN = 12


def add_front(section: Section) -> str:
    """Adds the plot and table, and returns the finding."""
    machines = section.experiment.machines()
    names = [objective.name for objective in section.experiment.objectives]
    if not machines["knee"].any():
        return (
            "There is no front: every machine has a failed run, or no value for "
            f"{' or '.join(names)}."
        )
    knee = machines[machines["knee"]].iloc[0]
    scores = listing(f"{name} = {plain(knee[name])}" for name in names)
    tried = counted(len(machines), "machine")
    if len(names) == 1:
        _add_ranking(section, machines)
        return f"The best of {tried} is {point_name(knee['point'])}, with {scores}."
    _add_trade_off(section, machines, names)
    return (
        f"Of {tried}, {machines['on_front'].sum():,} are on the front: no other beats them in "
        f"every objective. Its knee is {point_name(knee['point'])}, with {scores}."
    )


def _add_trade_off(section: Section, machines: pd.DataFrame, names: list[str]) -> None:
    y, x, *others = names
    figure = plots.front(machines, x=x, y=y, xlabel=axis_label(x), ylabel=axis_label(y))
    hidden = f" The front also weighs {listing(others)}, which is not drawn." if others else ""
    section.figure(
        "",
        figure,
        "Every machine tried, by the geometric mean over the programs. The knee has the least sum "
        f"of objectives, each scaled from 0 to 1 over the front.{hidden}",
    )
    front = machines[machines["on_front"]].sort_values(x, kind="stable")
    step = -(-len(front) // _MOST_ROWS)
    places = pd.RangeIndex(len(front))
    shown = front[(places % step == 0) | (places == len(front) - 1) | front["knee"].to_numpy()]
    part = f" ({len(shown)} of its {len(front):,} machines)" if len(shown) < len(front) else ""
    files = f"fronts/{section.stem}/ has each as a sim-outorder configuration file."
    _add_machines(section, shown, f"The front{part}, with the knee in bold. {files}")
    section.report.tables[f"{section.stem}.front"] = front.drop(columns="on_front")


def _add_ranking(section: Section, machines: pd.DataFrame) -> None:
    (objective,) = section.experiment.objectives
    scores = machines[objective.name].astype(float)
    progress = pd.DataFrame(
        {
            "tried": range(1, len(machines) + 1),
            "best": (scores.cummax() if objective.maximise else scores.cummin()).ffill().to_numpy(),
        }
    )
    chart = plots.Chart(
        frame=progress,
        x="tried",
        y="best",
        xlabel="Machines tried",
        ylabel=axis_label(objective.name),
    )
    section.figure("", chart.lines(), "The best found so far, as a geometric mean of the programs.")
    best = machines.sort_values(objective.name, ascending=not objective.maximise, kind="stable")
    _add_machines(section, best.head(_BEST_SHOWN), "The best machines.")


def _add_machines(section: Section, machines: pd.DataFrame, caption: str) -> None:
    named = section.experiment.has_named_points or not section.experiment.swept
    table = machines.drop(columns=["on_front", "knee", *([] if named else ["point"])])
    columns = [column(key) for key in table.columns]
    section.table("front", table, columns, caption, strong=machines["knee"])
