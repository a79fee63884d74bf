"""State codes in CSV and .npy."""

import io

import numpy as np
import pandas as pd
import pytest

from gridkin.errors import Refusal

CODES = np.array([[0, 1, 2, 1, 0], [1, 1, 0, 2, 2], [2, 0, 1, 1, 0], [0, 0, 13, 1, 2]])
CLEAN = "0,1,2,1,0\n1,1,0,2,2\n2,0,1,1,0\n0,0,13,1,2\n"


def by_numpy(**options):
    np.savetxt(text := io.StringIO(), CODES, **options)
    return text.getvalue()


SAVED = {
    "clean": CLEAN,
    "Excel": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "Excel in Germany": "sep=;\n" + pd.DataFrame(CODES * 1.0).to_csv(sep=";", decimal=",", header=False, index=False),
    "Excel on a Mac": CLEAN.replace("\n", "\r"),
    "Python on Windows": CLEAN.replace("\n", "\r\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "a comma after each cell": CLEAN.replace("\n", ",\n"),
    "blank for empty": CLEAN.replace("0", ""),
    "a title and margins": "Start für Übung 3,,,,,,\n,,,,,,\n".encode("cp1252")
    + "".join(f",{line},\n" for line in CLEAN.split()).encode()
    + b",,,,,,\n",
    "quoted": pd.DataFrame(CODES).to_csv(quoting=1, header=False, index=False),
    "pandas": pd.DataFrame(CODES).to_csv(),
    "pandas with no index": pd.DataFrame(CODES).to_csv(index=False),
    "pandas with no header": pd.DataFrame(CODES).to_csv(header=False),
    "pandas with a named index": pd.DataFrame(CODES).rename_axis("y").to_csv(),
    "R": pd.DataFrame(CODES, range(1, 5), [f"V{x}" for x in range(1, 6)]).to_csv(quoting=1),
    "NumPy": by_numpy(header="a comment"),
    "NumPy with three decimals": by_numpy(fmt="%6.3f", delimiter=","),
    "NumPy in columns": by_numpy(fmt="%3d"),
    "genomes": CLEAN.replace("13", "g001100000").replace("2", "G100000000").replace(",0,", ",empty,"),
}


@pytest.mark.parametrize("saved", SAVED)
def test_a_table_is_the_same_lattice_however_it_was_saved(start, saved):
    recipe = start(SAVED[saved], ".CSV")
    assert recipe.start.tolist() == CODES.tolist()
    assert (recipe.scenario.size, recipe.open_plane) == ((4, 5), False)


@pytest.mark.parametrize(
    ("text", "state"),
    [
        (",,\n1,1,1\n,,\n", [[0, 0, 0], [1, 1, 1], [0, 0, 0]]),
        ("0,1,2\n1,1,1\n2,2,2\n", [[0, 1, 2], [1, 1, 1], [2, 2, 2]]),
        ("a,b,c\n0,1,\n1,1,\n1,0,\n", [[0, 1, 0], [1, 1, 0], [1, 0, 0]]),
        (",0,1,2\n0,1,1,1\n1,,,\n2,1,,1\n", [[1, 1, 1], [0, 0, 0], [1, 0, 1]]),
    ],
)
def test_cells_are_not_taken_for_margins_or_labels(start, text, state):
    assert start(text, ".csv").start.tolist() == state


def test_a_table_is_known_by_its_numbers_and_may_name_the_kinds(start):
    assert start(by_numpy(fmt="%d"), ".txt").start.tolist() == CODES.tolist()
    assert start("Cooperator,defector,empty\n" * 3, ".csv", model="dilemma").start.tolist() == [[1, 2, 0]] * 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("13", "513"), "line 4, column 3: '513' is not a state code here; .* 0 to 512"),
        (CLEAN.replace("13", "-1"), "line 4, column 3: '-1'"),
        (CLEAN.replace("13", "0.5"), "line 4, column 3: '0.5'"),
        (CLEAN.replace("13", "4294967297"), "line 4, column 3: '4294967297'"),
        (CLEAN.replace("13", "NaN"), "line 4, column 3: 'NaN'"),
        ("#DIV/0!" + CLEAN[1:], "line 1, column 1: '#DIV/0!'"),
        ("#N/A" + CLEAN[1:], "line 1, column 1: '#N/A'"),
        (CLEAN.replace("13", "000000001"), "line 4, column 3: .* write a genome as g000000001"),
        (CLEAN.replace("13", "110000000"), "write a genome as g110000000"),
        (CLEAN.replace("13", "g003000000"), "line 4, column 3: .* gene_levels of 4"),
        (CLEAN.replace("13", "g0011"), "nine digits"),
        (CLEAN[:-4], "line 4 has 4 cells, but line 1 has 5"),
        (CLEAN + "1,1,1,1,1,1\n", "line 5 has 6 cells"),
        (CLEAN + "by Ann\n", "line 5, column 1: 'by Ann'"),
        ("x,x,x,x,x\n" + CLEAN, "line 1, column 1: 'x'"),
        ("1,2,1\n,,\n2,2,1\n1,1,1\n", "line 2 is blank"),
        ("y,x,state\n0,0,1\n0,1,1\n5,5,1\n", "a list of cells"),
        ("a,b,c\n", "no rows"),
        ("", "no rows"),
        ("0,1\n1,0\n", "2 x 2.*give a size"),
    ],
)
def test_a_table_that_is_wrong_or_ambiguous_is_refused_with_the_place(start, text, cause):
    with pytest.raises(Refusal, match=rf"^initial\.file: \S+\.csv: .*{cause}"):
        start(text, ".csv")


def test_a_mark_between_thousands_is_never_read_as_a_decimal_mark(start):
    with pytest.raises(Refusal, match=r"line 4, column 3: '1,000' .* thousands"):
        start(CLEAN.replace("13", '"1,000"'), ".csv", gene_levels=3)


@pytest.mark.parametrize("array", [CODES.astype(">u2"), CODES.astype("i1"), CODES * 1.0, np.asfortranarray(CODES)])
def test_an_array_of_any_numeric_type_holds_state_codes(start, array):
    assert start(array).start.tolist() == CODES.tolist()


def test_a_mask_is_a_pattern_that_sets_the_size(start):
    assert start(np.eye(3, dtype=bool), model="dilemma").start.tolist() == [[1, 2, 2], [2, 1, 2], [2, 2, 1]]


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
