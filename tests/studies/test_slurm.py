"""A real Slurm of one node, in namespaces of its own."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

STUDY = "scenario: {model: life, generations: 30}\nvary: {size: [20, 600]}\nreplicates: 2\n"
SOON = "--slurm-init-seconds-before-status-checks 1 --seconds-between-status-checks 1 --latency-wait 2"


@pytest.fixture
def on_slurm(program, tmp_path):
    for name in ("slurmctld", "slurmd", "sbatch", "munged", "ip"):
        program(name)
    if os.geteuid():
        pytest.skip("starting Slurm needs root")

    def run(study, options=SOON, script='"$@"'):
        """`script` is shell code around the command, which is its arguments."""
        command = [sys.executable, "-m", "gridkin", "reproduce", study, "--slurm", "--out", "cluster"]
        then_list_jobs = ["sh", "-c", f"{script}; status=$?; scontrol show jobs >jobs.txt; exit $status", "sh"]
        words = [Path(__file__).with_name("with-slurm"), *then_list_jobs, *command, "--snakemake", options]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=400)

    return run


def test_a_cluster_gives_the_tables_of_a_local_run(on_slurm, tmp_path, cli):
    (tmp_path / "study.yaml").write_text(STUDY)
    cli("reproduce", "study.yaml", "--out", "local", cwd=tmp_path)
    done = on_slurm("study.yaml")
    assert done.returncode == 0, done.stderr
    for name in ("runs.csv", "means.csv", "table.csv", "figure.png"):
        assert (tmp_path / "cluster/study" / name).read_bytes() == (tmp_path / "local/study" / name).read_bytes()
    jobs = (tmp_path / "jobs.txt").read_text()
    assert re.findall(r"MinMemoryNode=(\w+)", jobs) == ["822M"]
    assert re.findall(r"TimeLimit=(\S+)", jobs) == ["00:06:00"]


def test_a_rule_of_ones_own_runs_on_a_cluster(on_slurm, tmp_path):
    """Its text is new, so that no earlier run has made it trusted."""
    (tmp_path / "mine.py").write_text("def update(me, kind: int = 1): me.strategy = kind  # on a cluster")
    (tmp_path / "study.yaml").write_text("scenario: {model: mine.py, generations: 30}\nvary: {kind: [1, 2]}")
    done = on_slurm("study.yaml")
    assert done.returncode == 0, done.stderr
    assert pd.read_csv(tmp_path / "cluster/study/runs.csv")["survivors"].tolist() == ["cooperator", "defector"]


def test_a_failing_job_is_tried_with_more_room_and_then_reported(on_slurm, tmp_path):
    (tmp_path / "study.yaml").write_text(STUDY)
    (tmp_path / "cluster/study").mkdir(parents=True)
    (tmp_path / "cluster/study/runs").write_text("a file where the cubes' folder should be")
    done = on_slurm("study.yaml")
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert line.startswith("gridkin: simulate failed: study/runs/measures: Not a directory (log: cluster/study/logs/")
    assert re.findall(r"MinMemoryNode=(\w+)", (tmp_path / "jobs.txt").read_text()) == ["822M", "1644M"]
    assert not (tmp_path / "cluster/study/runs.csv").exists()


def test_sigterm_cancels_the_jobs_and_ends_the_command_within_ten_seconds(on_slurm, tmp_path):
    (tmp_path / "study.yaml").write_text("scenario: {model: life, size: 300, generations: 1000000}")
    script = """
        "$@" & pid=$!
        until ls cluster/study/runs/*/*/.*.tmp >/dev/null 2>&1; do kill -0 $pid || exit; sleep 0.2; done
        kill $pid; sleep 10
        kill -0 $pid 2>/dev/null && echo "still running"; wait $pid"""
    done = on_slurm("study.yaml", options="", script=script)
    assert (done.returncode, "still running" in done.stdout, "Traceback" in done.stderr) == (143, False, False)
    assert re.findall(r"JobState=(\w+)", (tmp_path / "jobs.txt").read_text()) == ["CANCELLED"]
