"""Every table, figure, number and verdict of the parallel-hashing report."""

import pandas as pd

from hashscalar.analyse import Results
from hashscalar.analyse.blocks import per_block
from hashscalar.report import Column, Report, Verdict
from hashscalar.report.blocks import largest_losses, named, same_order, stack_figure, within
from hashscalar.report.formats import fixed, listing, percent, size, span
from hashscalar.report.plots import Chart

NARROW = {
    "md5": "MD5",
    "ripemd128": "RIPEMD-128",
    "ripemd160": "RIPEMD-160",
    "sha1": "SHA-1",
    "sha256": "SHA-256",
}
WIDE = {"sha512": "SHA-512", "whirlpool": "Whirlpool"}
METHODS = {"plain": 1, "wide": 1, "one": 1, "two": 2, "three": 3}  # by experiment
PAPER, OURS, NO_ROTATE = "Paper", "Ours", "No rotate"
CLOSE = 0.25
SAME_SPEED = 0.10  # the paper's own margin
CACHE_BYTES = 16 * 1024

WHOLE, RATIO, GAIN = fixed(0), fixed(2), percent(0, signed=True)

ByMethod = dict[int, pd.DataFrame]


def analyse(results: Results, report: Report) -> None:
    figures = {name: _figures(results, name) for name in METHODS if results.has(name)}
    extended = all(name in figures for name in ("one", "two", "three"))
    ours = {1: figures["plain"]}
    if extended:
        ours = {METHODS[name]: figures[name] for name in ("one", "two", "three")}
    published = report.published("table-7")
    narrow = published[published["hash"].isin(NARROW.values())].set_index("hash")
    paper = {method: narrow[narrow["method"] == method] for method in (1, 2, 3)}
    report.facts |= {
        "options": results.study["machine"]["options"],
        "extended": extended,
        "close": percent(0)(CLOSE),
    }
    _table_7(report, figures, published)
    _headline(report, ours, paper)
    _judge_single(report, ours[1], paper[1])
    _judge_chain(report, ours[1])
    if extended:
        _judge_lanes(report, ours, paper, figures["plain"])
        _gains(report, ours, paper)
    else:
        for claim in ("two", "least", "three", "saturated"):
            reason = "This simulator has no packed arithmetic."
            report.claim(claim, Verdict.UNTESTED, ours=reason, test="none.")
    _judge_cache(report, figures)
    _judge_wide(report, figures["wide"], published)
    _stacks(results, report, extended)


def _runs(results: Results, experiment: str, machine: str) -> pd.DataFrame:
    rows = per_block(results, experiment)
    rows["hash"] = rows["workload"].str.partition("-")[0].map(NARROW | WIDE)
    return rows[rows["point"] == machine].set_index("hash", drop=False)


def _figures(results: Results, experiment: str) -> pd.DataFrame:
    """The quantities of Table 7, under the names of its data file."""
    runs = _runs(results, experiment, "perfect-cache")
    cycles, lanes = runs["sim_cycle"], runs["lanes"]
    compute = runs["sim_num_insn"] - runs["sim_num_refs"]
    store = 2 * runs["sim_num_stores"]  # the paper counts its address and its data
    operations = compute + runs["sim_num_loads"] + store
    real, third_alu = (_runs(results, experiment, name) for name in ("real-cache", "third-alu"))
    return pd.DataFrame(
        {
            "compute": compute,
            "load": runs["sim_num_loads"],
            "store": store,
            "operations": operations,
            "cycles_per_block": cycles / lanes,
            "cycles_per_byte": runs["cycles_per_byte"],
            "real_cache_cycles_per_byte": real["cycles_per_byte"],
            "compute_per_cycle": compute / cycles,
            "operations_per_cycle": operations / cycles,
            "code_bytes": runs["code_bytes"],
            "data_bytes": runs["data_bytes"],
            "instructions": runs["sim_num_insn"],
            "third_alu_cycles_per_byte": third_alu["cycles_per_byte"],
        }
    )


def _table_7(report: Report, figures: dict[str, pd.DataFrame], published: pd.DataFrame) -> None:
    parts = [published.assign(code=PAPER)]
    for name, part in figures.items():
        code = NO_ROTATE if name == "plain" else OURS
        parts.append(part.reset_index().assign(method=METHODS[name], code=code))
    places = [*(NARROW | WIDE).values(), PAPER, OURS, NO_ROTATE]
    table = pd.concat(parts, ignore_index=True).sort_values(
        ["hash", "method", "code"],
        key=lambda column: column if column.name == "method" else column.map(places.index),
    )
    table.insert(2, "code", table.pop("code"))
    operations, per_byte, per_cycle = "Operations", "Cycles a byte", "Ops a cycle"
    columns = [
        Column("hash", "Hash"),
        Column("method", "M."),
        Column("code", ""),
        Column("compute", "ALU", WHOLE, operations),
        Column("load", "Load", WHOLE, operations),
        Column("store", "Store", WHOLE, operations),
        Column("operations", "Total", WHOLE, operations),
        Column("cycles_per_block", "Cycles a block", WHOLE),
        Column("cycles_per_byte", "Perfect", RATIO, per_byte),
        Column("real_cache_cycles_per_byte", "Real", RATIO, per_byte),
        Column("compute_per_cycle", "ALU", RATIO, per_cycle),
        Column("operations_per_cycle", "Total", RATIO, per_cycle),
        Column("code_bytes", "Code", WHOLE, "Bytes"),
        Column("data_bytes", "Data", WHOLE, "Bytes"),
    ]
    report.table("table-7", table, columns, merge=1, shaded=table["code"] == PAPER)


def _headline(report: Report, ours: ByMethod, paper: ByMethod) -> None:
    names = {1: "One message", 2: "Two, packed", 3: "Three, packed and scalar"}
    data = pd.concat(
        part["cycles_per_byte"].reset_index().assign(source=source, method=names[method])
        for source, parts in (("Paper: Pentium III", paper), ("Ours: simulated", ours))
        for method, part in parts.items()
    )
    chart = Chart(
        frame=data,
        x="hash",
        y="cycles_per_byte",
        series="method",
        row="source",
        ylabel="Cycles per byte",
        bar_labels=fixed(1),
        panel_inches=1.15,
    )
    report.figure("headline", chart.bars(), data)


def _judge_single(report: Report, ours: pd.DataFrame, paper: pd.DataFrame) -> None:
    cost, published = ours["cycles_per_byte"], paper["cycles_per_byte"]
    report.claim(
        "single",
        Verdict.of(within(CLOSE, cost, published)),
        ours=f"It costs {named(cost, fixed(1))}, which is "
        f"{span(cost / published - 1, GAIN)} from the paper's.",
        test="each cost is close to the paper's.",
    )
    report.claim(
        "ranking",
        Verdict.of(same_order(cost, published)),
        ours=f"Our order is {listing(cost.sort_values().index)}.",
        test="every pair of hashes is in the paper's order.",
    )
    report.facts["single"] = {"ours": span(cost, fixed(1)), "paper": span(published, fixed(1))}


def _gain(parts: ByMethod, method: int, column: str = "cycles_per_byte") -> pd.Series:
    """What a method gains over the one before it."""
    return parts[method - 1][column] / parts[method][column] - 1


def _judge_lanes(report: Report, ours: ByMethod, paper: ByMethod, plain: pd.DataFrame) -> None:
    two, three = _gain(ours, 2), _gain(ours, 3)
    report.claim(
        "two",
        Verdict.of(two > 0),
        ours=f"The gain is {named(two, GAIN)}.",
        test="every hash gains.",
    )
    report.claim(
        "least",
        Verdict.of([two.idxmin() == "SHA-256"]),
        ours=f"The smallest gain is {two.idxmin()}'s, at {GAIN(two.min())}.",
        test="no hash gains less.",
    )
    for claim, hashes, should_gain, test in (
        ("three", ["MD5", "RIPEMD-128", "RIPEMD-160"], True, "each gains."),
        ("saturated", ["SHA-1", "SHA-256"], False, "neither gains."),
    ):
        evidence = f"Over two messages, the gain is {named(three[hashes], GAIN)}."
        report.claim(
            claim, Verdict.of((three[hashes] > 0) == should_gain), ours=evidence, test=test
        )
    spilt = ours[3]["instructions"] / (ours[1]["instructions"] + ours[2]["instructions"]) - 1
    wider = _gain(ours, 3, "third_alu_cycles_per_byte")
    report.facts["lanes"] = {
        "two": span(two, GAIN),
        "three": span(three, GAIN),
        "three_helps": listing(three.index[three > 0], empty="no hash"),
        "paper_two": span(_gain(paper, 2), GAIN),
        "paper_three": span(_gain(paper, 3), GAIN),
        "growth": span(ours[2]["operations"] / ours[1]["operations"] - 1, percent(0)),
        "paper_growth": span(paper[2]["operations"] / paper[1]["operations"] - 1, percent(0)),
        "over_plain": span(plain["cycles_per_byte"] / ours[2]["cycles_per_byte"] - 1, GAIN),
        "alus_used": span(_alus_used(ours[2]), RATIO),
        "paper_alus_used": span(paper[2]["compute_per_cycle"], RATIO),
        "spilt": span(spilt, percent(0)),
        "third_alu": span(wider, GAIN),
    }


def _alus_used(figures: pd.DataFrame) -> pd.Series:
    """In the model every instruction takes an ALU, if only for its address."""
    return figures["compute_per_cycle"] * figures["instructions"] / figures["compute"]


def _gains(report: Report, ours: ByMethod, paper: ByMethod) -> None:
    table = pd.DataFrame(index=ours[1].index)
    columns = [Column("hash", "Hash")]
    for method, title in ((2, "Two messages over one"), (3, "Three over two")):
        for key, label, gain in (
            ("paper", PAPER, _gain(paper, method)),
            ("ours", OURS, _gain(ours, method)),
            ("third_alu", "Third ALU", _gain(ours, method, "third_alu_cycles_per_byte")),
        ):
            table[f"method_{method}_{key}"] = gain
            columns.append(Column(f"method_{method}_{key}", label, GAIN, title))
    for key, label, parts in (("paper", PAPER, paper), ("ours", OURS, ours)):
        table[f"both_{key}"] = (1 + _gain(parts, 2)) * (1 + _gain(parts, 3)) - 1
        columns.append(Column(f"both_{key}", label, GAIN, "Three over one"))
    report.table("gains", table.reset_index(), columns)


def _judge_chain(report: Report, ours: pd.DataFrame) -> None:
    rate = ours["operations_per_cycle"]
    report.claim(
        "chain",
        Verdict.of([rate.idxmin() == "MD5", rate.idxmax() == "SHA-1"]),
        ours=f"With one message the rate is {named(rate, RATIO)}.",
        test="MD5 has the lowest of the five, and SHA-1 the highest.",
    )
    gain = ours["cycles_per_byte"] / ours["third_alu_cycles_per_byte"] - 1
    report.facts["chain"] = {"md5": GAIN(gain["MD5"]), "others": span(gain.drop("MD5"), GAIN)}


def _judge_wide(report: Report, ours: pd.DataFrame, published: pd.DataFrame) -> None:
    cost = ours["cycles_per_byte"]
    paper = published.set_index("hash")["cycles_per_byte"][cost.index]
    ratio = cost["Whirlpool"] / cost["SHA-512"]
    report.claim(
        "equal",
        Verdict.of([abs(ratio - 1) <= SAME_SPEED]),
        ours=f"A byte costs {named(cost, fixed(1))}; the paper has {named(paper, fixed(1))}.",
        test="the same holds on our machine.",
    )
    report.claim(
        "genuine",
        Verdict.of([ratio > 1 + SAME_SPEED]),
        ours=f"Alpha is one, and there Whirlpool takes {RATIO(ratio)} times as long.",
        test="SHA-512 is faster by more than that margin.",
    )
    report.facts["wide"] = {
        "ratio": RATIO(ratio),
        "operations": WHOLE(ours["operations"]["SHA-512"]),
        "paper_operations": WHOLE(published.set_index("hash")["operations"]["SHA-512"]),
    }


def _judge_cache(report: Report, figures: dict[str, pd.DataFrame]) -> None:
    every = pd.concat(part.assign(method=METHODS[name]) for name, part in figures.items())
    largest = every.reset_index().sort_values("code_bytes").iloc[-1]
    slowdown = (every["real_cache_cycles_per_byte"] / every["cycles_per_byte"] - 1).max()
    report.claim(
        "fits",
        Verdict.of(every["code_bytes"] <= CACHE_BYTES),
        ours=f"The largest is {largest['hash']} by method {largest['method']}, at "
        f"{size(largest['code_bytes'])}. The real cache adds at most {percent(1)(slowdown)}.",
        test="no compression function is larger than the cache.",
    )


def _stacks(results: Results, report: Report, extended: bool) -> None:
    report.facts["stacks"] = None
    if not extended:
        return
    panels = {"One message": "one", "Two": "two", "Three": "three"}
    parts = [_runs(results, name, "perfect-cache").assign(method=t) for t, name in panels.items()]
    parts.append(_runs(results, "wide", "perfect-cache").assign(method="One message"))
    rows = pd.concat(parts, ignore_index=True)
    shares = stack_figure(report, rows, label="hash", column="method")
    if shares is not None:
        one, two, three = (largest_losses(shares.loc[[title]].droplevel(0)) for title in panels)
        report.facts["stacks"] = {"one": one, "two": two, "three": three}
