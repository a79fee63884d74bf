"""What the design promises, beyond the layers that `lint-imports` checks."""

import ast

import grimp

from gridkin.bundle import PACKAGE, ROOT
from gridkin.studies.digests import sources_of


def test_nothing_outside_the_models_names_one():
    paths = [
        path for path in (*PACKAGE.rglob("*.py"), *(ROOT / "dashboard").rglob("*.py")) if "models" not in path.parts
    ]
    assert len(paths) > 50
    for path in paths:
        constants = {node.value for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Constant)}
        assert not constants & {"dilemma", "life"}, path


def test_each_stage_is_outdated_by_all_the_code_that_it_runs():
    graph, covered = grimp.build_graph("gridkin", cache_dir=None, exclude_type_checking_imports=True), set()
    # These cannot change a result: they refuse, write files safely, share out work, or find things.
    inert = {
        "gridkin",
        "errors",
        "signals",
        "limits",
        "threads",
        "bundle",
        "storage.atomic",
        "pipeline.digests",
        "pipeline.workspace",
    }
    stages = {
        ("plan", "simulate"): ["scenarios", "history.recording"],
        ("summarise", "measure"): ["summaries.summary", "summaries.reading"],
        ("aggregate", "analyse"): ["pipeline.analysis"],
        ("draw",): ["figures.drawing"],
    }
    for names, entries in stages.items():
        files = [path.relative_to(PACKAGE).with_suffix("") for name in names for path in sources_of(name)]
        covered |= {".".join(file.parts).removesuffix(".__init__") for file in files}
        run = {m.removeprefix("gridkin.") for entry in entries for m in graph.find_upstream_modules(f"gridkin.{entry}")}
        assert run - covered - inert == set()
