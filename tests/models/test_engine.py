"""The games' engine equals the plain reference cell for cell, and each accelerator equals the engine."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from gridkin import Refusal
from gridkin.core.geometry import Frame
from gridkin.models.games.best import BestStepper
from gridkin.models.games.engine import GeneralStepper
from gridkin.models.games.imitation import ImitationStepper
from gridkin.scenario.resolving import resolve
from tests.reference import games as reference
from tests.reference.lattice import neighbours_of_sites
from tests.scenarios import LONERS, PUNISHMENT, RULES

NETWORKS = st.sampled_from(
    [
        {"kind": "star", "nodes": 7},
        {"kind": "ring", "nodes": 9, "degree": 4},
        {"kind": "complete", "nodes": 2},
        {"kind": "erdos_renyi", "nodes": 16, "degree": 1.5},
        {"kind": "barabasi_albert", "nodes": 20, "degree": 4},
        {"kind": "kagome", "size": 3},
    ]
).map(lambda network: {"network": network})


def lattices(sizes, radii=(1, 1, 2)):
    shapes = {
        "size": sizes,
        "boundary": st.sampled_from(["periodic", "fixed"]),
        "neighbourhood": st.sampled_from(["moore", "von_neumann", "hexagonal"]),
        "radius": st.sampled_from(radii),
    }
    return st.fixed_dictionaries(shapes)


SMALL = lattices(st.tuples(st.integers(3, 6), st.integers(3, 6))) | NETWORKS
TINY = Fraction(1, 3**50)  # no float, and no 64-bit score, can tell 1 from 1 + TINY


@st.composite
def payoffs(draw, update):
    """The model and its game, with the shares of the start. Payoffs are often tied, or very nearly so."""
    lowest = 0 if update == "proportional" else -1
    number = st.fractions(lowest, 2, max_denominator=5) | st.sampled_from([0, 1, 1, 1 + TINY, 1 - TINY])
    model = draw(
        st.sampled_from(["dilemma", "game", *["public_goods"] * (update not in ("replicator", "proportional"))])
    )
    occupied = draw(st.sampled_from([1, 1, 0.8, 0.3]))
    if model == "dilemma":
        keys = {"payoff": draw(st.fixed_dictionaries({}, optional=dict.fromkeys("RSTP", number)))}
        return (
            keys
            | {"model": model, "self_interaction": draw(st.booleans())}
            | {"initial": {"cooperators": occupied * 0.75, "defectors": occupied * 0.25}}
        )
    if model == "game":
        names = list("abcdefghijklmnop"[: draw(st.sampled_from([2, 2, 3, 3, 4, 16]))])
        entries = draw(st.lists(number, min_size=17, max_size=17))
        rows = [[entries[(5 * row + column) % 17] for column in range(len(names))] for row in range(len(names))]
        keys = {"payoff": rows, "self_interaction": draw(st.booleans())}
    else:
        names = draw(st.permutations(PUNISHMENT["strategies"]))[: draw(st.integers(2, 4))]
        keys = {key: abs(draw(number)) for key in ("fine", "punishment_cost")} | {"r": 3 * abs(draw(number))}
    shares = dict.fromkeys(names, occupied / len(names))
    return keys | {"model": model, "strategies": names, "initial": {"shares": shares}}


@st.composite
def models(draw, update, timing, structures):
    rule = {
        "seed": st.integers(0, 2**63 - 1),
        "score": st.sampled_from(["sum", "mean"]),
        "empty": st.sampled_from(["colonised", "vacant"]),
        "noise": st.sampled_from([1e-9, 0.1, 2]),
        "exponent": st.sampled_from([0, 1, 2.5, 100]),
        "selection": st.sampled_from([0, 0.005, 1]),
        "mutation": st.sampled_from([0, 0, 0.003, 0.2]),
    }
    keys = draw(payoffs(update)) | draw(structures) | draw(st.fixed_dictionaries(rule))
    try:
        model = resolve(keys | {"update": update, "timing": timing, "generations": 3}).model
    except Refusal:  # such as a hexagonal torus of odd height
        assume(False)
    # There, scores within 1e-9 are a tie.
    is_rounded = keys["model"] == "public_goods" and model.network and np.ptp(model.network.degrees)
    assume(not (is_rounded and any(keys[key].denominator > 5 for key in ("r", "fine", "punishment_cost"))))
    return model


def assert_equals_reference(model):
    state, near = model.dynamics.start(), neighbours_of_sites(model)
    steppers = model.dynamics.stepper(Frame(state), 1), GeneralStepper(Frame(state), model.dynamics.game)
    for generation in range(1, model.scenario.generations + 1):
        expected = np.reshape(reference.step(model.scenario, near, state.ravel().tolist(), generation), state.shape)
        changes = [((state == a) & (expected == b)).sum() for a, b in model.codes.counted_changes]
        for stepper in steppers:
            was_frozen, tallies = stepper.is_frozen(), stepper.advance(generation - 1, 1)
            assert stepper.state().tolist() == expected.tolist()
            assert tallies.tolist() == [[*np.bincount(expected.ravel(), minlength=len(model.codes.kinds)), *changes]]
            assert not was_frozen or (expected == state).all()
        state = expected


@pytest.mark.parametrize(("update", "timing"), RULES)
@settings(max_examples=70)
@given(data=st.data())
def test_every_rule_and_timing_equals_the_reference(update, timing, data):
    assert_equals_reference(data.draw(models(update, timing, SMALL)))


@pytest.mark.parametrize(("update", "timing"), [rule for rule in RULES if "death" not in rule[0]])
@settings(max_examples=40)
@given(data=st.data())
def test_an_accelerator_equals_the_engine(update, timing, data):
    wide = lattices(st.tuples(st.integers(3, 40), st.integers(3, 70) | st.just(300)), radii=(1, 1, 1, 2))
    large = st.sampled_from(["barabasi_albert", "erdos_renyi", "random_regular"]).map(
        lambda kind: {"network": {"kind": kind, "nodes": 700, "degree": 4}}
    )
    model = data.draw(models(update, timing, wide | large))
    state = model.dynamics.start()
    fast, general = model.dynamics.stepper(Frame(state), 1), GeneralStepper(Frame(state), model.dynamics.game)
    assert (np.vstack([fast.advance(0, 2), fast.advance(2, 4)]) == general.advance(0, 6)).all()
    assert (fast.state() == general.state()).all()


@settings(max_examples=200)
@given(
    size=st.tuples(st.integers(3, 45), st.sampled_from([3, 31, 32, 33, 63, 64, 65, 140])),  # around a band and a vector
    keys=st.fixed_dictionaries(
        {
            "payoff": st.fixed_dictionaries(
                {}, optional=dict.fromkeys("RSTP", st.fractions(-2, 2, max_denominator=5) | st.just("1e30"))
            ),
            "boundary": st.sampled_from(["periodic", "fixed"]),
            "neighbourhood": st.sampled_from(["moore", "von_neumann"]),
            "self_interaction": st.booleans(),
            "empty": st.sampled_from(["colonised", "vacant"]),
            "initial": st.sampled_from([{"cooperators": 0.9}, {"cooperators": 0.6, "defectors": 0.25}]),
        }
    ),
)
def test_the_vector_kernel_for_best_equals_the_engine(size, keys):
    model = resolve(keys | {"model": "dilemma", "size": size, "generations": 0}).model
    state = model.dynamics.start()
    fast, general = model.dynamics.stepper(Frame(state), 1), GeneralStepper(Frame(state), model.dynamics.game)
    assert isinstance(fast, BestStepper)
    assert (fast.advance(0, 8) == general.advance(0, 8)).all()
    assert (fast.state() == general.state()).all()


@pytest.mark.parametrize("timing", ["random_sequential", "continuous"])
@pytest.mark.parametrize(
    "keys",
    [
        LONERS,
        LONERS | {"neighbourhood": "hexagonal"},
        PUNISHMENT,
        {"model": "public_goods", "r": 4},
        {"model": "public_goods", "r": 4, "size": 520},  # so large that cells are fetched ahead
        {"model": "game", "payoff": [[1, 0], [1.5, 0]], "network": {"kind": "erdos_renyi", "nodes": 5000, "degree": 4}},
    ],
)
def test_the_usual_games_take_the_table_path(keys, timing):
    model = resolve(keys | {"timing": timing, "generations": 0}).model
    state = model.dynamics.start()
    fast, general = model.dynamics.stepper(Frame(state), 1), GeneralStepper(Frame(state), model.dynamics.game)
    assert isinstance(fast, ImitationStepper)
    assert (fast.advance(0, 10) == general.advance(0, 10)).all()
    assert (fast.state() == general.state()).all()


def test_many_clocks_in_one_generation_equal_the_reference():
    """More events than one product of uniform numbers can span."""
    keys = {"model": "game", "payoff": [[1, 0], [1.1, 0]], "size": 30, "timing": "continuous", "mutation": 0.01}
    assert_equals_reference(resolve(keys | {"generations": 2}).model)
