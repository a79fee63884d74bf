"""The front page, a study's page and the Runs page, in Chromium."""

import numpy as np
from playwright.sync_api import expect

import gridkin
from tests.dashboard.driving import COLOURS, serving


def test_the_front_page_is_searched_without_accents_and_keeps_its_search(visit, markup):
    tab = visit("")
    cards = tab.page.locator(".gk-card")
    expect(tab.page.get_by_role("heading", name="After Szabó")).to_be_visible()
    tab.labelled("Search").fill("kaleidoscope")
    tab.shows("No figure has these words.")
    tab.labelled("Search").fill("SZABO")
    expect(cards).to_contain_text(f"{markup}sweepreproduced: 1")
    expect(cards.locator("img")).to_be_visible()
    cards.click()
    expect(tab.page.get_by_role("tab", name="For print")).to_be_visible()
    tab.page.go_back()
    expect(tab.labelled("Search")).to_have_value("SZABO")


def test_a_figure_shows_text_as_text_and_leads_to_its_runs_and_back(visit, context, server, markup):
    asked = []
    context.on("request", note := lambda request: asked.append(request.url))
    tab = visit("figures?study=sweep")
    expect(tab.page.get_by_role("heading", name=markup)).to_be_visible()
    expect(tab.page.locator(".gk-claim")).to_contain_text(f"reproduced {markup}")
    expect(tab.page.locator(".xtitle").first).to_have_text(markup)
    assert tab.download("Table").read_text() == "x,y\n1.2,0.9\n"

    for target, across, run, generation in (
        (".scatterlayer .point", 0.5, "low", 7),
        (".heatmaplayer image", 0.8, "high", 30),
        (".gk-snapshot img", 0.5, "low", 7),
    ):
        tab.click_plotted(tab.page.locator(target).first, across)
        tab.at(generation).has_address(rf"{run}\.nc&generation={generation}")
        tab.page.go_back()
        tab.has_address(r"figures\?study=sweep$")
    context.remove_listener("request", note)
    assert [url for url in asked if not url.startswith((server.url, "data:", "blob:")) or url.endswith("/x")] == []


def test_a_heatmap_names_its_quantities_and_its_zoom_has_a_way_back(visit):
    tab = visit("figures?study=sweep")
    panel = tab.page.locator(".gk-panel", has=tab.page.locator(".heatmaplayer image"))
    ticks, box, mouse = panel.locator(".xtick"), panel.locator(".nsewdrag").bounding_box(), tab.page.mouse
    before = ticks.all_text_contents()
    mouse.move(box["x"] + 20, box["y"] + 20, steps=3)
    expect(panel.locator(".hovertext")).to_contain_text("f: 0.9")
    mouse.down()
    mouse.move(box["x"] + 80, box["y"] + 80, steps=3)
    mouse.up()
    expect(ticks).not_to_have_text(before)
    tab.press("Show all")
    expect(ticks).to_have_text(before)


def test_a_click_computes_a_run_whose_cube_was_not_kept(visit, cli, tmp_path):
    keys = {"model": "dilemma", "size": 20, "generations": 30, "update": "fermi", "payoff": {"T": 1.3}}
    (tmp_path / "s.yaml").write_text(f"scenario: {keys}\nkeep: tables\nvary: {{seed: [5, 6]}}")
    cli("reproduce", "s.yaml", cwd=tmp_path)
    (tmp_path / "s.yaml").unlink()
    with serving("dashboard", (tmp_path / "results").rename(tmp_path / "moved")) as server:
        tab = visit("", server)
        tab.page.locator(".gk-card").click()
        expect(points := tab.page.locator(".scatterlayer").first.locator(".point")).to_have_count(2)
        tab.click_plotted(points.last)
        assert np.array_equal(tab.at(30).seen(20), COLOURS[gridkin.simulate(keys | {"seed": 6}).state[30]])
        expect(tab.page.get_by_role("heading", name="s · base_seed 6")).to_be_visible()
        tab.go_to("Runs")
        tab.shows("2 of 2 runs")


def test_runs_are_filtered_downloaded_and_compared_and_back_finds_them_as_they_were(visit):
    tab = visit("runs")
    tab.shows("7 of 7 runs")
    tab.filter("Study", "sweep")
    tab.shows("2 of 7 runs")
    assert tab.download("CSV").read_text().count(",'=1+1,") == 2
    tab.page.get_by_test_id("stDataFrame").click(position={"x": 17, "y": 17}, delay=100)
    expect(tab.page.get_by_test_id("stImage")).to_have_count(2)
    address = tab.page.url
    tab.follow("Compare")
    expect(tab.page.locator(".gk-names strong")).to_have_text(["sweep · payoff.T 1.2", "sweep · payoff.T 1.9"])

    tab.page.go_back()
    for one in (tab, visit(address.rpartition("/")[2])):
        one.shows("2 of 7 runs")
        expect(one.page.locator("a.gk-link")).to_have_text("Compare")
        expect(one.page).to_have_url(address)
    tab.filter("Parameters and results", "payoff.T")
    tab.filter("payoff.T", "1.9")
    tab.shows("1 of 7 runs")
    tab.has_address("where.payoff.T=1.9")
    tab.page.go_back()
    tab.shows("2 of 7 runs")


def test_with_no_runs_it_leads_to_the_lab_and_takes_an_upload(visit, results, tmp_path):
    with serving("dashboard", tmp_path) as empty:
        tab = visit("", empty)
        tab.follow("Open the lab")
        tab.at(0).go_to("Runs")
        tab.shows("No runs here yet")
        tab.page.get_by_role("button", name="Upload a cube").click()
        tab.page.locator("input[type=file]").set_input_files(results / "toys" / "voter.nc")
        tab.at(0).counts("aye: ")
        tab.press("Open in the lab")
        expect(tab.labelled("Size")).to_have_value("12")
        tab.press("Step")
        tab.at(1).counts(f"aye: {(gridkin.frame(results / 'toys' / 'voter.nc', 1) == 1).sum().item()} ")
    assert not any(tmp_path.iterdir())
