"""A sound cube is used, or the message names what really stands in the way."""

import errno
import json
import os
import subprocess
import sys

import h5py
import pytest
import xarray as xr

import gridkin
from tests.scenarios import EVERY_KIND

CYCLING = {"model": "dilemma", "size": 20, "generations": 100, "record_every": 10, "payoff": {"T": 1.3}}
SERIES = ["population", "cluster_count", "largest_cluster"]


@pytest.mark.parametrize("keys", [CYCLING, CYCLING | {"model": "life", "payoff": None}], ids=["dilemma", "life"])
@pytest.mark.parametrize("chosen", [slice(50, None), slice(None, 50), slice(20, 70, 2), [30, 100], 60])
def test_a_selection_of_generations_is_summarised(keys, chosen, tmp_path):
    keys = {key: value for key, value in keys.items() if value}
    cube = gridkin.simulate(keys)
    part, whole = gridkin.summarize(selection := cube.sel(generation=chosen)), gridkin.summarize(cube)
    xr.testing.assert_equal(part[SERIES], whole[SERIES].sel(generation=part.generation))
    assert part.generation.values.tolist() == selection.generation.values.reshape(-1).tolist()
    shorter = gridkin.summarize(gridkin.simulate(keys | {"generations": int(part.generation[-1])}))
    outcome = ("outcome", "outcome_generation", "period")
    assert [part.attrs.get(name) for name in outcome] == [shorter.attrs.get(name) for name in outcome]
    assert (gridkin.frame(selection, 7) == gridkin.frame(cube, 7)).all()


def test_a_saved_selection_is_summarised_and_is_not_passed_off_as_whole(tmp_path, cli):
    (cube := gridkin.simulate(CYCLING)).sel(generation=slice(50, None)).to_netcdf(tmp_path / "late.nc")
    assert "11 generations measured" in cli("summarize", "late.nc", "-o", "s.nc", "--every", 5, cwd=tmp_path).stdout
    assert "the frames that are there agree" in cli("verify", "late.nc", cwd=tmp_path, status=1).stdout
    with pytest.raises(gridkin.Refusal, match="not a selection"):
        gridkin.extend(tmp_path / "late.nc", to=200)
    for given, cause in (
        (cube.isel(x=slice(5)), "only a part of its lattice of 20 x 20"),
        (cube.sel(generation=slice(50, None), step=slice(50, None)), "keep all of it, and of step"),
        (cube.sel(generation=slice(200, None)), "holds no generation"),
        (cube.state, "a whole xarray Dataset, not a DataArray"),
    ):
        with pytest.raises(gridkin.Refusal, match=cause):
            gridkin.summarize(given)


def test_a_newer_release_is_named():
    cube = gridkin.simulate(CYCLING)
    cube.attrs |= {"gridkin_version": "99.0.0", "scenario": json.dumps(json.loads(cube.scenario) | {"new_key": 1})}
    with pytest.raises(gridkin.Refusal, match=r"'99\.0\.0' made it; upgrade"):
        gridkin.summarize(cube)


def test_a_file_that_is_being_written_is_not_called_damaged(tmp_path, cli):
    gridkin.simulate(CYCLING, output=tmp_path / "run.nc").close()
    with h5py.File(tmp_path / "run.nc", "r+"):
        assert "open for writing" in cli("info", tmp_path / "run.nc", status=2).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have only Unicode names")
def test_names_that_are_not_utf8_work_or_get_one_line(tmp_path, cli):
    (folder := tmp_path / os.fsdecode(b"r\xe9sultats")).mkdir()
    name = os.fsdecode(b"caf\xe9")
    (folder / f"{name}.yaml").write_text(json.dumps(CYCLING))
    (folder / "study.yaml").write_text(json.dumps({"scenario": CYCLING}))
    for words in (
        f"run {name}.yaml -o {name}.nc",
        f"summarize {name}.nc -o {name}-summary.nc --csv {name}",
        f"verify {name}.nc",
        *(f"replay {name}.nc -o {name}.{suffix}" for suffix in ("html", "mp4")),
    ):
        assert r"caf\udce9" in cli(*words.split(), cwd=folder).stdout
    assert gridkin.simulate(CYCLING, changes={"initial.file": folder / f"{name}.nc"}, output=folder / "b.nc").state.size
    (line,) = cli("reproduce", "study.yaml", cwd=folder, status=2).stderr.splitlines()
    assert "not UTF-8" in line


NO_LOCKS = """
#include <errno.h>
int flock(int file, int operation) { errno = %d; return -1; }
int lockf(int file, int operation, long length) { errno = %d; return -1; }
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the stand-in needs LD_PRELOAD")
@pytest.mark.parametrize("number", [errno.ENOLCK, errno.ENOSYS], ids=errno.errorcode.get)
def test_a_file_system_with_no_locks(tmp_path, program, cli, number):
    (tmp_path / "stand_in.c").write_text(NO_LOCKS % (number, number))
    subprocess.run([program("cc"), "-shared", "-fPIC", "-o", "stand_in.so", "stand_in.c"], cwd=tmp_path, check=True)
    options = {"cwd": tmp_path, "env": os.environ | {"LD_PRELOAD": str(tmp_path / "stand_in.so")}}
    code = f"""
import fcntl, h5py, pytest, gridkin  # HDF5 has read its settings before gridkin is imported
with open("stand_in.c") as file, pytest.raises(OSError):
    fcntl.flock(file, fcntl.LOCK_SH)
cube = gridkin.simulate({EVERY_KIND["two-genes"]}, output="run.nc")
assert gridkin.verify("run.nc") and gridkin.verify(cube)
assert gridkin.summarize("run.nc", output="summary.nc").density.size
"""
    subprocess.run([sys.executable, "-c", code], check=True, **options)
    (tmp_path / "s.yaml").write_text(json.dumps({"scenario": CYCLING}))
    assert "s: finished" in cli("reproduce", "s.yaml", **options).stdout
