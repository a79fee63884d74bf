"""Many generations as a movie or a page."""

import base64
import gc
import io
import re
import shutil
import tracemalloc

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image, ImageSequence
from playwright.sync_api import sync_playwright
from typer.testing import CliRunner

import gridkin
from gridkin.cli import app, dashboard
from gridkin.core import limits
from gridkin.core.errors import Refusal
from gridkin.history.cube import Cube
from gridkin.models.presentation import View
from gridkin.plots.movies import export_movie

SUFFIXES = [".gif", ".mp4", ".html"]
SIZE, SCALE = (15, 41), 8


@pytest.fixture(scope="module")
def every(run):
    return run(size=SIZE, generations=12)


@pytest.fixture(scope="module")
def sparse(run):
    return run(size=SIZE, generations=12, record_every=5)


def painted(cube, generation, scale=SCALE):
    colours = (
        cube.recipe.model.presentation.colourings()["genome" if cube.scenario.model == "life" else "kinds"]
        .paint(View(cube.frame(generation).state))
        .rgb()
    )
    return colours.repeat(scale, axis=0).repeat(scale, axis=1)


@pytest.mark.parametrize(
    ("options", "generations"),
    [
        ({}, [0, 5, 10, 12]),
        ({"start": 3, "stop": 11}, [3, 5, 10, 11]),
        ({"start": 1, "stride": 4}, [1, 5, 9]),
        ({"start": 7, "stop": 7}, [7]),
    ],
)
def test_a_gif_shows_exactly_the_generations_asked_for(every, sparse, fresh, options, generations):
    path = fresh(".gif")
    assert export_movie(sparse, path, scale=SCALE, **options) == len(generations)
    frames = [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(Image.open(path))]
    for frame, generation in zip(frames, generations, strict=True):
        assert np.array_equal(frame[: SIZE[0] * SCALE], painted(every, generation))
    assert len({frame[SIZE[0] * SCALE :].tobytes() for frame in frames}) == len(generations)  # the counter moves


@pytest.mark.parametrize("other", ["control", "a shorter run of another model"])
def test_two_runs_are_shown_side_by_side(every, run, fresh, other):
    path, beside = (
        fresh(".gif"),
        "control" if other == "control" else run(model="dilemma", size=SIZE, generations=5).path,
    )
    gridkin.replay(every.path, path, beside=beside, start=9, stop=9, scale=SCALE)
    right = run(size=SIZE, generations=9, initial={"active_genes": 0}) if other == "control" else Cube(beside)
    pixels, (height, width) = np.array(Image.open(path).convert("RGB")), np.multiply(SIZE, SCALE)
    top = int(np.flatnonzero((pixels[:, 0] != 255).any(axis=1))[0])
    assert np.array_equal(pixels[top : top + height, :width], painted(every, 9))
    assert np.array_equal(pixels[top : top + height, -width:], painted(right, right.last))
    assert pixels[:top].min() < 100  # the titles


def test_the_page_shows_the_keys_in_force_in_each_run(program, tmp_path, cli):
    gridkin.simulate({"model": "dilemma", "generations": 4}, output=tmp_path / "a.nc").close()
    cli("extend", "a.nc", "--fork-at", 2, "--to", 6, "--set", "payoff.T=1.2", "-o", "fork.nc", cwd=tmp_path)
    assert "generation 2: payoff.T = 1.2" in cli("info", tmp_path / "fork.nc").stdout
    cli("replay", "fork.nc", "--beside", "a.nc", "-o", "both.html", cwd=tmp_path)
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        tab.goto((tmp_path / "both.html").as_uri())
        temptations = []
        for _ in range(6):
            temptations.append([re.search(r"T: ([\d.]+)", text)[1] for text in tab.locator("pre").all_text_contents()])
            tab.click("#forward")
        assert temptations == [["1.85", "1.85"]] * 2 + [["1.2", "1.85"]] * 4
        assert tab.locator(".title").all_inner_texts() == ["fork", "a (ended at 4)"]


def test_a_gif_loops_at_the_speed_asked_for(every, fresh):
    export_movie(every, path := fresh(".gif"), stop=11, speed=30, scale=1)
    assert Image.open(path).info["loop"] == 0
    assert sum(frame.info["duration"] for frame in ImageSequence.Iterator(Image.open(path))) == 400


def test_an_mp4_keeps_the_colour_of_every_cell(every, sparse, fresh):
    export_movie(sparse, path := fresh(".mp4"), stride=3, scale=SCALE, speed=25)
    about, *frames = imageio_ffmpeg.read_frames(path)
    assert (about["fps"], about["codec"], about["pix_fmt"][:7]) == (25, "h264", "yuv420p")
    for frame, generation in zip(frames, range(0, 13, 3), strict=True):
        pixels = np.frombuffer(frame, np.uint8).reshape(*about["size"][::-1], 3)[: SIZE[0] * SCALE]
        error = np.abs(pixels.astype(int) - painted(every, generation))
        assert error[SCALE // 2 :: SCALE, SCALE // 2 :: SCALE].max() < 32
        assert error.mean() < 8


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_movie_of_odd_size_is_the_same_file_each_time(run, fresh, suffix):
    cube, paths = run(model="dilemma", size=[3, 333]), [fresh(suffix), fresh(suffix)]
    for path in paths:
        export_movie(cube, path, colouring="nowak-may", scale=1)
    assert paths[0].read_bytes() == paths[1].read_bytes()


def test_the_page_plays_offline_and_keeps_text_as_text(every, sparse, program, tmp_path):
    name = "<img src=x onerror=alert(1)> & é"
    with Cube(shutil.copy(sparse.path, tmp_path / f"{name}.nc")) as cube:
        export_movie(cube, path := tmp_path / "replay.html", stride=2, speed=60)
    chromium, trouble = program("chromium"), []
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium).new_page()
        tab.on("pageerror", lambda error: trouble.append(error))
        tab.on("console", lambda message: trouble.append(message.text))
        tab.on("request", lambda request: request.url.startswith(("data:", path.as_uri())) or trouble.append(request))
        tab.goto(path.as_uri())
        assert tab.inner_text("header p").startswith(name)
        tab.keyboard.press("ArrowRight")
        tab.click("#forward")
        assert tab.inner_text("#counter") == "Generation 4 of 12"
        assert tab.inner_text(".census") == f"Alive: {np.count_nonzero(every.frame(4).state)}"
        assert "no active gene" in tab.inner_text(".legend")
        png = base64.b64decode(tab.get_attribute("img", "src").partition(",")[2])
        assert np.array_equal(Image.open(io.BytesIO(png)).convert("RGB"), painted(every, 4, scale=1))
        tab.click("#play")
        tab.get_by_text("Generation 12 of 12").wait_for()
        assert tab.inner_text("#play") == "Play"
    assert trouble == []


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_memory_does_not_grow_with_the_generations(run, fresh, suffix):
    cube, held = (
        run(model="dilemma", size=200, generations=160, update="fermi", noise=50, initial={"cooperators": 0.5}),
        [],
    )

    def note_memory(done, total):
        gc.collect(1)  # Pillow makes a class for each frame, which only the collector frees
        held.append(tracemalloc.get_traced_memory()[0])

    tracemalloc.start()
    try:
        export_movie(cube, fresh(suffix), scale=1, progress=note_memory)
    finally:
        tracemalloc.stop()
    assert min(held[-20:]) - min(held[20:40]) < 120 * 1000  # each of those frames is over 5000 bytes, even compressed


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_interruption_leaves_the_earlier_file_whole(every, tmp_path, suffix):
    def interrupt(done, total):
        if done == 5:
            raise KeyboardInterrupt

    (path := tmp_path / f"x{suffix}").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        export_movie(every, path, progress=interrupt)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_an_encoder_that_fails_leaves_no_file(every, tmp_path, monkeypatch):
    monkeypatch.setattr(imageio_ffmpeg, "get_ffmpeg_exe", lambda: shutil.which("false"))
    with pytest.raises(OSError, match="ffmpeg failed"):
        export_movie(every, tmp_path / "x.mp4")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("x.png", {}, "`export` writes"),
        ("x.gif", {"start": 5, "stop": 4}, "backwards"),
        ("x.gif", {"stop": 200_001}, "from 0 to 200000"),
        ("x.gif", {"stride": 0}, "1 or more"),
        ("x.gif", {"stride": 1}, "200,001 frames .* stride of 3 or more"),
        ("x.gif", {"speed": 60}, "to 50 frames a second"),
        ("x.mp4", {"speed": float("nan")}, "speed"),
        ("x.mp4", {"scale": 1000}, "scale of 481 or less"),
        ("x.html", {"stride": 1000}, "the page would be past the limit"),
    ],
)
def test_a_refusal_leaves_no_file(run, tmp_path, monkeypatch, name, options, cause):
    monkeypatch.setattr(limits, "PAGE_BYTES", 100)
    cube = run(generations=200_000, record_every=100_000, initial={"cells": [[1, 1]]})
    with pytest.raises(Refusal, match=cause):
        export_movie(cube, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_the_command_writes_a_movie_or_opens_the_dashboard(every, tmp_path, monkeypatch):
    def replay(*words):
        return CliRunner().invoke(app, ["replay", str(every.path), *map(str, words)])

    opened = []
    monkeypatch.setattr(dashboard, "launch", lambda **given: opened.append(given))
    assert replay("-o", tmp_path / "x.gif", "--from", 2, "--to", 8, "--stride", 3).stdout.endswith("x.gif: 3 frames\n")
    assert isinstance(replay("--stride", 3).exception, Refusal)
    assert replay().exit_code == 0
    assert opened == [{"folder": every.path.parent, "run": every.path, "rules": []}]
