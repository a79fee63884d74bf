"""A study's key `figure`."""

import itertools

import numpy as np
import pytest
from matplotlib.text import Text

import gridkin
from gridkin.plots.printing import Look, drawn
from gridkin.studies.analysis import Analysis
from gridkin.studies.plan import plan_study
from gridkin.studies.study import Request, load_study
from tests.studies.running import runs_of_study

SWEEP = """
scenario: {model: dilemma, size: 20, generations: 20, update: fermi}
vary: {payoff.T: [1.1, 1.2, 1.9], noise: {from: 0.01, to: 1, count: 3, log: true}}
replicates: 2
"""


@pytest.fixture(scope="module")
def make(tmp_path_factory):
    """The runs and the chart of a study's text. All share one store."""
    folder = tmp_path_factory.mktemp("figures")

    def make(text):
        (path := folder / "study.yaml").write_text(text)
        runs = runs_of_study(path, folder / "out")
        return runs, Analysis(load_study(path), runs).chart()[0]

    return make


def panels_of(chart):
    return [panel for row in chart.rows for panel in row]


def test_the_default_is_one_panel_in_a_papers_words_and_extinct_runs_count(make):
    runs, chart = make(SWEEP)
    (plot,) = panels_of(chart)
    assert (plot.x_label, plot.y_label) == ("temptation, T", "fraction of cooperators")
    assert [series.label for series in plot.series] == ["noise = 0.01", "noise = 0.1", "noise = 1"]
    expected = runs.table.groupby(["noise", "payoff.T"])["cooperator_fraction_mean"].mean().unstack()
    assert np.array([series.y for series in plot.series]) == pytest.approx(expected.to_numpy())
    assert not runs.table["surviving"].all()
    (shares,) = panels_of(make(f"{SWEEP}figure: {{panels: {{kind: curves, measure: surviving}}}}")[1])
    expected = runs.table.groupby(["noise", "payoff.T"])["surviving"].mean().unstack()
    assert [series.y for series in shares.series] == expected.to_numpy().tolist()


def test_each_kind_of_panel_shows_the_runs_and_simulates_nothing(make):
    runs, _ = make(SWEEP)
    before = {path: path.stat().st_mtime_ns for path in runs.folder.glob("runs/**/*.nc")}
    runs, chart = make(f"""{SWEEP}figure:
      labels: {{payoff.T: $b$}}
      panels:
        - [{{kind: phase_diagram, measure: survivors}}, {{kind: curves, x: noise, measure: mean_payoff_all, at: end}}]
        - {{kind: time_course, where: {{payoff.T: 1.2, noise: 1}}}}
        - {{kind: snapshots, where: {{payoff.T: 1.2, noise: 1}}, generations: [0, 7]}}
        - {{kind: cluster_sizes, where: {{payoff.T: 1.2, noise: 1}}, generations: 0}}
    """)
    phases, curves, course, first, later, sizes = panels_of(chart)
    assert phases.x_label == "$b$"
    assert phases.y == ["0.01", "0.1", "1"]
    assert phases.phases == {"defector": "#d55e00", "cooperator, defector": "#009e73"}
    assert curves.log_x
    cubes = [runs.folder / name for name in runs.where({"payoff.T": 1.2, "noise": 1})["cube"]]
    summaries = [gridkin.summarize(cube, every=1) for cube in cubes]
    assert curves.series[1].y[2] == pytest.approx(
        np.mean([summary.mean_payoff.sel(player="all")[-1] for summary in summaries])
    )
    assert course.series[0].y == pytest.approx(np.mean([one.cooperator_fraction for one in summaries], axis=0))
    assert (first.link.generation, later.link.generation) == (0, 7)
    assert sizes.log_x
    assert sizes.log_y
    assert before == {path: path.stat().st_mtime_ns for path in runs.folder.glob("runs/**/*.nc")}


@pytest.mark.parametrize(("width", "font_size"), [(3.4, 8), (7.2, 12)])
def test_the_figure_has_its_width_and_no_label_overruns(make, width, font_size):
    label = "the share of all players who still cooperate long after the start"
    runs, chart = make(
        f"{SWEEP}figure: {{panels: [[curves, phase_diagram]], labels: {{cooperator_fraction: {label}}}}}"
    )
    with drawn(chart, runs.open_run, Look(width, font_size), "A title " * 12, "") as (figure, _):
        figure.draw_without_rendering()
        assert figure.get_figwidth() == width
        labels = [
            axis.label for ax in figure.findobj(lambda one: hasattr(one, "xaxis")) for axis in (ax.xaxis, ax.yaxis)
        ]
        titles = figure.findobj(lambda one: isinstance(one, Text) and "A title" in one.get_text())
        boxes = [text.get_window_extent() for text in [*labels, *titles] if text.get_text()]
        assert len(boxes) >= 6
        assert all(figure.bbox.padded(1).contains(*corner) for box in boxes for corner in box.corners())
        assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))


@pytest.mark.parametrize(
    ("figure", "cause"),
    [
        ("{panels: {kind: curves, measure: mean_payof}}", "mean_payoff"),
        ("{panels: {kind: curves, x: size}}", "size"),
        ("{panels: {kind: curves, where: {noise: 7}}}", "7"),
        ("{panels: {kind: snapshots, colouring: plaid}}", "plaid"),
        ("{panels: {kind: snapshots, generations: 21}}", "21"),
        ("{panels: {kind: snapshots, log_x: true}}", "does not take"),
        ("{panels: genomes}", "genomes"),
        ("{panels: evidence}", "threshold"),
        ("{panels: {kind: cluster_sizes, of: rats}}", "cooperator"),
        ("{style: gplot}", "ggplot"),
        ("{width: 86}", "give a unit"),
        (r"{title: '$\frac{1}$'}", "frac"),
    ],
)
def test_a_mistake_is_refused_before_any_run(figure, cause, tmp_path):
    (path := tmp_path / "study.yaml").write_text(f"{SWEEP}figure: {figure}")
    with pytest.raises(gridkin.Refusal, match=cause):
        plan_study(Request(path), tmp_path / "out")
