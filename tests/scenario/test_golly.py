"""Golly as an independent judge of the rules, and as a reader of what gridkin writes."""

import re
import subprocess

import numpy as np
import pytest

from gridkin.history.simulation import Simulation
from gridkin.plots.stills import export_generation
from gridkin.scenario.formats.detection import read_pattern

RULES = ["B3/S23", "B36/S23", "B2/S", "B3678/S34678", "B1357/S1357", "B368/S245", "B3/S012345678", "B45678/S2345"]


@pytest.fixture
def golly(program, fresh):
    def evolve(path, generations):
        """The rule that Golly ran, and the rows that it ended with, expanded without gridkin's reader."""
        result = fresh(".rle")
        subprocess.run(
            [program("bgolly"), "-q", "-q", "-m", str(generations), "-o", result, path], check=True, capture_output=True
        )
        header, *body = (line for line in result.read_text().splitlines() if not line.startswith("#"))
        rows = re.sub(r"(\d+)(.)", lambda run: run[2] * int(run[1]), "".join(body)).split("$")
        cells = [[y, x] for y, row in enumerate(rows) for x, tag in enumerate(row) if tag == "o"]
        return header.partition("rule = ")[2], cells, result

    return evolve


def from_corner(state):
    """Golly writes only the bounding box."""
    cells = np.argwhere(state)
    assert len(cells)
    return (cells - cells.min(axis=0)).tolist()


@pytest.mark.parametrize(("boundary", "letter"), [("periodic", "T"), ("fixed", "P")])
@pytest.mark.parametrize(("seed", "rule"), list(enumerate(RULES)))
def test_golly_reads_a_soup_with_its_rule_and_grid_and_ends_with_the_same_cells(
    run, golly, fresh, seed, rule, boundary, letter
):
    height, width = [(37, 64), (50, 131), (41, 63), (30, 200)][seed % 4]
    soup = {"density": 0.45, "active_genes": 0}
    cube = run(
        size=[height, width], boundary=boundary, rule=rule, seed=seed, generations=90, record_every=90, initial=soup
    )
    assert export_generation(cube, path := fresh(".rle"), generation=0) == []
    assert golly(path, 90)[:2] == (f"{rule}:{letter}{width},{height}", from_corner(cube.frame(1).state))


@pytest.mark.parametrize("position", ["", "#CXRLE Pos=-5,-4\n"])
@pytest.mark.parametrize("grid", ["P12,10", "P11,9", "P12,9", "P0,10", "T13,0"])
@pytest.mark.parametrize(
    "pattern",
    [
        "x = 3, y = 3, rule = B3/S23:{}\nb2o$2o$bo!",
        "x = 6, y = 4, rule = B3/S23:{}\n$2b2o$b2o$2bo!",
        "x = 0, y = 0, rule = B3/S23:{}\nbo$2bo$3o!",
        "x = 1, y = 1, rule = B3/S23:{}\nb2o$2o$bo!",
        "x = 3, y = 0, rule = B3/S23:{}\nb2o$2o$bo!",
        "x = 40, y = 3, rule = B3/S23:{}\n$b2o$2o$bo!",
    ],
)
def test_a_pattern_lies_on_its_grid_where_golly_puts_it(start, golly, fresh, pattern, grid, position):
    (path := fresh(".rle")).write_text(position + pattern.format(grid) + "\n")
    recipe = start(path, generations=25)
    state = Simulation(recipe).advance(25)
    assert golly(path, 25)[1] == (from_corner(state) if state.any() else [])


def test_golly_reads_plaintext_and_gridkin_reads_golly(run, golly, fresh):
    cube = run(initial={"density": 0.4, "active_genes": 0})
    export_generation(cube, path := fresh(".cells"))
    _, cells, gollys = golly(path, 0)
    assert cells == from_corner(cube.frame(10).state) == from_corner(read_pattern(gollys).cells)
