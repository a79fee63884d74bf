import math

import networkx as nx
import pytest

import gridkin

TORUS = {"model": "game", "payoff": [[1, 0], [1, 0]], "size": 10}
TWO_HUBS = nx.Graph([(0, 1), *((hub, 2 + 4 * hub + leaf) for hub in (0, 1) for leaf in range(4))])


@pytest.mark.parametrize(
    "graph", [nx.cycle_graph(10), nx.petersen_graph(), nx.complete_graph(7), nx.random_regular_graph(4, 200, seed=1)]
)
@pytest.mark.parametrize("score", ["sum", "mean"])
def test_a_regular_graph_has_the_known_formula(graph, score):
    nodes, degree = len(graph), graph.degree[0]
    assert gridkin.critical_ratio(graph, score) == pytest.approx((nodes - 2) / (nodes / degree - 2), rel=1e-9)


def test_a_star_never_favours_cooperators():
    assert gridkin.critical_ratio(nx.star_graph(9), "mean") == math.inf


@pytest.mark.parametrize("score", ["sum", "mean"])
def test_trials_on_an_uneven_graph_turn_at_its_ratio(score):
    ratio = gridkin.critical_ratio(TWO_HUBS, score)
    keys = {"model": "game", "network": TWO_HUBS, "update": "death_birth", "selection": 0.02, "score": score}
    below, above = (
        gridkin.fixation(keys | {"payoff": [[b - 1, -1], [b, 0]]}, trials=2_000_000)
        for b in (round(ratio * 0.6, 2), round(ratio * 1.4, 2))
    )
    assert below.probability_high < 1 / len(TWO_HUBS) < above.probability_low


def test_a_lattice_a_file_and_the_command(cli, tmp_path):
    assert gridkin.critical_ratio(TORUS) == pytest.approx(98 / 23)
    nx.write_edgelist(nx.petersen_graph(), path := tmp_path / "petersen.edges", data=False)
    assert cli("critical-ratio", path).stdout == "6\n"


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        (nx.Graph([(0, 1), (2, 3)]), "2 parts"),
        (TORUS | {"size": 1000}, "limit"),
        (TORUS | {"self_interaction": True}, "self_interaction: false"),
        ({"model": "public_goods", "r": 4, "size": 10}, "between two players"),
        ({"model": "life", "size": 10}, "between two players"),
    ],
)
def test_refusals(graph, cause):
    with pytest.raises(gridkin.Refusal, match=cause):
        gridkin.critical_ratio(graph)
