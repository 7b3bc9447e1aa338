"""Reads the engine's explanations out of the columns of the runs table."""

import pandas as pd

# The parts of a CPI stack in the order of the pipeline, and what a report calls them.
CAUSES = {
    "base": "useful work",
    "instruction_misses": "instruction misses",
    "mispredictions": "mispredictions",
    "fetch_bandwidth": "fetch bandwidth",
    "window_full": "a full window",
    "dependences": "dependence chains",
    "busy_units": "busy units",
    "data_misses": "data misses",
    "tlb_misses": "TLB misses",
}

_STACK = "explain.cpi_stack."


def is_explained(rows: pd.DataFrame) -> bool:
    """False for runs without `explain: true`, and for all runs on a real `sim-outorder`."""
    return _STACK + "base" in rows and bool(rows[_STACK + "base"].notna().any())


def cpi_stack(rows: pd.DataFrame) -> pd.DataFrame:
    """Cycles per instruction, a column for each of `CAUSES`. A row sums to its CPI."""
    instructions = rows["sim_num_insn"].astype(float)
    return pd.DataFrame(
        {cause: rows[_STACK + cause].astype(float) / instructions for cause in CAUSES}
    )
