"""Replay, without a browser."""

import base64
import io
import itertools
import shutil

import numpy as np
import pytest
from PIL import Image

import gridkin
from gridkin.core.errors import Refusal
from gridkin.core.pictures import Picture, channels
from gridkin.dashboard import lattice_images, shown_run
from gridkin.dashboard.folder import Folder
from gridkin.dashboard.replay import Replay
from gridkin.dashboard.scene import Query
from gridkin.dashboard.shown_run import ShownRun, Unfinished, time_limit
from gridkin.history.control import CONTROL
from tests.dashboard.driving import record


def answer(question, **query):
    """As the browser asks: again, until the work is done."""
    while True:
        try:
            if (reply := question(Query(**query))).get("complete", True):
                return reply
        except Unfinished:
            pass


def pixels(image):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(image["source"].partition(",")[2]))).convert("RGB"))


def traces(reply, title):
    panel = next(panel for panel in reply["panels"] if panel["title"] == title)
    return {trace["name"]: trace for trace in panel["data"]}


def test_the_kaleidoscope_has_its_published_colours_in_a_generation_that_was_not_recorded(tmp_path):
    start = {"background": "cooperator", "cells": [[49, 49]]}
    record(tmp_path / "k.nc", model="dilemma", size=99, generations=221, record_every=200, initial=start)
    view = answer(Replay(Folder(tmp_path), "k.nc").frame, generation=217, colouring="nowak_may")["views"][0]
    colours = channels([entry["colour"] for entry in view["legend"]])
    assert [(pixels(view["image"]) == colour).all(axis=2).sum() for colour in colours] == [2456, 4637, 1464, 1244]


@pytest.mark.parametrize(("run", "beside"), [("chaos.nc", "life.nc"), ("life.nc", CONTROL), ("toys/voter.nc", None)])
def test_every_colouring_draws_and_every_cell_is_explained(dashboard, run, beside):
    replay = Replay(dashboard.folder, run, beside)
    for colouring in answer(replay.frame)["colourings"]:
        views = answer(replay.frame, generation=7, colouring=colouring)["views"]
        assert [pixels(view["image"]).shape[:2] for view in views] == [view["size"] for view in views]
        assert views[0]["legend"]
        assert all(panel["data"] for panel in answer(replay.heatmaps, colouring=colouring)["panels"])
        assert answer(replay.cell, generation=7, cell=(0, 0, 11), colouring=colouring)["title"]
    assert (
        answer(replay.cell, cell=(0, 0, 99))
        == answer(replay.cell, cell=(0, -1, 0))
        == answer(replay.cell, cell=(2, 0, 0))
        == {}
    )


def test_the_shorter_of_two_runs_waits_at_its_end(dashboard):
    frame = answer(Replay(dashboard.folder, "life.nc", "chaos.nc").frame, generation=10**6)
    assert [view["generation"] for view in frame["views"]] == [60, 100]
    assert [key for key, *_ in frame["differences"]] == ["model", "size", "boundary", "generations", "seed"]


def test_the_plots_agree_with_the_summary_of_a_run_that_recorded_everything(dashboard):
    full = gridkin.summarize(gridkin.simulate({"model": "life", "size": 30, "generations": 60}))
    replay = Replay(dashboard.folder, "life.nc")
    reply = answer(replay.plots)
    assert traces(reply, "Populations")["Alive"]["y"] == full.population[:, 1].values.tolist()
    assert traces(reply, "Shannon diversity")[""]["y"] == full.shannon_diversity.values.tolist()
    assert traces(reply, "Gene frequency")["gene 3"]["y"] == full.gene_frequency[:, 3].values.tolist()
    genomes = traces(reply, "Genome frequencies")
    assert np.allclose(np.sum([trace["y"] for trace in genomes.values()], axis=0), 1)
    leader = gridkin.commonest_genomes(full, 1)
    assert np.allclose(genomes[leader.genome.item()]["y"], leader[:, 0])
    sizes = gridkin.cluster_sizes(full, generation=33).query("kind == 'alive'")
    points = answer(replay.present, generation=33)["clusters"]["data"][0]
    assert (points["x"], points["y"]) == (sizes["size"].tolist(), sizes["count"].tolist())


def test_samples_that_lie_far_apart_are_not_joined(tmp_path, monkeypatch):
    monkeypatch.setattr(shown_run, "_CHEAP_SECONDS", 0)
    keys = {"model": "life", "size": 40, "generations": 600}
    record(tmp_path / "a.nc", **keys, record_every=300)
    replay = Replay(Folder(tmp_path), "a.nc")
    reply = answer(replay.plots)
    assert {(trace["type"], *trace["x"]) for trace in traces(reply, "Genome frequencies").values()} == {
        ("bar", 0, 300, 600)
    }
    assert traces(reply, "Shannon diversity")[""]["mode"] == "markers"
    for panel in answer(replay.heatmaps)["panels"]:
        assert np.isnan(np.array(panel["data"][0]["z"], float)[:, 1::2]).all()

    view, present = (answer(question, generation=150) for question in (replay.frame, replay.present))
    state = gridkin.simulate(keys).state[150].values
    codes, counts = np.unique(state[state > 0], return_counts=True)
    first = present["leaders"][0]["rows"][0]
    assert (first["count"], first["share"]) == (counts.max(), f"{counts.max() / counts.sum():.1%}")
    assert (pixels(view["views"][0]["image"])[state == codes[counts.argmax()]] == channels([first["colour"]])).all()


def test_the_heatmaps_agree_with_the_lattices(dashboard):
    run = gridkin.simulate({"model": "life", "size": 30, "generations": 60})
    summary, replay = gridkin.summarize(run), Replay(dashboard.folder, "life.nc")
    panels = answer(replay.heatmaps, cell=(0, 7, 0), colouring="kinds")["panels"]
    row, genomes, sizes, _ = (panel["data"][0] for panel in panels)
    assert np.array_equal(row["z"], run.state[:, 7].values.T > 0)
    leader = gridkin.commonest_genomes(summary, 1)
    assert np.allclose(genomes["z"][genomes["y"].index(leader.genome.item())], leader[:, 0])
    clusters = gridkin.cluster_sizes(summary, generation=33).query("kind == 'alive'")
    cells = clusters["size"] * clusters["count"]
    assert sizes["z"][sizes["y"].index("4–7")][33] == cells[clusters["size"].between(4, 7)].sum() / cells.sum()


def test_samples_are_complete_though_another_request_measured_meanwhile(dashboard, monkeypatch):
    run, measure, calls = ShownRun.of(dashboard.folder.cube("life.nc")), shown_run._sample, itertools.count()

    def interrupted(model, state):
        if next(calls) == 5:
            run.measure_samples(60, seconds=-1)
        return measure(model, state)

    monkeypatch.setattr(shown_run, "_sample", interrupted)
    assert run.measure_samples(60, seconds=600)
    assert list(run.samples_in_order()) == list(range(61))


def test_the_cluster_plot_holds_every_point(tmp_path):
    np.save(tmp_path / "dots.npy", np.indices((60, 60)).prod(axis=0) % 2)
    record(tmp_path / "a.nc", model="life", generations=0, size=60, initial={"file": tmp_path / "dots.npy"})
    plot = answer(Replay(Folder(tmp_path), "a.nc").present)["clusters"]
    assert plot["data"][0]["y"] == [900]
    assert 10 ** plot["layout"]["yaxis"]["range"][1] > 900


def test_a_long_history_is_sampled(tmp_path):
    record(tmp_path / "long.nc", model="dilemma", size=10, generations=20_000)
    reply = answer(Replay(Folder(tmp_path), "long.nc").plots)
    for title, most in (("Populations", 3002), ("Mean payoff", 257)):
        generations = next(iter(traces(reply, title).values()))["x"]
        assert (generations[0], generations[-1]) == (0, 20_000)
        assert most / 3 < len(generations) <= most


@pytest.mark.parametrize("live", [False, True])
def test_recomputing_can_be_interrupted_and_goes_on_where_it_stopped(tmp_path, live):
    keys = {"model": "dilemma", "size": 30, "generations": 500, "update": "fermi", "payoff": {"T": 1.3}}
    record(tmp_path / "a.nc", **keys, record_every=500)
    cube, left = Folder(tmp_path).cube("a.nc"), []
    timeline = ShownRun.of(cube.recipe if live else cube).timeline
    while len(left) < 600:
        try:
            frame = timeline.state(400, time_limit(-1))
            break
        except Unfinished as work:
            left.append(work.remaining)
    assert len(left) > 1
    assert left == sorted(set(left), reverse=True)
    assert np.array_equal(frame, gridkin.simulate(keys).state[400])


def test_a_run_that_is_replaced_stays_whole_until_it_is_opened_again(results, tmp_path):
    shutil.copy(results / "chaos.nc", tmp_path / "run.nc")
    replay = Replay(Folder(tmp_path), "run.nc")
    record(tmp_path / "run.nc", model="life", size=8, generations=3)
    assert np.array_equal(replay.sides[0].run.timeline.state(77), gridkin.frame(results / "chaos.nc", 77))
    assert Replay(Folder(tmp_path), "run.nc").last == 3


def test_a_vast_lattice_is_sent_thinned_until_the_view_is_close(monkeypatch):
    monkeypatch.setattr(lattice_images, "WHOLE_SIDE", 25)
    picture = Picture(np.random.default_rng(0).integers(2, size=(100, 80), dtype="u1"), ("#000000", "#ffffff"), {})
    assert np.array_equal(pixels(lattice_images.image_of(picture)), picture.rgb()[::4, ::4])
    close = lattice_images.image_of(picture, np.s_[50:63, 20:30])
    assert (close["top"], close["left"], close["stride"]) == (50, 20, 1)
    assert np.array_equal(pixels(close)[:13, :10], picture.rgb()[50:63, 20:30])


@pytest.mark.parametrize(
    "name", ["../outside.nc", "linked.nc", "uploaded:../../outside.nc", "sweep", "a\0b", "x" * 5000, "absolute"]
)
def test_nothing_outside_the_folder_is_opened(dashboard, results, name):
    with pytest.raises(Refusal, match="no such file in the dashboard's folder"):
        Replay(dashboard.folder, str(results.parent / "outside.nc") if name == "absolute" else name)
