"""The Lab page in Chromium."""

import numpy as np
import pytest
import xarray as xr
from playwright.sync_api import expect

import gridkin
from gridkin.core.drawings import Hexagons
from gridkin.history.cube import Cube
from tests.dashboard.driving import COLOURS, serving, ten_boards
from tests.dashboard.relay import relayed
from tests.scenarios import VOTER

LIFE = "Life with natural selection"


@pytest.fixture
def far_lab(visit, server):
    """A lab at generation 5 of the kaleidoscope, 80 ms from its server."""
    with relayed(server, delay=0.08) as far:
        tab = visit("lab", far).at(0)
        tab.choose("Experiment", "Kaleidoscope")
        tab.enter("Generation", 5)
        yield tab.at(5)
        tab.page.goto("about:blank")


def temptations(tab):
    """T in the downloaded cube, for each step that it has made and for the next."""
    with Cube(tab.download("Download as a cube")) as cube:
        return [float(cube.recipe.model_at(generation).scenario.payoff.T) for generation in range(cube.last + 1)]


def upload(tab, name, content):
    tab.labelled("Start file").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def test_paint_a_block_step_count_sixteen_and_download_it(visit, cli):
    tab = visit("lab").at(0)
    tab.drag((14, 14), (14, 15), 30)
    tab.drag((15, 14), (15, 15), 30)
    tab.counts("Lemming (cooperator): 4 ")
    tab.press("Step")
    assert (tab.at(1).seen(30) == COLOURS[1]).all(axis=2).sum() == 16

    tab.go_to("Runs")
    expect(tab.page.get_by_test_id("stDataFrame")).to_be_visible()
    tab.go_to("Lab")
    tab.at(1).counts("Lemming (cooperator): 16 ")

    tab.enter("T", "3,5")
    expect(tab.page.get_by_role("alert").filter(has_text="payoff.T")).to_contain_text("comma")
    tab.enter("T", "7/2")
    expect(tab.labelled("T")).to_have_value("3.5")
    tab.press("Step")
    seen = tab.at(2).seen(30)
    cli("verify", path := tab.download("Download as a cube"))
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


def test_three_quick_undos_take_back_three_values(far_lab):
    tab = far_lab
    for pause in (0, 30, 100, 200):
        for value in (2.5, 2.6, 2.7):
            tab.enter("T", value)
        for _ in range(3):
            tab.press("Undo")
            tab.page.wait_for_timeout(pause)
        assert temptations(tab) == [1.85] * 6
        expect(tab.labelled("T")).to_have_value("1.85")


def test_a_change_right_after_undo_holds(far_lab):
    tab = far_lab
    tab.enter("T", 2.5)
    tab.press("Undo")
    tab.enter("T", 2.5)
    assert temptations(tab) == [1.85] * 5 + [2.5]
    expect(tab.labelled("T")).to_have_value("2.5")


def test_a_value_that_was_not_entered_reaches_step_and_download(far_lab):
    tab = far_lab
    tab.labelled("T").fill("1.3")
    tab.press("Step")
    tab.labelled("T").fill("1.4")
    assert temptations(tab) == [1.85] * 5 + [1.3, 1.4]


def test_the_form_follows_the_slider_and_the_play_and_changes_nothing(far_lab):
    tab = far_lab
    for generation, value in ((5, 1.3), (10, 1.4)):
        tab.enter("Generation", generation)
        tab.enter("T", value)
    tab.enter("Generation", 20)
    box, mouse = tab.at(20).labelled("Generation slider").bounding_box(), tab.page.mouse
    mouse.move(box["x"] + box["width"] - 5, middle := box["y"] + box["height"] / 2)
    mouse.down()
    mouse.move(box["x"], middle, steps=40)
    mouse.up()
    expect(tab.at(0).labelled("T")).to_have_value("1.85")
    tab.press("Start")
    expect(tab.labelled("T")).to_have_value("1.4")
    expect(tab.page.get_by_role("button", name="Stop")).to_be_visible()
    tab.enter("Generation", 20)
    assert temptations(tab) == [1.85] * 5 + [1.3] * 5 + [1.4] * 11


def test_a_wrong_value_is_explained_beside_its_field_and_the_board_stays(visit):
    tab = visit("lab").at(0)
    tab.drag((3, 1), (3, 4), 30)
    tab.unfold("More about the start")
    field = tab.page.locator(".gk-option", has=tab.labelled("Cooperators"))
    for text in ("!!!", "#50", "---", "abc"):
        tab.enter("Cooperators", text)
        expect(field.get_by_role("alert")).to_contain_text(f"initial.cooperators: expected a number, not '{text}'")
    tab.enter("Generation", "abc")
    tab.warns("generation: expected a whole number from 0, not 'abc'")
    tab.at(0).counts("Lemming (cooperator): 4 ")


def test_a_reload_keeps_the_board_and_a_new_tab_gets_a_copy(visit):
    tab = visit("lab").at(0)
    tab.drag((14, 14), (14, 15), 30)
    tab.drag((15, 14), (15, 15), 30)
    tab.enter("T", 1.2)
    tab.press("Step")
    tab.at(1).page.reload()
    tab.at(1).counts("Lemming (cooperator): 16 ")
    expect(tab.labelled("T")).to_have_value("1.2")

    other = visit(tab.page.url.rpartition("/")[2]).at(1)
    other.press("Reset")
    other.counts("Lemming (cooperator): 0 ")
    tab.press("Undo")
    tab.at(0).counts("Lemming (cooperator): 4 ")
    visit("lab?board=gone").at(0).warns("That board is gone")


def test_life_runs_beside_conways_and_is_painted_with_a_genome(visit):
    tab = visit("lab").at(0)
    tab.choose("Model", LIFE)
    tab.counts("Alive: 750", side=1)
    tab.enter("Starting count", 0)
    tab.counts("Alive: 0", side=1)
    tab.enter("Chosen genome", "000100010")
    tab.press("Genome")
    tab.drag((10, 10), (10, 12), 50)
    tab.counts("Alive: 3", side=1)
    tab.page.mouse.click(*tab.point((10, 11), 50), button="right")
    expect(tab.page.get_by_label("Chosen cell")).to_contain_text("Genome 000100010")

    tab.enter("Chosen genome", "abc")
    tab.warns("a genome is nine digits")
    expect(tab.labelled("Chosen genome")).to_have_value("g000100010")

    tab.unfold("Start from a file")
    upload(tab, "glider.rle", b"x = 3, y = 3\nbo$2bo$3o!")
    tab.counts("Alive: 5")
    tab.enter("Size", 2000)
    expect(tab.page.get_by_role("alert").filter(has_text="size")).to_contain_text("1,048,576")


def test_a_graded_genome_does_not_follow_to_another_experiment(visit):
    tab = visit("lab").at(0)
    tab.choose("Model", LIFE)
    tab.choose("Experiment", "Graded genes")
    tab.shows(f"{LIFE}: Graded genes")
    tab.choose("Colouring", "One genome picked out")
    tab.enter("Chosen genome", "002200000")
    tab.has_address("genome=g002200000")
    tab.choose("Experiment", "Too few cells")
    tab.counts("Alive: 50")
    tab.press("Step")
    expect(tab.at(1).page.get_by_role("alert")).to_have_count(0)
    tab.press("Undo")
    tab.shows(f"{LIFE}: Graded genes")
    tab.enter("Chosen genome", "002200000")
    tab.has_address("genome=g002200000")
    tab.press("Undo")
    tab.shows(f"{LIFE}: Two active genes")
    expect(tab.page.get_by_role("alert")).to_have_count(0)


def test_a_saved_run_says_when_its_later_edits_go_and_back_finds_the_earlier_board(visit):
    tab = visit("lab").at(0)
    tab.drag((3, 1), (3, 4), 30)
    tab.press("Zoom in")
    tab.has_address("zoom=2")
    address = tab.page.url
    tab.go_to("Replay")
    tab.go_to("Lab")
    expect(tab.page).to_have_url(address)

    tab.page.goto(address.partition("lab?")[0] + "replay?run=.more/fork.nc&generation=20")
    tab.at(20).press("Open in the lab")
    tab.shows("Taken from generation 20")
    tab.at(20).drag((3, 1), (3, 9), 40)
    tab.warns("This replaced the edits after generation 20")
    tab.press("Undo")
    tab.enter("Generation", 50)
    expect(tab.at(50).labelled("T")).to_have_value("1.3")

    tab.page.go_back()
    tab.at(20).page.go_back()
    tab.counts("Lemming (cooperator): 4 ")
    tab.press("Undo")
    tab.counts("Lemming (cooperator): 0 ")
    expect(tab.page).to_have_url(address)


def test_the_lab_asks_what_an_ambiguous_table_holds(visit):
    tab = visit("lab").at(0)
    tab.unfold("Start from a file")
    upload(tab, "cells.csv", b"1,2\n2,3\n3,1\n")
    tab.warns("a grid or a list of cells")
    tab.choose("A table holds", "A list of cells: y, x")
    tab.counts("Lemming (cooperator): 3 ")
    tab.choose("Experiment", "One Lemming")
    expect(tab.labelled("A table holds")).to_have_value("Not set")
    tab.choose("A table holds", "A list of cells: y, x")
    tab.press("Step back")
    assert (gridkin.frame(tab.download("Download as a cube"), 0) == 1).sum() == 1


def test_ten_tabs_have_ten_boards(visit):
    for tab, painted in ten_boards(visit):
        tab.counts(f"Lemming (cooperator): {painted} ")


def test_the_matrix_of_three_strategies_and_a_brush_on_hexagons(visit):
    tab = visit("lab").at(0)
    tab.choose("Model", "Matrix game")
    tab.shows("Matrix game: Loners")
    tab.choose("Experiment", "Rock, paper, scissors")
    tab.enter("rock meets paper", "-3/2")
    tab.shows("You have changed: payoff.rock.paper")
    tab.press("Empty")
    drawing, box = Hexagons((60, 60)), tab.page.locator(".gk-field").bounding_box()
    y, x = drawing.centre_of(7 * 60 + 20)
    tab.page.mouse.click(
        box["x"] + (x + 0.35) / drawing.size[1] * box["width"], box["y"] + y / drawing.size[0] * box["height"]
    )
    tab.shows("Cell (7, 20): Empty")
    history = xr.load_dataset(tab.download("Download as a cube"), engine="h5netcdf")
    assert np.argwhere(history.state.values[0] == 0).tolist() == [[7, 20]]
    assert '"paper": -1.5' in history.scenario


def test_a_node_of_an_uploaded_network_is_explained_by_its_name(visit):
    tab = visit("lab").at(0)
    tab.unfold("Start from a file")
    tab.choose("A table holds", "A network: links or GraphML")
    links = "".join(f"<b>hub</b>,{leaf}\n" for leaf in "abcdefgh").encode()
    tab.labelled("Start file").set_input_files({"name": "star.csv", "mimeType": "text/csv", "buffer": links})
    tab.shows("On the network of star.csv")
    tab.press("Step")
    tab.at(1).page.locator(".gk-field").click(button="right")
    tab.shows("Node <b>hub</b> in generation 1")


def test_a_rule_that_the_command_names_has_its_fields_and_its_numbers_as_colours(visit, results):
    with serving("dashboard", results, "--rule", VOTER) as server:
        tab = visit("lab", server).at(0)
        tab.choose("Model", "voter.py")
        tab.enter("Openness", 0)
        tab.enter("Generation", 3)
        tab.at(3).choose("Colouring", "Heard_0")
        tab.shows("1 or more")
        tab.page.mouse.click(*tab.point((4, 5), 100), button="right")
        tab.shows("Its doubt stayed at")
        history = xr.load_dataset(tab.download("Download as a cube"), engine="h5netcdf")
        tab.page.goto("about:blank")
    assert (history.state[0] == history.state[3]).all()
    assert history.numbers[3, ..., 1:].sum() == 3 * 100**2
    assert gridkin.verify(history)
