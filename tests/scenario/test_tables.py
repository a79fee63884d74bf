"""Starts in tables and arrays."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gridkin.core.errors import Refusal

INPUTS = Path(__file__).with_name("inputs")
CODES = np.array([[0, 1, 2, 1, 0], [1, 1, 0, 2, 2], [2, 0, 1, 1, 0], [0, 0, 2, 1, 2]])
CLEAN = "0,1,2,1,0\n1,1,0,2,2\n2,0,1,1,0\n0,0,2,1,2\n"
BLINKER = [[0] * 5, [0] * 5, [0, 1, 1, 1, 0], [0] * 5, [0] * 5]
GRID = {"table": "grid"}


def by_numpy(**options):
    np.savetxt(text := io.StringIO(), CODES, **options)
    return text.getvalue()


def as_list(first):
    cells = [(y + first, x + first, code) for (y, x), code in np.ndenumerate(CODES)]
    return pd.DataFrame(cells, columns=["Y", "X", "state"])[["X", "state", "Y"]].sample(frac=1, random_state=0)


SAVED = {
    "clean": CLEAN,
    "Excel": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "Excel in Germany": "sep=;\n" + pd.DataFrame(CODES * 1.0).to_csv(sep=";", decimal=",", header=False, index=False),
    "Excel on a Mac": CLEAN.replace("\n", "\r"),
    "Python on Windows": CLEAN.replace("\n", "\r\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "no delimiter": CLEAN.replace(",", ""),
    "a comma after each cell": CLEAN.replace("\n", ",\n"),
    "blank for empty": CLEAN.replace("0", ""),
    "a title and margins": "Start für Übung 3,,,,,,\n,,,,,,\n".encode("cp1252")
    + "".join(f",{line},\n" for line in CLEAN.split()).encode()
    + b",,,,,,\n",
    "quoted": pd.DataFrame(CODES).to_csv(quoting=1, header=False, index=False),
    "letters on top": "A,B,C,D,E\n" + CLEAN,
    "pandas": pd.DataFrame(CODES).to_csv(),
    "pandas with a named index": pd.DataFrame(CODES).rename_axis("y").to_csv(),
    "R": pd.DataFrame(CODES, range(1, 5), [f"V{x}" for x in range(1, 6)]).to_csv(quoting=1),
    "NumPy": by_numpy(header="a comment"),
    "NumPy with three decimals": by_numpy(fmt="%6.3f", delimiter=","),
    "NumPy in columns": by_numpy(fmt="%3d"),
    "names": CLEAN.replace("0", "empty").replace("1", "Cooperator").replace("2", "defector"),
    "first letters": CLEAN.replace("0", "").replace("1", "C").replace("2", "D"),
    "a list of every cell": as_list(0).to_csv(index=False),
    "a list from R": as_list(1).to_csv(quoting=1),
}


@pytest.mark.parametrize("saved", SAVED)
def test_a_table_is_the_same_lattice_however_it_was_saved(start, saved):
    recipe = start(SAVED[saved], ".CSV", model="dilemma")
    assert recipe.start.lattice.tolist() == CODES.tolist()
    assert (recipe.scenario.size, recipe.open_plane) == ((4, 5), False)


@pytest.mark.parametrize(
    ("text", "state"),
    [
        (",,\n1,1,1\n,,\n", [[0, 0, 0], [1, 1, 1], [0, 0, 0]]),
        ("a,b,c\n0,1,\n1,1,\n1,0,\n", [[0, 1, 0], [1, 1, 0], [1, 0, 0]]),
        (",0,1,2\n0,1,1,1\n1,,,\n2,1,,1\n", [[1, 1, 1], [0, 0, 0], [1, 0, 1]]),
        ("0,g001100000,1\nG100000000,empty,alive\ndead,0,0\n", [[0, 13, 1], [2, 0, 1], [0, 0, 0]]),
        ("TRUE,FALSE,true\n" * 3, [[1, 0, 1]] * 3),
    ],
)
def test_what_can_mean_only_one_thing_needs_no_key(start, text, state):
    assert start(text, ".csv").start.lattice.tolist() == state


@pytest.mark.parametrize("text", [by_numpy(fmt="%3d"), by_numpy(), SAVED["names"], "A title\n" + CLEAN])
def test_a_table_is_known_by_its_cells_whatever_its_name(start, text):
    assert start(text, ".txt", model="dilemma").start.lattice.tolist() == CODES.tolist()


def test_true_and_false_are_cooperators_among_defectors(start):
    assert start("TRUE,FALSE,TRUE\n" * 3, ".csv", model="dilemma").start.lattice.tolist() == [[1, 2, 1]] * 3
    assert start("CDC\n" * 3, model="dilemma").start.lattice.tolist() == [[1, 2, 1]] * 3


@pytest.mark.parametrize("name", ["leading_spaces.txt", "digits_unspaced.txt"])
def test_a_grid_as_other_programs_print_it(start, name):
    assert start(INPUTS / name).start.lattice.tolist() == BLINKER


@pytest.mark.parametrize(
    ("content", "named", "keys", "state"),
    [
        (INPUTS / "row_labels_count_down.csv", "initial.labels: both", {"labels": "both"}, BLINKER),
        (
            INPUTS / "first_row_counts_up.csv",
            "initial.labels: top, or initial.table: grid",
            GRID,
            [[1, 2, 3, 4, 5], *BLINKER[1:]],
        ),
        (pd.DataFrame(BLINKER).to_csv(index=False), "initial.labels: top", {"labels": "top"}, BLINKER),
        (pd.DataFrame(BLINKER).to_csv(header=False), "initial.labels: left", {"labels": "left"}, BLINKER),
        (",,\n1,g100000000,1\n,,\n", "margins or empty .* initial.table: grid", GRID, [[0] * 3, [1, 2, 1], [0] * 3]),
        ("0,255,0,0\n" * 3, "255 may be .* a grey level; set initial.table: grid", GRID, [[0, 255, 0, 0]] * 3),
        (np.uint8([[0, 255, 0]] * 3), "255 may be .* white; .* initial.table: grid", GRID, [[0, 255, 0]] * 3),
        (
            "".join(f"{y},{x},{code}\n" for (y, x), code in np.ndenumerate(BLINKER)),
            "initial.table: cells",
            {"table": "cells"},
            BLINKER,
        ),
    ],
)
def test_what_can_be_read_in_two_ways_is_refused_until_the_key_that_it_names_is_set(start, content, named, keys, state):
    with pytest.raises(Refusal, match=named):
        start(content, ".csv")
    assert start(content, ".csv", keys).start.lattice.tolist() == state


@pytest.mark.parametrize(
    "content", [INPUTS / "coordinate_pairs.csv", np.array([[1, 2], [2, 3], [3, 1], [3, 2], [3, 3]])]
)
def test_listed_cells_lie_where_they_say(start, content):
    for model in ("life", "dilemma"):
        with pytest.raises(Refusal, match="a grid or a list of cells"):
            start(content, size=10, model=model)
    with pytest.raises(Refusal, match="give a size"):
        start(content, initial={"table": "cells"})
    glider = np.array([[1, 2], [2, 3], [3, 1], [3, 2], [3, 3]])
    assert np.argwhere(start(content, initial={"table": "cells"}, size=10).start.lattice).tolist() == glider.tolist()
    moved = start(content, initial={"table": "cells", "at": [5, 0]}, size=10, model="dilemma").start.lattice
    assert (np.argwhere(moved == 1).tolist(), (moved == 2).sum()) == (np.add(glider, [5, 0]).tolist(), 95)


def test_a_list_that_fills_a_rectangle_stays_in_its_place_on_a_larger_lattice(start):
    text = "y,x,state\n" + "".join(f"{y},{x},{int(y == 3)}\n" for y in (2, 3, 4) for x in (2, 3, 4))
    assert np.argwhere(start(text, ".csv", size=20).start.lattice).tolist() == [[3, 2], [3, 3], [3, 4]]
    for keys in ({}, {"size": 3}):
        assert np.argwhere(start(text, ".csv", **keys).start.lattice).tolist() == [[1, 0], [1, 1], [1, 2]]


def test_a_list_says_by_its_header_which_column_is_which(start):
    assert start("x;y;kind\n2;0;C\n0;1;empty\n", ".csv", size=3, model="dilemma").start.lattice.tolist() == [
        [2, 2, 1],
        [0, 2, 2],
        [2, 2, 2],
    ]
    with_remarks = "id,x,y,state,note\n7,1,0,alive,the first\n8,0,2,g100000000,\n"
    assert start(with_remarks, ".csv", size=3).start.lattice.tolist() == [[0, 1, 0], [0, 0, 0], [2, 0, 0]]
    for keys, cause in (({}, "a grid or a list of cells"), ({"table": "cells"}, r"name the columns .* y \(downwards")):
        with pytest.raises(Refusal, match=cause):
            start(INPUTS / "one_row_per_cell.csv", initial=keys)
    renamed = (INPUTS / "one_row_per_cell.csv").read_text().replace("pxcor,pycor", "x,y")
    assert start(renamed, ".csv").start.lattice.tolist() == BLINKER


WITH_13 = "0,1,2,1,0\n1,1,0,2,2\n2,0,1,1,0\n0,0,13,1,2\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (WITH_13.replace("13", "513"), "line 4, column 3: '513' is not a state code here; .* 0 to 512"),
        (WITH_13.replace("13", "-1"), "line 4, column 3: '-1'"),
        (WITH_13.replace("13", "0.5"), "line 4, column 3: '0.5'"),
        (WITH_13.replace("13", "4294967297"), "line 4, column 3: '4294967297'"),
        (WITH_13.replace("13", "NaN"), "line 4, column 3: 'NaN'"),
        ("#DIV/0!" + CLEAN[1:], "line 1, column 1: '#DIV/0!'"),
        ("#N/A" + CLEAN[1:], "line 1, column 1: '#N/A'"),
        ("#,#,,,\n" + CLEAN, "line 1, column 1: '#'"),
        (WITH_13.replace("13", "000000001"), "line 4, column 3: .* write a genome as g000000001"),
        (WITH_13.replace("13", "110000000"), "write a genome as g110000000"),
        (WITH_13.replace("13", "g003000000"), "line 4, column 3: .* gene_levels of 4"),
        (WITH_13.replace("13", "g0011"), "nine digits"),
        (CLEAN[:-3], "line 4 has 4 cells, but line 1 has 5"),
        (CLEAN + "1,1,1,1,1,1\n", "line 5 has 6 cells"),
        (CLEAN + "by Ann,,,,\n", "line 5, column 1: 'by Ann'"),
        ("x,x,x,x,x\n" + CLEAN, "line 1, column 1: 'x'"),
        ("alvie,dead,empty\n0,1,0\n0,1,0\n0,1,0\n", "line 1, column 1: 'alvie'"),
        ("y,x\n0,1\n5,5\n0,1\n", "y = 0, x = 1 is listed twice"),
        ("y,x\n0,1\n-1,5\n", "line 3, column 1: .* whole numbers"),
        ("y,x,state\n0,1,255\n", "set initial.table: cells"),
        ("a,b,c\n", "no rows"),
        ("", "no rows"),
    ],
)
def test_a_table_that_is_wrong_is_refused_with_the_place(start, text, cause):
    with pytest.raises(Refusal, match=rf"^initial\.file: \S+\.csv: .*{cause}"):
        start(text, ".csv")


def test_a_mark_between_thousands_is_never_read_as_a_decimal_mark(start):
    with pytest.raises(Refusal, match=r"line 4, column 3: '1,000' .* thousands"):
        start(WITH_13.replace("13", '"1,000"'), ".csv", GRID, gene_levels=3)


@pytest.mark.parametrize("array", [CODES.astype(">u2"), CODES.astype("i1"), CODES * 1.0, np.asfortranarray(CODES)])
def test_an_array_of_any_numeric_type_holds_state_codes(start, array):
    assert start(array).start.lattice.tolist() == CODES.tolist()


def test_a_mask_is_a_pattern_that_sets_the_size(start):
    assert start(np.eye(3, dtype=bool), model="dilemma").start.lattice.tolist() == [[1, 2, 2], [2, 1, 2], [2, 2, 1]]


@pytest.mark.parametrize("value", [3, 257, 2**32 + 1, -1, -255, 1.5, np.nan, np.inf])
def test_a_code_is_checked_before_it_is_cast(start, value):
    array = np.ones((3, 4), type(value))
    array[1, 2] = value
    with pytest.raises(Refusal, match=rf"\.npy: cell \[1, 2\]: {value} is not a state code here; .* 0 to 2$"):
        start(array, model="dilemma")


@pytest.mark.parametrize(
    ("array", "cause"),
    [(np.ones((2, 3, 3)), "shape"), (np.ones((0, 3)), "shape"), (np.full((3, 3), None), "type object")],
)
def test_an_array_that_is_no_lattice_is_refused(start, array, cause):
    with pytest.raises(Refusal, match=cause):
        start(array)
