"""gridkin is whole when it is installed away from the checkout, and writes nothing into itself."""

import socket
import subprocess
import time
import urllib.request

import pandas as pd
import pytest

from gridkin.core.bundle import ROOT

UV = ROOT / ".tools/bin/uv"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def health(port):
    try:
        with urllib.request.urlopen(f"http://127.0.0.1:{port}/_stcore/health", timeout=5) as reply:
            return reply.read()
    except OSError:
        return None


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a new place")
    run(UV, "venv", "--python", ROOT / ".venv/bin/python", folder / "env")
    run(UV, "export", "--frozen", "--no-dev", "--no-emit-project", "--no-hashes", "-o", folder / "pins.txt", cwd=ROOT)
    return folder


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_reproduces_runs_and_serves(home, origin):
    if origin == "wheel":
        run(UV, "build", "--wheel", "--out-dir", home / "dist", cwd=ROOT)
        source = next((home / "dist").glob("*.whl"))
    else:
        source = f"gridkin @ git+{ROOT.as_uri()}"
    install = (
        UV,
        "pip",
        "install",
        "--compile-bytecode",
        "--reinstall-package",
        "gridkin",
        "--python",
        "env/bin/python",
    )
    run(*install, "--constraints", "pins.txt", source, cwd=home)
    (package,) = home.glob("env/lib/*/site-packages/gridkin")
    installed = {path: path.stat().st_mtime_ns for path in package.rglob("*")}

    (work := home / origin).mkdir()
    options = {"cwd": work}
    gridkin = home / "env/bin/gridkin"
    run(gridkin, "reproduce", "nowak-may-1992-fig3", **options)
    assert pd.read_csv(work / "results/claims.csv")["verdict"].tolist() == ["reproduced"] * 4
    (work / "run.yaml").write_text("model: dilemma\ngenerations: 3")
    run(gridkin, "run", "run.yaml", "-o", "run.nc", **options)
    run(gridkin, "replay", "run.nc", "-o", "run.html", **options)
    run(gridkin, "reproduce", "rock-paper-scissors", "--dry-run", **options)  # its rule is in the package too

    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with subprocess.Popen([gridkin, "dashboard", "--port", str(port)], **options) as server:
        try:
            while health(port) != b"ok":
                assert server.poll() is None
                time.sleep(0.2)
        finally:
            server.terminate()
    assert {path: path.stat().st_mtime_ns for path in package.rglob("*")} == installed
