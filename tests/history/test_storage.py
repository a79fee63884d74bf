import json
import random
import resource
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import h5py
import netCDF4
import pytest
import xarray as xr

import gridkin
from gridkin.history import netcdf
from gridkin.history.cube import Cube
from gridkin.history.recipe import Edit, Recipe
from gridkin.history.recording import record_in_memory, record_to_file
from gridkin.scenario.resolving import resolve
from tests.scenarios import EVERY_KIND

LONG = "model: dilemma\nsize: 300\nupdate: fermi\npayoff: {T: 1.3}\ngenerations: 10000000\nrecord_every: 7\n"


@pytest.mark.parametrize("name", ["best-synchronous", "two-genes", "graded", "public-goods", "barabasi_albert"])
def test_files_equal_memory_pass_cf_and_open_in_ncdump(name, tmp_path, program):
    cube, summary = tmp_path / "cube.nc", tmp_path / "summary.nc"
    history = gridkin.simulate(EVERY_KIND[name])
    xr.testing.assert_identical(gridkin.simulate(EVERY_KIND[name], output=cube), history)
    xr.testing.assert_identical(gridkin.summarize(cube, output=summary), gridkin.summarize(history))

    checker = [
        sys.executable,
        Path(sys.executable).with_name("compliance-checker"),
        "--test=cf:1.11",
        "--criteria=strict",
    ]
    checked = subprocess.run([*checker, cube, summary], capture_output=True, text=True, check=True)
    assert checked.stdout.count("All tests passed") == 2

    dump = subprocess.run([program("ncdump"), "-v", "state", cube], capture_output=True, text=True, check=True).stdout
    assert [
        int(word) for word in dump.split("state =")[1].split(";")[0].split(",")
    ] == history.state.values.ravel().tolist()


def test_the_largest_code_of_a_type_is_not_taken_for_a_fill_value(tmp_path):
    keys = {"model": "life", "generations": 0, "initial": {"density": 1, "genome": "011111110"}}
    assert gridkin.simulate(keys, output=tmp_path / "run.nc").state.values.min() == 255
    with netCDF4.Dataset(tmp_path / "run.nc") as file:
        assert file["state"][:].count() == 2500


def test_threads_may_write_and_read_at_once_and_a_reader_keeps_a_replaced_file(tmp_path):
    keys = EVERY_KIND["two-genes"]
    gridkin.simulate(keys, output=tmp_path / "run.nc").close()

    def work(seed):
        gridkin.simulate(keys | {"seed": seed}, output=tmp_path / f"{seed}.nc")
        return bool(gridkin.verify(tmp_path / f"{seed}.nc"))

    with Cube(tmp_path / "run.nc") as held, ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(24)))
        gridkin.simulate(keys | {"size": 5}, output=tmp_path / "run.nc")
        assert (held.frame(12).state == gridkin.simulate(keys).state[12]).all()


@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
def test_a_cube_that_is_open_in_xarray_can_be_read_and_replaced(tmp_path, engine):
    with gridkin.simulate(EVERY_KIND["conway"], output=tmp_path / "run.nc") as returned:
        assert gridkin.verify(tmp_path / "run.nc")
        with xr.open_dataset(tmp_path / "run.nc", engine=engine) as opened:
            assert gridkin.verify(tmp_path / "run.nc")
            assert gridkin.simulate(EVERY_KIND["conway"] | {"size": 5}, output=tmp_path / "run.nc").sizes["x"] == 5
            xr.testing.assert_identical(opened, returned)


def interrupted(folder, number):
    (folder / "run.yaml").write_text(LONG)
    (folder / "run.nc").write_text("earlier")
    command = [sys.executable, "-m", "gridkin", "run", "run.yaml", "-o", "run.nc"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        while not any(draft.stat().st_size > 500_000 for draft in folder.glob(".*.tmp")):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(number)
        try:
            message = process.communicate(timeout=60)[1]
        finally:
            process.kill()  # or a lost signal would leave it running for hours
    assert (folder / "run.nc").read_text() == "earlier"
    return process.returncode, message


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_a_partial_cube_that_extend_continues(tmp_path, number):
    status, message = interrupted(tmp_path, number)
    assert status == 128 + number
    assert "run.partial.nc" in message
    assert sorted(path.name for path in tmp_path.iterdir()) == ["run.nc", "run.partial.nc", "run.yaml"]
    partial = tmp_path / "run.partial.nc"
    assert gridkin.verify(partial)
    to = int(xr.load_dataset(partial).generation[-1]) + 10
    xr.testing.assert_identical(
        gridkin.extend(partial, to=to), gridkin.simulate(tmp_path / "run.yaml", changes={"generations": to})
    )


def test_a_kill_leaves_nothing_that_passes_for_a_result(tmp_path):
    interrupted(tmp_path, signal.SIGKILL)
    assert [path.name for path in tmp_path.glob("*.nc")] == ["run.nc"]


@pytest.mark.parametrize("room", [1000, 20_000, 3_000_000])
def test_running_out_of_room_is_one_line_and_keeps_the_earlier_file(tmp_path, cli, room):
    (tmp_path / "run.yaml").write_text(LONG)
    cli("run", "run.yaml", "-o", "run.nc", "--set", "generations=1", cwd=tmp_path)
    earlier = (tmp_path / "run.nc").read_bytes()

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    (line,) = cli("run", "run.yaml", "-o", "run.nc", cwd=tmp_path, status=2, preexec_fn=limit).stderr.splitlines()
    assert line.startswith("gridkin: run.nc: ")
    assert (tmp_path / "run.nc").read_bytes() == earlier
    assert sorted(path.name for path in tmp_path.iterdir()) == ["run.nc", "run.yaml"]


def test_foreign_and_cut_files_get_one_line(tmp_path, cli):
    gridkin.simulate(EVERY_KIND["conway"], output=tmp_path / "run.nc").close()
    gridkin.summarize(tmp_path / "run.nc", output=tmp_path / "summary.nc").close()
    (tmp_path / "cut.nc").write_bytes((tmp_path / "run.nc").read_bytes()[:9000])
    (tmp_path / "text.nc").write_text("hello")
    xr.Dataset({"rain": ("day", [1.0])}).to_netcdf(tmp_path / "weather.nc")
    problems = {
        "cut": "the file is damaged or cut short",
        "text": "not a netCDF4 file",
        "weather": "not a gridkin cube",
        "summary": "not a gridkin cube, but a summary",
        "absent": "no such file",
    }
    for name, problem in problems.items():
        assert cli("info", f"{name}.nc", cwd=tmp_path, status=2).stderr == f"gridkin: {name}.nc: {problem}\n"


@pytest.mark.parametrize("size", [[11, 13], [10**6, 10**6]])
def test_a_cube_that_claims_a_vast_shape_is_refused(tmp_path, size):
    gridkin.simulate(EVERY_KIND["conway"], output=(path := tmp_path / "run.nc")).close()
    with h5py.File(path, "r+") as file:
        file.attrs["scenario"] = json.dumps(json.loads(file.attrs["scenario"]) | {"size": size})
        file["state"].resize(10**12, axis=0)
        file["generation"].resize(10**12, axis=0)
    with pytest.raises(gridkin.Refusal, match="not a sound cube"):
        gridkin.verify(path)


def test_a_cube_cannot_read_another_file(tmp_path):
    for name in ("sent.nc", "private.nc"):
        gridkin.simulate(EVERY_KIND["conway"], output=tmp_path / name).close()
    with h5py.File(tmp_path / "sent.nc", "r+") as file:
        del file["state"]
        file["state"] = h5py.ExternalLink("private.nc", "state")
    with pytest.raises(gridkin.Refusal, match="not a sound cube"):
        gridkin.frame(tmp_path / "sent.nc", 0)


def test_a_mangled_cube_is_refused_or_differs_or_is_unharmed(tmp_path):
    history = gridkin.simulate(EVERY_KIND["two-genes"], output=tmp_path / "run.nc").load()
    whole, chance, caught = (tmp_path / "run.nc").read_bytes(), random.Random(0), 0
    for _ in range(200):
        mangled = bytearray(whole)
        mangled[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
        (path := tmp_path / "mangled.nc").unlink(missing_ok=True)
        path.write_bytes(mangled)
        try:
            sound = bool(gridkin.verify(path))
        except gridkin.Refusal:
            sound = False
        caught += not sound
        assert not sound or (gridkin.frame(path, 12) == history.state[12]).all()
    assert caught > 20


def test_memory_does_not_grow_with_the_generations(tmp_path):
    (tmp_path / "run.yaml").write_text("model: dilemma\nsize: 256\n")

    def peak(*words):
        code = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        code += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        command = [sys.executable, "-c", code, sys.executable, "-m", "gridkin", *words]
        return int(subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout.split()[-1])

    def peaks(generations):
        run = peak("run", "run.yaml", "-o", "run.nc", "--set", f"generations={generations}")
        return run, peak("summarize", "run.nc", "-o", "summary.nc"), peak("verify", "run.nc")

    peaks(1)  # compiling takes memory of its own
    for short, long in zip(peaks(300), peaks(3000), strict=True):  # the longer history is 170 MB more
        assert long < short * 1.1


def test_runs_that_share_their_variables_keep_their_own_attributes_and_rows(tmp_path):
    """The second file starts from a copy of the first one's definitions. Rows cross the edges of chunks and buffers."""
    for seed, generations in ((1, 1023), (2, 1024), (3, 40_000)):
        keys = {"model": "dilemma", "size": 5, "update": "fermi", "generations": generations, "record_every": 999}
        model = resolve(keys | {"seed": seed}).model
        edit = Edit(generation=1, cells=((0, seed, 1),) * 9000)  # past the 64 KiB of a small attribute
        record_to_file(recipe := Recipe(model, edits=(edit,)), tmp_path / "streamed.nc")
        netcdf.save(expected := record_in_memory(recipe), tmp_path / "saved.nc")
        for name in ("streamed.nc", "saved.nc"):
            for engine in ("netcdf4", "h5netcdf"):
                xr.testing.assert_identical(xr.load_dataset(tmp_path / name, engine=engine), expected.dataset())
