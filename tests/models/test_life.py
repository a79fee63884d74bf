import re

import numpy as np
import pytest

import gridkin
from gridkin.core.geometry import Frame
from gridkin.scenario.resolving import resolve
from tests.reference.lattice import around
from tests.reference.life import genes
from tests.scenarios import EVERY_KIND

GLIDER = [[0, 1], [1, 2], [2, 0], [2, 1], [2, 2]]


def life(**keys):
    return gridkin.simulate({"model": "life", "generations": 0} | keys)


def test_the_golden_mean_wins_with_two_genes():
    summary = gridkin.summarize(life(generations=1500, record_every=500))
    assert gridkin.commonest_genomes(summary, 1).sel(generation=1500, genome="g001100000") == 1
    assert summary.density[-1] == pytest.approx(0.42, abs=0.03)


def test_listed_cells_have_no_active_gene_unless_told():
    history = life(size=8, generations=4, initial={"cells": GLIDER})
    assert (history.state[4].values[1:, 1:] == history.state[0].values[:-1, :-1]).all()
    told = life(initial={"cells": [[0, 0], {"at": [0, 1], "genome": "100000000"}], "genome": "001100000"})
    assert told.state[0, 0, :3].values.tolist() == [13, 2, 0]


@pytest.mark.parametrize("source", [{"density": 0.4}, {"count": 700}])
def test_the_same_cells_start_alive_whatever_their_genes(source):
    starts = [
        life(initial=source | genes).state[0] != 0 for genes in ({}, {"active_genes": 0}, {"genome": "001100000"})
    ]
    assert (starts[0] == starts[1]).all()
    assert (starts[0] == starts[2]).all()


def test_the_rule_at_a_key_makes_the_generation_after_it():
    history = life(generations=4, rule={0: "B3/S23", 2: "B/S"}, initial={"blocks": [{"at": [1, 1], "size": 2}]})
    assert history.population.sel(kind="alive").values.tolist() == [4, 4, 4, 0, 0]


@pytest.mark.parametrize(
    ("keys", "dtype"),
    [
        ({"initial": {"active_genes": 0}}, "uint8"),
        ({"initial": {"genome": "001100000"}}, "uint8"),
        ({"initial": {"active_genes": 1, "silent_genes": [8]}}, "uint8"),
        ({"initial": {"genome": "111111110"}}, "uint16"),
        ({"initial": {"genomes": {"111100000": 1, "000011110": 1}}}, "uint8"),
        ({"initial": {"genomes": {"111100000": 1, "000011110": 1}}, "inheritance": "crossover"}, "uint16"),
        ({"initial": {"active_genes": 1, "silent_genes": [8]}, "inheritance": "crossover"}, "uint16"),
        ({"initial": {"active_genes": 0}, "mutation": 0.01}, "uint16"),
        ({}, "uint16"),
        ({"gene_levels": 10}, "uint32"),
    ],
)
def test_the_type_is_the_smallest_that_fits_every_reachable_code(keys, dtype):
    assert life(**keys).state.dtype == dtype


def test_an_explanation_marks_the_fields_that_attract():
    keys = {"model": "life", "generations": 0, "initial": {"cells": [[5, 5], [5, 7]], "genome": "010000000"}}
    explanation = resolve(keys).model.presentation.explain(
        None, Frame(gridkin.simulate(keys).state.values[0]), 0, (5, 5)
    )
    assert "010000000" in explanation.title
    assert {step for step, note in explanation.diagram.items() if note.marked} == {(-1, 1), (0, 1), (1, 1)}


@pytest.mark.parametrize("name", [name for name, keys in EVERY_KIND.items() if keys["model"] == "life"])
def test_the_explanations_of_all_cells_tell_what_happened(name):
    """The moves that they tell are carried out, and must then lead to the next lattice."""
    model, (before, state) = resolve(EVERY_KIND[name]).model, gridkin.simulate(EVERY_KIND[name]).state.values[4:6]
    told = {
        cell: " ".join(model.presentation.explain(Frame(before), Frame(state), 5, cell).sentences)
        for cell in np.ndindex(11, 13)
    }

    def place(pattern, cell):
        found = re.search(pattern + r" \((\d+), (\d+)\)", told[cell])
        return (int(found[1]), int(found[2])) if found else cell

    moved = np.zeros_like(before)
    for cell in zip(*before.nonzero(), strict=True):
        moved[target := place("was here moved to", cell)] = before[cell]
        assert place("moved here from", target) == cell
        for count, gene in re.findall(r"had (\d) living neighbours?, which its gene (\d)", told[cell])[:1]:
            assert target == cell or (count == gene and genes(int(before[cell]), model.codes.levels)[int(gene)])
    for cell, text in told.items():
        living = [at for at in around(moved.tolist(), cell, model.scenario.periodic) if moved[at]]
        assert re.search(rf"had {len(living)} living neighbours?, so under {model.scenario.rule_at(4)} ", text)
        fates = "no cell was born", "a cell was born", "it died", "it survived"
        assert fates[2 * bool(moved[cell]) + bool(state[cell])] in text
        assert "by hand" not in text
        if "came last" in text:
            assert (state[cell] == moved[place("came last, at", cell)]) == ("mutation" not in text)
    assert ("moved" in " ".join(told.values())) == (name != "conway")
