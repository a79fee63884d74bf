import os
import platform
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

RUN = """
import gridkin, hashlib
initial = {'cooperators': .8, 'defectors': .1}
history = gridkin.simulate({'model': 'dilemma', 'size': 40, 'generations': 9, 'initial': initial})
print(hashlib.sha256(history.state.values).hexdigest())
"""


def python(code, folder, **environment):
    options = {"cwd": folder, "env": os.environ | environment, "capture_output": True, "text": True, "check": True}
    return subprocess.run([sys.executable, "-B", "-c", code], **options).stdout.strip()


def test_an_edit_to_a_callee_in_another_file_is_not_hidden_by_the_cache(tmp_path):
    (tmp_path / "outer.py").write_text(
        "from gridkin.core.compiled import kernel\nfrom inner import part\n@kernel\ndef whole():\n    return part()\n"
    )
    for answer in ("1", "2"):
        (tmp_path / "inner.py").write_text(
            f"from gridkin.core.compiled import inline\n@inline\ndef part():\n    return {answer}\n"
        )
        assert python("import outer; print(outer.whole())", tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "cache")) == answer
    assert len(list((tmp_path / "cache").rglob("*.kernel"))) == 2
    assert not list(tmp_path.glob("__pycache__/*.nb?"))


SMALL = """
from gridkin.core.randomness import scatter
print(scatter(1, 3, 3, 0.5, 1.0).sum(), len(scatter.stats.cache_hits))
"""


def test_a_damaged_kernel_is_compiled_again(tmp_path):
    cells, hits = python(SMALL, tmp_path, NUMBA_CACHE_DIR="cache").split()
    (kernel,) = (tmp_path / "cache").rglob("*.kernel")
    for damage in (lambda content: content[:500], lambda content: content[:-900] + bytes(50) + content[-850:]):
        kernel.write_bytes(damage(kernel.read_bytes()))
        assert python(SMALL, tmp_path, NUMBA_CACHE_DIR="cache").split() == [cells, hits] == [cells, "0"]
    assert python(SMALL, tmp_path, NUMBA_CACHE_DIR="cache").split() == [cells, "1"]


def test_a_cache_that_cannot_be_written_costs_one_line(tmp_path, cli):
    (tmp_path / "run.yaml").write_text("{model: dilemma, generations: 1}")
    environment = os.environ | {"NUMBA_CACHE_DIR": "run.yaml/cache"}  # not even root can write there
    (line,) = cli("run", "run.yaml", "-o", "run.nc", cwd=tmp_path, env=environment).stderr.splitlines()
    assert "set NUMBA_CACHE_DIR" in line


@pytest.mark.skipif(platform.machine().lower() not in ("x86_64", "amd64"), reason="these are x86 processors")
def test_processors_that_share_a_cache_each_get_their_own_kernels_and_the_same_history(tmp_path):
    processors = [{}, {"NUMBA_CPU_NAME": "generic"}, {"NUMBA_CPU_NAME": "core2", "NUMBA_CPU_FEATURES": "+ssse3"}]
    with ThreadPoolExecutor() as pool:
        histories = set(pool.map(lambda keys: python(RUN, tmp_path, NUMBA_CACHE_DIR="cache", **keys), processors))
    assert len(histories) == 1
    assert len({len(list(folder.rglob("*.kernel"))) for folder in (tmp_path / "cache").iterdir()}) == 1
    assert len(list((tmp_path / "cache").iterdir())) == 3
