"""A rule's run is what its text says: beside the built-in games, beside plain calculations, and uncompiled."""

import math
import os
import subprocess
import sys

import numpy as np
import pytest
import xarray as xr
from scipy import stats

import gridkin
from gridkin.core.bundle import ROOT
from tests.scenarios import LONERS, NETWORKS

EXAMPLES = sorted((ROOT / "examples").glob("*.py"))
TIMINGS = ["random_sequential", "synchronous", "continuous"]
POPULATIONS = [
    {"size": [9, 300], "boundary": "fixed", "neighbourhood": "moore", "self_interaction": True},
    {"size": 12, "neighbourhood": "hexagonal", "radius": 2, "score": "mean"},
    {"size": 15, "initial": {"shares": {"cooperator": 0.3, "defector": 0.3, "loner": 0.2}}},
    *({"network": {"kind": kind, **keys}} for kind, keys in NETWORKS.items()),
]


def assert_same_history(first, second):
    names = [name for name in ("state", "numbers", "population") if name in first]
    xr.testing.assert_equal(first[names], second[names])
    assert not first.state[0].equals(first.state[-1])


@pytest.mark.parametrize("timing", TIMINGS[:2])
def test_the_fermi_example_is_the_built_in_rule_on_every_population(timing):
    for population in POPULATIONS:
        keys = LONERS | population | {"timing": timing, "noise": 0.7, "generations": 8, "seed": 3}
        assert_same_history(gridkin.simulate(keys | {"model": ROOT / "examples/fermi.py"}), gridkin.simulate(keys))


@pytest.mark.parametrize("timing", TIMINGS)
def test_a_score_of_ones_own_goes_through_the_built_in_updates(rule, timing):
    """These payoffs are exact as floats, so that ties are the same."""
    text = """
    PAYOFF = [[0, 0, 0], [0, 1, 0.25], [0, 1.5, 0]]
    def score(me): return sum(PAYOFF[me.strategy][other.strategy] for other in me.neighbours)
    """
    for update in ("best", "fermi", "proportional", "death_birth"):
        start = {"shares": {"cooperator": 0.6, "defector": 0.3}}
        keys = rule(text, update=update, timing=timing, selection=0.5, mutation=0.01, size=14, initial=start)
        built_in = gridkin.simulate(keys | {"model": "game", "payoff": [[1, 0.25], [1.5, 0]]})
        assert_same_history(history := gridkin.simulate(keys), built_in)
        xr.testing.assert_allclose(gridkin.summarize(history).mean_payoff, gridkin.summarize(built_in).mean_payoff)


def test_payoff_may_come_from_public_goods(rule):
    keys = rule("game = 'public_goods'\ndef score(me): return 2 * me.payoff", r=4, noise=1, size=20)
    assert_same_history(gridkin.simulate(keys), gridkin.simulate(keys | {"model": "public_goods", "noise": 0.5}))


def test_under_the_synchronous_timing_all_see_the_generation_before(rule):
    text = """
    numbers = {"heat": 0, "seen": [0, 0, 0, 0]}
    def start(me): me.heat = me.site ** 2
    def update(me, flow: float = 0.5, flips: bool = True):
        me.heat = flow * sum(other.heat for other in me.neighbours)
        me.seen[:3] = me.count(1), me.total(1), me.generation
        if flips and all(other.strategy == 1 for other in me.neighbours) != (me.count(2) == 2):
            me.strategy = 3 - me.strategy
        me.seen[3] = me.strategy
    """
    history = gridkin.simulate(rule(text, timing="synchronous", flow=0.25, size=[5, 6]))

    def around(field):
        return sum(np.roll(field, step, axis) for step in (1, -1) for axis in (0, 1))

    state, heat = history.state.values[0], np.arange(30.0).reshape(5, 6) ** 2
    for generation in range(1, 4):
        first = around(state == 1)
        heat, total, state = around(heat) / 4, (state == 1).sum(), np.where(first % 2 | (first == 0), state, 3 - state)
        assert (history.state[generation] == state).all()
        expected = np.broadcast_arrays(heat, first, total, generation, state)
        assert (history.numbers[generation] == np.stack(expected, axis=-1)).all()


@pytest.mark.parametrize("timing", ["random_sequential", "continuous"])
def test_a_swap_moves_a_player_with_its_numbers(rule, timing):
    text = """
    numbers = {"home": 0}
    def start(me): me.home = me.site
    def update(me): me.swap(me.neighbours[-1].random_neighbour())
    """
    history = gridkin.simulate(rule(text, timing=timing))
    homes = history.numbers.values[-1].ravel().astype(int)
    assert sorted(homes) == list(range(64)) != list(homes)
    assert (history.state.values[-1].ravel() == history.state.values[0].ravel()[homes]).all()


def test_draws_have_their_distributions_and_are_independent(rule):
    text = """
    numbers = {"x": [0, 0, 0, 0, 0, 0, 0]}
    def update(me):
        me.x[0], me.x[1], me.x[2], me.x[3] = me.random(), me.random(), me.random_normal(), me.random_below(3)
        for index in range(4, 7):
            drawn = me.random_neighbour()
            me.x[index] = [number for number, other in enumerate(me.neighbours) if other == drawn][0]
    """
    draws = gridkin.simulate(rule(text, timing="synchronous", size=100)).numbers.values[1:].reshape(-1, 7).T
    fits = [
        stats.kstest(column, law).pvalue for column, law in zip(draws, ("uniform", "uniform", "norm"), strict=False)
    ]
    fits += [stats.chisquare(np.bincount(draws[n].astype(int), minlength=min(n, 4))).pvalue for n in range(3, 7)]
    assert min(fits) > 1e-4
    assert np.abs(np.corrcoef(draws) - np.eye(7)).max() < 4.5 / math.sqrt(draws.shape[1])


def test_empty_sites_have_turns_only_if_they_may_be_colonised(rule):
    keys = rule("def update(me): me.strategy = 2", timing="synchronous", initial={"shares": {"cooperator": 0.5}})
    vacant, colonised = (gridkin.simulate(keys | {"empty": empty}).state for empty in ("vacant", "colonised"))
    assert (vacant[-1] == 2 * vacant[0]).all()
    assert (colonised[-1] == 2).all()


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_has_the_same_history_uncompiled(rule, path):
    keys = rule(path.read_text() + "compiled = False", generations=6)
    assert_same_history(gridkin.simulate(keys), gridkin.simulate(keys | {"model": path}))


@pytest.mark.parametrize("timing", TIMINGS)
def test_where_python_and_compiled_code_differ_a_rule_does_not(rule, timing):
    text = """
    import numpy as np
    from math import exp, log
    numbers = {"x": [0.5, 0, 0]}
    def start(me): me.x[0] = me.random()
    def score(me): return sum(other.x[0] ** 3 for other in me.neighbours) + 1 / exp(1e4 * me.x[0])
    def update(me):
        me.x[1] += np.exp(me.score) + me.x[0] ** 0.5 + me.x[0] ** 2.0
        me.x[2] = log(me.count(1))
        me.strategy = 1 + int(me.x[1] * 2**50) % 2
    """
    compiled = gridkin.simulate(rule(text, timing=timing))
    assert_same_history(gridkin.simulate(rule(f"{text}compiled = False", timing=timing)), compiled)
    assert np.isneginf(compiled.numbers).any()


def test_uncompiled_it_prints_and_stops_in_the_debugger(rule, cli, tmp_path):
    keys = rule("compiled = False\ndef update(me):\n    print(f'turn of {me.site}')\n    breakpoint()\n    pass")
    (tmp_path / "run.yaml").write_text(f"{{model: {keys['model']}, size: 3, generations: 1, timing: synchronous}}")
    said = cli("run", "run.yaml", "-o", "run.nc", cwd=tmp_path, input="p me.degree * 111\nlist\n" + "c\n" * 9).stdout
    assert all(words in said for words in ("turn of 8", "mine.py(", "444", "def update(me):"))


def test_the_second_start_compiles_nothing(rule, tmp_path):
    """Even with other keys. And two rules that were compiled apart keep their own code."""
    script = """
import sys, gridkin, numba.core.event as event
with event.install_recorder("numba:run_pass") as passes:
    keys = {"generations": 1, "timing": "synchronous"} | eval(sys.argv[1])
    ends = [gridkin.simulate(keys | {"model": name}) for name in sys.argv[2:]]
print(len(passes.buffer) > 0, *(float(end.numbers[-1].max()) for end in ends))
"""
    for name, sign in (("up.py", ""), ("down.py", "-")):
        rule(f"numbers = {{'x': 0}}\ndef f(x): return {sign}x\ndef update(me, by: float = 1): me.x = f(by)", name)

    def start(keys, *names):
        command, environment = [sys.executable, "-c", script, keys, *names], os.environ | {"NUMBA_CACHE_DIR": "cache"}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    assert [start("{}", name) for name in ("up.py", "down.py")] == [["True", "1.0"], ["True", "-1.0"]]
    assert start("{'by': 2, 'size': 5, 'boundary': 'fixed'}", "up.py", "down.py") == ["False", "2.0", "-2.0"]


AS_PYTHON = {
    "len([b for a in me.neighbours for b in a.neighbours if b is not me])": 12,
    "(me.q[0] >= 0) + (me.q[1] >= 0)": 2,
    "np.array([other.degree for other in me.neighbours]).sum()": 16,
    "np.array(me.q).sum() + np.mean([1, 2]) + np.argmax([0.5, 2.0]) + np.exp([0.0]).sum()": 6.5,
    "(0.5 ** np.arange(3)).sum() + (me.q ** 2).sum() + me.degree ** 0.5": 8.75,
    "np.clip(me.degree + 0.5, 0, 1) + np.clip(me.q, 0.5, 1).sum()": 3.5,
    "max(me.neighbours, key=lambda other: other.degree) == me.neighbours[0]": 1,
    "min([3, -2, 2], key=abs)": -2,
    "sorted([(other.degree, other) for other in me.neighbours])[0][1].site == min(o.site for o in me.neighbours)": 1,
    "any(other == me for other in me.neighbours) + 2 * (me.random_neighbour() in [o for o in me.neighbours])": 2,
}


@pytest.mark.parametrize("compiled", [True, False])
def test_usual_python_means_what_it_does_in_python(rule, compiled):
    head = f"import numpy as np\ncompiled = {compiled}\nnumbers = {{'x': {[0] * len(AS_PYTHON)}, 'q': [0, 1, 2]}}\n"
    body = "".join(f"    me.x[{index}] = {line}\n" for index, line in enumerate(AS_PYTHON))
    history = gridkin.simulate(rule(f"{head}def update(me):\n{body}", timing="synchronous", generations=1))
    assert (history.numbers.values[1, ..., :-3] == [*AS_PYTHON.values()]).all()
