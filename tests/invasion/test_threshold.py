import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

import gridkin
from gridkin.invasion.survival import judge

WEAK = {"model": "game", "payoff": [[1, 0], [1, 0]], "noise": 0.1}
KEY, TIMES = "payoff.defector.cooperator", np.arange(1, 4097)
FROM_LONG_RUNS = 0.0211  # the threshold of Hauert and Szabó's game


@pytest.mark.parametrize(
    ("densities", "verdict"),
    [
        (0.1 + TIMES**-0.451, "survives"),
        (TIMES**-0.451, "undecided"),
        (TIMES**-0.451 * np.exp(-TIMES / 1500), "dies"),
    ],
)
def test_a_bend_decides_and_a_power_law_does_not(densities, verdict):
    assert judge(densities * np.random.default_rng(0).normal(1, 0.05, (4, len(TIMES))), 0.451, True) == verdict


def test_a_bracket_with_its_evidence():
    found = gridkin.threshold(WEAK, KEY, (1, 1.2), precision=0.02, threads=2)
    assert found.low < 1.035 < found.high <= found.low + 0.02 + 1e-12
    assert (found.survives, found.precise) == ("below", True)
    assert found.verdict.sel(value=[found.low, found.high]).values.tolist() == ["survives", "dies"]
    assert len(gridkin.plot(found, ax=Figure().subplots()).lines) >= found.sizes["value"]
    assert gridkin.threshold(WEAK, KEY, (1, 1.2), precision=0.02, threads=1).identical(found)


def test_a_spent_budget_gives_a_wider_bracket_and_says_so():
    with pytest.warns(UserWarning, match="budget ran out"):
        found = gridkin.threshold(WEAK, KEY, (1, 1.2), precision=0.001, budget=5e8)
    assert found.low < 1.035 < found.high
    assert not found.precise


@pytest.mark.parametrize(
    ("changes", "key", "between", "cause"),
    [
        ({}, KEY, (1.5, 1.9), "dies at both"),
        ({"mutation": 0.01}, KEY, (1, 1.2), "mutation"),
        ({"update": "best"}, "noise", (0.1, 1), "no effect"),
        ({}, KEY, (1, 1), "two different values"),
    ],
)
def test_refusals(changes, key, between, cause):
    with pytest.raises(gridkin.Refusal, match=cause):
        gridkin.threshold(WEAK, key, between, changes=changes)


def test_the_command_draws_the_evidence(cli, tmp_path):
    (path := tmp_path / "game.yaml").write_text(str(WEAK))
    options = ["--key", "r", "--follow", f"{KEY}=1+r", "--between", 0, 0.2, "--precision", 0.1]
    said = cli("threshold", path, *options, "-o", tmp_path / "evidence.png").stdout
    assert said == "cooperator survives at r = 0, and dies at 0.1\n"
    with Image.open(tmp_path / "evidence.png") as image:
        assert image.width > 500


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*budget ran out")
def test_nine_seeds_of_ten_bracket_hauert_and_szabos_threshold():
    follow = {KEY: "1 + r", "payoff.cooperator.defector": "-r"}
    brackets = [gridkin.threshold(WEAK | {"seed": seed}, "r", (0, 0.05), None, 0.001, set=follow) for seed in range(10)]
    assert sum(bool(found.precise and found.low <= FROM_LONG_RUNS <= found.high) for found in brackets) >= 9
