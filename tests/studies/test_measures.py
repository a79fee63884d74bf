"""A study's key `measures`, and its questions."""

import networkx as nx
import pandas as pd
import pytest
import xarray as xr

import gridkin
from gridkin.studies.tabulation import tabulate
from tests.studies.running import simulate_all

BORDERS = "import numpy as np\n\n\ndef borders(state):\n    return np.mean(state != np.roll(state, 1, axis=0))\n"
LIFE = "scenario: {model: life, size: 20, generations: 20, record_every: 4}\nreplicates: 2\nburn_in: 10\n"


def table_of(text, folder):
    (path := folder / "study.yaml").write_text(text)
    tabulate(out := folder / "out", simulate_all(path, out)[1])
    return pd.read_csv(out / "runs.csv")


@pytest.mark.parametrize("keep", ["runs", "tables"])
def test_a_measure_is_averaged_after_the_burn_in_and_follows_its_file(keep, tmp_path):
    (own := tmp_path / "mine.py").write_text(BORDERS)
    text = f"{LIFE}keep: {keep}\nmeasures: [shannon_diversity, 'mine.py:borders']"
    row = table_of(text, tmp_path).iloc[1]
    cube = gridkin.simulate(tmp_path / "out", run_id=row["run_id"]).sel(generation=[12, 16, 20])
    assert row["shannon_diversity_mean"] == pytest.approx(gridkin.summarize(cube).shannon_diversity.mean().item())
    borders = (cube.state != cube.state.roll(y=1)).mean(["y", "x"])
    assert (row["borders"], row["borders_mean"]) == pytest.approx((borders[-1].item(), borders.mean().item()))
    assert {"borders_mean_low", "shannon_diversity_mean_high"} <= set(pd.read_csv(tmp_path / "out/means.csv"))
    own.write_text(BORDERS.replace("return", "return 2 *"))
    assert table_of(text, tmp_path)["borders_mean"][1] == pytest.approx(2 * row["borders_mean"])


@pytest.mark.parametrize(
    ("body", "name", "cause"),
    [
        ("return state", "mine.py:f", "must return one number"),
        ("return 1 / 0", "mine.py:f", "line 2"),
        ("return 1", "mine.py:g", "g"),
        ("return 1", "mine.py", "name a function"),
        ("return 1", "shannon", "shannon_diversity"),
    ],
)
def test_a_wrong_measure_is_named(body, name, cause, tmp_path):
    (tmp_path / "mine.py").write_text(f"def f(state):\n    {body}\n")
    with pytest.raises(gridkin.Refusal, match=cause):
        table_of(f"{LIFE}measures: ['{name}']", tmp_path)


def test_a_studys_answers_are_those_of_the_functions(tmp_path):
    keys = {"model": "game", "payoff": [[5, -1], [6, 0]], "update": "death_birth", "selection": 0.05}
    keys["network"] = {"kind": "ring", "nodes": 10}
    row = table_of(f"scenario: {keys}\nfixation: {{trials: 3000}}\ncritical_ratio: true", tmp_path).iloc[0]
    found = gridkin.fixation(keys, trials=3000)
    assert [row[name] for name in ("probability", "fixation_time")] == pytest.approx(
        [found.probability.item(), found.fixation_time.item()]
    )
    assert row["critical_ratio"] == pytest.approx(gridkin.critical_ratio(nx.cycle_graph(10)))
    shown = gridkin.simulate(tmp_path / "out", run_id=row["run_id"])
    assert shown.population.sel(kind="cooperator")[[0, -1]].values.tolist() == [1, 10]


def test_names_with_a_slash_reach_the_dataset(tmp_path):
    sweep = "{vary: {b/c: {values: [2, 3], set: {payoff.T: b/c}}}}"
    table_of(f"scenario: {{model: dilemma, size: 5, generations: 1}}\nsweeps: {{one: {sweep}}}", tmp_path)
    assert xr.load_dataset(tmp_path / "out/runs.nc", group="one").b_over_c.values.tolist() == [2, 3]


def test_a_search_that_finds_no_threshold_names_its_point(tmp_path):
    search = "threshold: {key: payoff.defector.cooperator, between: [1.5, 2]}"
    with pytest.raises(gridkin.Refusal, match=r"noise = 0\.2: between: cooperator dies at both"):
        table_of(f"scenario: {{model: game, payoff: [[1, 0], [1, 0]]}}\nvary: {{noise: [0.2]}}\n{search}", tmp_path)
