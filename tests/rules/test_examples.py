"""Each example does what its text says, and its study runs."""

import numpy as np
import pandas as pd
import pytest

import gridkin
from gridkin.core.bundle import ROOT

EXAMPLES = ROOT / "examples"


def run(name, **keys):
    return gridkin.simulate({"model": EXAMPLES / f"{name}.py"} | keys)


def payoffs(state, temptation):
    cooperators = sum(np.roll(state == 1, step, axis) for step in (1, -1) for axis in (0, 1))
    return np.where(state == 1, 1, temptation) * cooperators


def test_aspiration_follows_the_score_and_decides_who_switches():
    history = run("aspiration", generations=1, timing="synchronous", noise=1e-9, learning=0.25)
    (before, after), (aspired, later) = history.state.values, history.numbers.values[..., 0]
    assert (aspired.mean(), aspired.std()) == pytest.approx((1.5, 0.2), abs=0.01)
    assert later == pytest.approx(0.75 * aspired + 0.25 * payoffs(before, 1.2))
    assert ((before != after) == (payoffs(before, 1.2) < aspired)).all()


def test_reputation_is_a_moving_average_and_saves_cooperators():
    history = run("reputation", generations=5, timing="synchronous", forgetting=0.2)
    expected = 0.5
    for state, reputation in zip(history.state.values, history.numbers.values[1:, ..., 0], strict=False):
        assert reputation == pytest.approx(expected := 0.8 * expected + 0.2 * (state == 1))
    ends = [
        run("reputation", size=50, generations=600, record_every=600, worth=worth).population[-1, 1] for worth in (0, 1)
    ]
    assert ends[0] == 0 < 1000 < ends[1]


def test_q_learners_who_meet_a_constant_payoff_learn_its_discounted_sum():
    """A cooperator earns 4 and a defector 8, whoever is near. So defecting is worth 8 / (1 - 0.5)."""
    keys = {"payoff": [[1, 1], [2, 2]], "discount": 0.5, "exploration": 0.5, "learning": 0.5}
    history = run("q_learning", size=10, generations=2000, record_every=2000, **keys)
    assert history.numbers.values[-1].reshape(-1, 4) == pytest.approx(np.tile([12, 16], (100, 2)))


def test_rock_paper_scissors_has_its_rates_and_its_order():
    """On a complete graph, a prey's share p falls as dp/dt = -r p / (2 + e), where r is that of its predator."""
    keys = {"network": {"kind": "complete", "nodes": 2000}, "generations": 1, "exchange": 18}
    for predator, prey in (("rock", "scissors"), ("scissors", "paper"), ("paper", "rock")):
        runs = [
            run("rock_paper_scissors", **keys, seed=seed, initial={"shares": {predator: 0.5, prey: 0.5}})
            for seed in range(8)
        ]
        change = sum(history.population.diff("step")[0] for history in runs) / 16_000
        assert change.sel(kind=prey) == pytest.approx(-0.25 / 20, abs=0.003)
        assert 0 <= change.sel(kind=predator) < 0.001


def test_the_examples_are_short_and_their_studies_run(cli, tmp_path):
    rules, studies = sorted(EXAMPLES.glob("*.py")), sorted(EXAMPLES.glob("*.yaml"))
    assert max(len(rule.read_text().splitlines()) for rule in rules) <= 40
    assert {rule.stem for rule in rules} == {study.stem for study in studies} | {"rock_paper_scissors"}
    cli("reproduce", *studies, cwd=tmp_path)
    for study in studies:
        assert (tmp_path / "results" / study.stem / "figure.png").is_file()
        assert pd.read_csv(tmp_path / "results" / study.stem / "means.csv")["cooperator_fraction_mean"].std() > 0.01
