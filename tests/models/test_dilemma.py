import pytest

import gridkin


def lemmings(generations, **initial):
    history = gridkin.simulate({"model": "dilemma", "generations": generations, "initial": initial})
    return history.population.sel(kind="cooperator").values.tolist()


def settled(**keys):
    history = gridkin.simulate({"model": "dilemma", "size": 200, "generations": 300, "record_every": 300} | keys)
    return float(history.population.sel(kind="cooperator")[150:].mean()) / 200**2


def test_a_block_grows_by_a_ring_a_step():
    assert lemmings(15, blocks=[{"at": [14, 14], "size": 2}]) == [(2 * n) ** 2 for n in range(1, 16)] + [900]


def test_an_l_dies_at_once_and_a_diagonal_in_two_steps():
    assert lemmings(1, cells=[[14, 14], [14, 15], [15, 14]]) == [3, 0]
    assert lemmings(2, cells=[[13, 13], [14, 14], [15, 15]]) == [3, 2, 0]


def test_nine_fifths_is_one_tie_however_it_is_written():
    tie = settled(payoff={"T": "9/5"})
    assert tie == pytest.approx(0.73, abs=0.02)
    assert (
        settled(payoff={"T": 1.8}) == settled(payoff={"T": 1.8000000000000007}) == settled(payoff={"T": "1.8"}) == tie
    )
    assert settled(payoff={"T": 1.8 + 1e-9}) == settled(payoff={"T": f"{9 * 10**20 + 1}/{5 * 10**20}"}) == settled()
    assert settled() == pytest.approx(0.32, abs=0.01)


def test_cells_are_drawn_over_blocks_and_both_over_the_background():
    initial = {
        "background": "cooperator",
        "blocks": [{"at": [0, 1], "size": [2, 3]}],
        "cells": [{"at": [1, 1], "kind": "empty"}, [2, 0]],
    }
    history = gridkin.simulate({"model": "dilemma", "size": [3, 4], "generations": 0, "initial": initial})
    assert history.state[0].values.tolist() == [[1, 2, 2, 2], [1, 0, 2, 2], [2, 1, 1, 1]]


def test_an_exact_count():
    assert lemmings(0, count=123) == [123]
