import math
from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st

import gridkin
from gridkin.history.recipe import Edit, Recipe
from gridkin.history.recording import record_in_memory
from gridkin.measures import outcome, summary_reading
from gridkin.scenario.resolving import resolve
from tests.reference import games, lattice, life
from tests.scenarios import EVERY_KIND, LONERS


def of_model(model):
    return pytest.mark.parametrize("name", [name for name, keys in EVERY_KIND.items() if keys["model"] == model])


@pytest.mark.parametrize("name", ["best-synchronous", "von-neumann-vacant", "two-genes", "conway", "voter"])
@pytest.mark.parametrize("connectivity", [None, 4, 8])
def test_clusters(name, connectivity):
    history, model = gridkin.simulate(EVERY_KIND[name]), resolve(EVERY_KIND[name]).model
    summary = gridkin.summarize(history, connectivity=connectivity)
    diagonal = (connectivity or (4 if name in ("von-neumann-vacant", "voter") else 8)) == 8
    for generation, state in enumerate(history.state.values):
        kinds = np.minimum(state, len(model.codes.kinds) - 1).tolist()
        found = [
            (model.codes.kinds[k], len(cells))
            for k, cells in lattice.clusters(kinds, model.scenario.periodic, diagonal)
        ]
        if model.scenario.model == "life":
            found += [("same_genome", len(cells)) for _, cells in lattice.clusters(state.tolist(), True, diagonal)]
        table = gridkin.cluster_sizes(summary, generation=generation)
        assert {(kind, size): count for _, kind, size, count in table.values} == Counter(found)
        for kind in summary.cluster_kind.values:
            sizes, row = [size for k, size in found if k == kind], summary.sel(generation=generation, cluster_kind=kind)
            assert (row.cluster_count, row.largest_cluster) == (len(sizes), max(sizes, default=0))
            assert row.mean_cluster_size.item() == pytest.approx(np.mean(sizes) if sizes else np.nan, nan_ok=True)


def test_large_clusters_are_counted_exactly_too():
    blocks = [{"at": [0, 0], "size": 64}, {"at": [0, 70], "size": 64}, {"at": [70, 0], "size": [63, 65]}]
    summary = gridkin.summarize(
        gridkin.simulate({"model": "life", "size": 140, "generations": 0, "initial": {"blocks": blocks}})
    )
    assert gridkin.cluster_sizes(summary).query("kind == 'alive'")[["size", "count"]].values.tolist() == [
        [4095, 1],
        [4096, 2],
    ]


GAMES = [name for name, keys in EVERY_KIND.items() if keys["model"] in ("dilemma", "game", "public_goods")]


@pytest.mark.parametrize("name", GAMES)
def test_fractions_payoffs_and_clusters_of_every_strategy(name):
    history, model = gridkin.simulate(EVERY_KIND[name]), resolve(EVERY_KIND[name]).model
    summary, near = gridkin.summarize(history), lattice.neighbours_of_sites(model)
    for generation in (0, 2):
        state, row = history.state.values[generation].ravel().tolist(), summary.sel(generation=generation)
        scores = {site: games.score(model.scenario, near, state, site) for site, code in enumerate(state) if code}
        assert row.mean_payoff.sel(player="all").item() == pytest.approx(sum(scores.values()) / len(scores))
        table = gridkin.cluster_sizes(summary, generation=generation)
        for code, strategy in enumerate(model.scenario.strategies, 1):
            sites = [site for site in scores if state[site] == code]
            mean = sum(scores[site] for site in sites) / len(sites) if sites else np.nan
            assert row.mean_payoff.sel(player=strategy).item() == pytest.approx(mean, nan_ok=True)
            if model.scenario.model != "dilemma" or code == 1:
                assert row[f"{strategy}_fraction"] == len(sites) / len(scores)
            sizes = Counter(map(len, nx.connected_components(nx.Graph(dict(enumerate(near))).subgraph(sites))))
            assert dict(table[table["kind"] == strategy][["size", "count"]].values) == sizes


@pytest.mark.parametrize(
    ("keys", "outcome", "survivors"),
    [
        ({"generations": 3}, "none", "cooperator, defector, loner"),
        ({"initial": {"shares": {"defector": 0.5, "loner": 0.5}}}, "fixation", "loner"),
        ({"initial": {"background": "loner"}, "mutation": 1e-12}, "none", "loner"),
        ({"initial": {"background": "empty"}}, "extinction", ""),
    ],
)
def test_a_game_reports_who_survives(keys, outcome, survivors, tmp_path):
    summary = gridkin.summarize(
        gridkin.simulate(LONERS | {"size": 10, "generations": 200} | keys), output=tmp_path / "s.nc"
    )
    assert (summary.outcome, summary.survivors) == (outcome, survivors)


def test_with_mutation_the_dilemma_has_no_final_outcome():
    keys = {"model": "dilemma", "generations": 5, "initial": {"background": "defector"}}
    assert gridkin.summarize(gridkin.simulate(keys)).outcome == "extinction"
    assert gridkin.summarize(gridkin.simulate(keys | {"mutation": 1e-12})).outcome == "none"
    assert (
        gridkin.summarize(gridkin.extend(gridkin.simulate(keys), to=9, changes={"mutation": 1e-12})).outcome == "none"
    )


@of_model("dilemma")
def test_transitions(name):
    whole = gridkin.simulate(EVERY_KIND[name]).state.values
    summary = gridkin.summarize(gridkin.simulate(EVERY_KIND[name] | {"record_every": 2}))
    for generation in (2, 4):
        state, row = whole[generation], summary.sel(generation=generation)
        assert row.cooperator_fraction == (state == 1).sum() / (state != 0).sum()
        assert (
            row.transitions.sel(transition="cooperator_to_defector")
            == ((whole[generation - 1] == 1) & (state == 2)).sum()
        )


@of_model("life")
def test_genomes(name):
    history, levels = gridkin.simulate(EVERY_KIND[name]), EVERY_KIND[name].get("gene_levels", 2)
    summary = gridkin.summarize(history)
    shares = gridkin.commonest_genomes(summary, 10_000)
    for generation in (0, 3, 6):
        genomes = [life.genes(code, levels) for code in history.state.values[generation].ravel().tolist() if code]
        expected = {"g" + "".join(map(str, g)): n / len(genomes) for g, n in Counter(map(tuple, genomes)).items()}
        row = summary.sel(generation=generation)
        assert shares.sel(generation=generation).to_series().loc[lambda share: share > 0].to_dict() == expected
        assert (row.richness, row.leading_share) == (len(expected), max(expected.values()))
        assert expected[resolve(EVERY_KIND[name]).model.codes.name_of(int(row.leading_genome))] == row.leading_share
        assert row.shannon_diversity == pytest.approx(-sum(p * math.log(p) for p in expected.values()))
        assert row.gene_frequency.values == pytest.approx((np.array(genomes) > 0).mean(axis=0))
        assert row.gene_level.values == pytest.approx(np.mean(genomes, axis=0))


def test_tables_are_tidy_and_the_same_in_any_blocks(tmp_path, cli, monkeypatch):
    history = gridkin.simulate({"model": "life", "generations": 60, "record_every": 20}, output=tmp_path / "run.nc")
    cli("summarize", "run.nc", "-o", "summary.nc", "--csv", "tables", cwd=tmp_path)
    series, sizes, genomes = (
        pd.read_csv(tmp_path / f"tables/{name}.csv") for name in ("series", "cluster_sizes", "genomes")
    )
    alive = history.population.sel(kind="alive", step=[0, 20, 40, 60]).values.tolist()
    assert list(sizes) == ["generation", "kind", "size", "count"]
    assert list(genomes) == ["generation", "genome", "count"]
    assert genomes["genome"].str.fullmatch("g[01]{9}").all()
    assert series["alive"].tolist() == genomes.groupby("generation")["count"].sum().tolist() == alive
    assert (sizes["size"] * sizes["count"]).groupby([sizes["kind"], sizes["generation"]]).sum().tolist() == alive * 2

    monkeypatch.setattr(summary_reading, "_ROWS", 7)
    assert gridkin.cluster_sizes(tmp_path / "summary.nc").values.tolist() == sizes.values.tolist()
    peaks = genomes.groupby("genome")["count"].max()
    assert (
        peaks[gridkin.commonest_genomes(tmp_path / "summary.nc", 4).genome.values].tolist()
        == peaks.nlargest(4).tolist()
    )


@pytest.mark.parametrize("name", ["fermi-random_sequential", "evolution"])
def test_unrecorded_generations_can_be_measured(name):
    def summary(record_every, **options):
        return gridkin.summarize(gridkin.simulate(EVERY_KIND[name] | {"record_every": record_every}), **options)

    assert summary(7, every=5).equals(summary(5))


def test_a_fork_is_measured_with_the_payoffs_of_its_time():
    history = gridkin.simulate(
        {"model": "dilemma", "boundary": "periodic", "generations": 1, "initial": {"cooperators": 1}}
    )
    fork = gridkin.extend(history, to=2, changes={"payoff.R": 2})
    assert gridkin.summarize(fork).mean_payoff.sel(player="all").values.tolist() == [9, 18, 18]


def test_an_empty_lattice_has_a_summary(tmp_path, cli):
    gridkin.simulate({"model": "life", "generations": 2, "initial": {"density": 0}}, output=tmp_path / "run.nc")
    assert "extinction at generation 0" in cli("summarize", "run.nc", "-o", "s.nc", "--csv", ".", cwd=tmp_path).stdout
    assert (tmp_path / "genomes.csv").read_text() == "generation,genome,count\n"
    assert gridkin.commonest_genomes(tmp_path / "s.nc").shape == (3, 0)


def test_a_selection_from_a_summary_is_not_misread():
    summary = gridkin.summarize(gridkin.simulate(EVERY_KIND["two-genes"]))
    for part in (summary.isel(generation=slice(3, None)), summary.isel(generation=slice(None, None, -1))):
        with pytest.raises(gridkin.Refusal, match="whole summary"):
            gridkin.cluster_sizes(part)


def outcome_of(history):
    attrs = gridkin.summarize(history).attrs
    return attrs["outcome"], attrs.get("outcome_generation"), attrs.get("period")


def plain_outcome(keys):
    states = gridkin.simulate(keys).state.values
    kinds = [set(np.unique(state)) - {0} for state in states]
    if keys["model"] == "dilemma":
        fates = {"extinction": [1 not in seen for seen in kinds], "fixation": [2 not in seen for seen in kinds]}
        deterministic = keys["update"] == "best"
    else:
        fates = {
            "extinction": [not seen for seen in kinds],
            "fixation": [len(seen) == 1 < len(kinds[0]) for seen in kinds],
        }
        deterministic = kinds[0] <= {1, 257}
    for name, holds in fates.items():
        if holds[-1]:
            return name, holds.index(True), None
    seen = {}
    for generation, state in enumerate(states if deterministic else ()):
        if (first := seen.setdefault(state.tobytes(), generation)) != generation:
            return "cycle", first, generation - first
    return "none", None, None


@settings(max_examples=300)
@given(
    st.sampled_from(
        [{"model": "dilemma", "update": u, "payoff": {"T": t}} for u in ("best", "fermi") for t in (1.1, 1.55, 1.85)]
    )
    | st.sampled_from([{"model": "life", "initial": {"active_genes": n}} for n in (0, 0, 0, 2)]),
    st.fixed_dictionaries(
        {"size": st.integers(5, 14), "seed": st.integers(0, 999), "generations": st.integers(0, 150)}
    ),
    st.sampled_from([1, 7, 1000]),
    st.sampled_from([5, 2**16]),
)
def test_the_outcome_is_exact_whatever_is_recorded(model, run, every, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(outcome, "BLOCK", block)
        assert outcome_of(gridkin.simulate(model | run | {"record_every": every})) == plain_outcome(model | run)


@pytest.mark.parametrize(("generations", "expected"), [(31, ("none", None, None)), (32, ("cycle", 0, 32))])
def test_a_glider_has_the_period_of_its_torus(generations, expected):
    glider = {"cells": [[0, 1], [1, 2], [2, 0], [2, 1], [2, 2]]}
    assert (
        outcome_of(gridkin.simulate({"model": "life", "size": 8, "generations": generations, "initial": glider}))
        == expected
    )


def test_a_cycle_is_not_claimed_before_the_last_change_of_rule_or_edit():
    keys = {"model": "life", "generations": 30, "initial": {"blocks": [{"at": [3, 3], "size": [1, 3]}]}}
    assert outcome_of(gridkin.simulate(keys | {"rule": {0: "B3/S23", 40: "B/S"}}))[0] == "none"
    assert outcome_of(gridkin.simulate(keys | {"rule": {0: "B3/S23", 9: "B36/S23"}})) == ("cycle", 9, 2)
    edit = Edit.parse({"generation": 11, "cells": [[20, 20, 1]]})
    assert outcome_of(record_in_memory(Recipe(resolve(keys).model, edits=(edit,))).dataset()) == ("cycle", 12, 2)


def test_a_fork_that_changes_the_neighbourhood_states_each_connectivity(tmp_path, cli):
    run = gridkin.simulate({"model": "dilemma", "size": 20, "generations": 6})
    fork = gridkin.extend(run, fork_at=3, changes={"neighbourhood": "von_neumann"}, output=tmp_path / "fork.nc")
    cli("summarize", "fork.nc", "-o", "summary.nc", "--csv", ".", cwd=tmp_path)
    summary, used = xr.load_dataset(tmp_path / "summary.nc"), [8, 8, 8, 4, 4, 4, 4]
    assert (
        summary["connectivity"].values.tolist() == pd.read_csv(tmp_path / "series.csv")["connectivity"].tolist() == used
    )
    assert summary.attrs["connectivity"].tolist() == [8, 4]
    for connectivity, generation in ((8, 2), (4, 3)):
        alone = gridkin.summarize(fork, connectivity=connectivity)
        assert alone.attrs["connectivity"] == connectivity
        assert (summary.cluster_count[generation] == alone.cluster_count[generation]).all()
