import textwrap

import pytest


@pytest.fixture
def rule(tmp_path):
    """Writes a rule's file, and gives the keys of a small run of it."""

    def write(text, name="mine.py", **keys):
        (path := tmp_path / name).write_text(textwrap.dedent(text).lstrip("\n"))
        return {"model": str(path), "generations": 3} | ({} if "network" in keys else {"size": 8}) | keys

    return write
