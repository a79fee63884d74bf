"""Frequencies against probabilities worked out by hand. Unlike the references, these do not share the kernels' draws.

Each test tiles a lattice with copies of one small situation, and takes a step.
"""

import math

import numpy as np
import pytest
from scipy import stats

import gridkin
from gridkin.core.geometry import Frame
from gridkin.models import parse_model
from tests.scenarios import UPDATES

COPIES = 20_000


def step_tiles(tile, **keys):
    """(copy, y, x): each copy of `tile` a generation later."""
    tile = np.array(tile, np.uint32)
    state = np.tile(tile, (100, COPIES // 100))
    model = parse_model({"size": state.shape, "generations": 1, "boundary": "periodic"} | keys)
    stepper = model.dynamics.stepper(Frame(state), 1)
    stepper.advance(0, 1)
    return stepper.state().reshape(100, len(tile), -1, tile.shape[1]).swapaxes(1, 2).reshape(-1, *tile.shape)


def assert_frequency(events, probability):
    assert stats.binomtest(int(np.sum(events)), np.size(events), probability).pvalue > 1e-4


def code(genome, levels=2):
    return 1 + sum(int(level) * levels**gene for gene, level in enumerate(genome))


# With von Neumann neighbours, self-play and T = 1.5, the lone defector scores 6, and the cooperators beside it 4.
LONE_DEFECTOR = np.pad([[2]], 2, constant_values=1)
CROSS = {"model": "dilemma", "neighbourhood": "von_neumann", "payoff": {"T": 1.5}}


def test_fermi():
    after = step_tiles(LONE_DEFECTOR, **CROSS, update="fermi", noise=2)
    assert_frequency(after[:, 2, 2] == 1, 1 / (1 + math.exp(1)))
    for y, x in ((1, 2), (3, 2), (2, 1), (2, 3)):
        assert_frequency(after[:, y, x] == 2, 1 / 4 / (1 + math.exp(-1)))


def test_replicator():
    after = step_tiles(LONE_DEFECTOR, **CROSS, update="replicator")
    assert (after[:, 2, 2] == 2).all()
    assert_frequency(after[:, [1, 3, 2, 2], [2, 2, 1, 3]] == 2, 1 / 4 * 2 / (5 * 1.5))


@pytest.mark.parametrize("exponent", [0, 1, 3])
def test_proportional(exponent):
    after = step_tiles(LONE_DEFECTOR, **CROSS, update="proportional", exponent=exponent)
    assert_frequency(after[:, 2, 2] == 2, 6**exponent / (6**exponent + 4 * 4**exponent))
    assert_frequency(after[:, 1, 2] == 2, 6**exponent / (6**exponent + 4**exponent + 3 * 5**exponent))


def test_an_exponent_of_a_thousand_is_best():
    after = step_tiles(LONE_DEFECTOR, **CROSS, update="proportional", exponent=1000)
    assert (after == step_tiles(LONE_DEFECTOR, **CROSS)).all()


@pytest.mark.parametrize("update", [update for update in UPDATES if update != "birth_death"])
def test_sequential_sites_are_drawn_with_replacement(update):
    # An empty cell among cooperators is colonised if, and only if, it is visited.
    after = step_tiles(
        np.pad([[0]], 1, constant_values=1), model="dilemma", update=update, timing="random_sequential", selection=0.5
    )
    assert_frequency(after[:, 1, 1] == 0, math.exp(-1))


def test_a_corner_draws_among_the_three_neighbours_that_it_has():
    model = {"model": "dilemma", "size": 3, "generations": 1, "update": "fermi"}
    start = {"background": "empty", "cells": [[1, 1]]}
    corners = [
        gridkin.simulate(model | {"initial": start, "seed": seed}).state.values[1, ::2, ::2] for seed in range(500)
    ]
    assert_frequency(np.array(corners) == 1, 1 / 3)


KEEP_ALL = "B/S012345678"


def test_a_mover_draws_uniformly_among_equal_fields_and_does_not_count_itself():
    after = step_tiles(np.pad([[code("100000000")]], 2), model="life", rule=KEEP_ALL)
    counts = (after != 0).sum(axis=0)[1:4, 1:4].ravel()
    assert counts[4] == 0
    assert counts.sum() == COPIES
    assert stats.chisquare(np.delete(counts, 4)).pvalue > 1e-4


def test_a_graded_mover_takes_only_its_highest_gene():
    tile = np.zeros((7, 7), int)
    tile[3, 3], tile[3, 5] = (mover := code("370000000", 10)), 1
    counts = (step_tiles(tile, model="life", rule=KEEP_ALL, gene_levels=10) == mover).sum(axis=0)
    assert counts[2:5, 4].sum() == COPIES
    assert stats.chisquare(counts[2:5, 4]).pvalue > 1e-4


def newborn(parents, **keys):
    """The codes born above the middle of a row of three. Genes 5 to 8 never move them."""
    return step_tiles(np.pad([parents], ((2, 2), (1, 1))), model="life", **keys)[:, 1, 2]


def test_each_parent_is_equally_likely_to_move_last():
    parents = [code("000001000"), code("000000100"), code("000000010")]
    children = newborn(parents)
    for parent in parents:
        assert_frequency(children == parent, 1 / 3)


def test_crossover_draws_a_parent_for_each_gene_independently():
    genes = newborn([code("000001100"), code("000000010"), code("000000010")], inheritance="crossover") - 1
    assert_frequency(genes >> 5 & 1, 1 / 3)
    assert_frequency(genes >> 7 & 1, 2 / 3)
    assert_frequency(genes >> 5 & 3 == 3, 1 / 9)


@pytest.mark.parametrize("levels", [2, 10])
def test_mutation_may_set_a_gene_to_the_level_that_it_had(levels):
    after = step_tiles(np.pad([[1, 1, 1]], ((2, 2), (1, 1))), model="life", mutation=0.6, gene_levels=levels)
    assert (after[:, 2, 2] == 1).all()
    assert_frequency(after[:, 1, 2] != 1, 0.6 * (levels - 1) / levels)
    for gene in (0, 8):
        assert_frequency(after[:, [1, 3], 2] == 1 + (levels - 1) * levels**gene, 0.6 / 9 / levels)


def start(**keys):
    return gridkin.simulate({"size": 200, "generations": 0} | keys).state.values[0]


def test_founders_draw_their_genes_uniformly_outside_the_silent_ones():
    state = start(model="life", gene_levels=4, initial={"density": 0.5, "active_genes": 3, "silent_genes": [2, 3]})
    assert_frequency(state != 0, 0.5)
    genes = (state[state != 0, None].astype(int) - 1) // 4 ** np.arange(9) % 4
    assert ((genes != 0).sum(axis=1) == 3).all()
    assert not genes[:, 2:4].any()
    assert stats.chisquare(np.unique(genes != 0, axis=0, return_counts=True)[1]).pvalue > 1e-4
    assert stats.chisquare(np.bincount(genes[genes != 0])[1:]).pvalue > 1e-4
    assert genes.max() == 3


def test_given_genomes_come_in_their_shares():
    state = start(model="life", initial={"genomes": {"001100000": 3, "g100000000": 1, "010000000": 0}})
    assert set(np.unique(state)) == {0, 2, 13}
    assert_frequency(state[state != 0] == 13, 0.75)


@pytest.mark.parametrize(
    ("initial", "shares"),
    [
        ({}, (0, 0.9, 0.1)),
        ({"defectors": 0.3}, (0, 0.7, 0.3)),
        ({"cooperators": 0.2, "defectors": 0.5}, (0.3, 0.2, 0.5)),
    ],
)
def test_the_dilemma_starts_in_its_shares(initial, shares):
    state = start(model="dilemma", initial=initial)
    for kind, share in enumerate(shares):
        assert_frequency(state == kind, share)
