import os
import subprocess
import sys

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
        "from gridkin.lattice.compiled import kernel\n"
        "from inner import part\n@kernel\ndef whole():\n    return part()\n"
    )
    for answer in ("1", "2"):
        (tmp_path / "inner.py").write_text(
            f"from gridkin.lattice.compiled import inline\n@inline\ndef part():\n    return {answer}\n"
        )
        assert python("import outer; print(outer.whole())", tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "cache")) == answer
    assert len(list((tmp_path / "cache").rglob("*.nbc"))) == 2
    assert not list(tmp_path.glob("__pycache__/*.nb?"))


def test_kernels_declared_in_several_threads_at_once_are_all_cached_in_their_folder(tmp_path):
    (tmp_path / "racing.py").write_text("""
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from gridkin.lattice.compiled import kernel
sys.setswitchinterval(1e-6)
with ThreadPoolExecutor(4) as pool:
    print(*{Path(made.stats.cache_path).parents[1].name for made in pool.map(kernel, [lambda: 1] * 2000)})
""")
    assert python("import racing", tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "cache")) == "cache"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cache", "racing.py"]


def test_a_processor_with_no_wide_vectors_gives_the_same_history(tmp_path):
    plain = python(RUN, tmp_path, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="", NUMBA_CACHE_DIR=str(tmp_path))
    assert plain == python(RUN, tmp_path)
