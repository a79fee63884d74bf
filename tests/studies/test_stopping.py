"""A workflow stops when it is told to, resumes, and lets no second one in."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pandas as pd
import psutil
import pytest

from gridkin.core.bundle import ROOT

# Four runs end at once, and then each core has one that takes minutes.
STUDY = """
scenario: {model: dilemma, update: fermi, neighbourhood: von_neumann, payoff: {T: 1.4}, size: 100}
sweeps:
  short: {scenario: {generations: 5}, replicates: 4}
  long: {scenario: {generations: 3000000}, replicates: 2}
"""
REPRODUCE = ["gridkin", "reproduce", "s.yaml", "--cores", "2"]
SNAKEMAKE = ["snakemake", "--snakefile", ROOT / "Snakefile", "--cores", "2", "--config", "studies=s.yaml"]


def still_running(processes):
    return [process for process in processes if process.is_running() and process.status() != psutil.STATUS_ZOMBIE]


def all_end_within(seconds, processes):
    deadline = time.monotonic() + seconds
    while still_running(processes) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not still_running(processes)


@contextmanager
def at_work(folder, words=REPRODUCE):
    """Gives the workflow's process once both long runs have begun, with all that it has started."""
    (folder / "s.yaml").write_text(STUDY)
    with (
        (folder / "output.txt").open("w") as output,
        subprocess.Popen(
            [sys.executable, "-m", *words],
            cwd=folder,
            start_new_session=True,
            stdout=output,
            stderr=output,
        ) as process,
    ):
        try:
            while len(list(folder.glob("results/s/runs/*/*/.*-3000000.nc*.tmp"))) < 2:
                assert process.poll() is None, (folder / "output.txt").read_text()
                time.sleep(0.05)
            first = psutil.Process(process.pid)
            yield process, [first, *first.children(recursive=True)]
        finally:
            process.kill()


def check_it_resumes(folder, cli):
    finished = {path: path.stat().st_mtime_ns for path in folder.glob("results/s/runs/*/*/*.nc")}
    assert len(finished) == 8
    (folder / "s.yaml").write_text(STUDY.replace("3000000", "7"))
    assert "6 runs, 2 to do" in cli("reproduce", "s.yaml", cwd=folder).stdout
    assert {path: path.stat().st_mtime_ns for path in finished} == finished
    assert len(pd.read_csv(folder / "results/s/runs.csv")) == 6
    assert not list(folder.rglob("*.tmp"))


@pytest.mark.parametrize(
    ("number", "send"), [(signal.SIGINT, os.killpg), (signal.SIGTERM, os.kill), (signal.SIGHUP, os.killpg)]
)
def test_a_signal_stops_every_process_quietly(tmp_path, cli, number, send):
    with at_work(tmp_path) as (process, family):
        send(process.pid, number)
        assert all_end_within(10, family)
        assert process.wait() == 128 + number
    assert (tmp_path / "output.txt").read_text().splitlines()[1:] == [
        "",
        "gridkin: stopping; the finished runs are kept, and the same command goes on from them",
    ]
    assert not list(tmp_path.rglob("*.tmp"))
    check_it_resumes(tmp_path, cli)


def test_plain_snakemake_stops_on_sigterm_and_keeps_gridkin_out_until_then(tmp_path, cli):
    with at_work(tmp_path, SNAKEMAKE) as (process, family):
        assert f"as process {process.pid}" in cli("reproduce", "s.yaml", cwd=tmp_path, status=2).stderr
        process.terminate()
        assert all_end_within(10, family)
    assert "Traceback" not in (tmp_path / "output.txt").read_text()


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_a_killed_workflow_leaves_no_orphan_and_no_lock_to_remove_by_hand(tmp_path, cli, send):
    with at_work(tmp_path) as (process, family):
        for words in (["reproduce", "s.yaml"], ["clean", "--yes"]):
            assert "another workflow is running" in cli(*words, cwd=tmp_path, status=2).stderr
        send(process.pid, signal.SIGKILL)
        assert all_end_within(10, family)
    check_it_resumes(tmp_path, cli)


def test_a_dry_run_does_not_disturb_a_running_workflow(tmp_path):
    def files():
        """Less the growing cubes, and the cache of file times that Snakemake keeps after any dry run."""
        found = (path for path in (tmp_path / "results").rglob("*") if path.suffix not in ("", ".tmp", ".pkl"))
        return {path: path.stat().st_mtime_ns for path in found}

    with at_work(tmp_path) as (_, family):
        before = files()
        (tmp_path / "s.yaml").write_text(STUDY.replace("1.4", "1.5"))
        subprocess.run([sys.executable, "-m", *SNAKEMAKE, "-n"], cwd=tmp_path, capture_output=True, check=True)
        assert files() == before
        assert still_running(family) == family


def test_a_job_that_is_killed_is_reported_in_one_line(tmp_path):
    with at_work(tmp_path) as (process, family):
        for job in family:
            if any("logs/simulate" in file.path for file in job.open_files()):
                job.kill()
        assert process.wait(30) == 1
    (line,) = (tmp_path / "output.txt").read_text().splitlines()[1:]
    assert line.startswith("gridkin: simulate failed: the job was killed by SIGKILL, perhaps for lack of memory (log: ")
