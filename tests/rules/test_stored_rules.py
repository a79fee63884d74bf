"""A rule's numbers and text in cubes, and who may run that text."""

import hashlib
import os
import shutil

import h5py
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from PIL import Image

import gridkin
from gridkin.core.bundle import ROOT
from gridkin.dashboard.catalogue_rows import row_of, study_parameters
from gridkin.dashboard.folder import Folder
from gridkin.dashboard.lab_board import Board
from gridkin.dashboard.replay import Replay
from gridkin.dashboard.scene import Query
from gridkin.models import trust
from tests.scenarios import EVERY_KIND, VOTER
from tests.studies.running import runs_of_study

KEYS = EVERY_KIND["voter"]
RING = {"model": VOTER, "network": {"kind": "ring", "nodes": 30}, "generations": 12}
# It tells of every time that it is run.
TELLTALE = """
print("IT RAN")
numbers = {"age": 0}
def score(me, bonus: float = 1): return me.count(1) * bonus
def update(me):
    me.age += 1
    me.strategy = max([(other.score + me.random(), other.strategy) for other in me.neighbours])[1]
"""


@pytest.mark.parametrize("keys", [KEYS, RING], ids=["lattice", "network"])
def test_a_frame_with_its_numbers_is_a_checkpoint(keys, tmp_path):
    whole = gridkin.simulate(keys)
    assert whole.number.values.tolist() == ["doubt", "heard_0", "heard_1"]
    assert whole.numbers[-1, ..., 1:].sum() == 12 * whole.state[0].size
    gridkin.simulate(keys | {"generations": 7, "record_every": 3}, output=(short := tmp_path / "short.nc")).close()
    forked = gridkin.extend(short, to=12, fork_at=4)
    xr.testing.assert_equal(forked.numbers, whole.numbers.sel(generation=forked.generation))
    xr.testing.assert_equal(gridkin.summarize(short, every=1).mean_doubt, gridkin.summarize(whole).mean_doubt[:8])
    assert gridkin.summarize(whole.sel(generation=5)).sizes["generation"] == 1

    start = {"initial": {"file": short, "generation": 5}}
    gridkin.simulate(keys | start, output=tmp_path / "next.nc").close()
    short.unlink()
    assert (xr.load_dataset(tmp_path / "next.nc").numbers[0].values == whole.numbers[5].values).all()
    assert gridkin.verify(tmp_path / "next.nc")


def test_numbers_are_not_dropped_in_silence(tmp_path):
    gridkin.simulate(KEYS, output=tmp_path / "run.nc").close()
    with pytest.raises(gridkin.Refusal, match="the run must have its size"):
        gridkin.simulate(KEYS | {"size": 20, "initial": {"file": tmp_path / "run.nc"}})
    with pytest.warns(UserWarning, match="numbers are left out"):
        gridkin.export(tmp_path / "run.nc", tmp_path / "last.npy")


def test_verify_finds_a_changed_number_and_a_changed_rule(tmp_path):
    gridkin.simulate(KEYS, output=(path := tmp_path / "run.nc")).close()
    with h5py.File(path, "r+") as file:
        file["numbers"][4, 2, 3, 0] = np.nextafter(file["numbers"][4, 2, 3, 0], 2)
    assert "generation 4 differs at cell (y=2, x=3): doubt is stored as" in str(gridkin.verify(path))
    cube = xr.load_dataset(path)
    assert (cube.rule_source, cube.rule_digest) == (VOTER.read_text(), hashlib.sha256(VOTER.read_bytes()).hexdigest())
    with pytest.raises(gridkin.Refusal, match="the text of its rule"):
        gridkin.verify(cube.assign_attrs(rule_source=f"{cube.rule_source}print(1)"))


def test_summaries_and_colours_follow_the_numbers(tmp_path):
    history = gridkin.simulate(KEYS | {"initial": {"shares": {"aye": 0.4, "no": 0.4}}})
    means, doubt, state = (
        gridkin.summarize(history).mean_doubt[-1],
        history.numbers[-1, ..., 0].values,
        history.state[-1].values,
    )
    assert means.values == pytest.approx([doubt[chosen].mean() for chosen in (state == 1, state == 2, state > 0)])
    gridkin.export(history, tmp_path / "doubt.png", colouring="doubt", scale=1)
    assert (np.array(Image.open(tmp_path / "doubt.png")) == (1 + np.rint(doubt * 64)) * (state > 0)).all()


@pytest.mark.parametrize(
    "encode", [lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"), lambda text: text.rstrip().encode("utf-16")]
)
def test_a_rule_has_one_digest_however_it_is_saved(encode, tmp_path):
    (tmp_path / "voter.py").write_bytes(encode(VOTER.read_text()))
    assert gridkin.simulate(KEYS | {"model": tmp_path / "voter.py"}).identical(gridkin.simulate(KEYS))


def test_a_stranger_opens_a_cube_and_recomputes_it_only_with_the_rule_named(rule, cli, tmp_path):
    gridkin.simulate(rule(TELLTALE, generations=6, record_every=3), output=tmp_path / "sent.nc").close()
    stranger = {"cwd": tmp_path, "env": os.environ | {"XDG_DATA_HOME": str(tmp_path / "data")}}
    for words in ("info", "replay -o a.gif --colouring age", "summarize -o s.nc --csv tables", "export -o read.py"):
        assert "IT RAN" not in cli(*words.split(), "sent.nc", **stranger).stdout
    assert pd.read_csv(tmp_path / "tables/series.csv")["mean_age_all"].tolist() == [0, 3, 6]
    for words in ("verify", "extend --to 9 -o b.nc", "export --generation 1 -o a.npy", "summarize --every 1 -o s.nc"):
        done = cli(*words.split(), "sent.nc", status=2, **stranger)
        assert ("you have not run its file 'mine.py'" in done.stderr, done.stdout) == (True, "")
    rule(TELLTALE.replace("+= 1", "+= 2"))
    assert "holds another text" in cli("verify", "sent.nc", "--rule", "mine.py", status=2, **stranger).stderr
    assert "another program" in cli("export", "sent.nc", "-o", "mine.py", status=2, **stranger).stderr
    assert "IT RAN" in cli("verify", "sent.nc", "--rule", "read.py", **stranger).stdout
    assert "verified" in cli("verify", "sent.nc", **stranger).stdout


def test_a_bundled_rule_needs_no_naming(cli, tmp_path):
    gridkin.simulate(
        {"model": ROOT / "examples/fermi.py", "size": 5, "generations": 2}, output=tmp_path / "a.nc"
    ).close()
    cli("verify", tmp_path / "a.nc", env=os.environ | {"XDG_DATA_HOME": str(tmp_path / "data")})


def test_the_dashboard_runs_no_rule_of_an_upload_or_of_a_results_folder(rule, cli, tmp_path, capsys):
    rule(f"{TELLTALE}# which this process has never run")
    for name, keep in (("kept", "runs"), ("light", "tables")):
        (tmp_path / f"{name}.yaml").write_text(f"scenario: {{model: mine.py, size: 6, generations: 40}}\nkeep: {keep}")
    author = os.environ | {"XDG_DATA_HOME": str(tmp_path / "data")}
    cli("reproduce", "kept.yaml", "light.yaml", cwd=tmp_path, env=author)
    folder, runs = Folder(tmp_path / "results"), pd.read_csv(tmp_path / "results/kept/runs.csv")
    assert study_parameters(folder, "kept", runs.assign(run=runs["cube"]), lambda: None)["bonus"][0] == 1
    upload = folder.receive("sent.nc", (tmp_path / "results/kept" / runs["cube"][0]).read_bytes())
    assert row_of(folder, upload, described=False)["outcome"] == "unknown"
    replay, query = Replay(folder, upload), Query(generation=8, colouring="age", pointer=(0, 1, 1), cell=(0, 1, 1))
    assert "age" in replay.frame(query)["readout"]["text"]
    assert "score" not in replay.frame(query)["colourings"]
    assert replay.plots(query)["panels"][1]["title"] == "Mean age"
    for recompute in (
        lambda: replay.frame(Query(generation=9)),
        lambda: Board.of_cube(replay.cube, 0, ""),
        lambda: folder.cube(f"light/{runs['run_id'][0]}"),
        lambda: gridkin.simulate(tmp_path / "results/light", run_id=runs["run_id"][0]),
    ):
        with pytest.raises(gridkin.Refusal, match="you have not run its file"):
            recompute()
    assert "IT RAN" not in capsys.readouterr().out
    gridkin.trust(tmp_path / "mine.py")
    assert replay.frame(Query(generation=9))["generation"] == 9
    assert "IT RAN" in capsys.readouterr().out


def test_frames_open_where_python_cannot_read_the_rule():
    cube = gridkin.simulate(KEYS)
    later = trust.RuleSource("voter.py", "def update(me) <- syntax of a later Python")
    cube = cube.assign_attrs(rule_source=later.text, rule_digest=later.digest)
    assert (gridkin.frame(cube, 3) == cube.state[3]).all()
    with pytest.raises(gridkin.Refusal, match="the Python that made it"):
        gridkin.verify(cube)


def test_a_study_sweeps_a_range_keeps_its_rule_and_follows_an_edit(tmp_path):
    shutil.copy(VOTER, rule := tmp_path / "my voter.py")
    vary = "vary: {openness: {from: 0.9, to: 1.1, step: 0.1}}"
    (study := tmp_path / "study.yaml").write_text(f"scenario: {{model: my voter.py, size: 6, generations: 4}}\n{vary}")
    first = runs_of_study(study, tmp_path / "out")
    assert first["openness"].tolist() == [0.9, 1, 1.1]
    alone = gridkin.simulate({"model": rule, "size": 6, "generations": 4, "openness": 1.1})
    assert first["mean_doubt_all"][2] == pytest.approx(alone.numbers[-1, ..., 0].mean())
    assert list(runs_of_study(study, tmp_path / "out")["run_id"]) == list(first["run_id"])
    rule.write_text(rule.read_text().replace("+= 1", "+= 2"))
    assert runs_of_study(study, tmp_path / "out")["mean_heard_0_all"] == pytest.approx(2 * first["mean_heard_0_all"])
    assert len(list(tmp_path.glob("out/starts/*/my voter.py"))) == 2


@pytest.mark.parametrize(("name", "reason"), [("period", "column of this name"), ("idle", "the rule does not use it")])
def test_a_parameter_that_cannot_be_swept_is_named(rule, name, reason, tmp_path):
    rule("def update(me, period: int = 2, idle: int = 1): me.strategy = period")
    (tmp_path / "study.yaml").write_text(f"scenario: {{model: mine.py, generations: 1}}\nvary: {{{name}: [1, 2]}}")
    with pytest.raises(gridkin.Refusal, match=reason):
        runs_of_study(tmp_path / "study.yaml", tmp_path / "out")


LEVELS = np.array([0.25, 0.5])


def test_in_a_notebook_the_object_is_the_model(tmp_path):
    from math import floor

    step = 2

    def level_of(site):
        return sum(LEVELS[other.strategy - 1] for other in site.neighbours)

    def turn(me, scale: gridkin.Chance = 1):
        me.level = floor(step * scale * level_of(me))

    made = gridkin.Rule(update=turn, numbers={"level": 0}, defaults={"timing": "synchronous"}, name="levels")
    step = 100  # too late
    history = gridkin.simulate(
        keys := {"model": made, "size": 5, "generations": 1, "initial": {"shares": {"defector": 1}}}
    )
    assert (history.numbers[-1] == 4).all()
    (tmp_path / "levels.py").write_text(made.source)
    assert gridkin.simulate(keys | {"model": tmp_path / "levels.py"}).identical(history)
    for wrong, reason in (
        (lambda: gridkin.Rule(update=lambda me: None), "with `def`"),
        (lambda: gridkin.simulate(keys | {"model": turn}), "gridkin.Rule"),
    ):
        with pytest.raises(gridkin.Refusal, match=reason):
            wrong()
