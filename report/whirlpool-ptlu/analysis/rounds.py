"""Instructions in a round and in a block, and what -O2 does to them."""

import pandas as pd

from hashscalar.analyse import Results
from hashscalar.analyse.blocks import per_block
from hashscalar.report import Column, Report, Verdict
from hashscalar.report.blocks import named, within
from hashscalar.report.formats import percent

from .terms import CHANGE, CLOSE, CODES, MODULES, RATIO, WHOLE, WIDE, leave_untested, machines

ROUNDS = 10
INSTRUCTION_BYTES = 4
OPTIMISED = "Tables at -O2"


def analyse(results: Results, report: Report) -> None:
    runs = machines(results).drop(WIDE)
    runs["code"] = runs["workload"].map(CODES)
    levels = per_block(results, "compiler").set_index(["workload", "opt"], drop=False)
    optimised = levels.loc[[("whirlpool", "O2")]].assign(code=OPTIMISED)
    runs = pd.concat([runs.iloc[:1], optimised, runs.iloc[1:]]).set_index("code")
    # The function holds one round, so what runs beyond its length is the other nine.
    repeated = runs["sim_num_insn"] - runs["code_bytes"] / INSTRUCTION_BYTES
    runs["round"] = repeated // (ROUNDS - 1)
    runs["published_round"] = report.published("rounds").set_index("code")["instructions"]
    columns = [
        Column("code", "Code"),
        Column("published_round", "Paper", WHOLE, "A round"),
        Column("round", "Ours", WHOLE, "A round"),
        Column("sim_num_insn", "Instructions", WHOLE, "A block"),
        Column("sim_num_refs", "Loads and stores", WHOLE, "A block"),
        Column("sim_cycle", "Cycles", WHOLE, "A block"),
        Column("code_bytes", "Code, bytes", WHOLE),
    ]
    report.table("rounds", runs.reset_index()[[column.key for column in columns]], columns)
    _judge(report, runs)
    slower = levels["sim_cycle"].xs("O2", level="opt") / levels["sim_cycle"].xs("O1", level="opt")
    report.facts["rounds"] = {
        "fewer": percent(0)(1 - runs["round"]["Tables"] / runs["published_round"]["Tables"]),
        "O2": RATIO(slower["whirlpool"]),
        "O2_sha512": RATIO(slower["sha512"]),
    }


def _judge(report: Report, runs: pd.DataFrame) -> None:
    ours, published = runs["round"], runs["published_round"]
    modules = list(MODULES.values())
    if set(modules) <= set(runs.index):
        report.claim(
            "round",
            Verdict.of(within(CLOSE, ours[modules], published[modules])),
            ours=f"It takes {named(ours[modules], WHOLE)}, with the loop's own instructions.",
            test="both are close to the paper's.",
        )
    else:
        leave_untested(report, "round")
    change = ours["Tables"] / published["Tables"] - 1
    report.claim(
        "tables",
        Verdict.of([abs(change) <= CLOSE]),
        ours=f"It takes {WHOLE(ours['Tables'])} ({CHANGE(change)}).",
        test="that is close to the paper's.",
    )
