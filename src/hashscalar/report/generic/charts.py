"""The plot that suits an experiment's shape."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from hashscalar.analyse.experiment import Experiment
from hashscalar.analyse.explanations import cpi_stack, is_explained
from hashscalar.analyse.summaries import effects, means_by, ranking
from hashscalar.report import plots
from hashscalar.report.formats import fixed
from hashscalar.report.generic.labels import label, setting_text
from hashscalar.report.generic.section import Section
from hashscalar.report.plots import Chart
from hashscalar.report.style import COLOURS

_MOST_PANELS = 12
_MOST_BARS = 24
_MOST_CELLS = 4000
_ALL_PROGRAMS = "geometric mean of all programs"


def add_chart(section: Section) -> None:
    experiment = section.experiment
    swept, points = experiment.swept, experiment.ok["point"].nunique()
    programs = experiment.ok["program"].nunique()
    if not (experiment.ok[experiment.metric] > 0).any():
        return
    if points == 1:
        figure, subject = _by_program(experiment)
    elif not swept or (experiment.has_named_points and points <= _MOST_BARS):
        figure, subject = _by_point(experiment)
    elif experiment.entry["kind"] != "grid" or len(swept) > 2 or points * programs > _MOST_CELLS:
        figure, subject = _by_setting(experiment)
    elif len(swept) == 1:
        figure, subject = _one_setting(experiment)
    else:
        figure, subject = _two_settings(experiment)
    section.figure("", figure, f"{label(experiment.metric)} {subject}.")


def add_cpi_stack(section: Section) -> None:
    rows = section.experiment.ok
    if not is_explained(rows):
        return
    shown = rows[rows["point"].isin(rows["point"].unique()[:_MOST_BARS])]
    shown = shown[shown["program"].isin(shown["program"].unique()[:4])]
    name = f"{section.stem}.cpi"
    section.report.tables[name] = rows[["program", "point"]].join(cpi_stack(rows))
    stack = shown[["program", "point"]].join(cpi_stack(shown))
    figure = plots.cpi_stacks(stack, label="point", column="program")
    part = f" (the first {len(shown)} of {len(rows):,} runs)" if len(shown) < len(rows) else ""
    section.figure("cpi", figure, f"Where the cycles go{part}. Each bar’s parts sum to its CPI.")


def _with_few_programs(experiment: Experiment, most: int) -> pd.DataFrame:
    needed = {"program", "workload", "point", "varied", *experiment.swept, experiment.metric}
    rows = experiment.ok[sorted(needed)]
    return rows if rows["program"].nunique() <= most else rows.assign(program=_ALL_PROGRAMS)


def _chart(experiment: Experiment, frame: pd.DataFrame, **layout: Any) -> Chart:
    metric = experiment.metric
    return Chart(
        frame=frame,
        y=metric,
        ylabel=label(metric),
        reference=1 if metric == "speedup" else None,
        **layout,
    )


def _by_program(experiment: Experiment) -> tuple[Figure, str]:
    means = means_by(experiment.ok, ["program"], experiment.metric)
    return _chart(experiment, means, x="program", panel_inches=1.8).bars(), "of each program"


def _by_point(experiment: Experiment) -> tuple[Figure, str]:
    rows, subject = _with_few_programs(experiment, len(COLOURS)), "at each point"
    if rows["point"].nunique() > _MOST_BARS:
        best = ranking(experiment.ok, experiment.metric)["point"].head(_MOST_BARS)
        rows = rows[rows["point"].isin(best if len(best) else rows["point"].head(_MOST_BARS))]
        subject = f"at the best {rows['point'].nunique()} points"
    means = means_by(rows, ["point", "program"], experiment.metric)
    if experiment.entry["best_of"]:
        # A machine tuned for one workload runs only that one, which would leave gaps.
        shared = means["point"].map(rows.groupby("point")["workload"].nunique()) > 1
        means["point"] = means["point"].where(shared, "best for the workload")
        return _chart(experiment, means, x="program", series="point").bars(), "of each program"
    return _chart(experiment, means, x="point", series="program", panel_inches=2).bars(), subject


def _by_setting(experiment: Experiment) -> tuple[Figure, str]:
    rows = _with_few_programs(experiment, len(COLOURS))
    means = effects(rows, experiment.swept[:_MOST_PANELS], experiment.metric, by=["program"])
    pairs = zip(means["setting"], means["value"], strict=True)
    means["value"] = [setting_text(setting, value) for setting, value in pairs]
    chart = _chart(experiment, means, x="value", series="program", column="setting", share_x=False)
    figure = chart.bars() if means["setting"].value_counts().max() <= 48 else chart.lines()
    if experiment.entry["kind"] == "each":
        return figure, "with one setting changed and the rest left alone"
    return figure, "against each setting, as the geometric mean of the runs that have each value"


def _one_setting(experiment: Experiment) -> tuple[Figure, str]:
    (setting,) = experiment.swept
    means = _grid_means(experiment, len(COLOURS))
    chart = _chart(experiment, means, x=setting, xlabel=setting, series="program", panel_inches=2)
    return _lines_or_bars(chart, experiment), f"against {setting}"


def _two_settings(experiment: Experiment) -> tuple[Figure, str]:
    rows = experiment.ok
    fitness = {s: (not _is_ordered(rows[s]), -rows[s].nunique()) for s in experiment.swept}
    x, series = sorted(fitness, key=fitness.__getitem__)
    means = _grid_means(experiment, _MOST_PANELS)
    chart = _chart(
        experiment, means, x=x, xlabel=x, series=series, legend_title=series, column="program"
    )
    many = means[series].nunique() > len(COLOURS)
    figure = chart.heatmap(fixed(2)) if many else _lines_or_bars(chart, experiment)
    return figure, f"against {x} and {series}"


def _grid_means(experiment: Experiment, most_programs: int) -> pd.DataFrame:
    """Means for each program and point, in the order of the study's lists, with values as text."""
    rows, swept = _with_few_programs(experiment, most_programs), experiment.swept
    means = means_by(rows, ["program", *swept], experiment.metric)
    for setting in swept:
        listed = [setting_text(setting, value) for value in experiment.entry["varied"][setting]]
        texts = [setting_text(setting, value) for value in means[setting]]
        means[setting] = pd.Categorical(texts, list(dict.fromkeys(listed + texts)))
    return means


def _lines_or_bars(chart: Chart, experiment: Experiment) -> Figure:
    ordered = _is_ordered(experiment.ok[chart.x]) or chart.frame[chart.x].nunique() > _MOST_BARS
    return chart.lines() if ordered else chart.bars()


def _is_ordered(values: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values)
