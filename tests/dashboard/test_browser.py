"""The dashboard as people use it, in Chromium."""

import re

import h5py
import numpy as np
import pytest
from playwright.sync_api import expect

import gridkin
from gridkin.core.pictures import channels
from gridkin.models import parse_model
from tests.dashboard.driving import record, serving, ten_boards

COLOURS = channels([kind.colour for kind in parse_model({"model": "dilemma", "generations": 0}).presentation.kinds])


def follow(tab, page):
    tab.page.get_by_test_id("stTopNavLink").filter(has_text=page).click()


def test_paint_a_block_step_count_sixteen_and_download_it(visit, cli, tmp_path):
    tab = visit("lab").at(0)
    tab.drag((14, 14), (14, 15), 30)
    tab.drag((15, 14), (15, 15), 30)
    tab.counts("Lemming (cooperator): 4 ")
    tab.press("Step")
    assert (tab.at(1).seen(30) == COLOURS[1]).all(axis=2).sum() == 16

    follow(tab, "Runs")
    expect(tab.page.get_by_test_id("stDataFrame")).to_be_visible()
    follow(tab, "Lab")
    tab.at(1).counts("Lemming (cooperator): 16 ")

    tab.enter("T", "3,5")
    expect(tab.page.get_by_role("alert").filter(has_text="payoff.T")).to_contain_text("comma")
    tab.enter("T", "7/2")
    expect(tab.labelled("T")).to_have_value("3.5")
    tab.press("Step")
    seen = tab.at(2).seen(30)
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="Download as a cube").click()
    download.value.save_as(path := tmp_path / "lab.nc")
    cli("verify", path)
    assert np.array_equal(seen, COLOURS[gridkin.frame(path, 2)])
    assert (gridkin.frame(path, 2) == 1).sum() == 4

    tab.press("Undo")
    expect(tab.at(1).labelled("T")).to_have_value("1.85")
    tab.press("Start")
    tab.counts("Lemming (cooperator): 900 ")
    tab.press("Stop")
    tab.press("Rewind")
    tab.at(0).counts("Lemming (cooperator): 4 ")
    tab.press("Reset")
    tab.counts("Lemming (cooperator): 0 ")
    tab.choose("Experiment", "Two clusters and a barrier")
    tab.counts("Lemming (cooperator): 8 ")


def test_life_runs_beside_conways_and_is_painted_with_a_genome(visit):
    tab = visit("lab").at(0)
    tab.page.get_by_text("Life with natural selection").click()
    tab.counts("Alive: 750", side=1)
    tab.enter("Starting count", 0)
    tab.counts("Alive: 0", side=1)
    tab.enter("Chosen genome", "000100010")
    tab.press("Genome")
    tab.drag((10, 10), (10, 12), 50)
    tab.counts("Alive: 3", side=1)
    tab.page.mouse.click(*tab.point((10, 11), 50), button="right")
    expect(tab.page.get_by_label("Chosen cell")).to_contain_text("Genome 000100010")

    tab.page.get_by_text("Start from a file").click()
    glider = {"name": "glider.rle", "mimeType": "text/plain", "buffer": b"x = 3, y = 3\nbo$2bo$3o!"}
    tab.page.locator("input[type=file]").set_input_files(glider)
    tab.counts("Alive: 5")
    tab.enter("Size", 2000)
    expect(tab.page.get_by_role("alert").filter(has_text="size")).to_contain_text("1,048,576")


def test_the_picture_follows_the_slider_while_it_is_dragged(visit, results):
    tab = visit("replay?run=chaos.nc").at(0)
    slider, mouse = tab.labelled("Generation slider"), tab.page.mouse
    box = slider.bounding_box()
    mouse.move(box["x"] + 5, middle := box["y"] + box["height"] / 2)
    mouse.down()
    for share in (0.1, 0.7, 0.3):
        mouse.move(box["x"] + share * box["width"], middle, steps=5)
        generation = int(slider.input_value())
        assert abs(generation - 100 * share) < 3
        assert np.array_equal(tab.at(generation).seen(40), COLOURS[gridkin.frame(results / "chaos.nc", generation)])
    mouse.up()

    tab.press("Zoom in")
    tab.page.keyboard.press("ArrowRight")
    middle = gridkin.frame(results / "chaos.nc", generation + 1)[10:30, 10:30]
    assert np.array_equal(tab.at(generation + 1).seen(20), COLOURS[middle])
    tab.labelled("Speed").select_option("200")
    tab.press("Play")
    expect(tab.at(100).page.get_by_role("button", name="Play", exact=True)).to_be_visible()


def test_a_click_explains_a_cell_and_the_address_reopens_the_view(visit, results):
    tab = visit("replay?run=chaos.nc&generation=5").at(5)
    before, after = (gridkin.frame(results / "chaos.nc", generation).values for generation in (4, 5))
    y, x = np.argwhere((before == 2) & (after == 1))[-1]
    tab.page.mouse.click(*tab.point((y, x), 40))
    told = tab.page.get_by_label("Chosen cell")
    expect(told).to_contain_text(f"Cell ({y}, {x}) in generation 5")
    expect(told).to_contain_text("So it became a Lemming")

    tab.labelled("Colouring").select_option("score")
    tab.enter("Generation", 42)
    expect(tab.page).to_have_url(re.compile(r"generation=42&colouring=score"))
    other = visit(tab.page.url.rpartition("/")[2]).at(42)
    expect(other.labelled("Colouring")).to_have_value("score")
    other.page.get_by_role("button", name="Open in the lab").click()
    expect(other.page.get_by_text("Taken from generation 42 of chaos.nc")).to_be_visible()
    assert np.array_equal(other.at(42).seen(40), COLOURS[gridkin.frame(results / "chaos.nc", 42)])


def test_life_offers_its_control_run_and_its_plots_share_the_cursor(visit, results):
    tab = visit("replay?run=life.nc").at(0)
    tab.labelled("Colouring").select_option("kinds")
    tab.enter("Generation", 33)
    tab.at(33).page.get_by_role("button", name="Conway's Life").click()
    conway = gridkin.simulate({"model": "life", "size": 30, "generations": 33, "initial": {"active_genes": 0}})
    tab.counts(f"Alive: {conway.population[-1, 1].item()}", side=1)
    expect(tab.page).to_have_url(re.compile("beside=control&generation=33&colouring=kinds"))

    expect(tab.player).to_have_attribute("data-plots", "complete")
    plot = tab.page.locator(".gk-panel", has_text="Populations")
    box = plot.locator(".nsewdrag").bounding_box()
    tab.page.mouse.click(box["x"] + box["width"] / 4, box["y"] + 20)
    assert tab.at(15).page.locator(".gk-cursor:visible").count() == 5
    assert plot.locator(".gk-cursor").bounding_box()["x"] == pytest.approx(box["x"] + box["width"] / 4, abs=2)


def test_recomputing_shows_progress_and_can_be_cancelled(visit, results):
    """The cube is made by a rule that soon cycles, and then claims one that would take minutes."""
    keys = {"size": 500, "payoff": {"T": 1.3}, "neighbourhood": "von_neumann"}
    record(results / ".slow.nc", model="dilemma", generations=10**5, record_every=10**5, **keys)
    with h5py.File(results / ".slow.nc", "r+") as file:
        file.attrs["scenario"] = file.attrs["scenario"].decode().replace("best", "fermi")
    tab = visit("replay?run=.slow.nc").at(0)
    tab.enter("Generation", 99_999)
    expect(tab.page.get_by_role("status").filter(has_text="Computing generation 99,999")).to_be_visible()
    tab.press("Cancel")
    expect(tab.page.locator(".gk-status")).to_be_hidden()
    expect(tab.labelled("Generation")).to_have_value("0")


def test_a_figure_shows_text_as_text_and_leads_to_its_runs(visit, context, server, markup):
    asked = []
    context.on("request", note := lambda request: asked.append(request.url))
    tab = visit("")
    expect(tab.page.get_by_role("heading", name=markup)).to_be_visible()
    expect(tab.page.locator(".gk-claim")).to_contain_text(f"reproduced {markup}")
    expect(tab.page.locator(".xtitle").first).to_have_text(markup)
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="Table").last.click()
    assert download.value.path().read_text() == "x,y\n1.2,0.9\n"

    for target, share, run, generation in (
        (".scatterlayer .point", 0.5, "low", 7),
        (".heatmaplayer image", 0.8, "high", 30),
        (".gk-snapshot img", 0.5, "low", 7),
    ):
        (spot := tab.page.locator(target).first).scroll_into_view_if_needed()
        box = spot.bounding_box()
        tab.page.mouse.move(x := box["x"] + share * box["width"], y := box["y"] + box["height"] / 2, steps=3)
        expect(tab.page.locator(".gk-linked, .gk-snapshot:hover")).to_have_count(1)
        tab.page.mouse.click(x, y)
        expect(tab.at(generation).page).to_have_url(re.compile(rf"{run}\.nc&generation={generation}"))
        follow(tab, "Figures")
    context.remove_listener("request", note)
    assert [url for url in asked if not url.startswith((server.url, "data:", "blob:")) or url.endswith("/x")] == []


def test_a_click_computes_a_run_whose_cube_was_not_kept(visit, cli, tmp_path):
    keys = {"model": "dilemma", "size": 20, "generations": 30, "update": "fermi", "payoff": {"T": 1.3}}
    (tmp_path / "s.yaml").write_text(f"scenario: {keys}\nkeep: tables\nvary: {{seed: [5, 6]}}")
    cli("reproduce", "s.yaml", cwd=tmp_path)
    (tmp_path / "s.yaml").unlink()
    with serving("dashboard", (tmp_path / "results").rename(tmp_path / "moved")) as server:
        tab = visit("figures", server.url)
        expect(points := tab.page.locator(".scatterlayer").first.locator(".point")).to_have_count(2)
        box = points.last.bounding_box()
        tab.page.mouse.move(x := box["x"] + box["width"] / 2, y := box["y"] + box["height"] / 2, steps=3)
        expect(tab.page.locator(".gk-linked")).to_have_count(1)
        tab.page.mouse.click(x, y)
        assert np.array_equal(tab.at(30).seen(20), COLOURS[gridkin.simulate(keys | {"seed": 6}).state[30]])
        expect(tab.page.get_by_role("heading", name="s · base_seed 6")).to_be_visible()
        follow(tab, "Runs")
        expect(tab.page.get_by_text("2 of 2 runs", exact=True)).to_be_visible()


def test_the_lab_asks_what_an_ambiguous_table_holds(visit, tmp_path):
    (path := tmp_path / "cells.csv").write_text("1,2\n2,3\n3,1\n")
    tab = visit("lab").at(0)
    tab.page.set_viewport_size({"width": 1400, "height": 1400})  # scrolling to a list would close it
    tab.page.get_by_text("Start from a file").click()
    tab.page.locator("input[type=file]").set_input_files(path)
    expect(tab.page.get_by_role("alert").filter(has_text="a grid or a list of cells")).to_be_visible()
    tab.choose("A table holds", "A list of cells: y, x")
    tab.counts("Lemming (cooperator): 3 ")


def test_runs_are_filtered_downloaded_and_compared(visit):
    tab = visit("runs")
    expect(tab.page.get_by_text("7 of 7 runs", exact=True)).to_be_visible()
    tab.choose("Study", "sweep")
    tab.page.keyboard.press("Escape")
    expect(tab.page.get_by_text("2 of 7 runs")).to_be_visible()
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="CSV").click()
    assert download.value.path().read_text().count(",'=1+1,") == 2
    tab.page.get_by_test_id("stDataFrame").click(position={"x": 17, "y": 17}, delay=100)
    tab.press("Compare")
    expect(tab.page.locator(".gk-names strong")).to_have_text(["sweep · payoff.T 1.2", "sweep · payoff.T 1.9"])


def test_a_bad_address_gets_one_line(visit):
    tab = visit("replay?run=../outside.nc")
    expect(tab.page.get_by_role("alert")).to_have_text(
        "'../outside.nc': there is no such file in the dashboard's folder"
    )
    tab = visit("replay?run=life.nc&generation=-1e9&colouring=one_genome&genome=junk").at(0)
    expect(tab.labelled("Chosen genome")).to_have_value(re.compile("g[01]{9}"))


def test_with_no_runs_it_says_what_to_do_and_takes_an_upload(visit, results, tmp_path):
    with serving("dashboard", tmp_path) as empty:
        tab = visit("", empty.url)
        expect(tab.page.get_by_text("No runs here yet")).to_be_visible()
        tab.page.get_by_role("button", name="Upload a cube").click()
        tab.page.locator("input[type=file]").set_input_files(results / "toys" / "voter.nc")
        tab.at(0).counts("Aye: ")
        tab.page.get_by_role("button", name="Open in the lab").click()
        expect(tab.labelled("Size")).to_have_value("12")
        tab.press("Step")
        tab.at(1).counts(f"Aye: {(gridkin.frame(results / 'toys' / 'voter.nc', 1) == 1).sum().item()} ")
    assert not any(tmp_path.iterdir())


def test_ten_tabs_have_ten_boards(visit):
    for tab, painted in ten_boards(visit):
        tab.counts(f"Lemming (cooperator): {painted} ")
