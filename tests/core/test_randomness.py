from collections import Counter

import numpy as np
from scipy import stats

from gridkin.core.randomness import scatter, scatter_exactly
from tests.reference.chance import Draw, splitmix


def test_the_reference_is_splitmix64():
    # The generator's customary test vector, for the state 1234567.
    assert [splitmix(1234567, index) for index in range(3)] == [
        6457827717110365317,
        3203168211198807973,
        9817491932198370423,
    ]


def test_a_start_follows_its_stream():
    chances = np.array([Draw(7, 0, 0, cell).uniform() for cell in range(35)]).reshape(5, 7)
    assert (scatter(7, 5, 7, 0.3, 0.8) == np.select([chances < 0.3, chances < 0.8], [1, 2])).all()


def test_every_set_of_an_exact_count_is_equally_likely():
    seen = Counter(scatter_exactly(seed, 3, 3, 2).tobytes() for seed in range(7200))
    assert len(seen) == 36
    assert all(sum(cells) == 2 for cells in seen)
    assert stats.chisquare(list(seen.values())).pvalue > 0.001
