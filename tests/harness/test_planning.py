"""From settings to sim-outorder's options. Expected geometries are worked out by hand."""

import pytest

from hashscalar.cli import main


def machine(lab, settings: str, more: str = "") -> dict[str, str]:
    return lab.machines(f"{more}\nexperiments: {{e: {{set: {settings}}}}}")["base"]


def test_the_default_preset_is_the_simulators_default(lab):
    assert machine(lab, "{}") == {}


@pytest.mark.parametrize(
    ("settings", "options"),
    [
        ("{l1.size: 8KB}", {"-cache:il1": "il1:256:32:1:l", "-cache:dl1": "dl1:64:32:4:l"}),
        ("{dl1.block: 64}", {"-cache:dl1": "dl1:64:64:4:l"}),
        ("{dl1.assoc: full, dl1.policy: FIFO}", {"-cache:dl1": "dl1:1:32:512:f"}),
        ("{il1.size: 16KB, l1.size: 32KB}", {"-cache:dl1": "dl1:256:32:4:l"}),
        ("{l2.size: 1MB, l2.latency: 9}", {"-cache:dl2": "ul2:4096:64:4:l", "-cache:dl2lat": "9"}),
        ("{l2: none}", {"-cache:dl2": "none", "-cache:il2": "none"}),
        ("{il1: none}", {"-cache:il1": "none", "-cache:il2": "none"}),
        (
            "{dl1: none}",
            {"-cache:dl1": "none", "-cache:dl2": "none", "-cache:il2": "ul2:1024:64:4:l"},
        ),
        (
            "{mem.lat: [100, 4], issue.inorder: yes}",
            {"-mem:lat": "100 4", "-issue:inorder": "true"},
        ),
        ("{bpred.bimod: 4k, max.inst: 1k}", {"-bpred:bimod": "4096", "-max:inst": "1000"}),
        ("{cache.dl1: 'd:64:32:2:r', dl1.size: 8KB}", {"-cache:dl1": "d:128:32:2:r"}),
    ],
)
def test_plain_units(lab, settings, options):
    assert machine(lab, settings) == options


def test_any_cfg_is_a_machine_and_its_redirections_are_dropped(lab):
    (lab.folder / "mine.cfg").write_text(
        "-ruu:size 64\r\n-redir:sim out.txt\r\n-cache:dl1 d:8:16:2:f"
    )
    expected = {"-ruu:size": "64", "-cache:dl1": "d:32:16:2:f"}
    assert machine(lab, "{dl1.size: 1KB}", "machine: mine.cfg") == expected
    assert not (lab.folder / "out.txt").exists()


def test_grid_is_every_combination_that_meets_the_conditions(lab):
    points = lab.machines("""
        experiments:
          e:
            grid: {ruu.size: [8, 16], lsq.size: [8, 16]}
            where: lsq.size <= ruu.size
    """)
    assert list(points) == [
        "ruu.size=8 lsq.size=8",
        "ruu.size=16 lsq.size=8",
        "ruu.size=16 lsq.size=16",
    ]


def test_each_changes_one_setting_on_top_of_set(lab):
    points = lab.machines("""
        experiments:
          e:
            set: {res.ialu: 2}
            each: {ruu.size: 32, res.ialu: 1}
    """)
    assert points == {
        "ruu.size=32": {"-ruu:size": "32", "-res:ialu": "2"},
        "res.ialu=1": {"-res:ialu": "1"},
    }


def test_derive_reads_the_point_the_machine_and_later_formulas(lab):
    (options,) = lab.machines("""
        experiments:
          e:
            grid: {il1.size: 16KB}
            derive:
              lsq.size: ruu.size / 2
              ruu.size: 4 * ruu.size
              l2.size: 2 * (il1.size + dl1.size)
    """).values()
    assert options == {"-ruu:size": "64", "-lsq:size": "32", "-cache:dl2": "ul2:256:64:4:l"}


def test_where_can_drop_points_that_would_be_invalid(lab):
    points = lab.machines("""
        experiments:
          e:
            grid: {l1.block: [64, 128], l2: [default, none]}
            where: l2 == "none" or l1.block <= l2.block
    """)
    assert list(points) == ["l1.block=64 l2=default", "l1.block=64 l2=none", "l1.block=128 l2=none"]


def test_a_point_with_its_own_level_is_not_crossed_with_the_studys(lab):
    plan = lab.plan("""
        workloads: md5
        input: guest
        isa: pisa
        opt: [O1, O2]
        experiments: {e: {each: {ruu.size: 32, opt: O0}}}
    """)
    rows = [(row.program.opt, row.point.label, row.baseline[0].opt) for row in plan.rows["e"]]
    assert rows == [
        ("O1", "ruu.size=32", "O1"),
        ("O0", "opt=O0", "O1"),
        ("O2", "ruu.size=32", "O1"),
    ]


NEEDS_ROTATE = """
    workloads: [{name: spun, like: md5, extensions: rotate}, md5]
    input: guest
    isa: pisa
    experiments:
      plain: {workloads: md5}
      rotating: {workloads: spun, %s}
      tuned: {workloads: spun, extensions: rotate, best_of: rotating}
"""


def test_a_program_is_refused_without_its_extensions(lab):
    assert "Add `extensions: [rotate]`" in lab.refusal(NEEDS_ROTATE % "set: {}")


def test_an_extensions_latency_and_units_are_settings(lab):
    sweep = "extensions: rotate, grid: {ext.rotate.lat: [3], ext.rotate.units: [7]}"
    (row,) = lab.plan(NEEDS_ROTATE % sweep).rows["rotating"]
    assert dict(row.point.machine.changes) == {
        "-ext": "rotate",
        "-ext:rotate:lat": "3",
        "-ext:rotate:units": "7",
    }


def test_a_real_simulator_leaves_out_what_needs_an_extension(lab):
    plan = lab.plan(NEEDS_ROTATE % "extensions: rotate", lab.stand_in())
    assert list(plan.experiments) == ["plain"]
    assert "rotate" in plan.left_out["rotating"]
    assert "builds on 'rotating'" in plan.left_out["tuned"]


@pytest.mark.parametrize(
    ("workload", "levels", "warnings"),
    [
        ("binary: guest, args: cat ./data", "O1", ["file-not-declared"]),
        ("binary: guest, args: --from=data", "O1", ["file-not-declared"]),
        ("binary: guest, args: cat ./data, files: data", "O1", []),
        (f"binary: guest, args: guest {'x' * 5000}", "O1", []),
        ("sources: a.c, flags: -O3", "O1", ["flags-override-opt"]),
        ("sources: a.c, measure: 1M", "O1, O2", ["window-over-different-code"]),
        ("sources: a.c, measure: 1M", "O1", []),
        ("sources: a.c", "O1, O2", []),
    ],
    ids=lambda value: str(value)[:45],
)
def test_runs_that_would_measure_something_else_get_a_warning(lab, workload, levels, warnings):
    (lab.folder / "data").touch()
    (lab.folder / "a.c").write_text("int main(void) { return 0; }")
    study = f"workloads: {{{workload}}}\nisa: pisa\nopt: [{levels}]\nexperiments: {{e: {{}}}}"
    assert [notice.name for notice in lab.plan(study).notices] == warnings


def test_the_plan_command_counts_cached_and_dropped_points_and_warns(lab, capsys):
    study = "experiments: {e: {grid: {bpred: [%s], ruu.size: [4, 16]}, where: ruu.size > 4}}"
    lab.run(study % "bimod")
    with pytest.raises(SystemExit) as ending:
        main(["plan", lab.write(study % "bimod, taken")])
    shown = capsys.readouterr().out
    assert ending.value.code == 0
    assert "2 points, 2 rows, 1 cached" in shown
    assert "2 dropped by: ruu.size > 4" in shown
    assert "never predicts taken" in shown
    assert "1 cached, 1 to simulate" in shown
    assert len(lab.records()) == 1
