"""A study's folder, as a referee gets it."""

import os
import shutil

import h5py
import pandas as pd
import pytest
from PIL import Image

import gridkin
from gridkin.studies.findings import Findings

STUDY = """
source: {citation: 'Smith & Jones, 100% (2001)', grade: ours}
scenario: {model: dilemma, size: 12, generations: 10, update: fermi, noise: 0.25}
vary: {payoff.T: [1.1, 1.3]}
replicates: 2
figure: {panels: [curves, snapshots]}
"""


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    (path := tmp_path_factory.mktemp("archive") / "mine.yaml").write_text(STUDY)
    return gridkin.run_study(path, out=path.parent / "results").folder


@pytest.fixture
def sent(made, tmp_path):
    return shutil.copytree(made, tmp_path / "another name")


def test_it_says_how_it_was_made(made):
    methods = (made / "methods.txt").read_text(encoding="utf-8")
    for words in ("12 × 12", "T = 1.1 or 1.3", "K is 0.25", "2 independent replicates", gridkin.__version__):
        assert words in methods
    assert r"Smith \& Jones, 100\% (2001)" in (made / "references.bib").read_text()
    assert "\nnumba " in (made / "versions.txt").read_text()
    with Image.open(made / "figure.png") as image:
        texts = [str(image.text).encode(), *((made / f"figure.{end}").read_bytes() for end in ("pdf", "svg"))]
    for text in texts:
        assert f"gridkin {gridkin.__version__}".encode() in text
        assert Findings.of(made).plan.encode() in text


def test_a_bibliography_of_the_users_own_is_not_replaced(sent, cli):
    (sent / "references.bib").write_text("@misc{mine}")
    said = cli("reproduce", sent, "--out", sent.parent, status=2).stderr
    assert "references.bib: gridkin did not make this file" in said
    assert (sent / "references.bib").read_text() == "@misc{mine}"


def test_it_verifies_wherever_it_is_and_stays_as_it_was(sent, cli):
    before = {path: path.stat().st_mtime_ns for path in sent.rglob("*")}
    assert "verified: 4 runs, and every number in its tables" in cli("verify", sent).stdout
    assert before == {path: path.stat().st_mtime_ns for path in sent.rglob("*")}


@pytest.mark.parametrize(
    ("name", "column"),
    [("runs.csv", "cooperator_fraction_mean"), ("means.csv", "cooperator_fraction_high"), ("table.csv", "y")],
)
def test_a_changed_number_is_found(sent, name, column):
    table = pd.read_csv(sent / name)
    table.loc[1, column] += 1e-6
    table.to_csv(sent / name, index=False)
    assert not (verdict := gridkin.verify(sent))
    assert f"{name}, line 3: {column} is stored as" in str(verdict)


def test_a_changed_dataset_or_study_is_found(sent):
    with h5py.File(sent / "runs.nc", "r+") as file:
        file["cooperator_fraction"][0, 0] += 0.01
    assert "runs.nc: cooperator_fraction" in str(gridkin.verify(sent))
    (sent / "study.yaml").write_text((sent / "study.yaml").read_text().replace("0.25", "0.26"))
    assert "not the run that study.yaml" in str(gridkin.verify(sent))


def test_a_changed_or_swapped_cube_is_found(sent, cli):
    first, second, *_ = (sent / name for name in pd.read_csv(sent / "runs.csv")["cube"])
    with h5py.File(first, "r+") as file:
        file["state"][3, 2, 2] = 3 - file["state"][3, 2, 2]
    assert first.name in str(gridkin.verify(sent))
    done = cli("verify", first, second, status=1)
    assert f"{second}: verified" in done.stdout
    shutil.copy(second, first)
    assert "is not the run that study.yaml asks for" in str(gridkin.verify(sent))


def test_a_senders_code_runs_only_when_it_is_trusted(tmp_path, cli):
    mark = tmp_path / "it ran"
    (tmp_path / "mine.py").write_text(
        f"open({str(mark)!r}, 'w').close()\n\n\ndef total(state):\n    return state.sum()\n"
    )
    (path := tmp_path / "own.yaml").write_text(f"{STUDY}measures: ['mine.py:total']")
    folder = gridkin.run_study(path, out=tmp_path / "results").folder
    mark.unlink()
    referee = {"env": os.environ | {"XDG_DATA_HOME": str(tmp_path / "referee")}}
    assert "--rule" in cli("verify", folder, status=2, **referee).stderr
    assert not mark.exists()
    cli("verify", folder, "--rule", *folder.glob("starts/**/*.py"), **referee)
    assert mark.exists()
