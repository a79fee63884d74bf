"""What a rule runs: `python -m gridkin.pipeline JOB FOLDER [WORD ...]`. Each job imports only what it needs."""

import importlib
import sys
from pathlib import Path

from gridkin.errors import as_command

_JOBS = {
    "simulate": "pipeline.batches",
    "summarise": "pipeline.batches",
    "aggregate": "pipeline.tables",
    "analyse": "pipeline.analysis",
    "draw": "figures.drawing",
    "report": "pipeline.report",
    "check": "pipeline.report",
}

job, folder, *words = sys.argv[1:]
with as_command():
    getattr(importlib.import_module(f"gridkin.{_JOBS[job]}"), job)(Path(folder), *words)
