"""Which runs of a plan are still to do, and roughly how long they will take."""

from dataclasses import dataclass

from hashscalar.plan.experiments import Experiment
from hashscalar.plan.planner import Plan
from hashscalar.plan.programs import Program
from hashscalar.plan.rows import Run
from hashscalar.simulate.batch import RunKeys
from hashscalar.simulate.records import RecordStore

# First guesses, used until a program has a record that says how long it really takes.
_INSTRUCTIONS_PER_BYTE = {"O0": 150}
_OPTIMISED_INSTRUCTIONS_PER_BYTE = 40
_UNKNOWN_INSTRUCTIONS = 20e6
_PER_SECOND = {"engine": 200e6, "explain": 10e6, "sim-outorder": 4e6}
_OVERHEAD_SECONDS = 0.003
_RECORDS_SAMPLED = 3


@dataclass
class Backlog:
    cached: int
    pending: list[Run]
    seconds_for: dict[Program, float]

    @property
    def seconds(self) -> float:
        """On one core."""
        return sum(self.seconds_for[program] for program, _ in self.pending)


def find_backlog(plan: Plan) -> Backlog:
    records, keys = RecordStore(plan.store), RunKeys()
    timings: dict[Program, list[float]] = {}
    cached, pending = 0, []
    for run in plan.runs():
        program, options = run
        known = timings.setdefault(program, [])
        key = keys.key(program.guest, options)
        if not records.is_done(key):
            pending.append(run)
            continue
        cached += 1
        if len(known) < _RECORDS_SAMPLED and (record := records.read(key)):
            known.append(record.seconds)
    seconds = {
        program: _OVERHEAD_SECONDS + (sum(known) / len(known) if known else _guess(program))
        for program, known in timings.items()
    }
    return Backlog(cached, pending, seconds)


def adaptive_rows(plan: Plan, experiment: Experiment) -> int:
    """At most how many rows a search or `best_of` will have."""
    points = experiment.budget if experiment.kind == "search" else 2
    return points * len(plan.targets[experiment.name]) * len(experiment.opts)


def adaptive_seconds(plan: Plan, backlog: Backlog) -> float:
    total = 0.0
    for experiment in plan.experiments.values():
        if experiment.is_adaptive:
            programs = plan.programs[experiment.name]
            each = [backlog.seconds_for.get(p) or _OVERHEAD_SECONDS + _guess(p) for p in programs]
            total += adaptive_rows(plan, experiment) * sum(each) / max(1, len(each))
    return total


def _guess(program: Program) -> float:
    workload, guest = program.workload, program.guest
    instructions = _UNKNOWN_INSTRUCTIONS
    if workload.measure:
        instructions = workload.measure + workload.skip / 10
    elif workload.block_bytes and workload.input_bytes is not None:
        per_byte = _INSTRUCTIONS_PER_BYTE.get(program.opt, _OPTIMISED_INSTRUCTIONS_PER_BYTE)
        instructions = per_byte * workload.input_bytes
    tier = "explain" if guest.explain else "engine" if guest.simulator.builtin else "sim-outorder"
    return instructions / _PER_SECOND[tier]
