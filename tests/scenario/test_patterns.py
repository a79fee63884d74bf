"""Pattern files as people have them."""

import csv
from pathlib import Path

import numpy as np
import pytest

from gridkin.core.errors import Refusal
from gridkin.history.simulation import Simulation
from gridkin.scenario.formats.detection import read_pattern

INPUTS = Path(__file__).parent / "inputs"
COLLECTION = Path(__file__).parents[3] / "shared" / "patterns"
GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
RLE = "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n"
GLIDERS = {
    "rle": RLE,
    "no header": "bo$2bo$3o!",
    "no closing mark": "x=3,y=3\nbo$2bo$3o",
    "wrong header": "x = 0, y = 1\nbo$2bo$3o!",
    "capitals in the header": "X = 3, Y = 3, Rule = b3/s23\nbo$2bo$3o!",
    "keys for a viewer": "x = 3, y = 3, skip = 2, fps = 40\nbo$2bo$3o!",
    "a key after the rule": "x = 3, y = 3, rule = 23/3, fps = 40\nbo$2bo$3o!",
    "comments inside and after": "#C Look! $5\n#R -1 -1\nx = 3, y = 3\nbo$\n#C really!\n2bo$3o! by Guy, 1969\n3o$",
    "spaces": "x\u00a0=\u00a03, y = 3\nb o $ 2 bo$\n\n3\no !",
    "marked cells": "x = 3, y = 3\nbx$2by$3o!",
    "history": "x = 3, y = 3, rule = LifeHistory\nBA$.DC$E2A!",
    "plaintext": "!Name: Glider\n.O\n..O\nOOO\n",
    "small letters": ".o.\n..o\nooo",
    "life 1.05": "#Life 1.05\n#D Glider\n#N\n#P -1 -1\n.*\n..*\n***\n",
    "life 1.05 in blocks": "#Life 1.05\n#P 5 7\n***\n\n#P 6 5\n*.\n.*\n",
    "life 1.06": "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
    "life 1.06 unmarked": "10\t9\n11 10\n\n9 11\n# twice\n10 11\n10 11\n11 11",
}
SAVED = {
    "as it is": lambda text: text.encode(),
    "by Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "on an old Mac": lambda text: text.replace("\n", "\r").encode(),
    "from a mail": lambda text: ("\n\n  " + text.replace("\n", " \t\n  ") + "\n\n").encode(),
    "with a name in Latin-1": lambda text: "#O Ekström\n".encode("latin-1") + text.encode(),
}


def cut(state):
    ys, xs = np.nonzero(state)
    return state[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1]


def populations(recipe, until):
    simulation = Simulation(recipe)
    return [int(np.count_nonzero(simulation.advance(generation))) for generation in range(until + 1)]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("form", GLIDERS)
def test_a_glider_is_a_glider_however_it_is_written_and_saved(start, form, saved):
    recipe = start(SAVED[saved](GLIDERS[form]), ".lif", size=7)
    assert recipe.start.lattice.tolist() == np.pad(GLIDER, 2).tolist()
    assert recipe.scenario.rule == "B3/S23"


@pytest.mark.parametrize(
    ("name", "box", "counts"),
    [
        ("counted_line_ends.rle", (6, 2), [8, 8, 8]),
        ("tight_header.rle", (1, 3), [3, 3, 3]),
        ("windows_line_ends.cells", (3, 3), [5, 5, 5]),
        ("stars_under_header.cells", (3, 3), [5, 5, 5]),
        ("empty_survival.rle", (1, 2), [2, 4, 6]),
        ("count_split_over_lines.rle", (1, 14), [4, 3, 3]),
    ],
)
def test_inputs_that_other_programs_misread(start, name, box, counts):
    recipe = start(INPUTS / name, generations=2)
    assert cut(recipe.start.lattice).shape == box
    assert populations(recipe, 2) == counts


def test_a_blinker_blinks_across_the_seam_of_its_own_torus(start):
    recipe = start(INPUTS / "blinker_on_seam.rle", generations=2)
    assert (recipe.scenario.size, recipe.scenario.boundary, recipe.open_plane) == ((5, 6), "periodic", False)
    assert np.argwhere(Simulation(recipe).advance(1)).tolist() == [[1, 0], [2, 0], [3, 0]]
    assert np.array_equal(Simulation(recipe).advance(2), recipe.start.lattice)


def test_a_blank_line_is_a_row_of_plaintext(start):
    assert cut(start("OO\n\n\n.O").start.lattice).tolist() == [[1, 1], [0, 0], [0, 0], [0, 1]]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("x = 1, y = 1, rule = 23/36\no!", "B36/S23"),
        ("x = 1, y = 1, rule = B36 / S23\no!", "B36/S23"),
        ("x = 1, y = 1, rule = Life\no!", "B3/S23"),
        ("#r 23/36\nx = 1, y = 1\no!", "B36/S23"),
        ("#Life 1.05\n#R B234\n#P\n*", "B234/S"),
        ("#Life 1.06\n#R /2\n0 0", "B2/S"),
        ("!Rule: B36/S23\nO", "B36/S23"),
    ],
)
def test_a_file_gives_its_rule(start, text, rule):
    assert start(text).scenario.rule == rule


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x = 1, y = 1, rule = B013/S01\no!", "B0"),
        ("x = 1, y = 1, rule = B2-a/S12\no!", "B2-a/S12"),
        ("x = 1, y = 1, rule = B2/S34H\no!", "B2/S34H"),
        ("x = 1, y = 1, rule = 345/2/4\nA!", "345/2/4"),
        ("x = 1, y = 1, rule = R5,C0,M1,S34..58,B34..45,NM\no!", "R5,C0"),
        ("x = 2, y = 1, rule = WireWorld\nAC!", "line 2: 'C' is a further state of the rule 'WireWorld'"),
        ("x = 2, y = 1\nopA!", "'pA' is a further state"),
        ("x = 2, y = 1, rule = LifeHistory\nAF!", "boundary cell"),
        ("x = 1, y = 1, rule = B3/S23:K9*,9\no!", "Klein bottle"),
        ("x = 1, y = 1, rule = B3/S23:C9,9\no!", "cross-surface"),
        ("x = 1, y = 1, rule = B3/S23:S9\no!", "sphere"),
        ("x = 1, y = 1, rule = B3/S23:T9+1,9\no!", "shifted torus"),
        ("x = 1, y = 1, rule = B3/S23:Q9\no!", "not a bounded grid"),
        ("x = 1, y = 1, B36/S23\no!", "'B36/S23' follows the size"),
        ("x = 1, y = 1, rules = 23/36\no!", "follows the size"),
        ("x = 3, y = three\no!", "line 1: .* is not a header"),
        ("x = 3, y = 3\nbo$\n#C\n2b?$3o!", "line 4: '\\?' has no meaning"),
        ("x = 3, y = 3\nbo$2bo", "2 of its 3 rows .* cut short"),
        ("x = 3, y = 1\n", "0 of its 1 rows"),
        ("x = 3, y = 1, rule = B3/S23 3o!", "a line of its own"),
        ("x = 3, y = 3\nbo$2bo$3", "cut short"),
        ("x = 3, y = 3\nb0o!", "count is 0"),
        ("!Glider\n.O.\n..0\n", "line 3: '0' is not a cell"),
        (". O .\n. . O\n", "line 1: ' ' is not a cell"),
        ("#Life 1.05\n#P 1\n*", "line 2: .* position"),
        ("#Life 1.06\n0 0\n1 2 3\n", "line 3: '1 2 3' is not a cell"),
        ("My glider\nx = 3, y = 3\n3o!", "line 1: 'My glider' .* a comment starts with #"),
        ("#C nothing\n", "no pattern"),
        ("", "no pattern"),
        ("[M2] (golly 3.3)\n", "macrocell"),
        (RLE.encode("utf-16"), "UTF-8"),
        (b"PK\x03\x04", "save the sheet as CSV"),
        (b"\x1f\x8b\x08", "gzip"),
    ],
)
def test_what_cannot_be_run_is_refused_by_name(start, content, cause):
    with pytest.raises(Refusal, match=rf"^initial\.file: \S+\.txt: .*{cause}"):
        start(content)


@pytest.mark.skipif(not COLLECTION.is_dir(), reason="the collection of other people's patterns is not distributed")
def test_a_collection_of_real_files_gives_gollys_numbers(start):
    with (COLLECTION / "expected.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert rows
    for row in rows:
        path = COLLECTION / row["file"]
        live = read_pattern(path).cells
        assert (*live.shape, live.sum()) == tuple(int(row[key]) for key in ("height", "width", "population")), path
        if row["may_refuse"] in ("B0", "Klein bottle"):
            with pytest.raises(Refusal, match=row["may_refuse"]):
                start(path)
        else:
            recipe = start(path, generations=100)
            assert recipe.scenario.rule == row["rule"].partition(":")[0], path
            assert populations(recipe, 100)[-1] == int(row["population_100"]), path


def test_a_header_of_no_size_on_a_bounded_grid(start):
    recipe = start(Path(__file__).with_name("inputs") / "zero_header_bounded.rle", generations=12)
    assert Simulation(recipe).advance(12).sum() == 5


def test_a_hash_is_a_live_cell_only_where_it_cannot_be_a_comment(start):
    assert start(Path(__file__).with_name("inputs") / "hash_for_alive.txt").start.lattice.sum() == 4
    for text, alive in (("# a blinker\n...\n###\n...\n", 3), ("#.#\n##.\n", 4), ("#####\n.O.\n.O.\n", 2)):
        assert start(text).start.lattice.sum() == alive
    with pytest.raises(Refusal, match=r"line 2: .* may be a comment or a row"):
        start(".O.\n#.#\n")
