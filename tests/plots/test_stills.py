"""One generation as a file."""

import errno

import numpy as np
import pytest
from PIL import Image

import gridkin
from gridkin.core.errors import Refusal
from gridkin.models.presentation import View
from gridkin.plots.stills import export_generation
from gridkin.scenario.formats import writing

CONWAY = {"initial": {"density": 0.4, "active_genes": 0}, "rule": {0: "B3/S23", 7: "B36/S23", 8: "B2/S"}}
DILEMMA = {"model": "dilemma", "payoff": {"T": 1.4}, "initial": {"cooperators": 0.8}}
WITH_GAPS = {"model": "dilemma", "empty": "vacant", "initial": {"cooperators": 0.7, "defectors": 0.1}}


@pytest.mark.parametrize("suffix", [".rle", ".cells", ".csv", ".NPY"])
@pytest.mark.parametrize("keys", [CONWAY, DILEMMA, {"initial": {"cells": [[0, 16]]}}])
def test_a_generation_reads_back_in_the_same_place_even_if_it_was_not_recorded(run, start, fresh, keys, suffix):
    every, sparse = run(**keys), run(**keys, record_every=5)
    for generation in (0, 7, None):
        path = fresh(suffix)
        assert export_generation(sparse, path, generation=generation) == []
        recipe = start(path, model=every.scenario.model, generations=50)
        assert np.array_equal(recipe.start.lattice, every.frame(10 if generation is None else generation).state)


@pytest.mark.parametrize("suffix", [".rle", ".cells"])
def test_a_pattern_carries_the_rule_in_force_and_the_boundary(run, start, fresh, suffix):
    export_generation(run(**CONWAY, boundary="fixed"), path := fresh(suffix), generation=7)
    assert (start(path).scenario.rule, start(path).scenario.boundary) == ("B36/S23", "fixed")


def test_a_format_says_what_it_cannot_hold(run, start, fresh):
    graded, gaps = run(gene_levels=10), run(**WITH_GAPS)
    assert export_generation(graded, path := fresh(".rle")) == [".rle cannot hold genomes; .csv and .npy can"]
    assert "cannot hold genomes" in path.read_text()
    assert np.array_equal(start(path).start.lattice, graded.frame(10).state > 0)

    [caveat] = export_generation(graded, path := fresh(".csv"))
    assert caveat.endswith("gene_levels: 10")
    assert np.array_equal(start(path, gene_levels=10).start.lattice, graded.frame(10).state)

    [caveat] = export_generation(gaps, fresh(".cells"))
    assert f"the {(gaps.frame(10).state == 0).sum()} 'empty' cells, which read back as 'defector'" in caveat


@pytest.mark.parametrize("keys", [{}, WITH_GAPS])
def test_a_png_has_a_square_of_one_colour_for_each_cell_in_every_colouring(run, fresh, keys):
    cube = run(**keys, record_every=10)
    every = run(**keys)
    code = int(every.frame(3).state.max())
    for name, colouring in cube.recipe.model.presentation.colourings().items():
        pick = cube.recipe.model.codes.name_of(code) if colouring.needs_pick else None
        export_generation(cube, path := fresh(".png"), generation=3, colouring=name, pick=pick, scale=3)
        expected = colouring.paint(View(every.frame(3).state, every.frame(2).state, code)).rgb()
        assert np.array_equal(Image.open(path).convert("RGB"), expected.repeat(3, axis=0).repeat(3, axis=1))


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("x.txt", {}, r"must end in \.rle, \.cells, \.csv, \.npy, \.png or \.py"),
        ("x.gif", {}, "`replay` writes"),
        ("x.rle", {"generation": 11}, "from 0 to 10"),
        ("x.rle", {"generation": -1}, "from 0 to 10"),
        ("x.rle", {"scale": 2}, "goes with .png"),
        ("x.png", {"scale": 0}, "1 or more"),
        ("x.png", {"scale": 10**6}, "past the limit"),
        ("x.png", {"colouring": "genom"}, "did you mean 'genome'"),
        ("x.png", {"colouring": "one genome"}, "give both or neither"),
        ("x.png", {"pick": "0011"}, "pick: a genome is nine digits"),
    ],
)
def test_a_refusal_leaves_no_file(run, tmp_path, name, options, cause):
    with pytest.raises(Refusal, match=cause):
        export_generation(run(), tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_an_export_never_replaces_its_cube(run, tmp_path):
    cube = run()
    (link := tmp_path / "link.npy").symlink_to(cube.path)
    with pytest.raises(Refusal, match="its own input"):
        gridkin.export(cube.path, link)


def test_a_full_disk_leaves_the_earlier_file_whole(run, tmp_path, monkeypatch):
    def half(state, kinds):
        yield b"0,1,"
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(writing, "as_csv", half)
    (path := tmp_path / "x.csv").write_text("earlier")
    with pytest.raises(OSError, match=r"No space left .*x\.csv"):
        export_generation(run(), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_the_command_writes_the_file_and_says_what_is_lost(run, cli, tmp_path):
    done = cli("export", run().path, "--generation", 4, "-o", "new folder/é.rle", cwd=tmp_path)
    assert done.stdout == "new folder/é.rle: 12 x 17, generation 4\n"
    assert "cannot hold genomes" in done.stderr
    assert "x = 17, y = 12, rule = B3/S23:T17,12\n" in (tmp_path / "new folder/é.rle").read_text()
