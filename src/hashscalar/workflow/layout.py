"""Where a study's files go, relative to the folder that holds results/."""

import json
from pathlib import Path
from typing import Any

RESULTS = Path("results")


class Work:
    """results/STUDY/.work: what planning leaves for the jobs, and the jobs' receipts.

    Snakemake deletes a job's outputs before it starts, so shared files such as binaries and
    records are never its outputs. It tracks these receipts instead.
    """

    def __init__(self, study: str) -> None:
        self.results = RESULTS / study
        self.folder = self.results / ".work"
        self.manifest = self.folder / "manifest.json"
        self.programs = self.folder / "programs.pickle"
        self.plan = self.folder / "plan.pickle"
        self.adapted_plan = self.folder / "adapted.pickle"
        self.adapted_keys = self.folder / "adapted.json"
        self.written = self.folder / "written.json"

    def batch(self, number: int | str) -> Path:
        return self.folder / f"batch-{number}.pickle"

    def read_manifest(self) -> dict[str, Any]:
        """Empty unless planning got to its end."""
        try:
            return dict(json.loads(self.manifest.read_bytes()))
        except (FileNotFoundError, ValueError):
            return {}
