"""Real Snakemake, on tiny studies."""

import os
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy import stats

import gridkin
from gridkin.bundle import ROOT
from gridkin.studies.findings import Findings

TINY = """
title: <script>alert(1)</script> costs $5 or $6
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
    return {name for name in after if before.get(name) != after[name] and "logs/" not in name}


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
        (low, samples.mean(), high)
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

    drawn = {"findings.json", "table.csv", "figure.png", "figure.pdf", "figure.svg", "claims.csv", "report.html"}
    everything = drawn | {"runs.csv", "runs.nc", "means.csv"}
    assert rerun(TINY) == (set(), 0)
    assert rerun(TINY + "caption: New") == (drawn, 0)
    assert rerun(TINY.replace("replicates: 3", "replicates: 4").replace("1.3,", "1.3, 1.5,")) == (everything, 2 * 12)
    (results / "my study" / pd.read_csv(results / "my study/runs.csv")["cube"][0]).unlink()
    assert rerun(TINY) == (everything, 1)
    assert len(pd.read_csv(results / "my study/runs.csv")) == 12
    assert (results / "my study/figure.pdf").read_bytes() == figure


def test_an_edit_to_the_code_outdates_its_own_stage_and_those_after(tmp_path):
    for name in ("src", "workflow"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "Snakefile", tmp_path)
    (tmp_path / "tiny.yaml").write_text("scenario: {model: voter, generations: 5}")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "src")}

    def after_editing(*names):
        for name in names:
            with (tmp_path / "src/gridkin" / name).open("a") as file:
                file.write("# edited\n")
        before = modified(tmp_path / "results")
        command = [sys.executable, "-m", "snakemake", "--cores", "2", "--config", "studies=tiny.yaml"]
        subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, check=True)
        names = changed(before, modified(tmp_path / "results"))
        return {
            "summary" if "summary" in name else "cube" if "/runs/" in name else name.split("/")[-1] for name in names
        }

    assert {"cube", "summary", "runs.csv", "figure.png"} < after_editing()
    assert "support_mean" in pd.read_csv(tmp_path / "results/tiny/runs.csv")
    drawn = {"figure.png", "figure.pdf", "figure.svg", "claims.csv", "report.html"}
    assert after_editing("figures/drawing.py", "models/life/selection.py", "cli/runs.py") == drawn
    assert after_editing("summaries/outcome.py") & {"cube", "summary", "runs.csv"} == {"summary", "runs.csv"}
    assert {"cube", "summary", "runs.csv"} < after_editing("engine.py")
    assert len(list(tmp_path.glob("results/tiny/runs/*/*/*.nc"))) == 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_workflow_resumes(tmp_path, cli, number):
    (tmp_path / "s.yaml").write_text("scenario: {model: life, size: 100, generations: 1000}\nreplicates: 12")
    command = [sys.executable, "-m", "gridkin", "reproduce", "s.yaml"]
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True, stderr=subprocess.DEVNULL) as process:
        while len(list(tmp_path.glob("results/s/runs/*/*/*.nc"))) < 2:
            assert process.poll() is None
            time.sleep(0.02)
        os.killpg(process.pid, number)
    finished = modified(tmp_path / "results/s/runs", "*.nc")
    assert len(finished) < 24
    cli("reproduce", "s.yaml", cwd=tmp_path)
    assert finished.items() <= modified(tmp_path / "results/s/runs").items()
    runs = pd.read_csv(tmp_path / "results/s/runs.csv")
    assert runs["density_mean"].nunique() == 12
    assert runs["leading_genome"].str.fullmatch("g[01]{9}").all()
    assert not list(tmp_path.rglob("*.tmp"))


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
        ("heatmap", "payoff.S"),
    ]
    with xr.open_datatree(tmp_path / "results/shapes/runs.nc") as tree:
        expected = tree["map"]["cooperator_fraction_mean"].squeeze().values
    assert np.array(rows[2][0].values) == pytest.approx(expected)

    before = modified(tmp_path / "results/shapes/runs")
    np.save(tmp_path / "start.npy", np.ones((9, 9), int))
    cli("reproduce", "shapes.yaml", cwd=tmp_path)
    assert len(changed(before, modified(tmp_path / "results/shapes/runs"))) == 4
    assert pd.read_csv(tmp_path / "results/shapes/runs.csv")["outcome"][0] == "fixation"


def test_snakemake_finds_nothing_to_lint_but_environments(tmp_path):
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
        "* Specify a conda environment or container for each rule.:"  # all rules run in the one locked environment
    }
