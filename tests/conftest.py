import itertools
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import gridkin
from tests.scenarios import VOTER

# The rules that the tests run must not become trusted under the developer's own account.
_DATA = tempfile.TemporaryDirectory(prefix="gridkin-tests-")
os.environ["XDG_DATA_HOME"] = _DATA.name
gridkin.trust(VOTER)

settings.register_profile(
    "gridkin", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("gridkin")


@pytest.fixture(scope="session")
def cli():
    """Runs the real command in a process of its own, and checks its exit status."""

    def run(*words, status=0, **options):
        command = [sys.executable, "-m", "gridkin", *map(str, words)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def program():
    """Finds a program that is not Python's. Without it the test is skipped, or under CI fails."""

    def find(name):
        if not (path := shutil.which(name)):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return path

    return find


@pytest.fixture(scope="session")
def fresh(tmp_path_factory):
    """A path that nothing has used. It lasts for the session, so that property tests can have one for each example."""
    folder, numbers = tmp_path_factory.mktemp("files"), itertools.count()
    return lambda suffix: folder / f"{next(numbers)}{suffix}"


@pytest.fixture(scope="session")
def start(fresh):
    """The recipe that starts from a path, or from a file with this text, these bytes or this array."""

    from gridkin.scenario.resolving import resolve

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
    from gridkin.history.cube import Cube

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
