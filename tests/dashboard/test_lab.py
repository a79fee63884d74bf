"""The lab, without a browser."""

import base64
import gc
import random

import numpy as np
import pytest

from gridkin.core import limits
from gridkin.core.errors import Refusal
from gridkin.dashboard.lab import Change, Lab, Stroke
from gridkin.dashboard.lab_board import Board
from gridkin.dashboard.lab_form import fields_of, form_of
from gridkin.dashboard.lab_models import model_named
from gridkin.dashboard.scene import Query
from gridkin.history.cube import Cube
from gridkin.history.simulation import Simulation
from gridkin.history.verification import verify_cube
from gridkin.models import definitions
from tests.dashboard.driving import record
from tests.scenarios import UPDATES


def lab_of(model, experiment=None):
    return Lab(Board.of_experiment(model_named(model), experiment))


def now(lab):
    return {"revision": lab.revision, "generation": lab.board.generation}


def do(lab, kind, **details):
    return lab.change(Change(kind=kind, **now(lab), **details))


def set_option(lab, key, value):
    do(lab, "option", key=key, value=value)


def upload(lab, name, text):
    do(lab, "file", upload={"name": name, "content": base64.b64encode(text.encode())})


def go(lab, generation, side=0):
    lattices = [one.run.timeline.state(generation) for one in lab.sides]
    lab.frame(Query(revision=lab.revision, generation=generation))
    return lattices[side]


def paint(lab, *cells, brush=0, genome="", number=None):
    stroke = Stroke(number=lab.revision if number is None else number, brush=brush, cells=cells)
    do(lab, "paint", stroke=stroke, genome=genome)


def saved(lab, tmp_path):
    (path := tmp_path / f"{lab.revision}.nc").write_bytes(lab.cube(Query(**now(lab))))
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
    lab = lab_of("dilemma", experiment)
    assert {generation: (go(lab, generation) == 1).sum() for generation in lemmings} == lemmings


@pytest.mark.parametrize(
    ("model", "experiment"), [(m, p.name) for m in definitions() for p in definitions()[m].experiments]
)
def test_every_field_reads_back_what_it_shows(model, experiment):
    lab = lab_of(model, experiment)
    before = lab.board.model.scenario
    for key, value in form_of(lab.board.model)["values"].items():
        set_option(lab, key, value)
    assert (lab.board.model.scenario, lab.revision) == (before, 0)


@pytest.mark.parametrize("model", definitions())
def test_every_key_of_a_model_has_a_field(model):
    fields = {key.partition(".")[0] for key in fields_of(lab_of(model).board.model)} | {"initial"}
    unused = {key for key in lab_of(model).board.model.presentation.lab_layout().hidden_keys if "." not in key}
    assert set(definitions()[model].keys.model_fields) - fields - unused == {"model", "generations", "record_every"}


CHANGES = {
    "dilemma": [
        *(("update", update) for update in UPDATES),
        *[("timing", "random_sequential"), ("payoff.T", "9/5"), ("boundary", "periodic"), ("empty", "vacant")],
        ("initial.cooperators", "0.7"),
    ],
    "game": [
        *[("update", "death_birth"), ("update", "birth_death"), ("update", "best"), ("mutation", "0.01")],
        *[
            ("payoff.loner.loner", "0.4"),
            ("score", "mean"),
            ("network.kind", "barabasi_albert"),
            ("network.kind", None),
        ],
    ],
    "public_goods": [
        *[("r", "4.5"), ("timing", "continuous"), ("neighbourhood", "hexagonal"), ("neighbourhood", "moore")],
        *[("strategies", "[cooperator, defector, moralist]"), ("radius", 2)],
    ],
    "life": [
        *[("mutation", "1e-1"), ("mutation", ""), ("inheritance", "crossover"), ("rule", "23/36")],
        *[("rule", "{0: B3/S23, 9: B36/S23}"), ("gene_levels", 3), ("initial.active_genes", 0)],
    ],
    "aspiration.py": [("learning", "0.1"), ("expected", "3"), ("noise", 1), ("payoff.defector.cooperator", "1.5")],
}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("model", CHANGES)
def test_whatever_is_done_the_board_shows_its_recipe_and_saves_a_cube_that_verifies(model, seed, tmp_path):
    lab, dice = lab_of(model), random.Random(seed)
    for _ in range(60):
        match dice.choices(["go", "paint", "option", "undo", "reset", "reseed"], [8, 5, 4, 3, 0.3, 0.3])[0]:
            case "go":
                go(lab, max(0, lab.board.generation + dice.choice([-7, -1, 1, 1, 3, 20, 300])))
            case "paint":
                paint(lab, *((dice.randrange(30), dice.randrange(30)) for _ in range(9)), brush=dice.randrange(3))
            case "option":
                set_option(lab, *dice.choice(CHANGES[model]))
            case action:
                do(lab, action)
        for side, (_, run, _, _) in enumerate(lab.sides):
            assert np.array_equal(
                go(lab, lab.board.generation, side), Simulation(run.recipe).advance(lab.board.generation)
            )
    with saved(lab, tmp_path) as cube:
        assert verify_cube(cube)
        assert np.array_equal(cube.frame(-1 % len(cube.generations)).state, go(lab, lab.board.generation))
        plotted = lab.plots(Query(**now(lab)))["panels"][0]["data"][0]
        assert plotted["y"][: cube.last + 1] == cube.tallies(0, cube.last + 1)[:, 1].tolist()


def test_a_drag_is_undone_at_once_and_undo_returns_to_its_generation():
    lab = lab_of("dilemma")
    paint(lab, (5, 5), (5, 6), number=1)
    paint(lab, (6, 5), (6, 6), number=1)
    go(lab, 2)
    paint(lab, (20, 20), number=2)
    go(lab, 9)
    do(lab, "undo")
    assert (lab.board.generation, (go(lab, 2) == 1).sum()) == (2, 36)
    do(lab, "undo")
    assert (lab.board.generation, (go(lab, 0) == 1).sum()) == (0, 0)


def test_reset_keeps_the_start_and_reseed_keeps_the_painting():
    lab = lab_of("life")
    start = go(lab, 0)
    paint(lab, (1, 1), genome="111111111")
    go(lab, 5)
    set_option(lab, "mutation", "0.5")
    do(lab, "reseed")
    assert go(lab, 0)[1, 1] == 512
    assert (go(lab, 0) != start).sum() > 100
    do(lab, "undo")
    do(lab, "reset")
    assert np.array_equal(go(lab, lab.board.generation), start)
    assert lab.board.model.scenario.mutation == 0.5


def test_the_control_run_is_conways_life_from_the_same_cells(tmp_path):
    lab = lab_of("life")
    set_option(lab, "mutation", "0.1")
    with Cube(
        record(tmp_path / "c.nc", model="life", generations=9, initial={"count": 750, "active_genes": 0})
    ) as cube:
        assert lab.sides[1].title == "Conway's Life"
        assert np.array_equal(go(lab, 0, 1), go(lab, 0) != 0)
        assert np.array_equal(go(lab, 9, 1), cube.frame(9).state)
    paint(lab, (3, 3), (3, 4))
    assert go(lab, 9, 1)[3, 3:5].tolist() == [1, 1]


def test_a_start_key_displaces_those_that_it_contradicts():
    lab = lab_of("life")
    set_option(lab, "initial.density", "0.5")
    set_option(lab, "initial.genomes", "{001100000: 3, 000100010: 1}")
    initial = lab.board.model.scenario.initial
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
        *(("initial.count", text, f"^initial.count: .*not '{text}'") for text in ("!!!", "#50", "---", "&a", "abc")),
    ],
)
def test_a_refused_change_leaves_the_board_alone(key, text, message):
    lab = lab_of("life")
    with pytest.raises(Refusal, match=message):
        set_option(lab, key, text)
    assert lab.revision == 0


def test_painting_has_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "PAINTED_CELLS", 3)
    with pytest.raises(Refusal, match="limit of 3 cells"):
        paint(lab_of("dilemma"), (0, 0), (0, 1), (0, 2), (0, 3))


def test_a_query_from_before_a_change_does_not_move_the_board():
    lab = lab_of("dilemma")
    go(lab, 40)
    do(lab, "reset")
    assert lab.frame(Query(revision=0, generation=41))["generation"] == lab.last == 0


def test_a_saved_run_goes_on_from_any_generation(tmp_path):
    keys = {"model": "dilemma", "size": 20, "update": "fermi", "payoff": {"T": 1.3}}
    cube = Cube(record(tmp_path / "a.nc", **keys, generations=20, record_every=10))
    lab = Lab(Board.of_cube(cube, 13, "a"), cube)
    with Cube(record(tmp_path / "b.nc", **keys, generations=30)) as longer:
        assert all(np.array_equal(go(lab, g), longer.frame(g).state) for g in (13, 30, 2, 15))
    paint(lab, (0, 0), brush=2)
    set_option(lab, "payoff.T", "1.1")
    go(lab, 25)
    with saved(lab, tmp_path) as cube:
        assert verify_cube(cube)
        assert (cube.last, cube.recipe.edited, cube.frame(15).state[0, 0]) == (25, [15], 0)


def test_an_uploaded_pattern_brings_its_rule_and_can_be_given_a_genome(tmp_path):
    lab = lab_of("life")
    upload(lab, "glider.rle", "x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!")
    assert (lab.board.model.scenario.rule, go(lab, 8).shape, go(lab, 8).sum()) == ("B36/S23", (50, 50), 5)
    set_option(lab, "initial.genome", "001100000")
    assert np.unique(go(lab, 0)).tolist() == [0, 13]
    do(lab, "reseed")
    with saved(lab, tmp_path) as cube:
        assert verify_cube(cube)
        assert (cube.frame(0).state == 13).sum() == 5


def test_an_uploaded_table_sets_the_size_and_a_vast_pattern_is_refused():
    lab = lab_of("dilemma")
    upload(lab, "cells.csv", "1,2,2,0\n2,2,2,2\n2,2,2,1\n")
    with pytest.raises(Refusal, match=r"vast\.rle.*1,048,576"):
        upload(lab, "vast.rle", "x = 20000, y = 20000\no19999$19999bo!")
    assert go(lab, 0).tolist() == [[1, 2, 2, 0], [2, 2, 2, 2], [2, 2, 2, 1]]


def test_a_change_that_was_made_on_an_old_revision_is_refused():
    lab = lab_of("dilemma")
    set_option(lab, "payoff.T", "2.5")
    with pytest.raises(Refusal, match="another tab has changed"):
        lab.change(Change(kind="option", revision=0, key="payoff.T", value="1.1"))
    assert lab.board.model.scenario.payoff.T == 2.5


def test_a_second_pattern_brings_its_own_rule_and_boundary_unless_the_user_has_set_them():
    lab, first, second = lab_of("life"), "x = 3, y = 1, rule = B36/S23:P20,20\n3o!", "x = 3, y = 1\n3o!"
    seen = []
    for text in (first, second):
        upload(lab, "a.rle", text)
        seen.append((lab.board.model.scenario.rule, lab.board.model.scenario.boundary))
    assert seen == [("B36/S23", "fixed"), ("B3/S23", "periodic")]
    set_option(lab, "rule", "B3/S12")
    upload(lab, "a.rle", first)
    assert lab.board.model.scenario.rule == "B3/S12"


def test_a_saved_run_keeps_its_later_edits(results):
    cube = Cube(results / ".more" / "fork.nc")
    lab = Lab(Board.of_cube(cube, 10, "fork"))
    assert np.array_equal(go(lab, 90), cube.frame(90).state)
    assert not np.array_equal(cube.frame(90).state, Cube(results / "chaos.nc").frame(90).state)


@pytest.mark.parametrize("start", ["Two clusters and a barrier", "Kaleidoscope", "pattern", "painted"])
def test_a_new_size_keeps_the_cells_in_the_middle(start):
    lab = lab_of("life") if start == "pattern" else lab_of("dilemma", None if start == "painted" else start)
    if start == "pattern":
        upload(lab, "glider.rle", "x = 3, y = 3\nbo$2bo$3o!")
    elif start == "painted":
        paint(lab, (3, 4), (5, 6))
    before = go(lab, 0)
    set_option(lab, "size", str(len(before) + 10))
    assert np.array_equal(go(lab, 0)[5:-5, 5:-5], before)
    assert "You have changed: size" in lab.board.heading()["about"]


def test_under_changing_rules_the_winning_genes_follow_the_rule():
    lab = lab_of("life", "Changing rules")
    winners = [np.bincount(go(lab, generation).ravel())[1:].argmax() + 1 for generation in (299, 899, 1500)]
    genes = [lab.board.model.codes.name_of(int(code))[1:] for code in winners]
    assert [genome[3] for genome in genes] == ["1", "0", "1"]  # a liking for three neighbours


def test_a_long_game_keeps_bounded_memory_and_saves_a_bounded_cube(tmp_path):
    lab = lab_of("dilemma", "Two clusters and a barrier")
    for generation in range(0, 100_001, 100):
        go(lab, generation)
    run = lab.sides[0].run
    arrays = [
        one
        for held in gc.get_referents(*vars(run).values(), *vars(run.timeline).values())
        if isinstance(one := held, np.ndarray)
    ]
    assert 0 < len(arrays) < 3500
    assert {row[1] for generation, row in run.populations().items() if generation > 20} == {810, 870}
    with saved(lab, tmp_path) as cube:
        assert cube.last == 100_000
        assert len(cube.generations) <= 10_001


def test_the_matrix_follows_the_strategies():
    lab = lab_of("game")
    set_option(lab, "strategies", "[cooperator, cheat, loner, joker]")
    set_option(lab, "payoff.joker.cheat", "1/3")
    rows = [[1, 0, 0.3, 0], [1.5, 0, 0.3, 0], [0.3, 0.3, 0.3, 0], [0, 1 / 3, 0, 0]]
    assert np.array(lab.board.model.scenario.payoff, float).tolist() == rows
    set_option(lab, "strategies", "loner, cheat")
    assert np.array(lab.board.model.scenario.payoff, float).tolist() == [[0.3, 0.3], [0.3, 0]]


def test_an_option_brings_the_keys_that_it_needs_and_shows_their_fields(tmp_path):
    lab = lab_of("dilemma", "Chaos")
    go(lab, 3)
    set_option(lab, "update", "birth_death")
    assert (lab.board.generation, lab.board.model.scenario.timing) == (3, "random_sequential")
    assert "selection" in fields_of(lab.board.model)
    go(lab, 4)
    assert verify_cube(saved(lab, tmp_path))
    set_option(lab, "network.kind", "watts_strogatz")
    assert {"network.rewiring", "size", "network.size"} & fields_of(lab.board.model).keys() == {"network.rewiring"}


def test_a_network_from_a_file_outlasts_other_changes_and_a_saved_run(tmp_path):
    lab, content = lab_of("public_goods"), base64.b64encode(b"from,to\nAda,Bo\nBo,Cy\n")
    do(lab, "file", upload={"name": "friends.csv", "content": content, "form": "A network: links or GraphML"})
    set_option(lab, "initial.nodes", "{Bo: defector}")
    do(lab, "reseed")
    lab = Lab(Board.of_cube(saved(lab, tmp_path), 0, "it"))
    set_option(lab, "seed", "4")
    assert lab.board.model.network.names.tolist() == ["Ada", "Bo", "Cy"]
    assert go(lab, 0)[0, 1] == 2
