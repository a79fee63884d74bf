"""Q-learning: a player learns what each next strategy is worth, given the one that it has now."""

from gridkin import Chance

strategies = ["cooperator", "defector"]
numbers = {"q": [[0, 0], [0, 0]]}  # a row for the present strategy, and a column for the next
ranges = {"q": [0, 40]}
defaults = {"payoff": [[1, 0], [1.2, 0]]}


def update(me, learning: Chance = 0.1, discount: Chance = 0.9, exploration: Chance = 0.02):
    """
    learning: how far a value moves towards what the player has just seen.
    discount: the weight of later scores.
    exploration: the chance of a random choice.
    """
    state = me.strategy - 1
    if me.random() < exploration or me.q[state, 0] == me.q[state, 1]:
        action = me.random_below(2)
    else:
        action = me.q[state].argmax()
    me.strategy = action + 1
    target = me.score + discount * me.q[action].max()
    me.q[state, action] += learning * (target - me.q[state, action])
