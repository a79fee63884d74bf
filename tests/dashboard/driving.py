"""A dashboard in a process of its own, and a headless Chromium to use it. The benchmark shares these."""

import io
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from gridkin.core.pictures import channels
from gridkin.history.recording import record_to_file
from gridkin.models import parse_model
from gridkin.scenario.resolving import resolve

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
COLOURS = channels([kind.colour for kind in parse_model({"model": "dilemma", "generations": 0}).presentation.kinds])
PATIENCE = 90  # seconds: the first use of a model compiles its kernels
expect.set_options(timeout=1000 * PATIENCE)


class Server(NamedTuple):
    url: str
    process: subprocess.Popen
    token: str = ""

    def link(self, path):
        """As the command prints it."""
        return f"{self.url}/{path}" + (f"{'&' if '?' in path else '?'}token={self.token}" if self.token else "")


def record(path, **keys):
    record_to_file(resolve(keys), path)
    return path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def listening(command, port, **options):
    with subprocess.Popen(command, **{"stdout": subprocess.DEVNULL} | options) as process:
        try:
            deadline = time.monotonic() + PATIENCE
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                assert process.poll() is None, f"{command} stopped"
                assert time.monotonic() < deadline, f"{command} did not start"
                time.sleep(0.05)
            yield Server(f"http://127.0.0.1:{port}", process)
        finally:
            process.terminate()


@contextmanager
def serving(*words, module="gridkin", port_option="--port", **options):
    command = [sys.executable, "-m", module, *map(str, words), port_option, str(port := free_port())]
    with listening(command, port, stdout=subprocess.PIPE, **options) as server:
        link = next(line for line in server.process.stdout if line.startswith(b"The dashboard is at "))
        yield server._replace(token=link.decode().strip().partition("token=")[2])


@contextmanager
def chromium(path):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


class Tab:
    """A page, with the things that a user does there."""

    def __init__(self, context, url):
        self.page, self.errors = context.new_page(), []
        self.page.set_default_timeout(1000 * PATIENCE)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.player = self.page.locator(".gk-root")
        self.page.goto(url)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def labelled(self, label):
        return self.page.get_by_label(label, exact=True).and_(self.page.locator("input, select"))

    def enter(self, label, text):
        self.labelled(label).fill(str(text))
        self.labelled(label).press("Enter")

    def choose(self, label, option):
        self.labelled(label).select_option(label=option)

    def filter(self, label, option):
        """In one of Streamlit's lists."""
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option", name=option, exact=True).click()
        self.page.keyboard.press("Escape")

    def follow(self, name):
        """A link in the page."""
        self.page.locator("a.gk-link", has_text=name).click()

    def go_to(self, page):
        """By the bar at the top."""
        self.page.get_by_test_id("stTopNavLink").filter(has_text=page).click()

    def unfold(self, title):
        self.page.locator("summary").get_by_text(title, exact=True).click()

    def download(self, name, within=None):
        with self.page.expect_download() as download:
            (within or self.page).get_by_role("button", name=name).last.click()
        return download.value.path()

    def shows(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def warns(self, text):
        expect(self.page.get_by_role("alert").filter(has_text=text)).to_be_visible()

    def has_address(self, pattern):
        expect(self.page).to_have_url(re.compile(pattern))

    def at(self, generation):
        expect(self.player).to_have_attribute("data-generation", str(generation))
        return self

    def counts(self, text, side=0):
        expect(self.page.locator(".gk-counts").nth(side)).to_contain_text(text)

    def point(self, cell, size, side=0):
        box = self.page.locator(".gk-field").nth(side).bounding_box()
        return box["x"] + (cell[1] + 0.5) * box["width"] / size, box["y"] + (cell[0] + 0.5) * box["height"] / size

    def drag(self, first, last, size):
        self.page.mouse.move(*self.point(first, size))
        self.page.mouse.down()
        self.page.mouse.move(*self.point(last, size))
        self.page.mouse.up()

    def click_plotted(self, target, across=0.5):
        """A point, a heatmap or a lattice of a figure."""
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        self.page.mouse.move(x := box["x"] + across * box["width"], y := box["y"] + box["height"] / 2, steps=3)
        expect(self.page.locator(".gk-linked, .gk-snapshot:hover")).to_have_count(1)
        self.page.mouse.click(x, y)

    def seen(self, size, side=0):
        """The colour on the screen at the middle of each cell."""
        box = self.page.locator(".gk-field").nth(side).bounding_box()
        pixels = np.asarray(Image.open(io.BytesIO(self.page.screenshot())).convert("RGB"))
        middles = (np.arange(size) + 0.5) / size
        rows, columns = box["y"] + middles * box["height"], box["x"] + middles * box["width"]
        return pixels[np.ix_(rows.astype(int), columns.astype(int))]


def ten_boards(open_tab):
    """Ten labs at once, each with the number of cells that has been painted in it."""
    boards = [(open_tab("lab"), painted) for painted in range(1, 11)]
    for tab, painted in boards:
        tab.at(0).drag((3, 1), (3, painted), 30)
    return boards
