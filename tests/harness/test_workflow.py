"""The real Snakemake workflow, through `hashscalar run`."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from hashscalar.workflow.layout import Work
from hashscalar.workflow.prepare import prepare

HASHSCALAR = [sys.executable, "-c", "from hashscalar.cli import main; main()"]


def run(*words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([*HASHSCALAR, "run", *words], capture_output=True, text=True, check=False)


def test_failures_keep_the_report_and_the_status_on_every_run(lab):
    name = "it's #1 $(study) é"
    study = lab.write(
        """
        workloads: [{name: good, binary: guest}, {name: bad, binary: guest, args: exit 1}]
        experiments:
          sweep: {workloads: good, grid: {ruu.size: [8, 16]}}
          tuned: {workloads: good, best_of: sweep}
          failing: {}
        """,
        name,
    )
    report = lab.folder / "results" / name / "report.pdf"
    first = run(study)
    assert (first.returncode, first.stdout) == (1, f"results/{name}/report.pdf\n"), first.stderr
    assert "1 of 6 runs failed" in first.stderr
    assert "Traceback" not in first.stderr
    assert report.read_bytes().startswith(b"%PDF")

    written = report.stat().st_mtime_ns
    second = run(study)
    assert (second.returncode, report.stat().st_mtime_ns) == (1, written)
    assert "exit status 1" in second.stderr


def test_a_deleted_table_is_written_again(lab):
    study = lab.write("experiments: {e: {}}")
    table = lab.folder / "results" / "study" / "tables" / "e.csv"
    assert run(study).returncode == 0
    contents = table.read_bytes()
    table.unlink()
    assert run(study).returncode == 0
    assert table.read_bytes() == contents


@pytest.mark.parametrize("words", [["--bogus"], ["--retries", "many"]])
def test_a_wrong_option_for_snakemake_gets_one_line(lab, words):
    done = run(lab.write("experiments: {e: {}}"), *words)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert words[-1] in line


def test_a_mistake_stops_the_workflow_with_one_message(lab):
    done = run(lab.write("experiments: {e: {gird: {}}}"))
    assert done.returncode == 1
    assert done.stderr.endswith("error: study.yaml:2: unknown key 'gird'. Did you mean 'grid'?\n")
    assert not (lab.folder / "results").exists()


def wait_until(condition) -> None:
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def test_killing_a_job_ends_its_simulator_and_clears_its_folder(lab):
    started = lab.folder / "started"
    simulator = lab.stand_in(f'echo "$$ $PWD" > "{started}"; exec /bin/sleep 600')
    prepare([lab.write("experiments: {e: {}}")], simulator, cores=1, batch_seconds=None)
    job = [sys.executable, "-m", "hashscalar.workflow.jobs", str(os.getpid())]
    subprocess.run([*job, "build", "study", "1"], check=True)
    with subprocess.Popen([*job, "simulate", "study", "0"]) as batch:
        wait_until(lambda: started.exists() and started.read_text().endswith("\n"))
        pid, folder = started.read_text().split(maxsplit=1)
        child = psutil.Process(int(pid))
        batch.send_signal(signal.SIGKILL)
    wait_until(lambda: not os.path.exists(folder.strip()))  # noqa: PTH110
    wait_until(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)
    assert not lab.records()


def test_a_job_ends_when_snakemake_is_gone(lab):
    simulator = lab.stand_in("exec /bin/sleep 600")
    prepare([lab.write("experiments: {e: {}}")], simulator, cores=1, batch_seconds=None)
    job = [sys.executable, "-m", "hashscalar.workflow.jobs"]
    subprocess.run([*job, str(os.getpid()), "build", "study", "1"], check=True)
    not_its_parent = str(os.getppid())
    done = subprocess.run([*job, not_its_parent, "simulate", "study", "0"], timeout=60, check=False)
    assert done.returncode == 1


def test_batches_are_few_for_short_points_and_sized_for_a_cluster(lab):
    latencies = list(range(1, 41))
    study = lab.write(f"""
        workloads: {{binary: guest, measure: 200M}}
        experiments: {{e: {{grid: {{tlb.lat: {latencies}}}}}}}
    """)
    # Forty points, each guessed to take a little over a second.
    prepare([study], None, cores=4, batch_seconds=None)
    assert Work("study").read_manifest()["batches"] == 4
    prepare([study], None, cores=4, batch_seconds=5)
    assert Work("study").read_manifest()["batches"] == 9
