import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Before gridkin looks for its models, and for the processes that the tests start.
os.environ["GRIDKIN_MODELS"] = str(Path(__file__).parent / "toy_models")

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
