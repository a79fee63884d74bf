import numpy as np
import pytest

import gridkin
from gridkin.core.geometry import Frame
from gridkin.history.cube import Cube
from gridkin.history.recipe import Edit, Recipe
from gridkin.history.recording import record_in_memory
from gridkin.history.simulation import Simulation
from gridkin.history.timeline import Timeline
from gridkin.scenario.resolving import resolve
from tests.scenarios import UPDATES

TWO_BLOCKS = {"blocks": [{"at": [5, 14], "size": 2}, {"at": [22, 14], "size": 2}]}
BLINKER = {"blocks": [{"at": [3, 3], "size": [1, 3]}]}
SETTLING = {
    "barrier": {"model": "dilemma", "initial": TWO_BLOCKS},
    "web": {"model": "dilemma", "payoff": {"T": 1.77}},
    "extinct": {"model": "dilemma", "update": "fermi", "payoff": {"T": 3}},
    "frozen mixture": {"model": "dilemma", "timing": "random_sequential", "payoff": {"T": 1.15}, "seed": 2},
    "blinker": {"model": "life", "initial": BLINKER},
    "still life with genes": {
        "model": "life",
        "initial": {"blocks": [{"at": [3, 3], "size": 2}], "genome": "000001000"},
    },
}
UNSETTLING = {
    "glider": {"model": "life", "initial": {"cells": [[0, 1], [1, 2], [2, 0], [2, 1], [2, 2]]}},
    "blinker, then another rule": {"model": "life", "rule": {0: "B3/S23", 200: "B2/S"}, "initial": BLINKER},
    "blinker that mutates": {"model": "life", "mutation": 0.003, "initial": BLINKER},
    "wanderer": {"model": "life", "rule": "B/S0", "initial": {"count": 1, "genome": "100000000"}},
    "rare flips": {"model": "dilemma", "size": 6, "update": "fermi", "payoff": {"R": 0, "T": 0}, "seed": 3},
    "slow invasion": {
        "model": "dilemma",
        "size": 9,
        "update": "replicator",
        "payoff": {"T": 1.2, "P": -900},
        "initial": {"count": 80},
    },
}


@pytest.mark.parametrize("keys", (SETTLING | UNSETTLING).values(), ids=SETTLING | UNSETTLING)
@pytest.mark.parametrize("every", [1, 37])
def test_stopping_early_leaves_the_cube_of_the_full_run(keys, every):
    keys = keys | {"generations": 400, "record_every": every}
    history, recipe = gridkin.simulate(keys), resolve(keys)
    stepper = recipe.model.dynamics.stepper(recipe.first_frame(), 1)
    for before, generation in zip(history.generation.values, history.generation.values[1:], strict=False):
        tallies = stepper.advance(before, generation - before)
        stored = [
            history[name].values[before + 1 : generation + 1]
            for name in ("population", "transitions")
            if name in history
        ]
        assert (np.hstack(stored) == tallies).all()
        assert (history.state.sel(generation=generation) == stepper.state()).all()


@pytest.mark.parametrize("name", ["barrier", "web", "extinct", "blinker", "still life with genes"])
def test_a_settled_run_stops_costing_steps(name, monkeypatch):
    recipe, steps = resolve(SETTLING[name] | {"generations": 10**6, "record_every": 10**5}), []
    kind = type(recipe.model.dynamics.stepper(recipe.first_frame(), 1))
    advance = kind.advance
    monkeypatch.setattr(kind, "advance", lambda self, first, count: steps.append(count) or advance(self, first, count))
    Simulation(recipe).advance(10**6)
    assert 0 < sum(steps) < 1000


@pytest.mark.parametrize("update", UPDATES)
@pytest.mark.parametrize(
    ("initial", "payoff"),
    [
        ({"background": "cooperator", "cells": [[4, 4]]}, {}),  # cooperators may fall
        ({"blocks": [{"at": [2, 2], "size": 4}]}, {"T": 0}),  # defectors may fall
        ({"background": "empty", "cells": [[4, 4]]}, {}),
    ],
)
def test_a_lattice_is_frozen_only_if_nothing_can_change(update, initial, payoff):
    keys = {"model": "dilemma", "size": 9, "generations": 1, "update": update, "timing": "random_sequential"}
    model = resolve(keys | {"selection": 0.5, "initial": initial, "payoff": payoff}).model
    assert not model.dynamics.stepper(Frame(model.dynamics.start()), 1).is_frozen()
    assert model.dynamics.stepper(Frame(np.ones((9, 9), np.uint8)), 1).is_frozen()


def test_edits_show_in_their_generation_and_wake_a_settled_run():
    model = resolve({"model": "dilemma", "generations": 103, "initial": {"background": "defector"}}).model
    block = [[y, x, 1] for y in (9, 10) for x in (9, 10)]
    edits = Edit.parse({"generation": 100, "cells": block}), Edit.parse({"generation": 101, "set": {"payoff.T": 9}})
    history = record_in_memory(Recipe(model, edits=edits)).dataset()
    assert history.population.sel(kind="cooperator")[99:].values.tolist() == [0, 4, 16, 4, 0]
    assert history.transitions[100].values.tolist() == [0, 0, 4, 896]
    assert gridkin.verify(history)


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        ({"set": {"size": 9}}, "size"),
        ({"cells": [[30, 0, 1]]}, "30"),
        ({"cells": [[0, 0, 3]]}, "3"),
        ({"generation": 6}, "6"),
    ],
)
def test_an_impossible_edit_is_refused(edit, named):
    with pytest.raises(gridkin.Refusal, match=named):
        Recipe(resolve({"model": "dilemma", "generations": 5}).model, edits=(Edit.parse({"generation": 1} | edit),))


def test_a_timeline_walks_backwards_within_its_budget_and_survives_cancelling():
    keys = {"model": "life", "size": 20, "generations": 90}
    whole = gridkin.simulate(keys).state.values
    timeline = Timeline(Cube(gridkin.simulate(keys | {"record_every": 90})), budget=5 * whole[0].nbytes)

    def cancel(done, total):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        timeline.state(80, cancel)
    for generation in [*range(90, -1, -1), 50, 51, 3]:
        assert (timeline.state(generation) == whole[generation]).all()
        assert len(timeline._spaced | timeline._latest) <= 5
