"""The cost of a block, from runs whose counts are made up."""

import pandas as pd
import pytest

from hashscalar.analyse import MissingRuns, Results
from hashscalar.analyse.blocks import per_block
from hashscalar.report.blocks import same_order, within

PROGRAM = {"workload": "md5-x2", "isa": "alpha", "opt": "O2"}


def results(counts):
    """Start-up takes 5,000 cycles, and a block 6,400 divided by the size of the RUU."""
    rows = [
        PROGRAM
        | {"experiment": "e", "status": "ok", "args": str(count), "ruu.size": ruu}
        | {"point": f"ruu.size={ruu} input=corpus:hamlet,repeat_block:{count}"}
        | {"sim_cycle": 5000 + count * 6400 // ruu, "sim_num_insn": 900 + count * 700}
        for ruu in (8, 16)
        for count in counts
    ]
    facts = {"lanes": 2, "block_bytes": 64, "data_bytes": 8, "functions": {"hash_compress": 2800}}
    return Results(pd.DataFrame(rows), {"settings": ["ruu.size"], "programs": [PROGRAM | facts]})


@pytest.mark.parametrize("counts", [(10, 30), (300, 7)])
def test_start_up_is_taken_out(counts):
    table = per_block(results(counts), "e")
    assert table["point"].tolist() == ["ruu.size=8", "ruu.size=16"]
    assert table["sim_cycle"].tolist() == [800, 400]
    assert table["sim_num_insn"].tolist() == [700, 700]
    assert table["cycles_per_byte"].tolist() == [800 / 128, 400 / 128]


@pytest.mark.parametrize("counts", [(10,), (10, 10), (10, 20, 30)])
def test_anything_but_two_counts_is_refused(counts):
    with pytest.raises(MissingRuns, match="two inputs"):
        per_block(results(counts), "e")


def test_comparisons_with_a_paper():
    assert within(0.1, [109, 111, 89], [100, 100, 100]) == [True, False, False]
    ours, published = pd.Series({"a": 1, "b": 3, "c": 2}), pd.Series({"a": 1, "b": 2, "c": 3})
    assert same_order(ours, published) == [True, True, False]
