"""Our generators beside networkx's, and lattices beside the plain reference."""

import itertools

import networkx as nx
import numpy as np
import pytest
from scipy import stats

from gridkin.models import parse_model
from tests.reference.lattice import neighbours_of_sites
from tests.scenarios import NETWORKS


def graph_of(kind, seed=0, **keys):
    network = parse_model(
        {"model": "dilemma", "generations": 0, "seed": seed, "network": {"kind": kind, **keys}}
    ).network
    graph = nx.empty_graph(network.nodes)
    graph.add_edges_from(network.edges.tolist())
    assert (graph.number_of_edges(), nx.number_of_selfloops(graph)) == (len(network.edges), 0)
    assert [network.neighbours(node) for node in (0, network.nodes - 1)] == [
        sorted(graph[n]) for n in (0, len(graph) - 1)
    ]
    return graph


@pytest.mark.parametrize(
    ("kind", "keys", "expected"),
    [
        ("ring", {"nodes": 9}, nx.cycle_graph(9)),
        ("ring", {"nodes": 11, "degree": 6}, nx.circulant_graph(11, [1, 2, 3])),
        ("star", {"nodes": 8}, nx.star_graph(7)),
        ("complete", {"nodes": 7}, nx.complete_graph(7)),
        ("watts_strogatz", {"nodes": 11, "degree": 4, "rewiring": 0}, nx.circulant_graph(11, [1, 2])),
        ("watts_strogatz", {"nodes": 5, "degree": 4, "rewiring": 1}, nx.complete_graph(5)),
        ("erdos_renyi", {"nodes": 6, "degree": 5}, nx.complete_graph(6)),
        ("erdos_renyi", {"nodes": 6, "degree": 1e-9}, nx.empty_graph(6)),
        ("random_regular", {"nodes": 6, "degree": 5}, nx.complete_graph(6)),
        ("barabasi_albert", {"nodes": 4, "degree": 6}, nx.complete_graph(4)),
    ],
)
def test_graphs_with_no_chance_in_them(kind, keys, expected):
    assert nx.utils.graphs_equal(graph_of(kind, **keys), expected)


def test_honeycomb_has_only_hexagons_and_kagome_is_its_line_graph():
    honeycomb = graph_of("honeycomb", size=5)
    assert [degree for _, degree in honeycomb.degree] == [3] * 50
    assert [len(cycle) for cycle in nx.simple_cycles(honeycomb, length_bound=8)] == [6] * 25
    assert nx.vf2pp_is_isomorphic(graph_of("kagome", size=5), nx.line_graph(honeycomb))


@pytest.mark.parametrize(
    ("kind", "keys", "theirs"),
    [
        ("random_regular", {"degree": 5}, lambda seed: nx.random_regular_graph(5, 60, seed)),
        ("erdos_renyi", {"degree": 4.5}, lambda seed: nx.gnp_random_graph(60, 4.5 / 59, seed)),
        ("watts_strogatz", {"degree": 6, "rewiring": 0.3}, lambda seed: nx.watts_strogatz_graph(60, 6, 0.3, seed)),
        ("barabasi_albert", {"degree": 6}, lambda seed: nx.barabasi_albert_graph(60, 3, seed, nx.complete_graph(4))),
    ],
)
def test_random_graphs_are_distributed_as_those_of_networkx(kind, keys, theirs):
    def measures(graph):
        degrees = [degree for _, degree in graph.degree]
        return sum(degrees), np.var(degrees), max(degrees), degrees[0], degrees[-1], sum(nx.triangles(graph).values())

    ours = np.array([measures(graph_of(kind, seed, nodes=60, **keys)) for seed in range(400)])
    for mine, other in zip(ours.T, np.array([measures(theirs(seed)) for seed in range(400)]).T, strict=True):
        assert np.array_equal(mine, other) or stats.mannwhitneyu(mine, other).pvalue > 1e-3


@pytest.mark.parametrize("degree", [1, 9, 10, 17])
def test_a_regular_graph_of_any_density(degree):
    assert {degree for _, degree in graph_of("random_regular", nodes=20, degree=degree).degree} == {degree}


@pytest.mark.parametrize("kind", NETWORKS)
def test_the_seed_decides_a_random_graph_and_no_other(kind):
    first, second = (graph_of(kind, seed, **NETWORKS[kind]) for seed in (1, 2))
    assert nx.utils.graphs_equal(first, second) == (kind in ("ring", "star", "complete", "honeycomb", "kagome"))


@pytest.mark.parametrize("neighbourhood", ["moore", "von_neumann", "hexagonal"])
def test_the_neighbours_on_every_lattice(neighbourhood):
    tori = itertools.product(["periodic"], [(8, 7), (12, 13)], [1, 2, 3])
    for boundary, size, radius in [*tori, *itertools.product(["fixed"], [(3, 3), (5, 4), (11, 12)], [1, 2, 3, 10])]:
        keys = {"size": size, "boundary": boundary, "neighbourhood": neighbourhood, "radius": radius}
        model = parse_model(keys | {"model": "dilemma", "generations": 0})
        assert [*map(model.structure.neighbours, range(model.scenario.cells))] == neighbours_of_sites(model)
