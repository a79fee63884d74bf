"""`python -m benchmarks.dashboard [--minutes 10] [--brief]`: the dashboard's speed and memory, in headless Chromium."""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pandas as pd
import psutil
from playwright.sync_api import expect

from tests.dashboard.driving import QUIET, Tab, chromium, free_port, listening, record, serving, ten_boards

# From the slider's event until the browser has painted the new picture, with a hand's pause between moves.
SEEK = """async (generations) => {
  const [root, slider] = [".gk-root", ".gk-slider"].map((name) => document.querySelector(name));
  const times = [];
  for (const generation of generations) {
    const drawn = new Promise((resolve) => new MutationObserver((_, observer) => {
      if (root.dataset.generation == generation) resolve(observer.disconnect());
    }).observe(root, { attributes: true }));
    const start = performance.now();
    slider.value = generation;
    slider.dispatchEvent(new Event("input"));
    await drawn;
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    times.push(performance.now() - start);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return times;
}"""
# Only a generation that is on show when the browser paints counts as drawn.
RATE = """async (seconds) => {
  const [root, drawn, start] = [document.querySelector(".gk-root"), new Set(), performance.now()];
  while (performance.now() - start < 1000 * seconds) {
    await new Promise(requestAnimationFrame);
    drawn.add(root.dataset.generation);
  }
  return (drawn.size - 1) / seconds;
}"""
RUNS = 5000


def seeking(tab, generations):
    times = tab.page.evaluate(SEEK, generations)
    return f"{statistics.median(times):.0f} ms; 95% within {statistics.quantiles(times, n=20)[-1]:.0f} ms"


def play(tab, button, speed):
    tab.labelled("Speed").select_option(str(speed))
    tab.press(button)
    return tab


def lab(open_tab, model):
    tab = open_tab("lab").at(0)
    if model == "life":
        tab.choose("Model", "Life with natural selection")
        tab.counts("Alive: 750", side=1)
        tab.enter("Size", 200)
        expect(tab.player).to_have_attribute("data-revision", "2")
        tab.enter("Starting count", 12_000)
        tab.counts("Alive: 12,000")
    else:
        tab.choose("Experiment", "Chaos")
        expect(tab.player).to_have_attribute("data-revision", "1")
    tab.press("Step")  # which loads the kernels
    return tab.at(1)


def speeds(open_tab, last, seconds):
    for run, side, target in (("small", 200, 70), ("life", 200, 70), ("large", 1024, 120)):
        tab, model = open_tab(f"replay?run={run}.nc").at(0), "Life" if run == "life" else "dilemma"
        expect(tab.player).to_have_attribute("data-plots", "complete")
        yield f"Slider to picture, {model}, {side}²", seeking(tab, list(range(1, 41))), f"{target} ms"
        if run == "large":
            jumps = random.Random(0).sample(range(41, last + 1), 20)
            yield f"Jump within {last:,} generations, {side}²", seeking(tab, jumps), "500 ms"
        else:
            rate = play(tab, "Play", 60).page.evaluate(RATE, seconds)
            yield f"Replay, {model}, {side}²", f"{rate:.0f} frames a second", "15"
        tab.page.close()
    for model, name in (("dilemma", "dilemma"), ("life", "Life beside Conway's")):
        tab = play(lab(open_tab, model), "Start", 60)
        yield f"Lab, {name}, 200²", f"{tab.page.evaluate(RATE, seconds):.0f} frames a second", "15"
        tab.page.close()


@contextmanager
def unwatched(browser_type, server, folder, start):
    """A Chromium of its own, left playing with no driver attached: a driver makes it keep a copy of every response."""
    port = free_port()
    flags = [*QUIET, "--headless", "--no-first-run", "--window-size=1440,1000", f"--user-data-dir={folder / str(port)}"]
    flags += [f"--remote-debugging-port={port}", *["--no-sandbox"] * (os.geteuid() == 0), "about:blank"]
    with listening([shutil.which("chromium"), *flags], port, stderr=subprocess.DEVNULL) as own:

        def generation():
            with closing(browser_type.connect_over_cdp(own.url)) as browser:
                page = next(page for page in browser.contexts[0].pages if page.url.startswith(server.url))
                return int(page.locator(".gk-root").get_attribute("data-generation"))

        with closing(browser_type.connect_over_cdp(own.url)) as browser:
            start(lambda path: Tab(browser.contexts[0], server.link(path)))
        yield psutil.Process(own.process.pid), generation


def memory(browser_type, server, folder, minutes):
    """A replay and a lab play at once. The first tenth of the time is a warm-up, in which the checkpoints fill."""
    starts = {
        "Browser memory in replay": lambda open_tab: play(open_tab("replay?run=long.nc").at(0), "Play", 30),
        "Browser memory in the lab": lambda open_tab: play(lab(open_tab, "life"), "Start", 60),
    }
    with ExitStack() as stack:
        browsers = {name: stack.enter_context(unwatched(browser_type, server, folder, s)) for name, s in starts.items()}
        watched = {"Server memory": (psutil.Process(server.process.pid), None), **browsers}
        readings = {name: [] for name in watched}
        for _ in range(20):
            time.sleep(3 * minutes)
            for name, (process, _) in watched.items():
                family = [process, *process.children(recursive=True)]
                readings[name].append(sum(one.memory_full_info().uss for one in family) / 2**20)
        for name, (_, generation) in watched.items():
            thirds = " → ".join(f"{statistics.median(readings[name][first : first + 6]):.0f}" for first in (2, 8, 14))
            reached = f", over {generation():,} generations" if generation else ""
            yield f"{name}, in thirds of {minutes:g} minutes of play", f"{thirds} MB{reached}", "flat"


def ten_tabs(open_tab):
    boards = ten_boards(open_tab)
    for tab, painted in boards:
        tab.counts(f"Lemming (cooperator): {painted} ")
        play(tab, "Start", 1)
    for tab, _ in boards:
        expect(tab.player).not_to_have_attribute("data-generation", "0")
        assert not tab.errors
        tab.page.close()
    yield "Ten tabs at once", "each plays its own board", "no crash"


def listing(context, folder, in_study):
    """The first sight of the table, in a tab that is open already, on a server that has never read these files."""
    (runs := folder / "runs").mkdir(parents=True)
    with serving("dashboard", folder) as server:
        tab = Tab(context, server.link("figures"))
        expect(tab.page.get_by_text("No studies here yet")).to_be_visible()
        record(runs / "0.nc", model="dilemma", size=50, generations=100, record_every=10)
        for number in range(1, RUNS):
            os.link(runs / "0.nc", runs / f"{number}.nc")
        if in_study:
            rows = [(1 + n // 10 / 500, n % 10, n, "dilemma", n / RUNS, "none", f"runs/{n}.nc") for n in range(RUNS)]
            columns = ["payoff.T", "replicate", "seed", "model", "cooperator_fraction", "outcome", "cube"]
            pd.DataFrame(rows, columns=columns).to_csv(folder / "runs.csv", index=False)
        start = time.perf_counter()
        tab.go_to("Runs")
        tab.page.wait_for_function("document.querySelector('[data-testid=stDataFrame] canvas td')")
        took = time.perf_counter() - start
        expect(tab.page.get_by_text(f"{RUNS:,} of {RUNS:,} runs")).to_be_visible()
        tab.page.close()
    yield f"List of {RUNS:,} {'runs of a study' if in_study else 'loose cubes'}", f"{took:.2f} s", "2 s"


def table(folder, minutes, brief):
    last, seconds = (80, 2) if brief else (2000, 8)
    record(folder / "runs" / "small.nc", model="dilemma", size=200, generations=1000)
    record(folder / "runs" / "life.nc", model="life", size=200, generations=1000)
    record(folder / "runs" / "large.nc", model="dilemma", size=1024, generations=last)
    record(folder / "runs" / "long.nc", model="dilemma", size=200, generations=int(2400 * minutes) + 2000)
    with chromium(shutil.which("chromium")) as browser:
        context = browser.new_context(viewport={"width": 1440, "height": 900})
        with serving("dashboard", folder / "runs") as server:

            def open_tab(path):
                return Tab(context, server.link(path))

            yield from speeds(open_tab, last, seconds)
            yield from memory(browser.browser_type, server, folder, minutes)
            yield from ten_tabs(open_tab)
        yield from listing(context, folder / "study", in_study=True)
        yield from listing(context, folder / "loose", in_study=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10, help="how long to watch the memory")
    parser.add_argument("--brief", action="store_true", help="short runs, to check that the benchmark works")
    options = parser.parse_args()
    if not shutil.which("chromium"):
        parser.exit(1, "chromium is not on PATH\n")
    print("| Measure | Result | Target |\n|---|---|---|")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for row in table(Path(scratch), options.minutes, options.brief):
            print(f"| {' | '.join(row)} |", flush=True)
