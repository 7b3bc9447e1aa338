"""Builds `report.html`: the explorer's page, styles, scripts and the runs, in one file."""

import base64
import gzip
import html
import json
import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hashscalar.analyse import Results
from hashscalar.analyse.experiment import Experiment, is_cache_size
from hashscalar.analyse.metrics import command_lines
from hashscalar.report.templates import explorer_folder

_SCRIPTS = ("data.js", "front.js", "plot.js", "table.js", "filters.js", "main.js")
_IDENTITY = ("experiment", "workload", "isa", "opt", "point", "status")
_HEADLINES = (
    *("speedup", "sim_cycle", "sim_IPC", "sim_num_insn", "cycles_per_byte", "amat"),
    *("il1.miss_rate", "dl1.miss_rate", "area_mm2", "time_s", "energy_j", "edp_js"),
)
_IN_COMMAND = ("options", "program", "args", "stdin", "varied")

# Past this many rows the page keeps every run but only the settings and headline figures.
_MOST_ROWS_IN_FULL = 30_000


def explorer_page(results: Results) -> bytes:
    study, runs = results.study, results.runs
    columns, values = _encode_columns(results)
    header = {
        "rows": len(runs),
        "columns": columns,
        "experiments": [
            _describe(Experiment(results, entry))
            for entry in study["experiments"]
            if results.has(entry["name"])
        ],
        "commands": command_lines(runs, study["simulator"]),
        "warnings": [[each.get("experiment"), each["message"]] for each in study["warnings"]],
        "abridged": len(runs) > _MOST_ROWS_IN_FULL,
    }
    folder = explorer_folder()
    parts = {
        "title": html.escape(study.get("title") or study["name"]),
        "simulator": html.escape(results.simulator),
        "style": (folder / "style.css").read_text(encoding="utf-8"),
        "script": "\n".join((folder / name).read_text(encoding="utf-8") for name in _SCRIPTS),
        "header": _packed(json.dumps(header).encode()),
        "values": _packed(values),
    }
    page = (folder / "page.html").read_text(encoding="utf-8")
    # One pass, so that a title which looks like a slot stays as it is.
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], page).encode()


def _describe(experiment: Experiment) -> dict[str, Any]:
    return {
        "name": experiment.name,
        "settings": experiment.settings,
        "named": experiment.entry["kind"] not in ("grid", "search") or not experiment.swept,
        "metric": experiment.metric,
        "objectives": [objective._asdict() for objective in experiment.objectives],
    }


def _encode_columns(results: Results) -> tuple[list[dict[str, Any]], bytes]:
    """Each column as little-endian doubles; text as indices into its `labels`."""
    runs, study = results.runs, results.study
    objectives = [name for e in study["experiments"] for name in (*e["minimise"], *e["maximise"])]
    groups = {
        "Run": _IDENTITY,
        "Settings": study["settings"],
        "Results": (*_HEADLINES, *objectives),
        "Statistics": runs.columns if len(runs) <= _MOST_ROWS_IN_FULL else (),
    }
    columns: dict[str, dict[str, Any]] = {}
    blocks = []
    for group, names in groups.items():
        for name in names:
            if name in runs and name not in columns and name not in _IN_COMMAND:
                numbers, labels = _as_numbers(runs[name])
                blocks.append(numbers.astype("<f8").tobytes())
                columns[name] = {"name": name, "group": group, "labels": labels}
                columns[name]["bytes"] = is_cache_size(name)
    return list(columns.values()), b"".join(blocks)


def _as_numbers(column: pd.Series) -> tuple[NDArray[np.float64], list[str] | None]:
    if pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column):
        return column.to_numpy(float, na_value=np.nan), None
    codes, labels = pd.factorize(column)
    return np.where(codes < 0, np.nan, codes), [str(label) for label in labels.tolist()]


def _packed(data: bytes) -> str:
    """Base64 has no `<`, so no name can close the element that holds it."""
    return base64.b64encode(gzip.compress(data, compresslevel=1, mtime=0)).decode()
