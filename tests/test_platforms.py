"""gridkin on another processor, and with the oldest libraries that it says it accepts."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from gridkin.core.bundle import ROOT

pytestmark = pytest.mark.slow
UV = ROOT / ".tools/bin/uv"
STORED = sorted(ROOT.glob("tests/history/format-*/*.nc"))
ARM_LIBRARIES = Path("/usr/aarch64-linux-gnu")
LEAN_ON_LIBRARIES = [
    "tests/dashboard/test_browsing_pages.py",
    "tests/dashboard/test_lab_page.py",
    "tests/dashboard/test_replay_page.py",
    "tests/plots/test_movies.py",
    "tests/history/test_storage.py",
    "tests/history/test_verify_extend.py",
    "tests/scenario/test_networks.py",
    "tests/studies/test_slurm.py",
    "tests/studies/test_workflow.py",
]
VERIFY = """
import json, platform, sys
import gridkin
from gridkin.core.vectors import byte_shuffle
print(json.dumps([platform.machine(), byte_shuffle(), [bool(gridkin.verify(path)) for path in sys.argv[1:]]]))
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def test_stored_cubes_verify_on_arm(tmp_path, program):
    """It needs micromamba, and Debian's qemu-user and libc6-arm64-cross."""
    qemu, micromamba = program("qemu-aarch64"), program("micromamba")
    arm = ("--platform", "linux-aarch64", "--channel", "conda-forge")
    run(micromamba, "create", "--yes", "--prefix", tmp_path / "arm", *arm, "python=3.11")
    run(UV, "export", "--frozen", "--no-dev", "--no-emit-project", "--no-hashes", "-o", tmp_path / "pins.txt", cwd=ROOT)
    arm = ("--python-platform", "aarch64-manylinux_2_28", "--python-version", "3.11")
    run(UV, "pip", "install", *arm, "--target", "packages", "--constraints", "pins.txt", ROOT, cwd=tmp_path)

    settings = os.environ | {"PYTHONPATH": str(tmp_path / "packages"), "NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
    python = (qemu, "-L", ARM_LIBRARIES, tmp_path / "arm/bin/python3.11")
    machine, shuffle, verdicts = json.loads(run(*python, "-c", VERIFY, *STORED, env=settings))
    assert (machine, shuffle) == ("aarch64", "llvm.aarch64.neon.tbl1.v16i8")
    assert dict(zip(STORED, verdicts, strict=True)) == dict.fromkeys(STORED, True)


def test_the_lowest_stated_versions_do_the_main_job(tmp_path):
    run(UV, "venv", "--python", sys.executable, tmp_path / "env")
    python = tmp_path / "env/bin/python"
    run(UV, "pip", "install", "--python", python, "--resolution", "lowest-direct", "--editable", ROOT)

    def gridkin(*words):
        return run(python, "-m", "gridkin", *words, cwd=tmp_path)

    assert "--slurm" in gridkin("reproduce", "--help")
    gridkin("reproduce", "nowak-may-1992-fig3", "conway")
    claims = pd.read_csv(tmp_path / "results/claims.csv")
    assert (claims["study"].nunique(), {"failed", "inconclusive"} & set(claims["verdict"])) == (2, set())

    run(UV, "pip", "install", "--python", python, "hypothesis", "jsonschema", "netcdf4", "playwright", "pytest")
    run(python, "-m", "pytest", "-p", "no:cacheprovider", "-k", "not pass_cf", *LEAN_ON_LIBRARIES, cwd=ROOT)
