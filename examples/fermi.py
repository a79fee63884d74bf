"""The Fermi rule: a player copies a random neighbour, and is more likely to if that one scores more."""

import math

defaults = {"payoff": [[1, 0], [1.02, 0]]}


def update(me, noise: float = 0.1):
    """noise: the larger, the less the scores matter."""
    other = me.random_neighbour()
    if other.strategy == me.strategy or other.strategy == 0:
        return
    if me.random() < 1 / (1 + math.exp((me.score - other.score) / noise)):
        me.strategy = other.strategy
