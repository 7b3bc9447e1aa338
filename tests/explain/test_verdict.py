"""Verdicts on figures written by hand."""

import pytest

from hashscalar.explain.changes import Trial, best_trial, candidate_changes
from hashscalar.explain.verdict import CAUSES, judge


def explanation(dataflow=100, il1=(10, 0, 0), dl1=(10, 0, 0), **stack):
    def misses(counts):
        return dict(zip(("compulsory", "capacity", "conflict"), counts, strict=True), bytes=16384)

    return {
        "cpi_stack": dict.fromkeys(CAUSES, 0) | stack,
        "busy_units": {"ialu": 1, "memport": stack.get("busy_units", 0) - 1},
        "window_full": {"ruu": 0, "lsq": stack.get("window_full", 0)},
        "misses": {"il1": misses(il1), "dl1": misses(dl1)},
        "hot_code": {"bytes": 20000, "share": 0.99},
        "dataflow_cycles": dataflow,
    }


@pytest.mark.parametrize(
    ("figures", "limit"),
    [
        (
            {"base": 400, "instruction_misses": 600, "il1": (9, 80, 5)},
            "instruction_misses.capacity",
        ),
        (
            {"base": 400, "instruction_misses": 600, "il1": (90, 8, 5)},
            "instruction_misses.compulsory",
        ),
        ({"base": 400, "data_misses": 600, "dl1": (9, 8, 50)}, "data_misses.conflict"),
        ({"base": 400, "mispredictions": 400, "dependences": 200}, "mispredictions"),
        ({"base": 400, "busy_units": 600}, "busy_units.memport"),
        ({"base": 400, "window_full": 600}, "window_full.lsq"),
        ({"base": 900, "dependences": 100}, "width"),
        ({"base": 900, "busy_units": 100, "dataflow": 950}, "dependences"),
        ({"base": 400, "data_misses": 310, "mispredictions": 290}, None),
        ({"base": 790, "data_misses": 90, "mispredictions": 60, "tlb_misses": 60}, None),
        ({}, None),
    ],
    ids=str,
)
def test_the_verdict_names_the_leading_cause_or_admits_there_is_none(figures, limit):
    verdict = judge(explanation(**figures))
    assert verdict.limit == limit
    assert verdict.summary.startswith("Bound by" if limit else "Undetermined")


def test_a_verdict_carries_its_numbers():
    verdict = judge(explanation(base=400, instruction_misses=600, il1=(15, 80, 5)))
    expected = {"cycles": 1000, "instruction_misses": 600, "capacity": 80, "hot_code_bytes": 20000}
    assert expected.items() <= verdict.evidence.items()
    assert "60% of the cycles" in verdict.summary
    assert "80 of the 100 misses" in verdict.summary


def test_a_cache_is_grown_until_it_holds_all_that_the_run_touched(default):
    touches_64kb = explanation(base=1, data_misses=1, dl1=(2048, 5000, 0))
    changes = candidate_changes(default, touches_64kb)
    assert [c["dl1.size"] // 1024 for c in changes if "dl1.size" in c] == [32, 64, 128, 256]
    assert not [name for change in changes for name in change if name.startswith(("il1", "bpred"))]


def test_of_equally_fast_changes_the_smallest_is_best():
    huge, enough, cheap = (
        Trial({"il1.size": size}, 0, speedup, area)
        for size, speedup, area in ((64, 2.001, 0.9), (32, 2.0, 0.4), (16, 1.5, 0.1))
    )
    assert best_trial([huge, enough, cheap]) is enough
    assert best_trial([Trial({"ruu.size": 32}, 0, 1.001, 0.1)]) is None
    assert best_trial([]) is None
