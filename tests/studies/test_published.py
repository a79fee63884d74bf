"""The deterministic studies at their published size, and our departures from the sources, confirmed by a reference."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

from gridkin.models import parse_model
from gridkin.studies.study import catalogue
from tests.reference import games, lattice, life

STUDIES = [
    "rats-lemmings-clusters",
    "rats-lemmings-barrier",
    "nowak-may-1992-fig2a",
    "nowak-may-1992-fig2b",
    "nowak-may-1992-fig3",
]


def test_published_studies_are_reproduced_and_a_wrong_rule_fails_the_workflow(tmp_path, cli):
    cli("reproduce", *STUDIES, "--out", tmp_path)
    claims = pd.read_csv(tmp_path / "claims.csv")
    assert list(claims)[:8] == [
        "study",
        "claim",
        "source",
        "published",
        "measured",
        "uncertainty",
        "tolerance",
        "verdict",
    ]
    assert set(claims["study"]) == set(STUDIES)
    assert set(zip(claims["source"], claims["verdict"], strict=True)) == {
        ("read", "reproduced"),
        ("ours", "our finding"),
    }
    assert claims["published"].isna().tolist() == (claims["source"] == "ours").tolist()
    assert pd.read_csv(tmp_path / "rats-lemmings-barrier/table.csv")["published"].sum() == 0
    kaleidoscope = pd.read_csv(tmp_path / "nowak-may-1992-fig3/table.csv").dropna(subset="y")
    assert kaleidoscope["y"].values.reshape(4, 4)[:, [0, 1, 3, 2]].tolist() == [
        [7084, 1433, 1004, 280],
        [2456, 4637, 1244, 1464],
        [2464, 4901, 1372, 1064],
        [2104, 4933, 1428, 1336],
    ]

    text = catalogue()["nowak-may-1992-fig3"].read_text().replace("size: 99", "size: 99\n  boundary: periodic")
    (wrong := tmp_path / "on-a-torus.yaml").write_text(text)
    done = cli("reproduce", wrong, "--out", tmp_path, status=1)
    assert "claims failed: 3 in on-a-torus" in done.stderr
    assert [line.split(":")[0] for line in done.stdout.splitlines()[2:6]] == ["  reproduced", *["  failed"] * 3]
    assert len((done.stdout + done.stderr).splitlines()) == 8
    claims = pd.read_csv(tmp_path / "claims.csv")
    assert claims.query("study == 'on-a-torus'")["verdict"].tolist() == ["reproduced", "failed", "failed", "failed"]
    assert set(claims["study"]) == {*STUDIES, "on-a-torus"}


def reference_history(keys):
    model = parse_model(keys)
    if keys["model"] == "life":
        grids, step = [model.dynamics.start().tolist()], partial(life.step, model.scenario)
    else:
        grids = [model.dynamics.start().ravel().tolist()]
        step = partial(games.step, model.scenario, lattice.neighbours_of_sites(model))
    for generation in range(1, keys["generations"] + 1):
        grids.append(step(grids[-1], generation))
    return np.array(grids)


CROSS = {"model": "dilemma", "boundary": "periodic", "neighbourhood": "von_neumann", "self_interaction": False}


def test_the_reference_too_finds_0_395_and_not_0_374():
    history = reference_history(CROSS | {"size": 40, "generations": 130, "payoff": {"T": 1.4}})
    assert (history[30:] == 1).mean() == pytest.approx(0.395, abs=0.01)


def test_the_reference_too_finds_0_18_and_not_0_12():
    keys = {"update": "replicator", "timing": "random_sequential", "payoff": {"T": 1.6, "S": 0.4}}
    history = reference_history(CROSS | keys | {"size": 40, "generations": 500, "initial": {"cooperators": 0.2}})
    assert (history[150:] == 1).mean() == pytest.approx(0.18, abs=0.03)


def test_in_the_reference_too_pure_red_falls_no_faster_than_pure_blue():
    history = reference_history({"model": "life", "size": 150, "generations": 10})
    genes = history[[0, -1]].astype(int) - 1
    red, blue = (((genes > 0) & (genes & ~mask == 0)).sum(axis=(1, 2)) for mask in (0b000000011, 0b111110000))
    assert red[1] / red[0] > blue[1] / blue[0]
