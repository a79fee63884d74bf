import pandas as pd
import pytest
from PIL import Image

import gridkin
from gridkin.dashboard.state import Dashboard
from gridkin.plots.chart import Chart, Heatmap, Link, Mark, Plot, Series, Snapshot
from gridkin.studies.findings import Claim, Findings
from tests.dashboard.driving import Tab, chromium, record, serving
from tests.scenarios import VOTER

MARKUP = "<img src=x onerror=alert(1)> **bold** <b>tag</b>"


def _study(folder):
    """Two runs of a sweep, laid out as the workflow leaves them, with markup in every text."""
    links, rows = [Link(run="runs/low.nc", generation=7), Link(run="runs/high.nc")], []
    for link, temptation in zip(links, (1.2, 1.9), strict=True):
        record(folder / link.run, model="dilemma", size=20, generations=30, record_every=10, payoff={"T": temptation})
        rows.append({"payoff.T": temptation, "note": "=1+1", "replicate": 0, "model": "dilemma", "outcome": "none"})
    record(folder / "runs" / "cached.nc", model="dilemma", size=5, generations=1)
    pd.DataFrame(rows).assign(cube=[link.run for link in links], summary="").to_csv(folder / "runs.csv", index=False)
    series = Series(label=MARKUP, x=[1.2, 1.9], y=[0.9, 0.3], low=[0.8, 0.2], high=[1, 0.4], links=links, style="both")
    labels = {"title": MARKUP, "x_label": MARKUP, "y_label": "f"}
    published = Series(label="published", x=[1.2], y=[0.9], style="points")  # it covers the first point
    plot = Plot(series=[series, published], marks=[Mark(label="published", axis="y", value=0.318)], **labels)
    heatmap = Heatmap(label="f", x=[1.2, 1.9], y=[MARKUP[-10:]], values=[[0.9, 0.3]], links=[links], **labels)
    numbers = {"published": "0.318", "measured": "0.3", "uncertainty": "0.1", "tolerance": "0.1"}
    findings = Findings(
        name="sweep",
        plan="0" * 20,
        title=MARKUP,
        caption=MARKUP,
        citation=MARKUP,
        grade="read",
        theme="After Szabó",
        chart=Chart(rows=[[plot, heatmap], [Snapshot(link=links[0], colouring="nowak_may")]]),
        claims=[Claim(claim=MARKUP, source="read", verdict="reproduced", **numbers)],
    )
    (folder / "findings.json").write_text(findings.model_dump_json())
    (folder / "table.csv").write_text("x,y\n1.2,0.9\n")
    Image.new("RGB", (40, 30)).save(folder / "figure.png")


@pytest.fixture(scope="session")
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def results(tmp_path_factory):
    """A folder of runs, with a cube outside it and a link to that."""
    folder = tmp_path_factory.mktemp("dashboard") / "my results"
    record(folder / "chaos.nc", model="dilemma", size=40, generations=100, seed=1)
    record(folder / "life.nc", model="life", size=30, generations=60, record_every=20)
    record(folder / "toys" / "voter.nc", model=VOTER, size=12, generations=10)
    record(folder / ".hidden" / "draft.nc", model="life", size=5, generations=1)
    (folder / "broken.nc").write_bytes((folder / "life.nc").read_bytes()[:3000])
    (folder / "linked.nc").symlink_to(record(folder.parent / "outside.nc", model="life", size=5, generations=1))
    _study(folder / "sweep")
    record(folder / ".more" / "wide.nc", model="dilemma", size=[20, 400], generations=5)
    gridkin.extend(folder / "chaos.nc", output=folder / ".more/fork.nc", fork_at=40, changes={"payoff.T": 1.3}).close()
    return folder


@pytest.fixture
def dashboard(results):
    dashboard = Dashboard(results)
    yield dashboard
    dashboard.close()


@pytest.fixture(scope="package")
def server(results):
    with serving("dashboard", results) as server:
        yield server


@pytest.fixture(scope="module")
def context(program):
    with chromium(program("chromium")) as browser:
        yield browser.new_context(viewport={"width": 1400, "height": 900})


@pytest.fixture
def visit(context, server):
    """Opens a tab. No tab may meet an error, in the browser or in Python."""
    tabs = []

    def open_tab(path, server=server):
        tabs.append(Tab(context, server.link(path)))
        return tabs[-1]

    yield open_tab
    problems = [(tab.errors, tab.page.get_by_test_id("stException").all_inner_texts()) for tab in tabs]
    for tab in tabs:
        tab.page.close()
    assert problems == [([], [])] * len(tabs)
