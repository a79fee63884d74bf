"""The two jobs that work through a batch of runs. Each skips what is finished, so an interrupted batch resumes."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from gridkin.errors import Refusal
from gridkin.history.recording import record_to_file
from gridkin.inputs.keys import with_keys
from gridkin.pipeline.digests import code_digest, digest_of_files
from gridkin.pipeline.plan import Run, cube_path, summary_path, without_seed
from gridkin.pipeline.workspace import Plan
from gridkin.scenarios import resolve, start_file
from gridkin.storage.atomic import write_text
from gridkin.storage.cube import Cube
from gridkin.summaries.reading import Summary
from gridkin.summaries.summary import summarize_to_file


def _runs(folder: Path, batch: str) -> list[Run]:
    runs: list[Run] = json.loads((folder / f".work/{batch}.json").read_bytes())
    return runs


def simulate(folder: Path, batch: str) -> None:
    runs, home, made = _runs(folder, batch), Plan.of(folder).request.path.parent, 0
    for run in runs:
        if (folder / run["cube"]).exists():
            continue
        recipe, file = resolve(with_keys(run["keys"], {"seed": run["seed"]}), home), start_file(run["keys"], home)
        start = digest_of_files(file) if file else ""
        if cube_path(without_seed(recipe.scenario.dump()), run["seed"], start, recipe.scenario.model) != run["cube"]:
            raise Refusal(f"{file or 'the code'} has changed since the study was planned; start the workflow again")
        record_to_file(recipe, folder / run["cube"], keep_partial=False)
        made += 1
    print(f"simulated {made} of {len(runs)} runs; the others were finished")
    write_text(folder / f".work/{batch}.simulated", "")


def _is_current(path: Path) -> bool:
    try:
        with Summary(path) as summary:
            return bool(summary.attrs.get("code_digest") == code_digest("summarise"))
    except Refusal:
        return False


def _row(run: Run, cube: Cube, summary: Summary) -> dict[str, Any]:
    model, scenario, last = summary.model, cube.scenario, slice(-1, None)
    first = min(run["burn_in"] + 1, cube.last)
    total = sum(model.level(populations).sum() for _, populations in cube.populations(first))
    row = run["labels"] | {
        "replicate": run["replicate"],
        "seed": run["seed"],
        "model": scenario.model,
        "height": scenario.size[0],
        "width": scenario.size[1],
        "generations": scenario.generations,
        "burn_in": run["burn_in"],
        model.headline: summary.read(model.headline, last).item(),
        f"{model.headline}_mean": float(total / (cube.last + 1 - first)),
        "outcome": summary.outcome.name,
        "outcome_generation": summary.outcome.generation,
        "period": summary.outcome.period,
        "largest_cluster": summary.read("largest_cluster", last)[0, 0].item(),
    }
    if model.has_genomes:
        code, share = (summary.read(name, last).item() for name in ("leading_genome", "leading_share"))
        row |= {"leading_genome": model.name_of(code) if code else None, "leading_share": share if code else np.nan}
    return dict(row | {"cube": run["cube"], "summary": summary_path(run["cube"])})


def summarise(folder: Path, batch: str) -> None:
    rows, made = [], 0
    for run in _runs(folder, batch):
        path = folder / summary_path(run["cube"])
        with Cube(folder / run["cube"]) as cube:
            if not _is_current(path):
                summarize_to_file(cube, path, code_digest=code_digest("summarise"))
                made += 1
            with Summary(path) as summary:
                rows.append([list(run["labels"]), _row(run, cube, summary)])
    print(f"summarised {made} of {len(rows)} runs; the others were finished")
    write_text(folder / f".work/{batch}.rows.json", json.dumps(rows))
