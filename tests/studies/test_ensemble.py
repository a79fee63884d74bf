from pathlib import Path

import pandas as pd
import pytest

from gridkin.studies.default_figure import default_chart
from gridkin.studies.ensemble import Ensemble

RUNS = Ensemble(
    Path(),
    pd.DataFrame(
        {
            "T": [1.9, 1.9, 1.2, 1.2],
            "level_mean": [0.0, 0.3, 1.0, 0.8],
            "surviving": [False, True, True, True],
            "cube": ["a.nc", "b.nc", "c.nc", "d.nc"],
            "burn_in": 0,
        }
    ),
    open_run=None,
)


def test_extinct_runs_count_in_a_mean_and_the_surviving_share_is_shown():
    ((means, shares),) = default_chart(RUNS, ["T"])[0].rows
    assert (means.series[0].x, means.series[0].y) == ([1.2, 1.9], pytest.approx([0.9, 0.15]))
    assert [link.run for link in means.series[0].links] == ["c.nc", "a.nc"]
    assert shares.series[0].y == [1, 0.5]
