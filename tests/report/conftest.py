"""Results folders made up by hand, so that reports are tested without simulating anything."""

import io
import itertools
import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pytest
from pypdf import PdfReader

INSTRUCTIONS = 1200


class FakeStudy:
    """Builds `runs.parquet` and `study.json` in the harness's format."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.rows: list[dict[str, Any]] = []
        self.study: dict[str, Any] = {
            "format": 1,
            "name": "made-up",
            "title": None,
            "description": None,
            "report": None,
            "hashscalar": "0",
            "simulator": {"name": "hashscalar-sim", "builtin": True, "version": "0", "sha256": {}},
            "compilers": {"pisa": "gcc 12"},
            "machine": {"name": "default", "options": {"-ruu:size": "16"}},
            "settings": [],
            "inputs": [],
            "programs": [],
            "experiments": [],
            "left_out": [],
            "warnings": [],
        }

    def grid(
        self,
        name: str,
        varied: Mapping[str, Sequence[Any]],
        measure: Callable[[dict[str, Any]], dict[str, Any]],
        workloads: Sequence[str] = ("md5",),
        **entry: Any,
    ) -> None:
        """Adds an experiment. `measure` gives a run's `sim_cycle` and any other columns."""
        for workload, *values in itertools.product(workloads, *varied.values()):
            settings = dict(zip(varied, values, strict=True))
            point = " ".join(f"{key}={value}" for key, value in settings.items()) or "base"
            row = {"experiment": name, "workload": workload, "isa": "pisa", "opt": "O2"}
            row |= {"point": point, "varied": "", "status": "ok", **settings}
            self.rows.append(self._completed(row | measure(row)))
        self.study["settings"] += [key for key in varied if key not in self.study["settings"]]
        self.study["experiments"].append(
            {"name": name, "kind": "grid", "workloads": workloads, "isa": ["pisa"], "opt": ["O2"]}
            | {"varied": varied, "set": {}, "derive": {}, "where": [], "best_of": []}
            | {"minimise": [], "maximise": [], "explain": False, "dropped": 0}
            | {"baseline_label": "the default machine", **entry}
        )

    @staticmethod
    def _completed(row: dict[str, Any]) -> dict[str, Any]:
        cycles = row.get("sim_cycle")
        return {
            "sim_num_insn": cycles and INSTRUCTIONS,
            "sim_IPC": cycles and INSTRUCTIONS / cycles,
            "speedup": cycles and INSTRUCTIONS / cycles,
            "sim_cycle": cycles,
            "options": "",
            "program": f"results/bin/{row['workload']}",
            "args": "",
            "stdin": "results/hamlet.txt",
        } | row

    def save(self) -> Path:
        self.folder.mkdir(parents=True, exist_ok=True)
        pd.DataFrame(self.rows).to_parquet(self.folder / "runs.parquet")
        (self.folder / "study.json").write_text(json.dumps(self.study))
        return self.folder


@pytest.fixture
def fake(tmp_path: Path) -> FakeStudy:
    return FakeStudy(tmp_path / "results" / "made-up")


@pytest.fixture(scope="session")
def pdf_text() -> Callable[[Path], str]:
    """The words of a folder's report, with all kinds of space made alike."""

    def read(folder: Path) -> str:
        pages = PdfReader(io.BytesIO((folder / "report.pdf").read_bytes())).pages
        text = " ".join(page.extract_text() for page in pages)
        return " ".join(text.replace("\xad\n", "").split())

    return read
