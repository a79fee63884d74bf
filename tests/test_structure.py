"""What the design promises, beyond the layers that `lint-imports` checks."""

import ast

from gridkin.core.bundle import PACKAGE, ROOT


def test_nothing_outside_the_models_names_one():
    paths = [
        path for path in (*PACKAGE.rglob("*.py"), *(ROOT / "dashboard").rglob("*.py")) if "models" not in path.parts
    ]
    assert len(paths) > 50
    for path in paths:
        constants = {node.value for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Constant)}
        assert not constants & {"dilemma", "life"}, path
