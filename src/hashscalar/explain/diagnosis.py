"""One run explained: its figures, the verdict, and the changes that were tried on it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from hashscalar.costs import CostModel
from hashscalar.explain.changes import Change, Trial, best_trial, candidate_changes
from hashscalar.explain.verdict import Explanation, Verdict, judge
from hashscalar.plan.quirks import Quirk, find_quirks


class Run(Protocol):
    @property
    def status(self) -> str: ...
    @property
    def options(self) -> Mapping[str, str]: ...
    @property
    def statistics(self) -> Mapping[str, Any]: ...
    @property
    def explain(self) -> Explanation | None: ...


@dataclass(frozen=True)
class Diagnosis:
    """`trials` are in order of speedup. `best` is None if none of them helps."""

    cycles: int
    instructions: int
    explanation: Explanation
    verdict: Verdict
    best: Trial | None
    trials: list[Trial]
    warnings: list[Quirk]


def diagnose(run: Run, simulate: Callable[[Sequence[Change]], Sequence[Run]]) -> Diagnosis:
    """`simulate` gives the same program's run on `run`'s machine with each change."""
    assert run.explain is not None
    costs = CostModel()
    cycles, area = run.statistics["sim_cycle"], costs.machine(run.options)["area_mm2"]
    changes = candidate_changes(run.options, run.explain) if cycles else []
    trials = [
        Trial(
            change,
            other.statistics["sim_cycle"],
            cycles / other.statistics["sim_cycle"],
            costs.machine(other.options)["area_mm2"] - area,
        )
        for change, other in zip(changes, simulate(changes), strict=True)
        if other.status == "ok"
    ]
    return Diagnosis(
        cycles=cycles,
        instructions=run.statistics["sim_num_insn"],
        explanation=run.explain,
        verdict=judge(run.explain),
        best=best_trial(trials),
        trials=sorted(trials, key=lambda trial: trial.cycles),
        warnings=find_quirks([run.options]),
    )
