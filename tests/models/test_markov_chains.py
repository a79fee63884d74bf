"""On small graphs, each chance rule and timing agrees with the exact Markov chain."""

import itertools

import networkx as nx
import numpy as np
import pytest
from scipy.linalg import expm
from scipy.stats import chi2

from gridkin.core.geometry import Frame
from gridkin.scenario.resolving import resolve
from tests.reference import games as reference
from tests.reference.lattice import neighbours_of_sites
from tests.scenarios import RULES

PAW = nx.Graph([(0, 1), (0, 2), (1, 2), (2, 3)])  # its nodes have three different degrees
GAME = {
    "model": "game",
    "payoff": [[1, 0.2], [1.4, 0.1]],
    "network": PAW,
    "noise": 0.7,
    "selection": 0.8,
    "generations": 0,
}
LEAST_P = 1e-4


def after_update(scenario, near, state, site):
    """The chance of each code that one update gives to a site."""
    chances = np.zeros(3)
    for drawn in near[site]:
        weights = reference.chances(scenario, near, state, site, drawn)
        for code, weight in weights.items():
            chances[code] += weight / sum(weights.values()) / len(near[site])
    return with_mutation(scenario, chances[1:])


def with_mutation(scenario, chances):
    return (1 - scenario.mutation) * chances + scenario.mutation / 2


def _chains(model):
    """The chance to go from each state to each other: in one update, and in one of all sites at once."""
    scenario, near = model.scenario, neighbours_of_sites(model)
    sites, states = range(len(near)), list(itertools.product((1, 2), repeat=len(near)))
    one_update, all_at_once = np.zeros((2, len(states), len(states)))
    for row, state in enumerate(states):
        if scenario.update == "birth_death":
            weights = [float(reference.weight(scenario, near, state, site)) for site in sites]
            events = [
                (
                    site,
                    weights[parent] / sum(weights) / len(near[parent]),
                    with_mutation(scenario, np.eye(2)[state[parent] - 1]),
                )
                for parent in sites
                for site in near[parent]
            ]
        else:
            events = [(site, 1 / len(near), after_update(scenario, near, state, site)) for site in sites]
            all_at_once[row] = [np.prod([events[site][2][to[site] - 1] for site in sites]) for to in states]
        for (site, chance, by_code), code in itertools.product(events, (1, 2)):
            one_update[row, states.index((*state[:site], code, *state[site + 1 :]))] += chance * by_code[code - 1]
    return one_update, all_at_once


def one_update_of(model):
    return _chains(model)[0]


def exact_chain(model):
    """The same in one generation."""
    (one_update, all_at_once), sites = _chains(model), model.scenario.cells
    return {
        "synchronous": all_at_once,
        "random_sequential": np.linalg.matrix_power(one_update, sites),
        "continuous": expm(sites * (one_update - np.eye(2**sites))),
    }[model.scenario.timing]


def p_value(befores, afters, chain):
    """Pearson's test of the transitions from each state. The rare ones of a state are pooled."""
    counts, statistic, freedom = np.zeros_like(chain), 0, 0
    np.add.at(counts, tuple((states - 1) @ [8, 4, 2, 1] for states in (befores, afters)), 1)
    for seen, chances in zip(counts, chain, strict=True):
        if seen[chances < 1e-12].any():
            return 0
        expected = seen.sum() * chances
        seen, expected = (np.r_[row[expected >= 5], row[expected < 5].sum()] for row in (seen, expected))
        counted = expected >= 5
        statistic += ((seen - expected)[counted] ** 2 / expected[counted]).sum()
        freedom += max(counted.sum() - 1, 0)
    assert freedom > 20
    return chi2.sf(statistic, freedom)


def wrong_chain(model):
    timing = "random_sequential" if model.scenario.timing == "continuous" else "continuous"
    return exact_chain(model.with_checked_keys(timing=timing))


@pytest.mark.parametrize(("update", "timing"), RULES)
def test_a_long_run_with_mutation(update, timing):
    model = resolve(GAME | {"update": update, "timing": timing, "mutation": 0.2}).model
    stepper, states = model.dynamics.stepper(Frame(model.dynamics.start()), 1), []
    for generation in range(30_000):
        stepper.advance(generation, 1)
        states.append(stepper.state()[0])
    states = np.array(states)
    assert p_value(states[:-1], states[1:], exact_chain(model)) > LEAST_P
    assert p_value(states[:-1], states[1:], wrong_chain(model)) < LEAST_P


@pytest.mark.parametrize("update", ["best", "fermi", "replicator", "proportional", "death_birth"])
def test_continuous_time_in_which_most_clocks_are_stopped(update):
    """With no mutation, only active sites are drawn. Copies of a graph that are not joined are independent runs."""
    keys, copies = GAME | {"update": update, "timing": "continuous"}, 20_000
    many = nx.Graph((4 * copy + a, 4 * copy + b) for copy in range(copies) for a, b in PAW.edges)
    model, one = resolve(keys | {"network": many}).model, resolve(keys).model
    stepper, states = model.dynamics.stepper(Frame(model.dynamics.start()), 1), [model.dynamics.start().reshape(-1, 4)]
    for generation in range(3):
        stepper.advance(generation, 1)
        states.append(stepper.state().reshape(-1, 4))
    befores, afters = np.vstack(states[:-1]), np.vstack(states[1:])
    assert p_value(befores, afters, exact_chain(one)) > LEAST_P
    assert p_value(befores, afters, wrong_chain(one)) < LEAST_P
