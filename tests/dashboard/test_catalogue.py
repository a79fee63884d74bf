"""The table of runs, and uploads."""

import shutil

import pytest

import gridkin
from gridkin.core import limits
from gridkin.core.errors import Refusal
from gridkin.dashboard import catalogue, catalogue_rows
from gridkin.dashboard import catalogue_filters as filters
from gridkin.dashboard.replay import Replay
from gridkin.dashboard.state import Dashboard
from tests.dashboard.driving import record


def listed(dashboard, uploads=()):
    table, unread = dashboard.catalogue.listing(uploads, patience=None)
    assert unread == 0
    return table.set_index("run", drop=False)


def test_it_lists_loose_cubes_and_the_runs_that_a_study_names(dashboard):
    table = listed(dashboard)
    sound = ["chaos.nc", "life.nc", "sweep/runs/high.nc", "sweep/runs/low.nc", "toys/voter.nc"]
    assert sorted(run for run, _ in filters.search_runs(table, "", "")["runs"]) == sound
    assert table["problem"].dropna().index.tolist() == ["broken.nc", "linked.nc"]
    assert table.loc["broken.nc", ["outcome", "problem"]].tolist() == ["damaged", "the file is damaged or cut short"]
    assert table.loc["chaos.nc", ["payoff.T", "height", "generations"]].tolist() == [1.85, 40, 100]
    assert dashboard.catalogue.title("sweep/runs/low.nc") == "sweep · payoff.T 1.2"


def test_filters_combine(dashboard):
    table = listed(dashboard)
    assert len(filters.filtered(table, {"model": ["dilemma"], "study": []})) == 3
    assert filters.choices_of(table["payoff.T"]) == ["1.2", "1.85", "1.9"]
    wanted = {"study": ["sweep"], "model": [], "outcome": [], "payoff.T": (1.5, 2.0), "seed": [], "height": ["20"]}
    assert filters.wanted_in(filters.address_of(wanted), table) == wanted
    assert filters.filtered(table, {"study": ["sweep"], "payoff.T": (1.5, 2)}).index.tolist() == ["sweep/runs/high.nc"]


def test_damage_in_a_study_is_listed_and_breaks_nothing(results, tmp_path):
    for name in ("a", "b"):
        shutil.copytree(results / "sweep", tmp_path / name)
    (tmp_path / "a" / "runs" / "low.nc").write_text("not a cube")
    (tmp_path / "b" / "runs.csv").write_bytes(b"\xff\x00")
    outcomes = listed(Dashboard(tmp_path))["outcome"].to_dict()
    assert outcomes == {"a/runs/low.nc": "damaged", "a/runs/high.nc": "none", "b/runs.csv": "damaged"}


def test_a_costly_outcome_comes_from_a_summary_of_the_same_run(tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue_rows, "_MOMENT", 0)
    dashboard, keys = Dashboard(tmp_path), {"model": "dilemma", "generations": 9, "initial": {"cells": [[3, 3]]}}
    gridkin.summarize(record(tmp_path / "a.nc", **keys), output=tmp_path / "a.summary.nc").close()
    shutil.copy(tmp_path / "a.summary.nc", tmp_path / "measures.nc")
    assert listed(dashboard)["outcome"].to_dict() == {"a.nc": "extinction"}
    record(tmp_path / "a.nc", **keys, seed=1)
    assert listed(dashboard)["outcome"].to_dict() == {"a.nc": "extinction"}  # its populations show that much
    record(tmp_path / "a.nc", model="dilemma", generations=9)
    assert listed(dashboard)["outcome"].to_dict() == {"a.nc": "unknown"}


def test_a_key_that_a_study_holds_fixed_can_be_filtered_by(tmp_path, cli):
    (tmp_path / "s.yaml").write_text(
        "scenario: {model: dilemma, size: 9, generations: 2, payoff: {T: 7/4}}\nvary: {self_interaction: [true, false]}"
    )
    cli("reproduce", "s.yaml", cwd=tmp_path)
    table = listed(Dashboard(tmp_path / "results"))
    assert len(filters.filtered(table, {"payoff.T": ["1.75"]})) == 2
    assert len(filters.filtered(table, {"payoff.T": (1.7, 1.8), "self_interaction": ["false"]})) == 1


def test_a_second_launch_opens_no_file_again(results, tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "_WORTH_KEEPING", 1)
    monkeypatch.setattr(catalogue.platformdirs, "user_cache_dir", lambda _: tmp_path)
    first = listed(Dashboard(results))
    monkeypatch.setattr(catalogue, "row_of", lambda *_, **__: {"model": "read again"})
    assert listed(Dashboard(results)).equals(first)


def test_an_upload_is_listed_only_for_its_sender(dashboard, results):
    name = dashboard.folder.receive("../../sent é.nc", (results / "life.nc").read_bytes())
    assert listed(dashboard, [name]).loc[name, "title"] == "sent é.nc"
    assert name not in listed(dashboard).index


def test_uploads_are_checked_and_limited(dashboard, results, monkeypatch):
    folder, content = dashboard.folder, (results / "chaos.nc").read_bytes()
    with pytest.raises(Refusal, match=r"^notes\.nc: not a netCDF4 file$"):
        Replay(folder, folder.receive("notes.nc", b"notes"))
    monkeypatch.setattr(limits, "UPLOADS_KEPT", 1)
    older, newer = folder.receive("a.nc", content), folder.receive("a.nc", content)
    assert (bool(folder.version_of(older)), bool(folder.version_of(newer))) == (False, True)
    for limit, message in (("REPLAY_CELLS", "40 x 40 is past"), ("UPLOAD_MEGABYTES", "limit of 0 MB")):
        monkeypatch.setattr(limits, limit, 0)
        with pytest.raises(Refusal, match=message):
            Replay(folder, folder.receive("a.nc", content))
