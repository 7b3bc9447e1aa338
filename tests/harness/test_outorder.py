"""The adapter for a user's sim-outorder, driven by stand-ins that fail in the real one's ways."""

import pytest

ONE = "experiments: {e: {}}"
PATCHED = r"""#!/bin/sh
# Knows -victim:size and the predictor "mine", refuses ours, and counts victim.hits.
size=0
for word; do
  shift
  [ "$last" = -victim:size ] && size=$word
  [ "$word" = perceptron ] && { echo "fatal: cannot parse predictor type" >&2; exit 1; }
  [ "$word" = -victim:size ] || [ "$last" = -victim:size ] || set -- "$@" "${word%%mine}"
  [ "$word" = mine ] && set -- "$@" bimod
  last=$word
done
for word; do shift; [ -z "$word" ] || set -- "$@" "$word"; done
/usr/bin/env -i '%s' "$@" || exit
echo "victim.hits $((size * 10)) # hits in the victim cache" >&2
"""


def test_text_gives_the_same_table_as_json(lab):
    study = "experiments: {e: {each: {bpred: [taken, comb, perfect], l2: none, ruu.size: 4}}}"
    lab.run(study)
    builtin = lab.csv()
    lab.run(study, lab.stand_in())
    assert lab.simulated == 6
    assert lab.csv() == builtin
    assert lab.summary()["simulator"]["name"] == "sim-outorder"


@pytest.mark.parametrize(
    ("script", "status"),
    [
        (
            '"$engine" "$@" 2>&1 >/dev/null | /bin/sed "/simulation statistics/i fatal: cache: '
            'access error" >&2; echo 2560; exit 1',
            "error: cache: access error",
        ),
        ("echo 'panic: out of RS links' >&2; kill -ABRT $$", "error: out of RS links"),
        ("kill -SEGV $$", "simulator crashed: segmentation fault"),
        ("exec /bin/sleep 60", "timed out"),
        ("exec /bin/sleep 60 >&- 2>&-", "timed out"),
        ("echo 2560", "error: no complete statistics"),
        (
            '"$engine" "$@" 2>&1 >/dev/null | /bin/sed /sim_IPC/q >&2; echo 2560',
            "error: no complete statistics",
        ),
        ('"$engine" "$@" >/dev/null; echo 0', "wrong output"),
    ],
    ids=["fatal", "panic", "segv", "hang", "closed", "silent", "cut-short", "wrong-answer"],
)
def test_statistics_alone_are_not_success(lab, script, status):
    limit = "limits: {seconds: 0.2}\n" if "sleep" in script else ""
    runs = lab.run(limit + ONE, lab.stand_in(script))
    assert runs["status"][0].startswith(status)
    assert "sim_cycle" not in runs


def test_a_crash_that_was_the_hosts_fault_is_tried_again(lab):
    flag = lab.folder / "out-of-memory"
    flag.touch()
    simulator = lab.stand_in(f'[ -e "{flag}" ] && kill -KILL $$; exec "$engine" "$@"')
    assert lab.run(ONE, simulator)["status"][0] == "simulator crashed: killed"
    flag.unlink()
    assert lab.run(ONE, simulator)["status"][0] == "ok"


@pytest.fixture
def patched(lab, engine):
    path = lab.folder / "patched"
    path.write_text(PATCHED % engine)
    path.chmod(0o755)
    return str(path)


def test_a_patchs_options_and_statistics_pass_through(lab, patched):
    (lab.folder / "mine.cfg").write_text("-victim:size 2\n")
    study = """
        machine: mine.cfg
        experiments:
          e: {each: {victim.size: [4, 8], bpred: mine}}
          ours: {set: {bpred: perceptron}}
    """
    runs = lab.run(study, patched)
    assert list(runs["victim.size"]) == [4, 8, 2]
    assert list(runs["victim.hits"]) == [40, 80, 20]
    assert [entry["experiment"] for entry in lab.summary()["left_out"]] == ["ours"]
    assert "-victim:size" in lab.refusal(study)


def test_a_misspelt_option_is_still_refused(lab, patched):
    message = lab.refusal("experiments: {e: {set: {ruu.sise: 8}}}", patched)
    assert "Did you mean 'ruu.size'?" in message
    assert "refuses -bpred bimodd" in lab.refusal(
        "experiments: {e: {set: {bpred: bimodd}}}", patched
    )


def test_a_folder_gives_each_isa_the_simulator_whose_banner_names_it(lab):
    folder = lab.folder / "bin"
    folder.mkdir()
    for name, isa in (("sim-outorder-1", "Alpha"), ("sim-outorder-2", "PISA")):
        banner = f"sim-outorder: SimpleScalar/{isa} Tool Set version 3.0 of August, 2003."
        (folder / name).write_text(f"#!/bin/sh\necho '{banner} -ruu:size' >&2; exit 1\n")
        (folder / name).chmod(0o755)
    (row,) = lab.plan(ONE, "bin").rows["e"]
    assert row.program.guest.simulator.path == str(folder / "sim-outorder-2")
    assert "runs only alpha" in lab.refusal(ONE, "bin/sim-outorder-1")
    assert "not an executable" in lab.refusal(ONE, "nowhere")


def test_another_tool_of_the_suite_is_refused(lab):
    tool = lab.folder / "sim-safe"
    tool.write_text("#!/bin/sh\necho 'sim-safe: SimpleScalar/PISA Tool Set version 3.0' >&2\n")
    tool.chmod(0o755)
    assert "sim-safe is not a sim-outorder" in lab.refusal(ONE, str(tool))
