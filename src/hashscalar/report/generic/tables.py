"""An experiment's table: every run if they fit, else speedups alone, else a summary."""

import pandas as pd

from hashscalar.analyse.experiment import Experiment
from hashscalar.analyse.metrics import direction_accuracy
from hashscalar.analyse.summaries import effects, means_by, ranking
from hashscalar.report.document import Column
from hashscalar.report.formats import counted
from hashscalar.report.generic.labels import column, label, setting_text
from hashscalar.report.generic.section import Section

MOST_ROWS = 48
_MOST_PROGRAM_COLUMNS = 9
_MOST_SETTING_COLUMNS = 4
_BEST_SHOWN = 12

_PRINTED = ("sim_num_insn", "sim_cycle", "sim_IPC", "il1.miss_rate", "dl1.miss_rate")
_ALSO_IN_CSV = ("cycles_per_byte", "amat", "amat_eq1", "area_mm2", "time_s", "energy_j", "edp_js")


def full_table(experiment: Experiment) -> pd.DataFrame:
    """A row for each run, with the figures most often wanted; `runs.csv` has the rest."""
    rows = experiment.rows
    objectives = [objective.name for objective in experiment.objectives]
    keys = ["workload", "isa", "opt", "point", *experiment.settings, "status", "speedup"]
    keys += [*_PRINTED, *_ALSO_IN_CSV, *objectives]
    table = rows[[key for key in dict.fromkeys(keys) if key in rows]]
    return table.assign(branch_accuracy=direction_accuracy(rows))


def add_tables(section: Section) -> None:
    experiment = section.experiment
    rows = experiment.rows
    if len(rows) <= MOST_ROWS:
        _every_run(section)
    elif (
        rows["point"].nunique() <= MOST_ROWS and rows["program"].nunique() <= _MOST_PROGRAM_COLUMNS
    ):
        _metric_by_program(section)
    else:
        _best_points(section)
        _setting_effects(section)
    if experiment.has_named_points and experiment.settings:
        _point_settings(section)


def _point_keys(experiment: Experiment) -> list[str]:
    """Setting columns where they say it all and fit; otherwise the point's label."""
    if experiment.entry["kind"] == "grid" and len(experiment.settings) <= _MOST_SETTING_COLUMNS:
        return experiment.settings
    return ["point"]


def _every_run(section: Section) -> None:
    experiment = section.experiment
    rows = experiment.rows
    order = pd.factorize(rows["program"])[0].argsort(kind="stable")
    rows = rows.assign(branch_accuracy=direction_accuracy(rows)).iloc[order]
    metrics = [key for key in _PRINTED if key in rows and rows[key].notna().any()]
    if any(setting.startswith("bpred") for setting in experiment.settings):
        metrics.append("branch_accuracy")
    failed = ["status"] if len(experiment.ok) < len(rows) else []
    keys = ["program", *_point_keys(experiment), *metrics, "speedup", *failed]
    columns = [column(key) for key in dict.fromkeys(keys) if key in rows]
    fewest = rows.groupby("program", observed=True)["sim_cycle"].transform("min")
    fastest = (rows["sim_cycle"] == fewest).fillna(False)
    marked = not fastest.all()
    fastest &= fastest.groupby(rows["program"]).cumsum() == 1
    section.table(
        "runs",
        rows[[each.key for each in columns]],
        columns,
        "Every run." + (" Each program’s fastest is in bold." if marked else ""),
        merge=1,
        strong=fastest if marked else (),
    )


def _metric_by_program(section: Section) -> None:
    experiment, metric = section.experiment, section.experiment.metric
    keys = _point_keys(experiment)
    table = experiment.rows.drop_duplicates("point").set_index("point", drop=False)[keys]
    columns = [column(key) for key in keys]
    means = means_by(experiment.rows, ["program", "point"], metric)
    show = column(metric).show
    for program, runs in means.groupby("program", sort=False):
        key = f"{metric} {program}"
        table[key] = runs.set_index("point")[metric]
        columns.append(Column(key, setting_text("", program), show, label(metric)))
    table["mean"] = ranking(experiment.ok, metric).set_index("point")[metric]
    section.table(
        metric,
        table,
        [*columns, Column("mean", "Geometric mean", show, label(metric))],
        f"{label(metric)} of each program. The highest mean is in bold; a dash has no result.",
        strong=(table["mean"] == table["mean"].max()).fillna(False),
    )


def _best_points(section: Section) -> None:
    experiment, metric = section.experiment, section.experiment.metric
    ranked = ranking(experiment.ok, metric)
    best = ranked.head(_BEST_SHOWN)
    keys = _point_keys(experiment) if len(experiment.swept) <= 4 else experiment.swept
    points = experiment.ok[list(dict.fromkeys(["point", *keys]))].drop_duplicates("point")
    table = best.merge(points, on="point")[[*keys, metric]]
    section.table(
        "best",
        table,
        [column(key) for key in table.columns],
        f"The best {len(best)} of {counted(len(ranked), 'point')}, by the geometric mean over "
        "the programs.",
    )


def _setting_effects(section: Section) -> None:
    experiment, metric = section.experiment, section.experiment.metric
    if not experiment.swept:
        return
    rows = []
    means = effects(experiment.ok, experiment.swept, metric).dropna(subset=[metric])
    for setting, values in means.groupby("setting", sort=False):
        row = {"setting": setting, "values": len(values)}
        for end, place in (("best", values[metric].argmax()), ("worst", values[metric].argmin())):
            row[f"{end}_value"] = setting_text(str(setting), values["value"].iloc[place])
            row[f"{end}_{metric}"] = values[metric].iloc[place]
        rows.append(row)
    columns = [Column("setting", "Setting"), Column("values", "Values")]
    for end in ("best", "worst"):
        columns.append(Column(f"{end}_value", "Value", group=end.title()))
        columns.append(Column(f"{end}_{metric}", label(metric), column(metric).show, end.title()))
    table = pd.DataFrame(rows, columns=[each.key for each in columns])
    caption = "Each setting’s best and worst value, by the geometric mean of the runs that have it."
    section.table("effects", table, columns, caption)


def _point_settings(section: Section) -> None:
    experiment = section.experiment
    chosen = bool(experiment.entry["best_of"])
    keys = ["point", *(experiment.program_columns[1:] if chosen else ()), *experiment.settings]
    table = experiment.rows[list(dict.fromkeys(keys))].drop_duplicates()
    if len(table) <= MOST_ROWS:
        columns = [column(key) for key in table.columns]
        caption = "The settings chosen." if chosen else "The settings in which the points differ."
        section.table("points", table, columns, caption)
