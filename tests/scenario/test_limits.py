"""Vast claims are refused before anything is allocated."""

import io
import resource
import tracemalloc

import numpy as np
import pytest

from gridkin.core.errors import Refusal
from gridkin.scenario.resolving import resolve


def npy_header(shape):
    np.lib.format.write_array_header_1_0(file := io.BytesIO(), {"descr": "<f8", "fortran_order": False, "shape": shape})
    return file.getvalue()


VAST = {
    "live run": (b"x = 3, y = 3\n100000000000o!", "run count of 100,000,000,000"),
    "dead run": (b"100000000000bo!", "run count"),
    "rows": (b"o100000000000$o!", "run count"),
    "a count that wraps round": (b"%do!" % (2**64 + 3), "run count"),
    "an endless count": (b"x = 3, y = 3\n" + b"9" * 100_000 + b"o!", "run count"),
    "many runs": (b"30000o$" * 30_000 + b"!", "limit of 536,870,912 cells"),
    "a long row": (b"30000b" * 9 + b"o!", "cells a side"),
    "header": (b"x = 1000000000, y = 1000000000\no!", "cells a side"),
    "torus": (b"x = 1, y = 1, rule = B3/S23:T30000,30000\no!", "limit of 536,870,912 cells"),
    "life 1.05": (b"#Life 1.05\n#P 0 0\n*\n#P 99999999999 0\n*", "cells a side"),
    "life 1.06": (b"#Life 1.06\n0 0\n30000 -30000", "limit of 536,870,912 cells"),
    "plaintext": (b"O" * 30_000 + b"\n" * 30_000 + b"O", "limit of 536,870,912 cells"),
    "table": (b"0," * 1_000_000, "cells a side"),
    "npy": (npy_header((10**6, 10**6)), "cells a side"),
    "npy within the limits": (npy_header((20_000, 20_000)), "cut short"),
    "npy header": (b"\x93NUMPY\x02\x00\xff\xff\xff\xff{", "header is damaged"),
}


@pytest.fixture
def little_memory(start):
    start("o!")  # imports are not the subject
    tracemalloc.start()
    yield
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**24


@pytest.mark.usefixtures("little_memory")
@pytest.mark.parametrize("name", VAST)
def test_a_vast_claim_is_refused_in_little_memory(start, name):
    content, cause = VAST[name]
    with pytest.raises(Refusal, match=cause):
        start(content)


@pytest.mark.usefixtures("little_memory")
def test_a_history_past_the_limit_is_refused_before_its_lattice_is_made(start):
    with pytest.raises(Refusal, match="GiB"):
        start("3o!", generations=20_000)


def test_the_command_refuses_in_one_line_under_a_cap_of_2_gb(cli, tmp_path):
    (tmp_path / "vast.rle").write_bytes(VAST["live run"][0])
    (tmp_path / "run.yaml").write_text("{model: life, generations: 1, initial: {file: vast.rle}}")
    options = {"cwd": tmp_path, "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2)}
    said = cli("run", "run.yaml", "-o", "run.nc", status=2, **options).stderr
    assert said.startswith("gridkin: run.yaml: initial.file: vast.rle: a run count")
    assert said.count("\n") == 1
    assert not (tmp_path / "run.nc").exists()


def test_a_caller_may_set_a_smaller_limit(fresh, run):
    (rle := fresh(".rle")).write_text("3o!")
    (csv := fresh(".csv")).write_text("0,0,0,0,0,0,0,0,0,0\n" * 11)
    np.save(npy := fresh(".npy"), np.zeros((11, 10)))
    files = [{"initial": {"file": path}} for path in (csv, npy, run().path)]
    for keys in [{"size": 11}, {"size": 11, "initial": {"file": rle}}, {"initial": {"file": rle}}, *files]:
        keys = {"model": "life", "generations": 10} | keys
        assert resolve(keys).scenario.cells > 100
        with pytest.raises(Refusal, match="limit of 100 cells"):
            resolve(keys, most_cells=100)
