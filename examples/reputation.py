"""Reputation: it grows while a player cooperates, and adds to its score. Players imitate by the Fermi rule."""

import math

from gridkin import Chance

strategies = ["cooperator", "defector"]
COOPERATOR = 1
numbers = {"reputation": 0.5}
defaults = {"payoff": [[1, 0], [1.1, 0]]}


def score(me, worth: float = 0.6):
    """worth: what a perfect reputation adds to the payoff."""
    return me.payoff + worth * me.reputation


def update(me, forgetting: Chance = 0.1, noise: float = 0.1):
    """
    forgetting: the weight of the latest turn in a reputation.
    noise: the larger, the less the scores matter.
    """
    me.reputation += forgetting * ((me.strategy == COOPERATOR) - me.reputation)
    other = me.random_neighbour()
    if other.strategy in (me.strategy, 0):
        return
    if me.random() < 1 / (1 + math.exp((me.score - other.score) / noise)):
        me.strategy = other.strategy
