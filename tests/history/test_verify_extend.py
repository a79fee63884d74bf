import json
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray as xr

import gridkin
from tests.scenarios import EVERY_KIND, NETWORKS

STORED = sorted(Path(__file__).parent.glob("format-*/*.nc"))
KEYS = {"model": "dilemma", "size": 20, "generations": 20, "record_every": 5, "update": "fermi", "payoff": {"T": 1.3}}


@pytest.fixture
def cube(tmp_path):
    gridkin.simulate(KEYS, output=tmp_path / "run.nc").close()
    return tmp_path / "run.nc"


def test_there_is_a_stored_cube_of_every_kind():
    assert {path.stem for path in STORED} >= set(EVERY_KIND) | {"edited", "from-a-file"}


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_stored_cubes_open_and_verify_for_ever(path):
    """These files are never regenerated: they pin the format and every random stream."""
    assert gridkin.verify(path)
    assert xr.load_dataset(path).state.dims == (
        ("generation", "node") if path.stem in NETWORKS else ("generation", "y", "x")
    )
    assert gridkin.summarize(path).sizes["generation"] > 1


def test_verify_names_the_first_generation_and_cell(cube, cli):
    assert "verified" in cli("verify", cube).stdout
    with h5py.File(cube, "r+") as file:
        for index, y, x in ((3, 0, 0), (2, 7, 11), (2, 8, 2)):
            file["state"][index, y, x] ^= 3
    verdict = gridkin.verify(cube)
    assert (bool(verdict), verdict.generation, verdict.cell) == (False, 10, (7, 11))
    assert "generation 10 differs at cell (y=7, x=11)" in cli("verify", cube, status=1).stdout


@pytest.mark.parametrize(("name", "row"), [("population", 0), ("population", 7), ("transitions", 20), ("step", 3)])
def test_verify_checks_the_counts_of_unrecorded_generations(cube, name, row):
    with h5py.File(cube, "r+") as file:
        file[name][row] += 1
    assert gridkin.verify(cube).generation == row


def test_verify_notices_another_scenario_and_a_missing_frame():
    history = gridkin.simulate(KEYS)
    other = json.loads(history.attrs["scenario"]) | {"noise": 5}
    verdict = gridkin.verify(history.assign_attrs(scenario=json.dumps(other)))
    assert verdict.generation == 1
    assert "the next recorded generation 5 differs at cell" in str(verdict)
    assert gridkin.verify(history.drop_sel(generation=10)).generation == 10


def test_a_cube_needs_neither_its_start_file_nor_its_path(tmp_path):
    np.save(tmp_path / "start.npy", np.arange(120).reshape(10, 12) % 7)
    keys = {"model": "life", "generations": 6, "initial": {"file": tmp_path / "start.npy"}}
    gridkin.simulate(keys, output=tmp_path / "run.nc").close()
    (tmp_path / "start.npy").unlink()
    assert gridkin.verify(tmp_path / "run.nc")
    assert tmp_path.name.encode() not in (tmp_path / "run.nc").read_bytes()
    with h5py.File(tmp_path / "run.nc", "r+") as file:
        file["state"][0, 1, 2] = 5
    assert gridkin.verify(tmp_path / "run.nc").cell == (1, 2)


def test_a_cube_saved_again_by_xarray_still_verifies(cube, tmp_path):
    xr.load_dataset(cube).drop_encoding().to_netcdf(tmp_path / "again.nc")
    assert gridkin.verify(tmp_path / "again.nc")


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("format_version", 3, "format is 3, newer than 2"),
        ("rules_version", 0, "version 0 of the dilemma rules.*fixed since"),
        ("rules_version", 99, "version 99 of the dilemma rules.*upgrade"),
    ],
)
def test_other_versions_are_named_and_are_no_mismatch(cube, name, value, message):
    with h5py.File(cube, "r+") as file:
        file.attrs[name] = value
    for use in (gridkin.verify, lambda path: gridkin.extend(path, to=30), lambda path: gridkin.frame(path, 3)):
        with pytest.raises(gridkin.Refusal, match=message):
            use(cube)


@pytest.mark.parametrize("name", ["best-synchronous", "two-genes"])
def test_a_cube_of_older_rules_still_opens_and_is_summarised(name):
    history = gridkin.simulate(EVERY_KIND[name] | {"generations": 400, "record_every": 100}).assign_attrs(
        rules_version=0
    )
    assert (gridkin.frame(history, 100) == history.state[1]).all()
    assert gridkin.summarize(history).sizes["generation"] == 5


@pytest.mark.parametrize("keys", EVERY_KIND.values(), ids=EVERY_KIND)
@pytest.mark.parametrize("every", [1, 5])
def test_extending_gives_the_cube_of_one_longer_run(keys, every):
    keys = keys | {"record_every": every}
    longer = gridkin.simulate(keys | {"generations": 31})
    xr.testing.assert_identical(gridkin.extend(gridkin.simulate(keys), to=31), longer)
    xr.testing.assert_identical(gridkin.extend(gridkin.simulate(keys), to=31, fork_at=7), longer)


def test_a_fork_keeps_the_past_and_changes_the_future(cube, cli, tmp_path):
    cli("extend", cube, "--fork-at", 7, "--to", 30, "--set", "payoff.T=19/10", "-o", tmp_path / "fork.nc")
    fork, original = xr.load_dataset(tmp_path / "fork.nc"), xr.load_dataset(cube)
    assert json.loads(fork.attrs["edits"]) == [{"generation": 7, "cells": [], "set": {"payoff.T": 1.9}}]
    assert (fork.population[:8] == original.population[:8]).all()
    assert (fork.population[8] != original.population[8]).any()
    assert gridkin.verify(fork)


def test_a_fork_that_turns_on_mutation_widens_the_type():
    fork = gridkin.extend(gridkin.simulate(EVERY_KIND["conway"]), to=20, fork_at=2, changes={"mutation": 1})
    assert fork.state.dtype == "uint16"
    assert fork.state.max() > 255
    assert gridkin.verify(fork)


@pytest.mark.parametrize(
    ("options", "named"),
    [({"to": 20}, "to"), ({"to": 30, "fork_at": 21}, "21"), ({"to": 30, "changes": {"size": 9}}, "size")],
)
def test_an_impossible_extension_is_refused(cube, options, named):
    with pytest.raises(gridkin.Refusal, match=named):
        gridkin.extend(cube, **options)


def test_an_output_never_replaces_its_input(cube, cli, tmp_path):
    shutil.copy(cube, kept := tmp_path / "kept")
    (link := tmp_path / "link.nc").symlink_to(cube)
    for words in (["extend", cube, "--to", 30], ["summarize", cube]):
        assert "its own input" in cli(*words, "-o", link, status=2).stderr
    with xr.open_dataset(cube) as opened, pytest.raises(gridkin.Refusal, match="its own input"):
        gridkin.summarize(opened, output=cube)
    assert cube.read_bytes() == kept.read_bytes()


@pytest.mark.parametrize("kind", NETWORKS)
def test_a_seed_gives_the_same_network_for_ever(kind):
    """`verify` goes by the stored links, so it would not notice."""
    stored = xr.load_dataset(next(path for path in STORED if path.stem == kind))
    assert gridkin.simulate(json.loads(stored.scenario)).edges.equals(stored.edges)
