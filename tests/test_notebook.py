"""The Python functions for notebooks, in a real kernel and a real browser."""

import nbformat
import numpy as np
import pytest
from matplotlib.figure import Figure
from nbclient import NotebookClient

import gridkin
from tests.dashboard.driving import chromium

CELLS = [
    """
import gridkin, numpy as np

def cooperators(state):
    return np.sum(state == 1)

scenario = {"model": "dilemma", "size": 15, "generations": 20}
keys = {"scenario": scenario, "vary": {"payoff.T": np.linspace(1.5, 2, 3)}, "replicates": 2, "measures": [cooperators]}
study = gridkin.run_study(keys, name="mine")
study
""",
    "gridkin.plot(study.cube(0));",
    "gridkin.replay(study.cube(0))",
    "series = study.time_series()",
]


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    """Its folder, and the outputs of each cell."""
    folder, book = tmp_path_factory.mktemp("notebook"), nbformat.v4.new_notebook()
    book.cells = [nbformat.v4.new_code_cell(text) for text in CELLS]
    NotebookClient(book, timeout=300, resources={"metadata": {"path": folder}}).execute()
    return folder, [cell.outputs for cell in book.cells]


def test_a_study_and_a_lattice_show_as_pictures_and_long_calls_show_progress(notebook):
    _, (study, lattice, *_) = notebook
    assert "image/png" in study[-1].data
    assert "image/png" in lattice[-1].data
    assert "0% |" in "".join(output.get("text", "") for output in study)


def test_series_and_mapped_values_lie_along_the_varied_keys(notebook):
    study = gridkin.open_study(notebook[0] / "results/mine")
    series, counted = study.time_series(), study.map(lambda cube: (cube.state[-1] == 1).sum().item())
    assert series.cooperator_fraction.sizes == {"payoff.T": 3, "replicate": 2, "generation": 21}
    assert counted.values.ravel().tolist() == study.runs["cooperators"].tolist()
    assert series.population.sel(kind="cooperator", generation=20, drop=True).equals(counted)
    assert study.where({"payoff.T": 1.75}).runs.index.tolist() == [2, 3]


def test_an_inline_replay_has_a_slider_that_moves_the_picture(notebook, program):
    with chromium(program("chromium")) as browser:
        (page := browser.new_page()).set_content(notebook[1][2][-1].data["text/html"])
        player = page.frame_locator("iframe")
        slider, picture = player.get_by_role("slider"), player.get_by_role("img").first
        pictures = []
        for position in ("0", "20"):
            slider.fill(position)
            player.get_by_text(f"generation {position}").first.wait_for()
            pictures.append(picture.screenshot())
        assert pictures[0] != pictures[1]


def test_a_lattice_is_plotted_the_right_way_up():
    start = {"cooperators": 1, "cells": [{"at": [0, 3], "kind": "defector"}]}
    cube = gridkin.simulate({"model": "dilemma", "size": [4, 6], "generations": 0, "initial": start})
    ax = gridkin.plot(cube, ax=Figure().subplots(), colouring="strategies")
    pixels = np.asarray(ax.images[0].get_array())
    assert np.argwhere((pixels != pixels[3, 0]).any(axis=-1)).tolist() == [[0, 3]]
    assert (ax.get_xlim(), ax.get_ylim()) == ((-0.5, 5.5), (3.5, -0.5))
