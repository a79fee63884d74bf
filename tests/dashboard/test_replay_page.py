"""The Replay page in Chromium."""

import re

import h5py
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import gridkin
from tests.dashboard.driving import COLOURS, record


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
    expected = COLOURS[gridkin.frame(results / "chaos.nc", generation + 1)]
    assert np.array_equal(tab.at(generation + 1).seen(20), expected[10:30, 10:30])
    tab.labelled("Speed").select_option("200")
    tab.press("Play")
    expect(tab.at(100).page.get_by_role("button", name="Play", exact=True)).to_be_visible()


def test_the_generation_box_and_the_space_bar_after_other_controls(visit):
    tab = visit("replay?run=chaos.nc").at(0)
    tab.enter("Generation", 42)
    tab.at(42).page.keyboard.press("ArrowRight")
    expect(tab.at(43).labelled("Generation")).to_have_value("43")
    tab.press("Step back")
    tab.at(42).page.keyboard.press("Space")
    expect(tab.at(100).labelled("Generation")).to_have_value("100")


def test_a_click_explains_a_cell_and_the_address_reopens_the_view(visit, results):
    tab = visit("replay?run=chaos.nc&generation=5").at(5)
    before, after = (gridkin.frame(results / "chaos.nc", generation).values for generation in (4, 5))
    y, x = np.argwhere((before == 2) & (after == 1))[-1]
    tab.page.mouse.click(*tab.point((y, x), 40))
    told = tab.page.get_by_label("Chosen cell")
    expect(told).to_contain_text(f"Cell ({y}, {x}) in generation 5")
    expect(told).to_contain_text("So it became a Lemming")

    expect(tab.page.get_by_label("Cell under the pointer")).to_contain_text(f"Cell ({y}, {x}): Lemming")

    tab.labelled("Colouring").select_option("score")
    tab.press("Zoom in")
    tab.enter("Generation", 42)
    tab.has_address(r"generation=42&colouring=score&zoom=2&centre=0.5,0.5&cell=")
    other = visit(tab.page.url.rpartition("/")[2]).at(42)
    expect(other.labelled("Colouring")).to_have_value("score")
    expect(other.page.get_by_label("Chosen cell")).to_contain_text(f"Cell ({y}, {x}) in generation 42")
    assert np.array_equal(other.seen(20), tab.seen(20))
    other.press("Open in the lab")
    other.shows("Taken from generation 42 of chaos.nc")
    assert np.array_equal(other.at(42).seen(40), COLOURS[gridkin.frame(results / "chaos.nc", 42)])
    other.page.go_back()
    expect(other.labelled("Colouring")).to_have_value("score")
    assert np.array_equal(other.at(42).seen(20), tab.seen(20))


def test_life_offers_its_control_run_and_its_plots_share_the_cursor(visit, results):
    tab = visit("replay?run=life.nc").at(0)
    tab.labelled("Colouring").select_option("kinds")
    tab.enter("Generation", 33)
    tab.at(33).page.get_by_role("button", name="Conway's Life").click()
    conway = gridkin.simulate({"model": "life", "size": 30, "generations": 33, "initial": {"active_genes": 0}})
    tab.counts(f"Alive: {conway.population[-1, 1].item()}", side=1)
    tab.has_address("beside=control&generation=33&colouring=kinds")

    expect(tab.player).to_have_attribute("data-plots", "complete")
    plot = tab.page.locator(".gk-panel", has_text="Populations")
    box = plot.locator(".nsewdrag").bounding_box()
    tab.page.mouse.click(box["x"] + box["width"] / 4, box["y"] + 20)
    assert tab.at(15).page.locator(".gk-plots:not(.gk-heatmaps) .gk-cursor:visible").count() == 5
    assert plot.locator(".gk-cursor").bounding_box()["x"] == pytest.approx(box["x"] + box["width"] / 4, abs=2)


def test_back_leads_from_two_runs_to_one_and_forward_again(visit):
    tab = visit("replay?run=chaos.nc&generation=70").at(70)
    tab.unfold("Compare")
    tab.labelled("Find a run").fill("life")
    tab.press("life.nc")
    titles = tab.page.locator(".gk-names strong")
    expect(titles).to_have_text(["chaos.nc", "life.nc (ended at 60)"])
    for caption in tab.page.locator(".gk-names").all():
        assert caption.evaluate("node => node.scrollWidth <= node.clientWidth")
    tab.page.go_back()
    expect(titles).to_have_text([""])
    tab.at(70).page.go_forward()
    expect(titles).to_have_count(2)


def test_back_leads_to_the_list_of_runs_which_offers_the_last_one(visit):
    tab = visit("replay")
    tab.press("chaos.nc")
    tab.at(0).press("Step")
    tab.at(1).page.go_back()
    tab.follow("Go on with chaos.nc")
    tab.at(1)


def test_a_fork_shows_the_payoff_in_force_and_how_it_differs(visit):
    tab = visit("replay?run=.more/fork.nc&beside=chaos.nc&generation=39").at(39)
    fork, differences = tab.page.locator(".gk-scenarios pre").first, tab.page.locator(".gk-differences")
    expect(fork).to_contain_text("T: 1.85")
    expect(differences).to_have_text("Both runs have the same keys.")
    tab.press("Step")
    expect(fork).to_contain_text("T: 1.3")
    expect(differences).to_contain_text("payoff.T 1.3 | 1.85")


def test_the_leaders_are_those_of_the_generation_on_show_and_a_heatmap_scrubs(visit):
    tab = visit("replay?run=life.nc").at(0)
    tab.page.locator(".gk-heatmaps").scroll_into_view_if_needed()
    expect(tab.player).to_have_attribute("data-heatmaps", "complete")
    for title, generation in (("Row 15 by generation", 15), ("Genomes by generation", 33), ("Cluster sizes by", 45)):
        (area := tab.page.locator(".gk-panel", has_text=title).locator(".nsewdrag").first).scroll_into_view_if_needed()
        box = area.bounding_box()
        tab.page.mouse.click(box["x"] + box["width"] * (generation / 60 + 0.01) / 1.02, box["y"] + box["height"] / 2)
        tab.at(generation)
    state = gridkin.simulate({"model": "life", "size": 30, "generations": 45}).state[45].values
    leaders, most = tab.page.locator(".gk-leaders"), np.bincount(state[state > 0]).max()
    expect(leaders).to_contain_text(re.compile(rf"generation 45g\d{{9}}{most}{most / (state > 0).sum():.1%}"))


def test_a_long_thin_lattice_zooms_to_fill_the_space(visit):
    tab = visit("replay?run=.more/wide.nc").at(0)
    whole = tab.page.locator(".gk-field").bounding_box()
    for _ in range(3):
        tab.press("Zoom in")
    tab.has_address("zoom=8")
    close = tab.page.locator(".gk-field").bounding_box()
    assert close["width"] == whole["width"] > 1200
    assert close["height"] == pytest.approx(8 * whole["height"], abs=8)


def test_the_view_is_saved_as_a_picture_a_plot_and_a_movie(visit, results):
    tab = visit("replay?run=chaos.nc&generation=9&zoom=2&centre=0.25,0.75").at(9)
    tab.unfold("Save")
    with Image.open(tab.download("Save a picture")) as picture:
        middles = ((np.arange(20) + 0.5) * picture.width / 20).astype(int)
        saved = np.asarray(picture.convert("RGB"))[np.ix_(middles, middles)]
    assert np.array_equal(saved, COLOURS[gridkin.frame(results / "chaos.nc", 9)[:20, 20:]])

    tab.labelled("Movie from").fill("abc")
    tab.press("Save a movie")
    tab.warns("from: expected a number, not 'abc'")
    for name, value in {"from": 10, "to": 30, "stride": 5}.items():
        tab.labelled(f"Movie {name}").fill(str(value))
    with Image.open(tab.download("Save a movie")) as movie:
        assert (movie.format, movie.n_frames) == ("GIF", 5)

    tab.page.keyboard.press("Escape")
    expect(tab.player).to_have_attribute("data-plots", "complete")
    with Image.open(tab.download("Save this plot", tab.page.locator(".gk-panel", has_text="Populations"))) as plot:
        assert (np.asarray(plot.convert("RGB")) == COLOURS[1]).all(axis=2).sum() > 1000


def test_recomputing_shows_progress_and_can_be_cancelled(visit, results):
    """The cube is made by a rule that soon cycles, and then claims one that would take minutes."""
    keys = {"size": 500, "payoff": {"T": 1.3}, "neighbourhood": "von_neumann", "noise": 100}
    record(results / ".slow.nc", model="dilemma", generations=10**5, record_every=10**5, **keys)
    with h5py.File(results / ".slow.nc", "r+") as file:
        file.attrs["scenario"] = file.attrs["scenario"].decode().replace("best", "fermi")
    tab = visit("replay?run=.slow.nc").at(0)
    tab.enter("Generation", 99_999)
    expect(tab.page.get_by_role("status").filter(has_text="Computing generation 99,999")).to_be_visible()
    tab.press("Cancel")
    expect(tab.page.locator(".gk-status")).to_be_hidden()
    expect(tab.labelled("Generation")).to_have_value("0")


def test_a_bad_address_gets_one_line(visit):
    tab = visit("replay?run=../outside.nc")
    expect(tab.page.get_by_role("alert")).to_have_text(
        "'../outside.nc': there is no such file in the dashboard's folder"
    )
    tab = visit("replay?run=life.nc&generation=-1e9&colouring=one_genome&genome=junk").at(0)
    expect(tab.labelled("Chosen genome")).to_have_value(re.compile("g[01]{9}"))
