"""What holds for every model, rule and timing."""

import itertools
import os

import numpy as np
import pytest
import xarray as xr
import yaml

import gridkin
from gridkin.core.geometry import Frame
from gridkin.history.cube import Cube
from gridkin.models import definitions
from gridkin.models.presentation import View
from gridkin.scenario.resolving import resolve
from tests.scenarios import EVERY_KIND, VOTER

every_kind = pytest.mark.parametrize("keys", EVERY_KIND.values(), ids=EVERY_KIND)


def test_every_model_is_covered():
    assert {keys["model"] for keys in EVERY_KIND.values()} == {*definitions(), str(VOTER)}


@every_kind
def test_the_history_is_the_same_with_any_record_every(keys):
    whole = gridkin.simulate(keys | {"generations": 150})
    for every in (7, 150, 1000):
        sparse = gridkin.simulate(keys | {"generations": 150, "record_every": every})
        assert sparse.generation.values.tolist() == sorted({*range(0, 150, every), 150})
        xr.testing.assert_equal(sparse, whole.sel(generation=sparse.generation))


@every_kind
def test_any_frame_is_a_checkpoint(keys):
    whole, sparse = gridkin.simulate(keys), gridkin.simulate(keys | {"record_every": 5})
    for generation in range(keys["generations"] + 1):
        assert (gridkin.frame(sparse, generation) == whole.state[generation]).all()


@every_kind
def test_populations_count_the_frames(keys):
    history = gridkin.simulate(keys)
    kinds = np.minimum(history.state.values, history.sizes["kind"] - 1)
    assert history.population.values.tolist() == [
        np.bincount(f.ravel(), minlength=history.sizes["kind"]).tolist() for f in kinds
    ]


@every_kind
def test_every_colouring_paints_and_every_cell_is_explained(keys):
    model = resolve(keys).model
    with Cube(gridkin.simulate(keys)) as cube:
        before, (state, numbers) = cube.frame(1), cube.frame(2)
    for colouring in model.presentation.colourings().values():
        picture = colouring.paint(View(state, before.state, int(state.max()), numbers))
        assert picture.rgb().shape == (*state.shape, 3)
        assert picture.legend
    for cell in itertools.product((0, len(state) // 3, len(state) - 1), (0, 5, state.shape[1] - 1)):
        assert model.presentation.explain(before, Frame(state, numbers), 2, cell).title


@every_kind
def test_a_resolved_scenario_reads_back_as_itself(keys):
    scenario = resolve(keys).scenario
    assert resolve(scenario.dump() | {"model": keys["model"]}).scenario == scenario


@pytest.mark.parametrize("boundary", ["periodic", "fixed"])
@pytest.mark.parametrize(
    "keys",
    [
        {"model": "dilemma", "size": [1500, 1001]},
        {
            "model": "dilemma",
            "size": [1500, 1001],
            "initial": {"cooperators": 0.8, "defectors": 0.1},
            "empty": "vacant",
        },
        {"model": "life", "size": [3001, 3100], "initial": {"active_genes": 0}},
    ],
)
def test_threads_and_slabs_change_nothing(keys, boundary):
    keys = keys | {"generations": 29, "boundary": boundary}
    step_by_step = gridkin.simulate(keys, threads=1).isel(generation=[0, -1])
    for threads in (2, 3):
        xr.testing.assert_equal(gridkin.simulate(keys | {"record_every": 29}, threads=threads), step_by_step)


def test_a_cube_holds_the_same_whatever_the_hash_seed_and_threads(cli, tmp_path):
    keys = {"model": "life", "size": 200, "generations": 6, "initial": {"genomes": {"001100000": 1, "000110000": 1}}}
    (tmp_path / "run.yaml").write_text(yaml.safe_dump(keys))
    for n in "12":
        cli("run", "run.yaml", "-o", f"{n}.nc", "--threads", n, cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": n})
    # Not the files' bytes: how ISA-L compresses a frame can depend on the address of its working memory.
    xr.testing.assert_identical(*(xr.load_dataset(tmp_path / f"{n}.nc", engine="h5netcdf") for n in "12"))
