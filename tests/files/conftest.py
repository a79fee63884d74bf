import itertools
from pathlib import Path

import numpy as np
import pytest

import gridkin
from gridkin.scenarios import resolve
from gridkin.storage.cube import Cube


@pytest.fixture(scope="session")
def fresh(tmp_path_factory):
    """A path that nothing has used. It lasts for the session, so that property tests can have one for each example."""
    folder, numbers = tmp_path_factory.mktemp("files"), itertools.count()
    return lambda suffix: folder / f"{next(numbers)}{suffix}"


@pytest.fixture(scope="session")
def start(fresh):
    """The recipe that starts from a path, or from a file with this text, these bytes or this array."""

    def recipe(content, suffix=".txt", initial=(), **keys):
        path = content if isinstance(content, Path) else fresh(suffix)
        if isinstance(content, np.ndarray):
            np.save(path := fresh(".npy"), content)
        elif path is not content:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return resolve({"model": "life", "generations": 0, "initial": {"file": path, **dict(initial)}} | keys)

    return recipe


@pytest.fixture(scope="session")
def run(fresh):
    """An open cube, of Life unless the keys say otherwise."""
    cubes = []

    def cube(**keys):
        gridkin.simulate(
            {"model": "life", "size": [12, 17], "generations": 10} | keys, output=(path := fresh(".nc"))
        ).close()
        cubes.append(Cube(path))
        return cubes[-1]

    yield cube
    for opened in cubes:
        opened.close()
