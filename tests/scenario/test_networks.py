"""Networks from files and from networkx, and runs on them."""

import json
import subprocess
import sys

import h5py
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import xarray as xr

import gridkin
from tests.scenarios import LONERS

KEYS = LONERS | {"generations": 6, "seed": 3}
NUMBERED = nx.Graph([(0, 1), (0, 2), (1, 2), (2, 3), (3, 4)])
NAMES = ["Ada", "Bo", "Chloé", "Dmitri", "Eve"]
NAMED = nx.relabel_nodes(NUMBERED, dict(enumerate(NAMES)))


def run_on(content, folder, name="edges.csv", **keys):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return gridkin.simulate(KEYS | {"network": {"file": folder / name, **keys}})


def lines(graph, form="{},{}\n"):
    return "".join(form.format(a, b) for a, b in graph.edges)


@pytest.mark.parametrize("graph", [NUMBERED, NAMED], ids=["numbers", "names"])
@pytest.mark.parametrize(
    "written",
    [
        lines,
        lambda graph: "source,target\n" + lines(graph),
        lambda graph: "\ufeffFrom;To\r\n" + lines(graph, "{};{};\r\n") + ";;\r\n",
        lambda graph: "# FromNodeId\tToNodeId\n" + lines(graph, "{}\t{}\n") + "\n\n",
        lambda graph: lines(graph, "  {}   {} \n").rstrip(),
        lambda graph: lines(graph, "{0}, {1}\n{1}, {0}\n"),
        lambda graph: "".join(reversed(lines(graph, "{1} {0}\n").splitlines(keepends=True))),
        lambda graph: "\n".join(nx.generate_edgelist(graph)),
        lambda graph: nx.to_pandas_edgelist(graph).to_csv(),
        lambda graph: '"","V1","V2"\n' + lines(graph, '"7","{}","{}"\n'),
        lambda graph: "Source,Target,Type,Id,Label,Weight\n" + lines(graph, "{},{},Undirected,7,,1.0\n"),
        lambda graph: lines(graph, "{} {} 1\n"),
        lambda graph: lines(graph, "{} {} # old friends\n"),
        lambda graph: "# Directed graph (each pair is saved twice)\n" + lines(graph, "{0},{1} #\n{1},{0}\n"),
        lambda graph: "\n".join(nx.generate_graphml(graph)),
    ],
)
def test_an_edge_list_as_people_save_it(graph, written, tmp_path):
    history = run_on(written(graph), tmp_path)
    assert history.node.values.tolist() == list(graph)
    assert history.edges.values.tolist() == [[0, 1], [0, 2], [1, 2], [2, 3], [3, 4]]
    xr.testing.assert_equal(history, gridkin.simulate(KEYS | {"network": graph}))


def test_numbers_as_numpy_writes_them_and_with_gaps(tmp_path):
    np.savetxt(tmp_path / "saved.txt", [[10, 2], [2, 1]])
    assert run_on((tmp_path / "saved.txt").read_text(), tmp_path).node.values.tolist() == [1, 2, 10]
    assert run_on("who,whom\n1,2\n2,3\n", tmp_path).node.values.tolist() == [1, 2, 3]
    assert run_on("New York\tRome\nRome\tSt. Paul, MN\n", tmp_path).node.values.tolist() == [
        "New York",
        "Rome",
        "St. Paul, MN",
    ]


def test_a_key_settles_whether_the_first_line_is_a_link(tmp_path):
    text = "who,whom\n" + lines(NAMED)
    with pytest.raises(gridkin.Refusal, match=r"'who, whom', may be a header or a link; set network\.header"):
        run_on(text, tmp_path)
    assert run_on(text, tmp_path, header="true").sizes["node"] == 5
    assert run_on(text, tmp_path, header=False).sizes["node"] == 7


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0,1,0.5\n1,2,2\n", "line 1: it has '0.5' besides its two nodes"),
        ("source,target,strength\n0,1,3\n", "a column 'strength'"),
        ("0 1 {'weight': 4}\n", "must be unweighted"),
        ("Source,Target,Type\n0,1,Directed\n", "must be undirected"),
        ("0,1\n1,0\n1,2\n", "the link of 0 and 1 is listed in both directions, and some others are not"),
        ("0,1\n1,2\n0,1\n", "the link of 0 and 1 is listed twice"),
        ("0,1\n1,1\n", "node 1 is linked to itself"),
        ("0,1\n2\n", "line 2: a link needs two nodes"),
        ("0,1,1\n1,0,1\n1,1,0\n", "line 3: it has '0' besides"),
        ("source,target,weight\n0,1,2\n", "line 2: a link has the 'weight' 2"),
        ("0 1 #friends\n1 2\n", "line 1: # may begin a comment or a name"),
        ("0 1 friends\n1 2 foes\n", "line 1: it has 'friends' besides"),
        ("0,1\nAda,Bo\nBo,Cy\n", "may be a header or a link"),
        ("# Directed graph\n0\t1\n1\t2\n", "a comment says that it is directed"),
        ("\n".join(nx.generate_gml(NUMBERED)), "GML or Pajek format"),
        ("Ada,Bo\nBo,Cy\nADA.,Cy\n", "'ADA.' and 'Ada' may be one node"),
        ("1,2\n2,3\nNaN,3\n", "'NaN' stands where"),
        ("1,2\n2,3\n#DIV/0!,3\n", "'#DIV/0!' stands where"),
        ("7,1\n07,2\n", "written in two ways"),
        ("source,target\n", "holds no links"),
        ("", "holds no links"),
        ("é,a\na,b\n".encode("latin-1"), "not text in UTF-8"),
        ("0,1\n".encode("utf-16"), "save it in that encoding"),
        (f"a,{'b' * 65}\n", "past the limit of 64 characters"),
        ("<graphml><graph>", "not GraphML that can be read"),
        ("\n".join(nx.generate_graphml(nx.DiGraph(NUMBERED))), "it is directed"),
    ],
)
def test_what_is_not_a_plain_network_is_refused_by_name(content, message, tmp_path):
    with pytest.raises(gridkin.Refusal, match=f"^network.file: edges.csv: .*{message}"):
        run_on(content, tmp_path)


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (nx.DiGraph(NUMBERED), "it is directed"),
        (nx.karate_club_graph(), "the 'weight' 4"),
        (nx.Graph([(0, 1, {"value": 5})]), "the 'value' 5"),
        (nx.MultiGraph([(0, 1), (0, 1)]), "listed twice"),
        (nx.Graph([(1, "1")]), "the same name"),
        (nx.Graph(), "it has 0 nodes"),
    ],
)
def test_a_networkx_graph_is_refused_by_name(graph, message):
    with pytest.raises(gridkin.Refusal, match=f"^network: .*{message}"):
        gridkin.simulate(KEYS | {"network": graph})


@pytest.mark.parametrize(
    "graph", [NAMED, nx.grid_2d_graph(3, 4), nx.empty_graph(3)], ids=["names", "pairs", "no links"]
)
def test_a_cube_stands_without_its_file(graph, tmp_path, cli):
    history = gridkin.simulate(KEYS | {"network": graph}, output=(cube := tmp_path / "run.nc")).load()
    history.to_netcdf(tmp_path / "saved-again.nc")
    assert history.state.dims == ("generation", "node")
    assert all(map(gridkin.verify, (cube, tmp_path / "saved-again.nc", history)))
    assert gridkin.frame(cube, 2).equals(history.state.sel(generation=2))
    xr.testing.assert_equal(gridkin.extend(cube, to=9), gridkin.simulate(KEYS | {"network": graph, "generations": 9}))
    xr.testing.assert_equal(gridkin.simulate(KEYS | {"network": {"file": cube}}), history)
    assert f"{len(graph)} nodes, {len(graph.edges)} links" in cli("info", cube).stdout
    with pytest.raises(gridkin.Refusal, match="only a part of its network"):
        gridkin.summarize(history.isel(node=[0, 1]))


def test_a_fork_with_a_new_seed_stays_on_its_random_network():
    first = gridkin.simulate(KEYS | {"network": {"kind": "barabasi_albert", "nodes": 200, "degree": 4}})
    fork = gridkin.extend(first, fork_at=2, changes={"seed": 4})
    assert fork.edges.equals(first.edges)
    assert not fork.state.equals(first.state)
    assert gridkin.verify(fork)


def test_verify_goes_by_the_stored_links(tmp_path):
    keys = KEYS | {"network": {"kind": "ring", "nodes": 200}}
    gridkin.simulate(keys, output=(cube := tmp_path / "run.nc")).close()
    with h5py.File(cube, "r+") as file:
        file["edges"][:50, 1] = 150
    assert "differs at node " in str(gridkin.verify(cube))
    with h5py.File(cube, "r+") as file:
        file["edges"][0, 1] = 200
    with pytest.raises(gridkin.Refusal, match="not a sound cube: edges and node"):
        gridkin.verify(cube)


@pytest.mark.parametrize("name", ["last.npy", "last.csv", "run.nc"])
def test_an_exported_state_starts_another_run(name, tmp_path):
    keys = KEYS | {"network": nx.path_graph(["=A1", "#b", " g #h", "c, d", "'e", 'f"', "-1"]), "generations": 0}
    history = gridkin.simulate(keys, output=tmp_path / "run.nc")
    if name != "run.nc":
        with pytest.warns(UserWarning, match="start from this file with strategies"):
            gridkin.export(history, tmp_path / name)
    again = gridkin.simulate(keys | {"seed": 9, "initial": {"file": tmp_path / name}}, output=tmp_path / "again.nc")
    assert again.state.equals(history.state)
    assert gridkin.verify(tmp_path / "again.nc")
    assert name != "last.csv" or "'=A1" in pd.read_csv(tmp_path / name)["node"].tolist()


def test_a_start_that_does_not_fit_the_network_is_refused(tmp_path):
    np.save(tmp_path / "start.npy", np.ones(4, int))
    (tmp_path / "start.csv").write_text("node,state\nAda,loner\n")
    for name, message in (("start.npy", "one code for each of 5 nodes"), ("start.csv", "no row for node Bo")):
        with pytest.raises(gridkin.Refusal, match=message):
            gridkin.simulate(KEYS | {"network": NAMED, "initial": {"file": tmp_path / name}})
    with pytest.raises(gridkin.Refusal, match=r"\.rle is for a lattice"):
        gridkin.export(gridkin.simulate(KEYS | {"network": NAMED}), tmp_path / "last.rle")


@pytest.mark.skipif(sys.platform != "linux", reason="it reads Linux's count of memory")
def test_a_million_nodes_run_in_under_a_gigabyte(tmp_path):
    keys = KEYS | {"network": {"kind": "barabasi_albert", "nodes": 10**6, "degree": 4}, "generations": 2}
    script = f"""
import gridkin
gridkin.summarize(gridkin.simulate({json.dumps(keys)}, output="run.nc"))
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, check=True)
    assert int(done.stdout) * 1024 < 10**9
