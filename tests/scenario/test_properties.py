"""Round trips through each format, and mangled input for each reader."""

import io
import itertools
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import gridkin
from gridkin.core.errors import Refusal
from gridkin.history.recording import record_in_memory
from gridkin.scenario.formats import writing
from gridkin.scenario.formats.detection import parse_pattern
from gridkin.scenario.formats.file_start import BoundedGrid
from gridkin.scenario.resolving import resolve

SHAPES = st.tuples(st.integers(3, 12), st.sampled_from([3, 4, 5, 11, 130]))
LIVE = arrays(bool, SHAPES, fill=st.booleans())
GRIDS = st.sampled_from(["torus", "plane"])


def framed(pattern):
    whole, (y, x) = np.zeros(pattern.frame, bool), pattern.inset
    whole[y : y + pattern.cells.shape[0], x : x + pattern.cells.shape[1]] = pattern.cells
    return whole


@pytest.mark.parametrize("write", [writing.as_rle, writing.as_plaintext])
@given(live=LIVE, rule=st.sampled_from([None, "B36/S23", "B2/S"]), topology=GRIDS)
def test_a_pattern_reads_back_with_its_rule_and_grid(start, write, live, rule, topology):
    recipe = start(b"".join(write(live, ["a comment!"], rule, BoundedGrid(topology, live.shape))))
    assert np.array_equal(recipe.start.lattice, live)
    assert (recipe.scenario.rule, recipe.scenario.periodic) == (rule or "B3/S23", topology == "torus")


@pytest.mark.parametrize("density", [0, 0.00002, 0.01, 0.5, 1])
def test_rle_that_is_written_and_read_in_many_pieces(density):
    live = np.random.default_rng(1).random((700, 1100)) < density
    written = b"".join(writing.as_rle(live, [], "B3/S23", BoundedGrid("torus", live.shape))).decode()
    assert np.array_equal(framed(parse_pattern(written)), live)
    assert max(map(len, written.splitlines())) <= 70
    assert not any(line[-1].isdigit() for line in written.splitlines()[1:])


@given(st.lists(st.tuples(st.integers(1, 120), st.sampled_from("bo$")), max_size=30), st.randoms())
def test_any_runs_with_any_white_space_mean_what_they_spell(runs, random):
    spelled = "".join(f"{count if count > 1 else random.choice(['', '1'])}{tag}" for count, tag in runs)
    broken = "".join(letter + random.choice(["", "", "", " ", "\n"]) for letter in spelled)
    rows = "".join(tag * count for count, tag in runs).split("$")
    expected = [[y, x] for y, row in enumerate(rows) for x, tag in enumerate(row) if tag == "o"]
    assert np.argwhere(framed(parse_pattern(f"x = 0, y = 0\n{broken}!"))).tolist() == expected


@given(st.sets(st.tuples(st.integers(-20, 20), st.integers(-20, 20)), min_size=1))
def test_life_1_05_and_1_06_hold_the_same_cells(cells):
    listed = "#Life 1.06\n" + "".join(f"{x} {y}\n" for y, x in cells)
    blocks = "#Life 1.05\n" + "".join(f"#P {x - 1} {y - 1}\n.\n.*\n" for y, x in cells)
    for pattern in map(parse_pattern, (listed, blocks)):
        assert set(map(tuple, np.argwhere(framed(pattern)) + pattern.position)) == cells


@st.composite
def lattices(draw, codes):
    """Often with a first row or column that looks like labels."""
    state = draw(arrays(np.uint32, SHAPES, elements=codes))
    for line in (state[0], state[:, 0], state[0, 1:], state[1:, 0]):
        first = draw(st.sampled_from([None, None, 0, 1]))
        if first is not None and (len(line) + first <= 3 or state.max() > 2):
            line[:] = np.arange(first, first + len(line))[:: draw(st.sampled_from([1, -1]))]
    return state


@pytest.mark.parametrize(
    ("keys", "codes"),
    [
        ({"model": "dilemma"}, st.integers(0, 2)),
        ({"model": "life"}, st.integers(0, 1)),
        ({"model": "life"}, st.sampled_from([0, 255])),
        ({"model": "life", "gene_levels": 10}, st.integers(0, 2) | st.integers(0, 10**9)),
    ],
)
@given(data=st.data())
def test_whatever_export_writes_reads_back_whole(start, fresh, keys, codes, data):
    state = data.draw(lattices(codes))
    history = record_in_memory(start(state, **keys)).dataset()
    for suffix in (".csv", ".npy"):
        with warnings.catch_warnings(action="ignore"):  # that the scenario needs the same gene_levels
            gridkin.export(history, path := fresh(suffix))
        assert np.array_equal(start(path, **keys).start.lattice, state)
        assert np.array_equal(np.load(path) if suffix == ".npy" else np.loadtxt(path, delimiter=","), state)
    as_0_1_0_wrote_it = "".join(",".join(map(str, row)) + "\n" for row in state)
    assert np.array_equal(start(as_0_1_0_wrote_it, ".csv", {"table": "grid"}, **keys).start.lattice, state)


def test_every_first_row_and_column_of_the_dilemma_is_cells(start):
    for line in itertools.product(range(3), repeat=4):
        state = np.ones((4, 4), np.uint8)
        state[0], state[:, 0] = line, line
        written = b"".join(writing.as_csv(state, 3))
        assert b"#" not in written
        assert np.array_equal(start(written, ".csv", model="dilemma").start.lattice, state)


np.save(_npy := io.BytesIO(), np.eye(3, dtype="u1"))
SOUND = {
    ".rle": b"#CXRLE Pos=-1,-1\nx = 3, y = 3, rule = B3/S23:T9,8\nbo$2bo$\n3o!\n",
    ".cells": b"!Rule: B3/S23\n!Grid: P5,5\n.O.\n..O\nOOO\n",
    ".105": b"#Life 1.05\n#R 23/3\n#P -1 -1\n.*\n..*\n#P -1 1\n***\n",
    ".106": b"#Life 1.06\n0 -1\n1 0\n-1 1\n",
    ".csv": b'A title\n,a,b,c\n0,0,1,g001100000\n1,1,"1",\n2,1.0,0,1\n',
    ".tsv": b"x\ty\tstate\n" + b"".join(b"%d\t%d\t%d\n" % (n % 3, n // 3, n % 2) for n in range(9)),
    ".npy": _npy.getvalue(),
}
SCRAPS = st.sampled_from(
    [bytes([byte]) for byte in b"0129$!#,;:\"'\n\r\t .-=bopAFOT*(){}\0\xff"] + [b"9" * 25, "٣²\x1c".encode()]
)
CUTS = st.lists(st.tuples(st.floats(0, 1), st.sampled_from([0, 0, 1, 1, 2, 7, 200]), SCRAPS | st.just(b"")), max_size=4)


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::SyntaxWarning")  # NumPy evaluates its header
@pytest.mark.parametrize("suffix", SOUND)
@settings(max_examples=300)
@given(cuts=CUTS)
def test_a_mangled_file_gives_a_lattice_or_one_line(fresh, suffix, cuts):
    content = SOUND[suffix]
    for where, length, scrap in cuts:
        at = int(where * len(content))
        content = content[:at] + scrap + content[at + length :]
    (path := fresh(suffix)).write_bytes(content)
    try:
        outcome = resolve({"model": "life", "generations": 1, "initial": {"file": path}}, most_cells=10**6)
    except Refusal as error:
        outcome = str(error)
    if isinstance(outcome, str):
        assert cuts
        assert path.name in outcome
        assert outcome.isprintable()
    else:
        assert outcome.start.lattice.shape == outcome.scenario.size
