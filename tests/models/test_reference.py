"""Each of Life's kernels makes the very lattices that its plain reference makes."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from gridkin.core.geometry import Frame
from gridkin.models import parse_model
from gridkin.models.life.selection import SelectionStepper
from tests.reference import life

SMALL = st.tuples(st.integers(3, 8), st.integers(3, 8))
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


def assert_equals_reference(keys):
    model = parse_model(keys)
    state = model.dynamics.start()
    stepper = model.dynamics.stepper(Frame(state), 1)
    for generation in range(1, model.scenario.generations + 1):
        expected = np.array(life.step(model.scenario, state.tolist(), generation))
        tallies = stepper.advance(generation - 1, 1)
        assert stepper.state().tolist() == expected.tolist()
        kinds = np.minimum(expected, len(model.codes.kinds) - 1)
        assert tallies.tolist() == [np.bincount(kinds.ravel(), minlength=len(model.codes.kinds)).tolist()]
        state = expected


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
    assert_equals_reference(keys)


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
        model.dynamics.stepper(Frame(model.dynamics.start()), 1),
        SelectionStepper(model.dynamics.start(), model.scenario),
    )
    assert type(bits) is not type(general)
    for generation, count in ((0, 3), (3, 8)):
        assert (bits.advance(generation, count) == general.advance(generation, count)).all()
        assert (bits.state() == general.state()).all()
