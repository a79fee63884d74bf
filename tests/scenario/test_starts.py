"""The lattice that a file gets, and its place there."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import gridkin
from gridkin.core.errors import Refusal
from gridkin.history.simulation import Simulation
from gridkin.scenario import start_files
from gridkin.scenario.resolving import load_scenario, resolve

GLIDER = "x = 3, y = 3\nbo$2bo$3o!"
ON_A_TORUS = "x = 2, y = 1, rule = B36/S23:T8,6\n2o!"


def cells(recipe):
    return np.argwhere(recipe.start.lattice).tolist()


def test_the_scenario_overrides_the_files_rule_size_and_boundary(start):
    def world(text=ON_A_TORUS, **keys):
        scenario = start(text, **keys).scenario
        return scenario.rule, scenario.size, scenario.boundary

    assert world() == ("B36/S23", (6, 8), "periodic")
    assert world(ON_A_TORUS.replace("T", "p")) == ("B36/S23", (6, 8), "fixed")
    assert world(Rule="23/3") == ("B3/S23", (6, 8), "periodic")
    assert world(size=9, boundary="fixed") == ("B36/S23", (9, 9), "fixed")
    assert world("x = 1, y = 1, rule = B0/S:K8*,6\no!", rule="B2/S", boundary="fixed") == ("B2/S", (6, 8), "fixed")


def test_a_pattern_is_centred_or_placed_by_its_frame(start):
    framed = "x = 4, y = 3\n$bo!"
    assert cells(start(framed, size=[7, 8])) == [[3, 3]]
    assert cells(start(framed, size=9, initial={"at": [7, 0]})) == [[8, 1]]
    assert cells(start("x = 90, y = 90\n80$80bo!", size=5)) == [[2, 2]]


def test_a_position_counts_only_on_the_files_own_grid(start):
    placed = "#CXRLE Pos=-4,2 Gen=7\n" + ON_A_TORUS
    assert cells(start(placed)) == [[5, 0], [5, 1]]
    assert cells(start(placed, size=4)) == [[2, 1], [2, 2]]


@pytest.mark.parametrize(
    ("text", "keys", "cause"),
    [
        ("5o!", {"size": [9, 4]}, "1 x 5, which does not fit a lattice of 9 x 4"),
        ("x = 1, y = 1, rule = B3/S23:T4,4\n5o!", {}, "does not fit a lattice of 4 x 4"),
        (GLIDER, {"size": 9, "initial": {"at": [7, 0]}}, r"initial\.at \[7, 0\] .* do not fit"),
        ("#CXRLE Pos=3,0\n" + ON_A_TORUS, {}, "the position that it gives"),
        (GLIDER, {"initial": {"at": [0, 0]}}, "give a size"),
        (GLIDER, {"initial": {"cells": [[0, 0]]}}, "give a size"),
        (GLIDER, {"generations": 10**6}, "room for 1,000,000 generations .* give a size"),
        (GLIDER, {"model": "dilemma", "timing": "random_sequential"}, "any distance .* give a size"),
        (GLIDER, {"initial": {"generation": 3}}, "goes with a cube"),
        (np.ones((5, 5), int), {"size": 4}, "does not fit"),
    ],
)
def test_nothing_is_cropped_or_guessed(start, text, keys, cause):
    with pytest.raises(Refusal, match=cause):
        start(text, **keys)


def test_a_patterns_cells_get_genomes_as_initial_says(start):
    assert set(start(GLIDER).start.lattice.flat) == {0, 1}
    assert set(start(GLIDER, initial={"genome": "g001100000"}).start.lattice.flat) == {0, 13}
    drawn = start(GLIDER, initial={"active_genes": 3}).start.lattice
    assert [int(code - 1).bit_count() for code in drawn[drawn > 0]] == [3] * 5


def test_a_pattern_is_cooperators_among_defectors_whatever_its_rule(start):
    recipe = start("x = 1, y = 1, rule = B0/S:T3,3\no!", model="dilemma")
    assert recipe.start.lattice.tolist() == [[2, 2, 2], [2, 1, 2], [2, 2, 2]]
    assert recipe.scenario.periodic


@pytest.mark.parametrize(("initial", "around"), [({}, 2), ({"background": "empty"}, 0)])
def test_state_codes_on_a_larger_lattice_stand_on_the_background(start, initial, around):
    codes = np.arange(9).reshape(3, 3) % 3
    recipe = start(codes, model="dilemma", size=5, initial=initial)
    assert recipe.start.lattice.tolist() == np.pad(codes, 1, constant_values=around).tolist()


def test_listed_cells_are_checked_against_the_files_size(start):
    assert cells(start(np.zeros((80, 80), int), initial={"cells": [[70, 71]]})) == [[70, 71]]
    with pytest.raises(Refusal, match=r"initial\.cells\[0\] .* 5 x 5"):
        start(np.zeros((5, 5), int), initial={"cells": [[7, 7]]})


SHAPES = st.tuples(st.integers(1, 14), st.integers(1, 14))
WORLDS = st.sampled_from(
    [
        *({"rule": rule} for rule in ("B3/S23", "B345678/S0123678", "B3/S012345678", "B2/S", "B1/S1")),
        {"rule": {0: "B3/S23", 2: "B1/S"}},
        {"model": "dilemma", "payoff": {"T": 0.5}},
        {"model": "dilemma", "payoff": {"T": 1.1, "P": 0.3}, "update": "proportional"},
        {"initial": {"genome": "110000000"}, "rule": "B1/S012345678"},
    ]
)


@given(arrays(bool, SHAPES, fill=st.booleans()), st.integers(0, 30), WORLDS)
def test_room_enough_keeps_every_change_away_from_the_edges(start, live, generations, keys):
    recipe = start("\n".join(map("".join, np.where(live, "O", "."))), generations=generations, **keys)
    simulation, rim = Simulation(recipe), np.ones(recipe.scenario.size, bool)
    rim[2:-2, 2:-2] = False
    assert recipe.open_plane
    for generation in range(generations + 1):
        assert (simulation.advance(generation)[rim] == recipe.start.lattice[0, 0]).all()


def test_the_r_pentomino_settles_at_116_cells_in_generation_1103(start):
    recipe = start("b2o$2o$bo!", generations=1103)
    assert Simulation(recipe).advance(1103).sum() == 116
    assert max(recipe.scenario.size) < 1200


def test_a_tube_gets_room_along_its_length(start):
    recipe = start("x = 1, y = 5, rule = B3/S23:T0,5\no$o$o$o$o!", generations=8)
    assert (recipe.scenario.size, recipe.open_plane) == ((5, 21), True)
    assert np.flatnonzero(Simulation(recipe).advance(8).any(axis=0))[[0, -1]].tolist() == [2, 18]


def test_any_generation_of_another_cube_is_a_start(start, run):
    keys = {"gene_levels": 3, "mutation": 0.1}
    every, sparse = run(**keys), run(**keys, record_every=4)
    assert np.array_equal(start(sparse.path, **keys).start.lattice, every.frame(10).state)
    assert np.array_equal(start(sparse.path, initial={"generation": 7}, **keys).start.lattice, every.frame(7).state)
    for other, cause in [
        ({}, "gene_levels: 3, and the scenario has 2"),
        ({"model": "dilemma"}, "a run of life"),
        (keys | {"initial": {"generation": 11}}, "runs from 0 to 10"),
    ]:
        with pytest.raises(Refusal, match=cause):
            start(sparse.path, **other)


def test_a_cube_outlives_the_file_that_it_started_from(tmp_path):
    (folder := tmp_path / "mes modèles").mkdir()
    (folder / "planeur é.rle").write_text(GLIDER)
    (scenario := tmp_path / "run.yaml").write_text(
        "model: life\ngenerations: 8\ninitial: {file: mes modèles/planeur é.rle}", encoding="utf-8"
    )
    assert load_scenario(scenario, {})[0].scenario.initial.file == "planeur é.rle"
    with pytest.raises(Refusal, match="its own input"):
        gridkin.simulate(scenario, output=folder / "planeur é.rle")
    history = gridkin.simulate(scenario)
    (folder / "planeur é.rle").unlink()
    assert gridkin.verify(history)
    with pytest.raises(Refusal, match="open plane"):
        gridkin.extend(history, to=100)
    with pytest.raises(Refusal, match=r"run\.yaml: initial\.file: mes modèles/planeur é\.rle: no such file"):
        gridkin.simulate(scenario)


@pytest.mark.parametrize("name", [".", "~nobody-here/x.rle", "x" * 5000, "a\0b", "/dev/zero"], ids=range(5))
def test_a_path_that_is_no_file_is_refused(name):
    with pytest.raises(Refusal, match=r"^initial\.file: "):
        resolve({"model": "life", "generations": 1, "initial": {"file": name}})


def test_a_file_is_read_once_until_it_changes(start, fresh, monkeypatch):
    reads, read = [], start_files.read_pattern
    monkeypatch.setattr(start_files, "read_pattern", lambda *given: reads.append(1) or read(*given))
    (path := fresh(".rle")).write_text("3o!")
    assert [
        start(path, seed=seed, initial={"active_genes": 1}).start.lattice.astype(bool).sum() for seed in (1, 2)
    ] == [3, 3]
    assert len(reads) == 1
    path.write_text("12o!")
    assert start(path).start.lattice.sum() == 12
