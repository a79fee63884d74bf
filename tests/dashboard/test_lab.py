"""The lab, without a browser."""

import gc
import random

import numpy as np
import pytest

from gridkin.core import limits
from gridkin.core.errors import Refusal
from gridkin.dashboard.lab import Board, Stroke
from gridkin.dashboard.lab_form import options_of
from gridkin.dashboard.player import Query
from gridkin.history.cube import Cube
from gridkin.history.simulation import Simulation
from gridkin.history.verification import verify_cube
from gridkin.models import definitions
from tests.dashboard.driving import record
from tests.scenarios import UPDATES


def go(board, generation, side=0):
    lattice = board.sides[side].run.timeline.frame(generation)
    board.sides[-1].run.timeline.frame(generation)
    board.frame(Query(revision=board.revision, generation=generation))
    return lattice


def paint(board, *cells, brush=0, genome="", number=None):
    number = board.revision if number is None else number
    board.paint(Stroke(generation=board.generation, number=number, brush=brush, genome=genome, cells=cells))


def saved(board, tmp_path):
    (path := tmp_path / f"{board.revision}.nc").write_bytes(board.cube())
    return Cube(path)


@pytest.mark.parametrize(
    ("experiment", "lemmings"),
    [
        ("All Rats", {0: 0, 1: 0}),
        ("One Lemming", {0: 1, 1: 0}),
        ("Two Lemmings", {0: 2, 1: 0}),
        ("Three Lemmings", {0: 3, 1: 0}),
        ("Four Lemmings", {0: 4, 1: 16, 14: 900}),
        ("Two clusters and a barrier", {101: 870, 102: 810}),
        ("Two clusters that merge", {30: 900}),
        ("Kaleidoscope", {30: 7084 + 280}),
        ("Kaleidoscope, out of step", {400: 0}),
    ],
)
def test_an_experiment_does_what_it_says(experiment, lemmings):
    board = Board("dilemma")
    board.load_experiment(experiment)
    assert {generation: (go(board, generation) == 1).sum() for generation in lemmings} == lemmings


@pytest.mark.parametrize(
    ("model", "experiment"), [(m, p.name) for m in definitions() for p in definitions()[m].experiments]
)
def test_every_field_reads_back_what_it_shows(model, experiment):
    board = Board(model)
    board.load_experiment(experiment)
    before = board.model.scenario
    for option in options_of(board.model).values():
        board.set_option(option.key, option.value)
    assert board.model.scenario == before


@pytest.mark.parametrize("model", definitions())
def test_every_key_of_a_model_has_a_field(model):
    fields = {key.partition(".")[0] for key in options_of(Board(model).model)} | {"initial"}
    assert set(definitions()[model].keys.model_fields) - fields == {"model", "generations", "record_every"}


CHANGES = {
    "dilemma": [
        *(("update", update) for update in UPDATES),
        *[("timing", "random_sequential"), ("payoff.T", "9/5"), ("boundary", "periodic"), ("empty", "vacant")],
        ("initial.cooperators", "0.7"),
    ],
    "life": [
        *[("mutation", "1e-1"), ("mutation", ""), ("inheritance", "crossover"), ("rule", "23/36")],
        *[("rule", "{0: B3/S23, 9: B36/S23}"), ("gene_levels", 3), ("initial.active_genes", 0)],
    ],
    "voter": [("openness", "0.9"), ("openness", "0.1")],
}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("model", CHANGES)
def test_whatever_is_done_the_board_shows_its_recipe_and_saves_a_cube_that_verifies(model, seed, tmp_path):
    board, dice = Board(model), random.Random(seed)
    for _ in range(60):
        match dice.choices(["go", "paint", "option", "undo", "reset", "reseed"], [8, 5, 4, 3, 0.3, 0.3])[0]:
            case "go":
                go(board, max(0, board.generation + dice.choice([-7, -1, 1, 1, 3, 20, 300])))
            case "paint":
                paint(board, *((dice.randrange(30), dice.randrange(30)) for _ in range(9)), brush=dice.randrange(3))
            case "option":
                board.set_option(*dice.choice(CHANGES[model]))
            case action:
                getattr(board, action)()
        for side, (_, run, _, _) in enumerate(board.sides):
            assert np.array_equal(go(board, board.generation, side), Simulation(run.recipe).advance(board.generation))
    with saved(board, tmp_path) as cube:
        assert verify_cube(cube)
        assert np.array_equal(cube.frame(-1 % len(cube.generations)), go(board, board.generation))
        plotted = board.plots(Query())["panels"][0]["data"][0]
        assert plotted["y"][: cube.last + 1] == cube.tallies(0, cube.last + 1)[:, 1].tolist()


def test_a_drag_is_undone_at_once_and_undo_returns_to_its_generation():
    board = Board("dilemma")
    paint(board, (5, 5), (5, 6), number=1)
    paint(board, (6, 5), (6, 6), number=1)
    go(board, 2)
    paint(board, (20, 20), number=2)
    go(board, 9)
    board.undo()
    assert (board.generation, (go(board, 2) == 1).sum()) == (2, 36)
    board.undo()
    assert (board.generation, (go(board, 0) == 1).sum()) == (0, 0)


def test_reset_keeps_the_start_and_reseed_keeps_the_painting():
    board = Board("life")
    start = go(board, 0)
    paint(board, (1, 1), genome="111111111")
    go(board, 5)
    board.set_option("mutation", "0.5")
    board.reseed()
    assert go(board, 0)[1, 1] == 512
    assert (go(board, 0) != start).sum() > 100
    board.undo()
    board.reset()
    assert np.array_equal(go(board, board.generation), start)
    assert board.model.scenario.mutation == 0.5


def test_the_control_run_is_conways_life_from_the_same_cells(tmp_path):
    board = Board("life")
    board.set_option("mutation", "0.1")
    with Cube(
        record(tmp_path / "c.nc", model="life", generations=9, initial={"count": 750, "active_genes": 0})
    ) as cube:
        assert board.sides[1].title == "Conway's Life"
        assert np.array_equal(go(board, 0, 1), go(board, 0) != 0)
        assert np.array_equal(go(board, 9, 1), cube.frame(9))
    paint(board, (3, 3), (3, 4))
    assert go(board, 9, 1)[3, 3:5].tolist() == [1, 1]


def test_a_start_key_displaces_those_that_it_contradicts():
    board = Board("life")
    board.set_option("initial.density", "0.5")
    board.set_option("initial.genomes", "{001100000: 3, 000100010: 1}")
    initial = board.model.scenario.initial
    assert (initial.count, initial.active_genes, initial.density, len(initial.genomes)) == (None, None, 0.5, 2)


@pytest.mark.parametrize(
    ("key", "text", "message"),
    [
        ("size", "1025", "size: .*limit of 1,048,576"),
        ("size", "1000000", "size"),
        ("mutation", "0,5", "mutation: .*comma"),
        ("rule", "B0/S23", "rule: .*B0"),
        ("initial.count", "9999", "initial.count"),
        ("initial.genomes", "{", "initial.genomes"),
    ],
)
def test_a_refused_change_leaves_the_board_alone(key, text, message):
    board = Board("life")
    with pytest.raises(Refusal, match=message):
        board.set_option(key, text)
    assert board.revision == 0
    assert not board.frame(Query())["undoable"]


def test_painting_has_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "PAINTED_CELLS", 3)
    with pytest.raises(Refusal, match="limit of 3 cells"):
        paint(Board("dilemma"), (0, 0), (0, 1), (0, 2), (0, 3))


def test_a_query_from_before_a_change_does_not_move_the_board():
    board = Board("dilemma")
    go(board, 40)
    board.reset()
    assert board.frame(Query(revision=0, generation=41))["generation"] == board.last == 0


def test_a_saved_run_goes_on_from_any_generation(tmp_path):
    keys = {"model": "dilemma", "size": 20, "update": "fermi", "payoff": {"T": 1.3}}
    board = Board("dilemma")
    board.go_on_from(Cube(record(tmp_path / "a.nc", **keys, generations=20, record_every=10)), 13, "a")
    with Cube(record(tmp_path / "b.nc", **keys, generations=30)) as longer:
        assert all(np.array_equal(go(board, g), longer.frame(g)) for g in (13, 30, 2, 15))
    paint(board, (0, 0), brush=2)
    board.set_option("payoff.T", "1.1")
    go(board, 25)
    with saved(board, tmp_path) as cube:
        assert verify_cube(cube)
        assert (cube.last, cube.recipe.edited, cube.frame(15)[0, 0]) == (25, [15], 0)


def test_an_uploaded_pattern_brings_its_rule_and_can_be_given_a_genome(tmp_path):
    (path := tmp_path / "glider.rle").write_text("x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!")
    board = Board("life")
    board.load_file(path)
    assert (board.model.scenario.rule, go(board, 8).shape, go(board, 8).sum()) == ("B36/S23", (50, 50), 5)
    board.set_option("initial.genome", "001100000")
    assert np.unique(go(board, 0)).tolist() == [0, 13]
    path.unlink()
    board.reseed()
    with saved(board, tmp_path) as cube:
        assert verify_cube(cube)
        assert (cube.frame(0) == 13).sum() == 5


def test_an_uploaded_table_sets_the_size_and_a_vast_pattern_is_refused(tmp_path):
    (table := tmp_path / "cells.csv").write_text("1,2,2,0\n2,2,2,2\n2,2,2,1\n")
    (vast := tmp_path / "vast.rle").write_text("x = 20000, y = 20000\no19999$19999bo!")
    board = Board("dilemma")
    board.load_file(table)
    with pytest.raises(Refusal, match=r"vast\.rle.*1,048,576"):
        board.load_file(vast)
    assert go(board, 0).tolist() == [[1, 2, 2, 0], [2, 2, 2, 2], [2, 2, 2, 1]]


def test_a_long_game_keeps_bounded_memory_and_saves_a_bounded_cube(tmp_path):
    board = Board("dilemma")
    board.load_experiment("Two clusters and a barrier")
    for generation in range(0, 100_001, 100):
        go(board, generation)
    run = board.sides[0].run
    arrays = [
        one
        for held in gc.get_referents(*vars(run).values(), *vars(run.timeline).values())
        if isinstance(one := held, np.ndarray)
    ]
    assert 0 < len(arrays) < 3500
    assert {row[1] for generation, row in run.populations().items() if generation > 20} == {810, 870}
    with saved(board, tmp_path) as cube:
        assert cube.last == 100_000
        assert len(cube.generations) <= 10_001
