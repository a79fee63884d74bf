"""Finished runs are kept, found again, extended and repaired. The jobs run in this process."""

import os
import subprocess
import sys
import tarfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from isal import isal_zlib

import gridkin
from gridkin.history.recipe import Recipe
from gridkin.models import games
from gridkin.models.games.games import DilemmaScenario
from gridkin.models.measures import MEASURES_VERSION
from gridkin.studies.cleaning import find_unwanted
from gridkin.studies.findings import Findings
from gridkin.studies.identity import id_of
from gridkin.studies.plan import plan_study
from gridkin.studies.study import Request
from gridkin.studies.tabulation import tabulate
from tests.studies.running import simulate_all

STUDY = """
scenario: {model: dilemma, size: 12, generations: 20, record_every: 4, update: fermi}
vary: {payoff.T: [1.2, 1.6]}
replicates: 2
full: {scenario: {size: 30}}
"""


@pytest.fixture
def run(tmp_path, capsys):
    """Runs a study, and returns how many runs were simulated, extended and reused."""

    def run(text=None, name="s", **options):
        if text:
            (tmp_path / f"{name}.yaml").write_text(text)
        folder = tmp_path / "results" / name
        _, rows = simulate_all(tmp_path / f"{name}.yaml", folder, **options)
        tabulate(folder, rows)
        lines = [line for line in capsys.readouterr().out.splitlines() if line.startswith("simulated")]
        return np.sum([[int(part.split()[1]) for part in line.split(",")] for line in lines], axis=0).tolist()

    return run


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "results/s"


def table(folder):
    return pd.read_csv(folder / "runs.csv")


def stored(folder):
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.glob("runs/*/*/*.nc")}


def test_ids_never_change(run, folder, tmp_path):
    """If this fails, every stored run would be computed again: see identity.py."""
    (tmp_path / "start.rle").write_text("x = 3, y = 1\n3o!")
    run("""
scenario: {generations: 2, size: 5}
sweeps: {a: {scenario: {model: dilemma}}, b: {scenario: {model: life, initial: {file: start.rle}}}}
""")
    assert table(folder)["run_id"].tolist() == ["d6a3a70edcd9e69d4ee9-2", "3f02b9565198571e26b9-2"]


def test_a_new_key_changes_no_id_while_it_has_its_default():
    class WithMargin(DilemmaScenario):
        margin: float = 0

    keys, later = {"model": "dilemma", "generations": 2}, replace(games.DILEMMA, keys=WithMargin)
    ids = [id_of(Recipe(later.parse(keys | margin))) for margin in ({}, {"margin": 0}, {"margin": 1})]
    assert id_of(Recipe(games.DILEMMA.parse(keys))) == ids[0] == ids[1] != ids[2]


def test_runs_outlast_another_size_and_another_version_but_not_other_rules(run, folder, monkeypatch):
    assert run(STUDY, full=True) == [4, 0, 0]
    before = stored(folder)
    for module in ("studies.plan", "history.stored"):
        monkeypatch.setattr(f"gridkin.{module}.__version__", "9.9.9")
    assert run() == [4, 0, 0]
    assert run(full=True) == [0, 0, 4]
    monkeypatch.setattr(games, "DILEMMA", replace(games.DILEMMA, rules_version=2))
    assert run(full=True) == [4, 0, 0]
    assert before.items() <= stored(folder).items()


def test_more_generations_extend_the_stored_runs(run, folder, tmp_path):
    run(STUDY)
    before = stored(folder)
    longer = STUDY.replace("generations: 20", "generations: 33")
    assert run(longer) == [0, 4, 0]
    assert run(longer, name="fresh") == [4, 0, 0]
    assert (folder / "runs.csv").read_text() == (tmp_path / "results/fresh/runs.csv").read_text()
    for name in (*table(folder)["cube"], *table(folder)["summary"]):
        xr.testing.assert_identical(xr.load_dataset(folder / name), xr.load_dataset(tmp_path / "results/fresh" / name))
    assert before.items() <= stored(folder).items()
    assert run(longer.replace("33", "40").replace("record_every: 4", "record_every: 5")) == [4, 0, 0]


def cut_short(path):
    os.truncate(path, path.stat().st_size - 100)


def overwrite_a_frame(path):
    with xr.open_dataset(path, engine="h5netcdf") as cube:
        chunk = isal_zlib.compress(cube.state[2].values.tobytes(), 1)
    content = path.read_bytes()
    assert chunk in content
    path.write_bytes(content.replace(chunk, chunk[:-8] + bytes(8)))


def another_run(path):
    gridkin.simulate({"model": "dilemma", "size": 12, "generations": 20}, output=path).close()


@pytest.mark.parametrize("damage", [cut_short, overwrite_a_frame, another_run, Path.unlink])
def test_a_damaged_cube_is_noticed_and_computed_again(run, folder, tmp_path, damage):
    run(STUDY)
    runs, batches = table(folder), plan_study(Request(tmp_path / "s.yaml"), folder).batches
    whole = (path := folder / runs["cube"][1]).read_bytes()
    damage(path)
    repair = plan_study(Request(tmp_path / "s.yaml"), folder).batches
    assert not repair.keys() & batches.keys()
    assert run() == [1, 0, 3]
    assert (path.read_bytes(), table(folder).equals(runs)) == (whole, True)
    assert plan_study(Request(tmp_path / "s.yaml"), folder).batches == repair


def test_a_damaged_summary_or_journal_costs_no_simulation(run, folder):
    run(STUDY)
    runs = table(folder)
    whole = (path := folder / runs["summary"][0]).read_bytes()
    cut_short(path)
    os.truncate(journal := next(folder.glob("runs/measures/*")), journal.stat().st_size - 9)
    assert run() == [0, 0, 4]
    assert (path.read_bytes(), table(folder).equals(runs)) == (whole, True)


def test_keep_tables_stores_the_same_measures_and_no_cube(run, folder, tmp_path):
    text = STUDY + "sweeps: {a: {}, b: {scenario: {update: best}}}\n"
    run(text, name="kept")
    kept = table(tmp_path / "results/kept")
    assert run(text + "keep: tables") == [8, 0, 0]
    assert not stored(folder)
    assert table(folder)[["cube", "summary"]].isna().all(axis=None)
    assert table(folder).iloc[:, :-2].equals(kept.iloc[:, :-2])
    again = gridkin.simulate(folder, run_id=kept["run_id"][5])
    xr.testing.assert_identical(again, xr.load_dataset(tmp_path / "results/kept" / kept["cube"][5]))
    assert run(text.replace("replicates: 2", "replicates: 3") + "keep: tables") == [4, 0, 8]
    assert run(text + "keep: tables\nburn_in: 3") == [8, 0, 0]
    with pytest.raises(gridkin.Refusal, match="no run has the run_id"):
        gridkin.simulate(folder, run_id="f" * 20 + "-20")
    (folder / "study.yaml").write_text(text.replace("1.6", "1.7"))
    with pytest.raises(gridkin.Refusal, match="changed since"):
        gridkin.simulate(folder, run_id=kept["run_id"][3])


def test_a_start_that_draws_its_genomes_differs_between_replicates(run, folder, tmp_path):
    (tmp_path / "start.rle").write_text("x = 3, y = 3\n3o$3o$3o!")
    keys = {"model": "life", "size": 9, "generations": 0, "initial": {"file": "start.rle", "active_genes": 3}}
    run(f"scenario: {keys}\nreplicates: 2")
    for _, row in table(folder).iterrows():
        expected = gridkin.simulate(keys, changes={"seed": row["seed"], "initial.file": tmp_path / "start.rle"})
        xr.testing.assert_identical(xr.load_dataset(folder / row["cube"]), expected)


def test_clean_takes_only_runs_that_are_not_asked_for(run, folder, cli, tmp_path):
    run(STUDY, full=True)
    large = stored(folder)
    run()
    (notes := next(iter(large)).with_name("notes.nc")).write_text("mine")
    (protected := next(iter(large))).chmod(0o444)
    before = stored(folder)
    said = cli("clean", cwd=tmp_path, input="").stdout
    assert "of 30 x 30 for 20 generations" in said
    assert "--yes" in said
    assert stored(folder) == before
    assert cli("clean", "s", "--yes", cwd=tmp_path).stdout.startswith(said.splitlines()[0])
    assert stored(folder).keys() == (before.keys() - large.keys()) | {notes, protected}
    assert cli("clean", cwd=tmp_path).stdout == "Nothing to remove.\n"
    assert run() == [0, 0, 4]
    assert "did you mean" in cli("clean", "ss", cwd=tmp_path, status=2).stderr


def test_clean_keeps_the_runs_of_an_unfinished_workflow(run, folder, tmp_path):
    run(STUDY)
    simulate_all(tmp_path / "s.yaml", folder, full=True)
    assert find_unwanted(folder)[1:] == ([], set())


@pytest.fixture
def earlier(tmp_path):
    """Written by gridkin 0.1.0 (dff9832), less its figures. It is never regenerated."""
    with tarfile.open(Path(__file__).with_name("results-0.1.0.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "results"


def test_results_of_0_1_0_are_reused_as_they_are(run, earlier, tmp_path):
    before, runs = stored(earlier / "mine"), table(earlier / "mine")
    assert not find_unwanted(earlier / "mine").files
    assert not plan_study(Request(tmp_path / "mine.yaml"), earlier / "mine").to_simulate
    assert run(name="mine") == [0, 0, 4]
    after = stored(earlier / "mine")
    unchanged = [path for path in before if MEASURES_VERSION == 1 or not path.name.endswith(".summary.nc")]
    assert (after.keys(), [after[path] for path in unchanged]) == (before.keys(), [before[path] for path in unchanged])
    assert table(earlier / "mine")[runs.columns].equals(runs)


def test_every_measure_of_0_1_0_keeps_its_value(run, earlier, tmp_path):
    run((tmp_path / "mine.yaml").read_text(), name="fresh")
    for new, old in zip(table(earlier / "fresh")["summary"], table(earlier / "mine")["summary"], strict=True):
        before = xr.load_dataset(earlier / "mine" / old)
        xr.testing.assert_equal(xr.load_dataset(earlier / "fresh" / new)[list(before.variables)], before)


def test_a_folder_of_0_1_0_verifies_and_its_two_models_share_one_dataset(earlier):
    assert str(gridkin.verify(earlier / "mine")).startswith("verified: 4 cubes and their summaries")
    study = gridkin.open_study(earlier / "mine")
    series = study.time_series().isel(generation=-1, recorded=-1)
    for name in ("density", "cooperator_fraction"):
        assert series[name].values.ravel() == pytest.approx(study.runs[name].to_numpy(), nan_ok=True)


def test_runs_of_0_1_0_are_extended(run, earlier, tmp_path):
    assert run((tmp_path / "mine.yaml").read_text().replace("generations: 6", "generations: 9"), "mine") == [0, 4, 0]


def test_a_cube_of_a_model_that_was_added_to_0_1_0_opens_but_is_not_recomputed(earlier, tmp_path, cli):
    cube, summary = (earlier / "own-model" / table(earlier / "own-model")[name][0] for name in ("cube", "summary"))
    options = {"cwd": tmp_path}
    assert "openness: 0.5" in cli("info", cube, **options).stdout
    for words in ("export -o last.npy", "replay -o run.gif", "summarize -o again.nc --csv tables"):
        cli(*words.split(), cube, **options)
    assert np.array_equal(np.load(tmp_path / "last.npy"), xr.load_dataset(cube).state[-1])
    assert xr.load_dataset(tmp_path / "again.nc").cluster_count.equals(xr.load_dataset(summary).cluster_count)
    code = f"import gridkin; print(*gridkin.cluster_sizes({str(summary)!r})['kind'].unique())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True, **options).split() == ["aye", "no"]
    assert "its model 'voter' is not known here" in cli("verify", cube, status=2, **options).stderr
    assert "or give the file of your own rule" in cli("reproduce", "own-model.yaml", "-n", status=2, **options).stderr


def test_findings_of_0_1_0_open_with_no_number_from_memory(earlier):
    findings = Findings.of(earlier / "hauert-szabo-2005")
    assert [(claim.verdict, claim.published) for claim in findings.claims] == [("measured", "")] * 2
    assert findings.claims[1].result == "0.02152 (± 0.00019)"
    assert "0.02112" not in findings.model_dump_json()
    assert Findings.of(earlier / "mine").chart.rows[0][0].series[0].links[0].run == table(earlier / "mine")["cube"][0]
