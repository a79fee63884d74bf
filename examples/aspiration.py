"""Aspiration updating: a player looks at nobody else, and is likely to switch if it scores less than it aspires to."""

import math

from gridkin import Chance

strategies = ["cooperator", "defector"]
COOPERATOR, DEFECTOR = 1, 2
numbers = {"aspiration": 0.0}
ranges = {"aspiration": [0, 4]}
defaults = {"payoff": [[1, 0], [1.2, 0]]}


def start(me, expected: float = 1.5, spread: float = 0.2):
    """
    expected: the mean of the first aspirations.
    spread: their standard deviation.
    """
    me.aspiration = expected + spread * me.random_normal()


def update(me, noise: float = 0.1, learning: Chance = 0.0):
    """
    noise: the larger, the less the score matters.
    learning: how far the aspiration moves towards the score in each turn.
    """
    surplus = me.score - me.aspiration
    me.aspiration += learning * surplus
    if me.random() < 1 / (1 + math.exp(surplus / noise)):
        me.strategy = DEFECTOR if me.strategy == COOPERATOR else COOPERATOR
