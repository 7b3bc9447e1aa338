"""Reduces an experiment of any size to tables that fit on a page."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd


def geometric_mean(values: Iterable[float]) -> float:
    """The mean that suits ratios such as speedups."""
    return float(np.exp(np.log(np.fromiter(values, dtype=float)).mean()))


def means_by(rows: pd.DataFrame, keys: Sequence[str], metric: str) -> pd.DataFrame:
    """The geometric mean of `metric` and the number of `runs` for each value of `keys`."""
    values = rows[metric].astype(float)
    logs = values.where(values > 0).transform(np.log)
    groups = logs.groupby([rows[key] for key in keys], sort=False, dropna=False, observed=True)
    means = pd.DataFrame({metric: groups.mean().transform(np.exp), "runs": groups.count()})
    return means.reset_index()


def ranking(rows: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Points by their mean over the programs, highest first; of equals, the one listed first.

    A point that lacks a program, say through a failed run, is left out: its mean is not comparable.
    """
    means = means_by(rows, ["point", "program"], metric).dropna(subset=[metric])
    points = means_by(means, ["point"], metric)
    complete = points[points["runs"] == means["program"].nunique()]
    return complete.drop(columns="runs").sort_values(metric, ascending=False, kind="stable")


def effects(
    rows: pd.DataFrame, settings: Sequence[str], metric: str, by: Sequence[str] = ()
) -> pd.DataFrame:
    """For each value of each setting, the mean of `metric` over the runs that try it."""
    one_at_a_time = (rows["varied"].fillna("") != "").all()
    tables = []
    for setting in settings:
        trials = rows[rows["varied"] == setting] if one_at_a_time else rows
        means = means_by(trials, [setting, *by], metric)
        if pd.api.types.is_numeric_dtype(means[setting]):
            means = means.sort_values(setting, kind="stable")
        values = means.pop(setting).astype(object)
        tables.append(means.assign(setting=setting, value=values))
    return pd.concat(tables, ignore_index=True)[["setting", "value", *by, metric, "runs"]]
