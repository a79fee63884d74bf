"""A beginner's mistakes get the line and a plain reason, and never a wrong run."""

import pytest

import gridkin

HEAD = """import math
import numpy as np
numbers = {"mood": 0, "q": [[0, 0], [0, 0]]}
defaults = {"payoff": [[1, 0], [1.1, 0]]}
WEIGHTS, NAMES = [1, 2], {"a": 1}
"""
IN_UPDATE = {
    "x = me.scores": "a site has no 'scores'; did you mean 'score'?",
    "x = me.random_neighbor()": "did you mean 'random_neighbour'?",
    "me.moods = 1": "'moods' is not in `numbers`",
    "me.score = 1": "score cannot be set",
    "me.site = 1": "site cannot be set",
    "me.q *= 0.9": "`me.q[:] = ...`",
    "me.mood = rate": "name 'rate' is not defined",
    "me.mood = me.q[me.mood, 0]": "for a float, write int(...)",
    "me.mood = me.mood[0]": "a float cannot take an index",
    "me.mood = me.random < 0.5": "a function with no () after it",
    "me.strategy = me.random_neighbour()": "a site stands where a number is needed",
    "me.mood = me.neighbours.score": "a list of sites has no 'score'",
    "x = [0, 0]; x[0] += me.payoff": "start it with floats",
    "x = [1, 1]; x[0] /= 2": "start it with floats",
    "me.strategy = me.random() < 0.5": "not true, false or a fraction",
    "me.strategy = 1.9": "not true, false or a fraction",
    "me.mood = me.random_below(2.5)": "needs a whole number",
    "me.mood = (me.degree * 5) ** 16": "write the base as a float",
    "w = np.exp(me.q + 1000); x = w / w.sum()": "not a number (NaN)",
    "x = math.sqrt(-me.degree)": "not a number (NaN)",
    "me.mood = math.inf - math.inf": "not a number (NaN)",
    "me.stratgy = 1": "did you mean 'strategy'?",
    "me.mood = NAMES[0]": "NAMES cannot be compiled",
    "x = me if me.mood else 1.5; me.mood = x": "a site in one place and a float in another",
    "WEIGHTS[0] = 3": "only `numbers` last between turns",
    "me.mood = me.q[2, 0]": "index 2 is out of bounds",
    "me.q[0, me.strategy + 1] = 1": "out of bounds",
    "me.mood = WEIGHTS[me.strategy]": "index 2 is out of bounds",
    "me.mood = [1, 2][me.degree]": "index out of range",
    "me.mood = me.neighbours[4].score": "no neighbour of that number",
    "me.mood = 1 / me.count(0)": "division by zero",
    "me.mood = 2 ** -me.degree": "write the base as a float",
    "me.strategy = 3": "there is no strategy of that number",
    "me.strategy = 257": "there is no strategy of that number",
    "me.mood = me.count(-1)": "there is no strategy of that number",
    "me.mood = me.strategy == 'defector'": "0 is empty, 1 is the first strategy",
    "return 2": "update returns nothing",
    "me.mood = np.random.random()": "use me.random()",
    "import random": "use me.random()",
    "from numpy.random import rand": "use me.random()",
    "import time": "may import only math and numpy",
    "me.mood = np.loadtxt(WEIGHTS)": "write the values into this file",
    "me.mood = np.empty(1)[0]": "use np.zeros",
    "global WEIGHTS": "keeps nothing between turns",
    "update(me.random_neighbour())": "gridkin calls update itself",
    "if me.mood > 1 me.mood = 0": "this is not Python",
}
IN_SCORE = {
    "return me.score": "use payoff",
    "return me.random()": "a score may only look",
    "me.mood = 1; return 1": "a score changes nothing",
    "me.q[0, 0] = 1; return 1": "a score changes nothing",
    "return me.q[me.strategy, 0]": "index 2 is out of bounds",
}


def refusal(keys):
    with pytest.raises(gridkin.Refusal) as caught:
        gridkin.simulate(keys)
    return str(caught.value)


@pytest.mark.parametrize(
    ("function", "line", "reason"),
    [("update", *case) for case in IN_UPDATE.items()] + [("score", *case) for case in IN_SCORE.items()],
)
def test_a_wrong_line_is_named(rule, function, line, reason):
    said = refusal(rule(f"{HEAD}def {function}(me):\n    y = me.payoff\n    {line}\n"))
    assert said.startswith("mine.py, line 8: "), said
    assert said.endswith(f" The line is: {line}")
    assert reason in said


@pytest.mark.parametrize("line", ["me.mood = me.scores", "me.moods = 1", "WEIGHTS[0] = 3", "me.q[2, 0] = 1"])
def test_a_rule_that_is_not_compiled_has_the_same_errors(rule, line):
    text = f"{HEAD}def update(me):\n    y = me.payoff\n    {line}\n"
    assert refusal(rule(text + "compiled = False")) == refusal(rule(text))


@pytest.mark.parametrize("line", ["return table[3]", "return table.bad"])
def test_the_line_may_be_in_a_function_that_the_rule_calls(rule, line):
    text = f"{HEAD}def third(table):\n    {line}\ndef update(me):\n    me.mood = third(me.q[0]) + me.payoff\n"
    assert refusal(rule(text)).startswith("mine.py, line 7: ")


@pytest.mark.parametrize("use", ["me.strategy = richer.strategy", "gain += 1", "x = [gain for _ in me.neighbours]"])
def test_a_variable_that_was_never_set_is_an_error(rule, use):
    loop = "for other in me.neighbours:\n        if other.score > me.score:\n            richer, gain = other, 1"
    said = refusal(rule(f"{HEAD}def update(me):\n    {loop}\n    {use}\n"))
    assert said.startswith("mine.py, line 10: ")
    assert "is read before it is set" in said


UPDATE = "def update(me):\n    pass\n"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("x = 1", "a rule needs a function named score or update"),
        ("def update(me, rate): pass", "line 1: a parameter needs a type and a default"),
        ("def update(me, rate: str = 'a'): pass", "the type of rate is not known"),
        ("def update(me, rate: int = 0.5): pass", "the default of rate does not fit"),
        ("def update(me, rate: float = 1 / 3): pass", "out in full"),
        ("def update(me, size: int = 3): pass", "the parameter size has the name of a scenario's key"),
        ("def update(me, k: int = 3, K: float = 1): pass", "are one key"),
        ("def update(me, a: int = 3): pass\ndef start(me, a: int = 4): pass", "must be declared alike"),
        ("def update(): pass", "give it the site"),
        (f"{UPDATE}def scores(me): return 1", "did you mean 'score'?"),
        (f"{UPDATE}default = {{'size': 5}}", "did you mean 'defaults'?"),
        (f"{UPDATE}strategies = ['a']", "give from 2 to 16 names"),
        (f"{UPDATE}strategies = ['a', 'a']", "is repeated"),
        (f"{UPDATE}numbers = {{'q': [[0], [0, 0]]}}", "line 3: numbers.q: expected a number, or a table"),
        (f"{UPDATE}numbers = {{'score': 0}}", "the name 'score' is taken"),
        (f"{UPDATE}numbers = {{'q': {[0] * 65}}}", "past the limit of 64"),
        (f"{UPDATE}ranges = {{'q': [0, 1]}}", "not one of the numbers"),
        (f"{UPDATE}defaults = {{'sise': 5}}", "did you mean 'size'?"),
        (f"{UPDATE}defaults = {{'initial': {{'file': 'a.rle'}}}}", "initial.file cannot be given here"),
        ("numbers = {'q': [0, 0]}\ndef update(me): me.q[1] = 1e999 * me.q[0]", "q_1 is not a number"),
        (f"{UPDATE}X = 1 / 0", "line 3: division by zero"),
        (f"{UPDATE}#{'x' * 40_000}", "past the limit of 32,768 characters"),
        ("def score(me): return me.payoff", "payoff: this key is required"),
        ("def score(me):\n    if me.strategy == 1:\n        return 1", "must return a number"),
        ("def score(me): return me", "must return a number"),
    ],
    ids=lambda value: value[:60],
)
def test_a_wrong_declaration_is_named(rule, text, reason):
    assert reason in refusal(rule(text))


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("other.strategy = 1", "line 4: when all sites are updated at once"),
        ("other.mood = 1", "line 4: when all sites are updated at once"),
        ("me.swap(other)", "line 4: when all sites are updated at once"),
        ("other.q[0] = me.site + 1", "each may change only its own tables"),
    ],
)
def test_under_the_synchronous_timing_a_site_changes_only_itself(rule, line, reason):
    text = f"numbers = {{'mood': 0, 'q': [0]}}\ndef update(me):\n    other = me.random_neighbour()\n    {line}"
    assert reason in refusal(rule(text, timing="synchronous"))


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"update": "replicator"}, "does not work with a score of your own"),
        ({"update": "proportional"}, "negative weight"),
        ({"update": "death_birth", "selection": 0.6}, "negative weight"),
        ({"loss": "much"}, "loss: expected a number"),
        ({"lose": 1}, "did you mean 'loss'?"),
        ({"payoff": [[1, 0], [1, 0]]}, "payoff: unknown key"),
    ],
)
def test_keys_that_do_not_fit_the_rule_are_refused(rule, keys, reason):
    assert reason in refusal(rule("def score(me, loss: float = 1): return -loss", **keys))
