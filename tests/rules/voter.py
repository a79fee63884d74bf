"""Each voter may adopt a neighbour's opinion. It carries a number and a table, so that the tests meet both."""

strategies = ["aye", "no"]
numbers = {"doubt": 0.5, "heard": [0, 0]}


def start(me):
    me.doubt = me.random()


def update(me, openness: float = 0.5):
    """openness: scales a voter's chance to adopt a neighbour's opinion."""
    other = me.random_neighbour()
    if other.strategy:
        me.heard[other.strategy - 1] += 1
        if me.random() < openness * me.doubt:
            me.strategy = other.strategy
