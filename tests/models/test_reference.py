"""Each kernel makes the very lattices that its plain reference makes."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridkin.models import parse_model
from gridkin.models.games.imitation import ImitationStepper
from gridkin.models.life.selection import SelectionStepper
from tests.reference import dilemma, life
from tests.scenarios import UPDATES

SMALL = st.tuples(st.integers(3, 8), st.integers(3, 8))
# Widths on either side of a vector or a word, and heights on either side of a band.
EDGY = st.tuples(st.integers(3, 4), st.sampled_from([31, 32, 33, 63, 64, 65])) | st.tuples(
    st.integers(14, 36), st.just(3)
)
COMMON = {
    "generations": st.just(3),
    "boundary": st.sampled_from(["periodic", "fixed"]),
    "seed": st.integers(0, 2**63 - 1),
}
RULES = st.builds(
    lambda born, survive: f"B{''.join(born)}/S{''.join(survive)}",
    st.sets(st.sampled_from("12345678")),
    st.sets(st.sampled_from("012345678")),
)


def dilemmas(update, timing, size):
    number = st.fractions(0 if update == "proportional" else -2, 2, max_denominator=5) | st.sampled_from([0, 1, "1e30"])
    return st.fixed_dictionaries(
        COMMON
        | {
            "model": st.just("dilemma"),
            "update": st.just(update),
            "timing": st.just(timing),
            "size": size,
            "payoff": st.fixed_dictionaries({}, optional=dict.fromkeys("RSTP", number)),
            "neighbourhood": st.sampled_from(["moore", "von_neumann"]),
            "self_interaction": st.booleans(),
            "empty": st.sampled_from(["colonised", "vacant"]),
            "noise": st.sampled_from([0.001, 0.1, 2]),
            "exponent": st.sampled_from([0, 1, 2.5, 100]),
            "initial": st.sampled_from(
                [
                    {"cooperators": 0.5},
                    {"cooperators": 0.9},
                    {"cooperators": 0.6, "defectors": 0.25},
                    {"cooperators": 0.1, "defectors": 0.1},
                ]
            ),
        }
    )


def assert_equals_reference(keys, reference):
    model = parse_model(keys)
    state = model.dynamics.start()
    stepper = model.dynamics.stepper(state, 1)
    for generation in range(1, model.scenario.generations + 1):
        expected = np.array(reference.step(model.scenario, state.tolist(), generation))
        tallies = stepper.advance(generation - 1, 1)
        assert stepper.state().tolist() == expected.tolist()
        kinds = np.minimum(expected, len(model.codes.kinds) - 1)
        changes = [((state == a) & (expected == b)).sum() for a, b in model.codes.counted_changes]
        assert tallies.tolist() == [[*np.bincount(kinds.ravel(), minlength=len(model.codes.kinds)), *changes]]
        state = expected


@settings(max_examples=300)
@given(dilemmas("best", "synchronous", SMALL | EDGY))
def test_synchronous_best(keys):
    assert_equals_reference(keys, dilemma)


@pytest.mark.parametrize("timing", ["synchronous", "random_sequential"])
@pytest.mark.parametrize("update", UPDATES)
@settings(max_examples=60)
@given(data=st.data())
def test_every_rule_and_timing(update, timing, data):
    assert_equals_reference(data.draw(dilemmas(update, timing, SMALL)), dilemma)


@pytest.mark.parametrize("timing", ["synchronous", "random_sequential"])
def test_rows_longer_than_a_batch(timing):
    keys = {"model": "dilemma", "size": [3, 300], "generations": 2, "update": "fermi", "timing": timing}
    assert_equals_reference(keys | {"initial": {"cooperators": 0.5}}, dilemma)


@given(dilemmas("best", "synchronous", st.tuples(st.integers(3, 140), st.integers(3, 140))))
def test_the_vector_kernel_for_best_equals_the_general_one(keys):
    model = parse_model(keys)
    fast, general = (
        model.dynamics.stepper(model.dynamics.start(), 1),
        ImitationStepper(model.dynamics.start(), model.scenario),
    )
    assert (fast.advance(0, 12) == general.advance(0, 12)).all()
    assert (fast.state() == general.state()).all()


@settings(max_examples=250)
@given(
    st.fixed_dictionaries(
        COMMON
        | {
            "model": st.just("life"),
            "size": SMALL | st.tuples(st.integers(7, 12), st.integers(7, 19)),
            "rule": st.just("B3/S23") | RULES | st.fixed_dictionaries({0: RULES, 2: RULES}),
            "gene_levels": st.sampled_from([2, 3, 10]),
            "inheritance": st.sampled_from(["last_mover", "crossover"]),
            "mutation": st.sampled_from([0, 0.3, 1]),
            "initial": st.fixed_dictionaries(
                {"density": st.sampled_from([0.15, 0.4, 0.8]), "active_genes": st.integers(0, 9)}
            ),
        }
    )
)
def test_life(keys):
    assert_equals_reference(keys, life)


@settings(max_examples=200)
@given(
    st.fixed_dictionaries(
        COMMON
        | {
            "model": st.just("life"),
            "size": st.tuples(st.integers(3, 70), st.integers(3, 70) | st.sampled_from([128, 255, 256, 257, 512, 600])),
            "rule": st.just("B3/S23") | RULES | st.fixed_dictionaries({0: RULES, 5: RULES}),
            "initial": st.fixed_dictionaries({"density": st.sampled_from([0.3, 0.9]), "active_genes": st.just(0)}),
        }
    )
)
def test_the_bit_kernel_for_conway_equals_the_general_one(keys):
    model = parse_model(keys)
    bits, general = (
        model.dynamics.stepper(model.dynamics.start(), 1),
        SelectionStepper(model.dynamics.start(), model.scenario),
    )
    assert type(bits) is not type(general)
    for generation, count in ((0, 3), (3, 8)):
        assert (bits.advance(generation, count) == general.advance(generation, count)).all()
        assert (bits.state() == general.state()).all()
