"""Studies of several strategies, and on networks."""

import pandas as pd
import pytest
import xarray as xr

import gridkin
from gridkin.studies.analysis import Analysis
from gridkin.studies.tabulation import tabulate
from tests.studies.running import ensemble_from, simulate_all

NAMES = ["rock", "paper", "scissors"]
SCENARIO = "scenario: {model: game, strategies: [rock, paper, scissors], payoff: [[0, -1, 1], [1, 0, -1], [-1, 1, 0]], "


def run(text, folder):
    """Returns runs.csv, and the panels of the default figure."""
    (path := folder / "study.yaml").write_text(text)
    plan, rows = simulate_all(path, out := folder / "out")
    tabulate(out, rows)
    chart, _ = Analysis(plan.study, ensemble_from(out, rows)).chart()
    return pd.read_csv(out / "runs.csv"), [panel for row in chart.rows for panel in row]


@pytest.mark.parametrize("vary", ["{}", "{payoff.rock.scissors: {from: 1, to: 2, step: 1/2}}"])
def test_tables_and_the_figure_have_every_strategy(vary, tmp_path):
    table, panels = run(f"{SCENARIO} size: 12, generations: 10}}\nvary: {vary}\nreplicates: 2", tmp_path)
    assert [series.label for series in panels[0].series] == NAMES
    history, row = xr.load_dataset(tmp_path / "out" / table["cube"][1]), table.iloc[1]
    for name in NAMES:
        fractions = history.population.sel(kind=name).values / 144
        assert (row[f"{name}_fraction"], row[f"{name}_fraction_mean"]) == pytest.approx(
            (fractions[-1], fractions[6:].mean())
        )
        assert row[f"largest_cluster_{name}"] == gridkin.summarize(history).largest_cluster.sel(cluster_kind=name)[-1]
        assert {f"{name}_fraction_mean_low", f"largest_cluster_{name}"} <= set(pd.read_csv(tmp_path / "out/means.csv"))
    assert row["survivors"] == "rock, paper, scissors"


def test_with_two_keys_each_strategy_has_a_panel(tmp_path):
    _, panels = run(f"{SCENARIO} size: 5, generations: 2}}\nvary: {{noise: [0.1, 1], mutation: [0, 0.1]}}", tmp_path)
    assert [panel.y_label.split()[-1] for panel in panels] == NAMES


def test_each_replicate_has_its_own_random_network_beside_a_lattice(tmp_path):
    cases = "{lattice: {}, network: {size: null, network: {kind: random_regular, nodes: 20, degree: 3}}}"
    table, _ = run(f"{SCENARIO} size: 5, generations: 2}}\nvary: {{on: {{cases: {cases}}}}}\nreplicates: 2", tmp_path)
    assert table[["height", "nodes"]].fillna(0).values.tolist() == [[5, 0], [5, 0], [0, 20], [0, 20]]
    first, second = (xr.load_dataset(tmp_path / "out" / cube) for cube in table["cube"][2:])
    assert not first.edges.equals(second.edges)
    assert gridkin.simulate(tmp_path / "out", run_id=table["run_id"][3]).identical(second)


def test_a_network_file_is_kept_with_the_study_and_its_links_decide_the_runs(tmp_path):
    text, edges = f"{SCENARIO} generations: 2, network: {{file: edges.csv}}}}", tmp_path / "edges.csv"
    ids = []
    for links in ("a,b\nb,c\n", "c,b\nb,a\n", "a,c\nb,c\n"):
        edges.write_text(links)
        ids.append(run(text, tmp_path)[0]["run_id"][0])
    assert ids[0] == ids[1] != ids[2]
    edges.unlink()
    assert gridkin.simulate(tmp_path / "out", run_id=ids[2]).edges.values.tolist() == [[0, 2], [1, 2]]
