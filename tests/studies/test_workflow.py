"""Real Snakemake, on tiny studies."""

import os
import pty
import re
import shutil
import stat
import subprocess
import sys
import termios
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy import stats

import gridkin
from gridkin.core.bundle import ROOT
from gridkin.studies.findings import Findings

TINY = """
title: <script>alert(1)</script> costs $5 or $6 *each* {{ 7 * 7 }}
scenario: {model: dilemma, size: 16, generations: 40}
vary: {payoff.T: [1.3, 1.85], self_interaction: [true, false]}
replicates: 3
burn_in: 10
"""


def modified(folder, pattern="*"):
    found = (
        path
        for path in folder.rglob(pattern)
        if path.is_file() and not any(p[0] == "." for p in path.relative_to(folder).parts)
    )
    return {str(path.relative_to(folder)): path.stat().st_mtime_ns for path in found}


def changed(before, after):
    return {name for name in after if before.get(name) != after[name] and not name.endswith(".log")}


def snakemake(*words, cwd, **options):
    command = [sys.executable, "-m", "snakemake", "--cores", "2", *map(str, words)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


SNAKEFILE = ("--snakefile", ROOT / "Snakefile")


@pytest.fixture(scope="module")
def built(tmp_path_factory, cli):
    folder = tmp_path_factory.mktemp("a study's café $HOME {x}")
    (folder / "my study.yaml").write_text(TINY)
    cli("reproduce", "my study.yaml", cwd=folder)
    return folder


def test_the_tables_follow_from_the_runs(built):
    folder = built / "results/my study"
    runs = pd.read_csv(folder / "runs.csv")
    assert list(runs)[:4] == ["payoff.T", "self_interaction", "replicate", "seed"]
    assert len(runs) == 12
    for _, run in runs.iterrows():
        keys = {"model": "dilemma", "size": 16, "generations": 40, "record_every": 4, "seed": run["seed"]}
        history = gridkin.simulate(keys, changes=run[["payoff.T", "self_interaction"]].to_dict())
        xr.testing.assert_identical(xr.load_dataset(folder / run["cube"]), history)
        shares, summary = history.population.sel(kind="cooperator").values / 256, gridkin.summarize(history)
        assert run[["cooperator_fraction", "cooperator_fraction_mean"]].tolist() == pytest.approx(
            [shares[-1], shares[11:].mean()]
        )
        assert run["outcome"] == summary.outcome
        assert run["largest_cluster"] == summary.largest_cluster.sel(generation=40, cluster_kind="cooperator")

    array = xr.load_dataset(folder / "runs.nc").cooperator_fraction_mean
    assert array.dims == ("payoff.T", "self_interaction", "replicate")
    samples = array.sel({"payoff.T": 1.3, "self_interaction": True}).values
    assert samples == pytest.approx(runs["cooperator_fraction_mean"][:3].values)
    low, high = stats.t.interval(0.95, 2, samples.mean(), stats.sem(samples))
    means, drawn = (pd.read_csv(folder / name).iloc[0] for name in ("means.csv", "table.csv"))
    assert (means["cooperator_fraction_mean_low"], drawn["y"], drawn["high"]) == pytest.approx(
        (low, samples.mean(), min(high, 1))
    )


def test_the_report_is_self_contained_and_shows_text_as_text(built):
    page = (built / "results/report.html").read_text()
    assert "&lt;script&gt;alert(1)" in page
    assert "<script" not in page
    assert page.count('src="') == page.count('src="data:image/png') == 1
    assert "costs $5 or $6" in (built / "results/my study/figure.svg").read_text()


def test_only_what_a_change_affects_is_run_again(built, cli):
    results, study = built / "results", built / "my study.yaml"
    figure = (results / "my study/figure.pdf").read_bytes()

    def rerun(text):
        before = modified(results)
        study.write_text(text)
        cli("reproduce", study, cwd=built)
        names = changed(before, modified(results))
        return {name.removeprefix("my study/") for name in names if "/runs/" not in name}, sum(
            "/runs/" in n for n in names
        )

    everything = {"findings.json", "table.csv", "figure.png", "figure.pdf", "figure.svg", "claims.csv", "report.html"}
    everything |= {"study.yaml", "runs.csv", "runs.nc", "means.csv", "methods.txt", "references.bib", "versions.txt"}
    assert rerun(TINY) == (set(), 0)
    batches = modified(results / "my study/logs", "simulate-*")
    assert rerun(TINY + "caption: New") == (everything, 0)
    assert modified(results / "my study/logs", "simulate-*") == batches
    assert rerun(TINY.replace("replicates: 3", "replicates: 4").replace("1.3,", "1.3, 1.5,")) == (everything, 2 * 12)
    assert rerun(TINY) == (everything, 0)
    os.truncate(results / "my study" / pd.read_csv(results / "my study/runs.csv")["cube"][0], 9000)
    assert rerun(TINY) == (everything, 2)
    assert rerun(TINY) == (set(), 0)
    assert len(pd.read_csv(results / "my study/runs.csv")) == 12
    assert (results / "my study/figure.pdf").read_bytes() == figure


@pytest.mark.parametrize("records", ["kept", "lost"])
def test_an_edit_that_is_undone_leaves_no_trace_however_the_workflow_is_launched(tmp_path, cli, records):
    (study := tmp_path / "s.yaml").write_text(TINY)
    cli("reproduce", "s.yaml", cwd=tmp_path)
    files = [tmp_path / "results" / name for name in ("s/figure.png", "s/study.yaml", "report.html")]
    first, status = [path.read_bytes() for path in files], study.stat()
    study.write_text(TINY.replace("costs", "cost"))
    snakemake(*SNAKEFILE, "--config", "studies=s.yaml", cwd=tmp_path)
    assert not {path.read_bytes() for path in files} & set(first)
    study.write_text(TINY)
    os.utime(study, ns=(status.st_atime_ns, status.st_mtime_ns))
    if records == "lost":
        shutil.rmtree(tmp_path / "results/.snakemake")
    cli("reproduce", "s.yaml", cwd=tmp_path)
    assert [path.read_bytes() for path in files] == first
    assert "Nothing to be done" in snakemake(*SNAKEFILE, "--config", "studies=s.yaml", cwd=tmp_path)


def test_snakemakes_dry_run_forceall_and_report(tmp_path):
    (tmp_path / "s.yaml").write_text(TINY)
    words = (*SNAKEFILE, "--config", "studies=s.yaml")
    assert "simulate" in snakemake(*words, "--dry-run", cwd=tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == [".snakemake", "s.yaml"]
    snakemake(*words, cwd=tmp_path)
    before, table = modified(tmp_path / "results/s/runs"), (tmp_path / "results/s/runs.csv").read_text()
    snakemake(*words, "--forceall", cwd=tmp_path)
    assert len(changed(before, modified(tmp_path / "results/s/runs"))) == 2 * 12
    assert (tmp_path / "results/s/runs.csv").read_text() == table
    snakemake(*words, "--report", tmp_path / "page.html", cwd=tmp_path)
    page = (tmp_path / "page.html").read_text()
    assert "figure.png" in page
    assert "&lt;script&gt;alert(1)&lt;/script&gt; costs $5 or $6 *each* {{ 7 * 7 }}" in page


def test_an_edit_to_gridkin_redraws_and_keeps_every_run(tmp_path):
    for name in ("src", "workflow", "profiles"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "Snakefile", tmp_path)
    (tmp_path / "tiny.yaml").write_text("scenario: {model: life, generations: 5}\nfull: {scenario: {size: 40}}")

    def after(edits, *config):
        for name, (old, new) in edits.items():
            (path := tmp_path / "src/gridkin" / name).write_text(path.read_text().replace(old, new))
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "src")}
        snakemake("--config", "studies=tiny.yaml", *config, cwd=tmp_path, env=environment)
        return modified(tmp_path / "results/tiny/runs", "*.nc"), (tmp_path / "results/tiny/figure.png").read_bytes()

    after({}, "full=true")
    assert "density_mean" in pd.read_csv(tmp_path / "results/tiny/runs.csv")
    runs, figure = after(
        {"__init__.py": (gridkin.__version__, "9.9.9"), "history/simulation.py": ("Running a", "To run a")}
    )
    assert len(runs) == 4
    runs_now, figure_now = after({"core/pictures.py": ("#0072b2", "#ff00ff")})
    assert (runs_now, figure_now != figure) == (runs, True)


def test_a_studys_folder_stands_alone(tmp_path, cli):
    (project := tmp_path / "project").mkdir()
    np.save(tmp_path / "start.npy", np.random.default_rng(0).integers(1, 3, (9, 9)))
    (project / "first.yaml").write_text("""
title: The first
scenario: {model: dilemma, generations: 5, update: fermi}
vary: {initial.file: [../start.npy]}
keep: tables
full: {replicates: 30}
""")
    (project / "second.yaml").write_text("# My comment\nscenario: {model: dilemma, generations: 5}")
    cli("reproduce", "first.yaml", "--full", "--seed", 7, cwd=project)
    assert Findings.of(project / "results/first").chart.rows[0][0].series[0].label == "the first 20 of 30 runs"
    project = project.rename(tmp_path / "renamed")
    for path in (tmp_path / "start.npy", project / "first.yaml"):
        path.unlink()
    cli("reproduce", "second.yaml", cwd=project)
    page = (project / "results/report.html").read_text()
    assert ("The first" in page, "# My comment" in page) == (True, True)

    runs = pd.read_csv(project / "results/first/runs.csv")
    cli("run", "results/first", "--run-id", runs["run_id"][0], "-o", "run.nc", cwd=project)
    assert '"seed": 7' in xr.load_dataset(project / "run.nc").scenario
    cli("reproduce", "results/first", "--out", "again", cwd=project)
    assert "30 runs, 0 to do" in cli("reproduce", "results/first/study.yaml", cwd=project).stdout
    for name in ("runs.csv", "study.yaml", "figure.png"):
        assert (project / "again/first" / name).read_bytes() == (project / "results/first" / name).read_bytes()


def test_nothing_of_the_users_is_replaced_without_force(tmp_path, cli):
    (study := tmp_path / "s.yaml").write_text("scenario: {model: dilemma, generations: 5}")
    (tmp_path / "s").mkdir()
    for name in ("report.html", "claims.csv", "s/figure.png"):
        (tmp_path / name).write_text("mine")
        (line,) = cli("reproduce", "s.yaml", "--out", ".", cwd=tmp_path, status=2).stderr.splitlines()
        assert f"{name}: gridkin did not make this file" in line
        assert sorted(path.name for path in tmp_path.rglob("*.*")) == sorted(["s.yaml", name.split("/")[-1]])
        (tmp_path / name).unlink()
    (report := tmp_path / "report.html").write_text("mine")
    report.chmod(0o600)
    cli("reproduce", "s.yaml", "--out", ".", "--force", cwd=tmp_path)
    assert "gridkin report" in report.read_text()

    (figure := tmp_path / "s/figure.png").chmod(0o440)
    drawn = figure.read_bytes()
    cli("reproduce", "s.yaml", "--out", ".", cwd=tmp_path)
    study.write_text("scenario: {model: dilemma, generations: 6}")
    (line,) = cli("reproduce", "s.yaml", "--out", ".", cwd=tmp_path, status=2).stderr.splitlines()
    assert all(words in line for words in ("s/figure.png", "rite-protected", "--force"))
    assert figure.read_bytes() == drawn
    cli("reproduce", "s.yaml", "--out", ".", "--force", cwd=tmp_path)
    assert figure.read_bytes() != drawn
    assert [stat.S_IMODE(path.stat().st_mode) for path in (figure, report)] == [0o440, 0o600]


def test_a_failed_job_gives_its_cause_and_its_log_and_the_others_go_on(tmp_path, cli):
    for name in ("good", "bad"):
        (tmp_path / f"{name}.yaml").write_text("scenario: {model: dilemma, generations: 5}")
    (tmp_path / "results/bad").mkdir(parents=True)
    (tmp_path / "results/bad/runs").write_text("a file where the store should be")
    done = cli("reproduce", "good.yaml", "bad.yaml", cwd=tmp_path, status=1)
    assert done.stdout.splitlines()[1:] == ["good: finished; the figure is results/good/figure.png"]
    (line,) = done.stderr.splitlines()
    cause, _, log = line.removesuffix(")").partition(" (log: ")
    assert cause == "gridkin: simulate failed: bad/runs/measures: Not a directory"
    assert "Not a directory" in (tmp_path / log).read_text()
    assert "Error in rule simulate" in cli("reproduce", "bad.yaml", "--verbose", cwd=tmp_path, status=1).stderr


def test_a_report_that_was_not_made_is_not_announced(tmp_path, cli):
    (tmp_path / "s.yaml").write_text("scenario: {model: dilemma, generations: 5}")
    (tmp_path / "results/s/runs.csv/in the way").mkdir(parents=True)
    done = cli("reproduce", "s.yaml", "--force", cwd=tmp_path, status=1)
    assert "s: finished" in done.stdout
    assert not (tmp_path / "results/report.html").exists()
    assert "report.html" not in done.stdout


def test_a_terminal_gets_a_bar_of_runs_with_the_time_left(tmp_path):
    (tmp_path / "s.yaml").write_text("scenario: {model: dilemma, size: 50, generations: 100}\nreplicates: 600")
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    command, shown = [sys.executable, "-m", "gridkin", "reproduce", "s.yaml"], b""
    with subprocess.Popen(command, cwd=tmp_path, stdout=theirs, stderr=theirs) as process, suppress(OSError):
        os.close(theirs)
        while part := os.read(ours, 4096):
            shown += part
    assert process.returncode == 0
    assert re.search(rb"\d+% \|.*\| \d+ of 600 runs, about \d+ s left", shown)
    assert shown.count(b"\n") == 3


def test_whole_numbers_stay_whole_and_intervals_stay_possible(tmp_path, cli):
    (tmp_path / "s.yaml").write_text("""
scenario: {model: dilemma, size: 8, generations: 40}
replicates: 3
sweeps:
  sizes: {vary: {size: [8, 10]}}
  seeds: {vary: {seed: [20260102123456788, 20260102123456789]}}
  own: {vary: {n: {values: [1, 3], set: {payoff.T: n}}}, scenario: {update: fermi}}
""")
    cli("reproduce", "s.yaml", cwd=tmp_path)
    for name in ("runs.csv", "means.csv"):
        table = pd.read_csv(tmp_path / "results/s" / name, dtype=str)
        labels = [table[key].dropna().unique().tolist() for key in ("size", "base_seed", "n")]
        assert labels == [["8", "10"], ["20260102123456788", "20260102123456789"], ["1", "3"]]
    with xr.open_datatree(tmp_path / "results/s/runs.nc") as tree:
        assert tree["seeds"]["base_seed"].values.tolist() == [20260102123456788, 20260102123456789]
        assert tree["own"]["n"].dtype.kind == "i"
    means = pd.read_csv(tmp_path / "results/s/means.csv")
    ends = means.filter(regex="fraction.*_(low|high)")
    assert (ends.min(axis=None), ends.max(axis=None)) == (0, 1)
    assert means["largest_cluster_high"].max() == 100
    drawn = pd.read_csv(tmp_path / "results/s/table.csv")
    assert (drawn["low"].min(), drawn["high"].max()) == (0, 1)
    assert means.query("n == 3")[["surviving", "cooperator_fraction_mean"]].values.tolist() == [[0, 0]]


def test_each_shape_of_study_gets_its_kind_of_figure(tmp_path, cli):
    np.save(tmp_path / "start.npy", np.random.default_rng(0).integers(1, 3, (9, 9)))
    (tmp_path / "shapes.yaml").write_text("""
scenario: {model: dilemma, size: 9, generations: 5}
sweeps:
  series: {replicates: 2, scenario: {update: fermi, initial: {file: start.npy}}}
  curve: {vary: {model: [dilemma, life]}}
  map: {vary: {payoff.T: {from: 1, to: 7}, payoff.S: {from: -4, to: 3}}}
""")
    cli("reproduce", "shapes.yaml", cwd=tmp_path)
    rows = Findings.of(tmp_path / "results/shapes").chart.rows
    assert [(row[0].kind, row[0].x_label) for row in rows] == [
        ("plot", "generation"),
        ("plot", "model"),
        ("heatmap", "sucker's payoff, S"),
    ]
    with xr.open_datatree(tmp_path / "results/shapes/runs.nc") as tree:
        expected = tree["map"]["cooperator_fraction_mean"].squeeze().values
    assert np.array(rows[2][0].values) == pytest.approx(expected)

    before = modified(tmp_path / "results/shapes/runs")
    np.save(tmp_path / "start.npy", np.ones((9, 9), int))
    cli("reproduce", "shapes.yaml", cwd=tmp_path)
    assert len(changed(before, modified(tmp_path / "results/shapes/runs"))) == 4
    assert pd.read_csv(tmp_path / "results/shapes/runs.csv")["outcome"][0] == "fixation"


def test_snakemake_finds_nothing_to_lint_but_one_log(tmp_path):
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "--snakefile",
        ROOT / "Snakefile",
        "--lint",
        "--config",
        "studies=conway",
    ]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    assert {line.strip() for line in report.splitlines() if line.startswith("    * ")} == {
        "* No log directive defined:"  # for `plan`, which runs inside Snakemake
    }
