"""The keys of the three games, some scores worked out by hand, and explanations."""

import re
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
import xarray as xr

import gridkin
from gridkin.core.geometry import Frame
from gridkin.scenario.resolving import resolve
from tests.reference import games as reference
from tests.reference.lattice import neighbours_of_sites
from tests.scenarios import EVERY_KIND, LONERS, PUNISHMENT

RING = {"network": {"kind": "ring", "nodes": 10}}
GOODS = {"model": "public_goods", "r": 4}


def model_of(keys):
    return resolve({"generations": 1} | keys).model


def test_the_defaults_are_the_fields():
    usual = {"size": [100, 100], "boundary": "periodic", "neighbourhood": "von_neumann", "self_interaction": False}
    usual |= {"update": "fermi", "timing": "random_sequential", "empty": "vacant", "score": "sum"}
    assert model_of(LONERS).scenario.dump().items() >= (usual | {"noise": 0.1}).items()
    assert model_of(GOODS).scenario.dump().items() >= (usual | {"noise": 0.5}).items()
    assert model_of({"model": "dilemma"}).scenario.dump().items() >= {"size": [30, 30], "update": "best"}.items()
    assert np.bincount(model_of(LONERS).dynamics.start().ravel()) == pytest.approx([0, 3333, 3333, 3333], abs=150)


@pytest.mark.parametrize(
    "name", [name for name, keys in EVERY_KIND.items() if "cooperators" in keys.get("initial", ())]
)
def test_a_game_of_two_strategies_has_the_dilemmas_history(name):
    keys = model_of(EVERY_KIND[name]).scenario.dump()
    start, (r, s, t, p) = keys["initial"], keys["payoff"].values()
    shares = {"cooperator": start["cooperators"], "defector": start.get("defectors", 1 - start["cooperators"])}
    game = gridkin.simulate(keys | {"model": "game", "payoff": [[r, s], [t, p]], "initial": {"shares": shares}})
    xr.testing.assert_equal(game, gridkin.simulate(keys).drop_dims("transition"))


def test_one_entry_of_a_matrix_however_the_matrix_is_given():
    by_names = model_of(LONERS).scenario.dump()["payoff"]
    rows = dict(zip(LONERS["strategies"], LONERS["payoff"], strict=True))
    for payoff in (LONERS["payoff"], np.array(LONERS["payoff"]), by_names, rows):
        changes = {"payoff.Defector.cooperator": "9/5", "payoff.loner.loner": 0, "payoff.defector.loner": 1}
        history = gridkin.simulate(LONERS | {"payoff": payoff, "generations": 0}, changes=changes)
        assert '"defector": {"cooperator": 1.8, "defector": 0, "loner": 1}' in history.scenario
        assert '"loner": {"cooperator": 0.3, "defector": 0.3, "loner": 0}' in history.scenario


def test_names_keep_their_spelling_and_are_found_in_any():
    keys = {
        "model": "game",
        "strategies": ["AllC", "Tit for Tat"],
        "payoff": [[3, 3], [3, 3]],
        "size": 3,
        "generations": 0,
    }
    summary = gridkin.summarize(gridkin.simulate(keys | {"initial": {"background": "tit-for-tat", "cells": [[0, 0]]}}))
    assert (summary["AllC_fraction"].item(), summary["Tit for Tat_fraction"].item()) == (1 / 9, 8 / 9)


@pytest.mark.parametrize(
    ("keys", "node", "text"),
    [
        # A moralist hub with a defector, an immoralist and a cooperator: a group of four, and three pairs.
        ({}, 0, "Moralist, scoring 5.2"),  # 2 - 1 - 0.2, then 2 - 1 - 0.3 twice, and 4 - 1
        ({}, 1, "Defector, scoring 3"),  # 2 - 0.4, and 2 - 0.6
        ({"score": "mean"}, 1, "Defector, scoring 1.5"),
        ({}, 2, "Immoralist, scoring 3.1"),  # 2 - 0.2 - 0.1, and 2 - 0.6
    ],
)
def test_public_goods_scores_by_hand(keys, node, text):
    nodes = {0: "moralist", 1: "defector", 2: "immoralist", 3: "cooperator"}
    star = {"network": nx.star_graph(3), "r": 4, "fine": 0.6, "punishment_cost": 0.3, "initial": {"nodes": nodes}}
    model = model_of(PUNISHMENT | star | keys)
    assert model.presentation.describe(Frame(model.dynamics.start()), (0, node)) == text


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"model": "game"}, "payoff: this key is required"),
        ({"model": "public_goods"}, "r: this key is required"),
        (PUNISHMENT | {"fine": None}, "fine: this key is required"),
        (GOODS | {"self_interaction": True}, "self_interaction: public_goods has none"),
        (GOODS | {"update": "replicator"}, "update: replicator is for games with a payoff matrix"),
        (GOODS | {"update": "proportional"}, "update: proportional is for games"),
        (GOODS | {"strategies": ["cooperator", "loner"]}, "strategies.1.: 'loner' is not known"),
        (
            LONERS | {"payoff": [[1, 0], [1.5, 0]]},
            "payoff: expected 3 rows, one for each of the strategies cooperator, defector, loner",
        ),
        (LONERS | {"payoff": [[1, 0, 0], [1, 0], [0, 0, 0]]}, "payoff: row defector: expected 3 numbers"),
        (LONERS | {"payoff": {"T": 1.5}}, "payoff: 'T' is not a strategy"),
        (LONERS | {"strategies": ["a", "A", "b"]}, "strategies: 'a' is repeated"),
        (LONERS | {"strategies": ["a", "empty", "b"]}, "strategies: 'empty' is reserved"),
        (LONERS | {"strategies": ["a", "=cmd", "b"]}, "'=cmd' is no name"),
        (LONERS | {"strategies": list("abcdefghijklmnopq")}, "from 2 to 16 names, not 17"),
        (LONERS | {"initial": {"shares": {"lonr": 1}}}, "initial.shares.lonr: .* did you mean 'loner'"),
        (LONERS | {"initial": {"shares": {"loner": 0.6, "defector": 0.6}}}, "add up to 1.2"),
        (LONERS | {"update": "death_birth"}, "selection: this key is required"),
        (LONERS | {"update": "birth_death", "selection": 1, "timing": "continuous"}, "needs random_sequential"),
        (GOODS | {"update": "death_birth", "selection": 0.6}, "selection: a score may be as low as -1,.* at most 1/2"),
        (LONERS | {"neighbourhood": "hexagonal", "size": 9}, "size: a hexagonal torus needs an even height"),
        (LONERS | {"radius": 3, "size": [6, 9]}, "radius: 3 needs a torus with sides of 7"),
        (LONERS | RING | {"radius": 2}, "radius: this key is for a lattice"),
        (LONERS | RING | {"size": 5}, "size: this key is for a lattice"),
        (LONERS | RING | {"initial": {"cells": [[0, 0]]}}, "use initial.nodes"),
        (LONERS | RING | {"initial": {"nodes": {10: "loner"}}}, "initial.nodes: the network has no node '10'"),
        (LONERS | {"network": {"kind": "ring", "nodes": 10, "degree": 3}}, "ring needs an even degree"),
        (LONERS | {"network": {"kind": "ring", "nodes": 4, "degree": 4}}, "a degree of 4 needs more than 4 nodes"),
        (LONERS | {"network": {"kind": "random_regular", "nodes": 5, "degree": 3}}, "an even number of nodes"),
        (LONERS | {"network": {"kind": "watts_strogatz", "nodes": 9, "degree": 2}}, "needs the key rewiring"),
        (LONERS | {"network": {"kind": "star", "nodes": 9, "degree": 2}}, "star does not take the key degree"),
        (LONERS | {"network": {"kind": "complete", "nodes": 10**6}}, "past the limit"),
        (LONERS | {"network": {"kind": "kagome", "size": 30000}}, "past the limit"),
        ({"model": "life"} | RING, "network: unknown key"),
    ],
)
def test_refusals_name_the_key(keys, message):
    with pytest.raises(gridkin.Refusal, match=message):
        model_of(keys)


def test_selection_may_go_up_to_where_a_weight_is_0():
    keys = {
        "model": "game",
        "payoff": [[2, -1], [3, 0]],
        "update": "death_birth",
        "network": {"kind": "star", "nodes": 10},
    }
    assert model_of(keys | {"selection": 0.1}).scenario.selection == 0.1
    assert model_of(keys | {"selection": 0.5, "score": "mean"}).scenario.selection == 0.5
    with pytest.raises(gridkin.Refusal, match="as low as -9"):
        model_of(keys | {"selection": 0.101})
    with pytest.raises(gridkin.Refusal, match="as low as -18"):
        gridkin.extend(
            gridkin.simulate(keys | {"selection": 0.1, "generations": 1}),
            to=2,
            changes={"payoff.cooperator.defector": -2},
        )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"strategies": ["a", "b", "c"]}, "strategies: this key cannot change"),
        ({"neighbourhood": "hexagonal"}, "between square and hexagonal"),
        (RING, "network: this key cannot change"),
    ],
)
def test_a_fork_keeps_the_meaning_and_the_places_of_its_cells(changes, message):
    with pytest.raises(gridkin.Refusal, match=message):
        gridkin.extend(gridkin.simulate(LONERS | {"size": 6, "generations": 1}), to=2, changes=changes)


@pytest.mark.parametrize(
    "name", [name for name, keys in EVERY_KIND.items() if keys["model"] != "life" and name != "voter"]
)
def test_an_explanation_ends_with_what_happened(name):
    model = model_of(EVERY_KIND[name])
    before, state = gridkin.simulate(EVERY_KIND[name]).state.values[:2].reshape(2, *model.structure.shape)
    nouns = ("empty", "Lemming", "Rat") if model.scenario.model == "dilemma" else model.codes.kinds
    near = neighbours_of_sites(model)
    for site, cell in enumerate(np.ndindex(state.shape)):
        explanation = model.presentation.explain(Frame(before), Frame(state), 1, cell)
        assert explanation.sentences[-1].endswith(f" {nouns[state[cell]]}.")
        assert "by hand" not in explanation.sentences[-1]
        for sentence in explanation.sentences:
            if odds := re.search(r"copying was (\S+), and the dice showed (\S+)\. ", sentence):
                assert odds[1] == odds[2] or (float(odds[2]) < float(odds[1])) == ("became" in sentence)
            if drawn := re.search(r"the (\w+) at .* drawing that player", sentence):
                assert sentence.endswith(f"{drawn[1]}.")
        if model.scenario.timing == "synchronous" and before[cell]:
            assert Fraction(explanation.diagram[0, 0].text) == reference.score(
                model.scenario, near, before.ravel(), site
            )
        if state[cell]:
            score = reference.score(model.scenario, near, state.ravel(), site)
            assert float(Fraction(explanation.title.split()[-1])) == pytest.approx(score)
