"""Fixation trials agree with the exact chain, and each is an ordinary run."""

import itertools

import networkx as nx
import numpy as np
import pytest

import gridkin
from gridkin.core.bundle import ROOT
from gridkin.models.games import trials
from gridkin.scenario.resolving import resolve
from tests.models.test_markov_chains import GAME, exact_chain, one_update_of

DONATION = {"model": "game", "payoff": [[5, -1], [6, 0]], "update": "death_birth", "selection": 0.05, "size": 5}
SCALE_FREE = {"size": None, "network": {"kind": "barabasi_albert", "nodes": 30, "degree": 4}}
TRIALS = 200_000


def absorbed(chain):
    """From one mutant at a random site: the chance to fix, and the mean steps to fixation and to loss."""
    states = list(itertools.product((1, 2), repeat=4))
    start = np.array([state.count(1) == 1 for state in states[1:-1]]) / 4
    visits = np.linalg.inv(np.eye(14) - chain[1:-1, 1:-1])
    fixing, losing = visits @ chain[1:-1, 0], visits @ chain[1:-1, -1]
    return start @ fixing, *(start @ visits @ ending / (start @ ending) for ending in (fixing, losing))


@pytest.mark.parametrize(
    ("update", "timing"),
    [
        *itertools.product(("death_birth", "fermi"), ("random_sequential", "continuous")),
        ("birth_death", "random_sequential"),
        ("fermi", "synchronous"),
    ],
)
def test_the_chance_and_the_times_are_those_of_the_exact_chain(update, timing):
    keys = GAME | {"update": update, "timing": timing}
    model, steps = resolve(keys).model, 1 if timing == "synchronous" else 4
    chance, *times = absorbed(exact_chain(model) if timing == "synchronous" else one_update_of(model))
    found = gridkin.fixation(keys, trials=TRIALS)
    assert found.probability == pytest.approx(chance, abs=4 * np.sqrt(chance * (1 - chance) / TRIALS))
    for name, expected, these in zip(("fixation_time", "loss_time"), times, (found.fixed, ~found.fixed), strict=True):
        error = found.time[these].std().item() / np.sqrt(these.sum().item())
        assert found[name] == pytest.approx(expected / steps, abs=4 * error)


@pytest.mark.parametrize(("kind", "exact"), [("star", 0.181863), ("ring", (1 - 1 / 1.1) / (1 - 1.1**-10))])
def test_a_mutant_of_constant_fitness(kind, exact):
    keys = {"model": "game", "payoff": [[1.1, 1.1], [1, 1]], "score": "mean", "update": "birth_death", "selection": 1}
    found = gridkin.fixation(keys | {"network": {"kind": kind, "nodes": 10}}, trials=TRIALS)
    assert found.probability == pytest.approx(exact, abs=0.0035)
    assert found.probability_high - found.probability_low == pytest.approx(0.0033, abs=0.0003)


@pytest.mark.parametrize("changes", [{}, SCALE_FREE, {"score": "mean", "selection": 0.4}])
@pytest.mark.parametrize("mutant", ["cooperator", "defector"])
def test_the_quick_form_and_the_threads_change_no_trial(changes, mutant, monkeypatch):
    quick = gridkin.fixation(DONATION, mutant, 3000, changes=changes, threads=2)
    monkeypatch.setattr(trials, "_graph_of", lambda *_: None)
    assert gridkin.fixation(DONATION, mutant, 3000, changes=changes, threads=1).identical(quick)
    assert quick.fixations > 0


@pytest.mark.parametrize("changes", [{}, SCALE_FREE, {"update": "birth_death"}])
def test_a_trial_replays_as_a_cube(changes):
    found = gridkin.fixation(DONATION, trials=500, changes=changes)
    for trial in (found.fixed.values.argmax(), found.time.where(~found.fixed).to_series().idxmax()):
        cube = gridkin.fixation_trial(DONATION, int(trial), changes=changes)
        mutants, sites = cube.population.sel(kind="cooperator").values, cube.state[0].size
        assert (mutants[0], mutants[-1]) == (1, sites if found.fixed[trial] else 0)
        assert len(mutants) - 1 == np.ceil(found.time[trial])
        assert 0 < mutants[-2] < sites
        assert gridkin.verify(cube)


def test_a_rule_of_your_own_has_the_trials_of_the_built_in_one():
    keys = {"payoff": [[1, 0], [1.02, 0]], "size": 4, "noise": 0.5}
    own = gridkin.fixation(keys | {"model": ROOT / "examples/fermi.py"}, trials=2000)
    built_in = gridkin.fixation(keys | {"model": "game"}, trials=2000)
    assert own.probability_low < built_in.probability_high
    assert built_in.probability_low < own.probability_high < 0.2


def test_unfinished_trials_are_told_and_widen_the_interval():
    with pytest.warns(UserWarning, match="trials reached the cap of 2 generations"):
        cut = gridkin.fixation(DONATION, trials=2000, cap=2)
    whole = gridkin.fixation(DONATION, trials=2000)
    assert cut.unfinished == (whole.time > 2).sum() > 0
    assert cut.probability_low < whole.probability < cut.probability_high


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"mutation": 0.1}, "mutation"),
        ({"size": None, "network": nx.Graph([(0, 1), (2, 3)])}, "falls into 2 parts"),
        ({"strategies": ["a", "b", "c"], "payoff": np.eye(3).tolist()}, "two"),
    ],
)
def test_a_question_with_no_answer_is_refused(changes, cause):
    with pytest.raises(gridkin.Refusal, match=cause):
        gridkin.fixation(DONATION, changes=changes)


def test_the_command_gives_the_same(cli, tmp_path):
    (path := tmp_path / "game.yaml").write_text(str(DONATION))
    found = gridkin.fixation(DONATION, trials=1000)
    assert f"{found.fixations.item()} of 1,000 trials fixed" in cli("fixation", path, "--trials", "1e3").stdout
    cli("fixation", path, "--trial", 7, "-o", tmp_path / "trial.nc")
    assert gridkin.frame(tmp_path / "trial.nc", 1).equals(gridkin.frame(gridkin.fixation_trial(DONATION, 7), 1))
