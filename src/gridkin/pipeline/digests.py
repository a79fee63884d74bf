"""Digests of the code that each stage runs, so that an edit outdates what it can affect and nothing else."""

import hashlib
import inspect
import json
from functools import cache
from pathlib import Path

from gridkin.bundle import PACKAGE
from gridkin.models import model_named

_STAGES = {
    "plan": "inputs/**/*.py sweeps/axes.py sweeps/runs.py sweeps/study.py scenarios.py starts/*.py pipeline/plan.py",
    "simulate": "lattice/*.py models/*.py recipe.py engine.py history/recording.py history/timeline.py "
    "storage/cube.py storage/layout.py storage/netcdf.py scenarios.py starts/*.py inputs/patterns/*.py __init__.py",
    "summarise": "summaries/outcome.py summaries/reading.py summaries/summary.py",
    "measure": "pipeline/batches.py",
    "aggregate": "pipeline/tables.py sweeps/statistics.py storage/spreadsheet.py",
    "analyse": "sweeps/*.py pipeline/analysis.py figures/chart.py figures/findings.py figures/snapshots.py "
    "figures/table.py studies/__init__.py studies/shared/*.py",
    "draw": "figures/*.py",
    "report": "pipeline/report.*",
}
_ONLY_FOR_THE_DASHBOARD = ("explanation.py", "lab.py")


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:20]


def digest_of_files(*paths: Path) -> str:
    """Of their contents alone, so that it is the same wherever they are."""
    digests = []
    for path in paths:
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digest(digests)


def sources_of(stage: str) -> list[Path]:
    return [path for pattern in _STAGES[stage].split() for path in sorted(PACKAGE.glob(pattern))]


@cache
def code_digest(stage: str) -> str:
    return digest_of_files(*sources_of(stage))


@cache
def model_digest(name: str) -> str:
    """Of all the code that makes one model's cubes."""
    sources = sorted(Path(inspect.getfile(model_named(name))).parent.glob("*.py"))
    own = digest_of_files(*(path for path in sources if path.name not in _ONLY_FOR_THE_DASHBOARD))
    return digest(code_digest("simulate"), own)


def module_digest(name: str | None) -> str:
    return digest_of_files(PACKAGE / "studies" / f"{name}.py") if name else ""
