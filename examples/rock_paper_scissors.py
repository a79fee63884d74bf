"""Rock-paper-scissors with mobility, after Reichenbach, Mobilia and Frey (2007). Each species preys on one other."""

strategies = ["rock", "scissors", "paper"]  # each beats the next, and the last beats the first
EMPTY = 0
defaults = {"empty": "colonised", "initial": {"shares": {"rock": 0.25, "scissors": 0.25, "paper": 0.25}}}


def update(me, exchange: float = 0.5):
    """exchange: the rate of swaps. Predation and reproduction each have the rate 1."""
    other = me.random_neighbour()
    event = me.random() * (2 + exchange)
    if event >= 2:
        me.swap(other)
    elif me.strategy == EMPTY:
        return
    elif event < 1 and other.strategy == me.strategy % 3 + 1:
        other.strategy = EMPTY
    elif event >= 1 and other.strategy == EMPTY:
        other.strategy = me.strategy
