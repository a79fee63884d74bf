"""The hidden files through which Snakemake sees what is out of date.

    OUT/STUDY/.work/plan.json          the batches, and what they were planned from
                    BATCH.json         a batch's runs, named by their digest
                    BATCH.simulated    says that its cubes exist
                    BATCH.rows.json    its rows of runs.csv
                    STAGE.stamp        a digest of what a stage depends on, rewritten only when that changes
    OUT/.work/JOB.stamp                 the same for the jobs that span studies, with their names

Files, and not rule parameters, carry the digests, so that nothing depends on the directory that Snakemake is run from.
"""

import json
import math
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from gridkin.errors import Refusal
from gridkin.inputs.keys import Section
from gridkin.inputs.numbers import Natural
from gridkin.models import model_names
from gridkin.pipeline.digests import code_digest, digest, digest_of_files, model_digest, module_digest
from gridkin.pipeline.plan import Cost, Request, in_batches, plan_runs, summary_path
from gridkin.storage.atomic import write_text
from gridkin.sweeps.study import find_studies, load_study


class Config(Section):
    """What `snakemake --config` or `--configfile` may set."""

    studies: list[str] = []
    """Names of bundled studies, and paths of others. By default, all that are bundled."""
    out: str = "results"
    """The folder for the results."""
    full: bool = False
    """Whether to run at the sources' sizes."""
    seed: Natural | None = None
    """A base seed to use in place of each study's own."""

    @classmethod
    def complete(cls, keys: dict[str, Any]) -> dict[str, Any]:
        return keys | {"studies": [keys["studies"]]} if isinstance(keys.get("studies"), str) else keys

    def requests(self) -> dict[str, Request]:
        return {name: Request(path, self.full, self.seed) for name, path in find_studies(self.studies).items()}


class Plan(BaseModel):
    request: Request
    start_files: list[Path]
    key: str
    batches: dict[str, Cost]

    @classmethod
    def of(cls, folder: Path) -> Self:
        return cls.model_validate_json((folder / ".work/plan.json").read_bytes())

    def is_current(self) -> bool:
        files = [self.request.path, *self.start_files]
        return all(file.is_file() for file in files) and self.key == _key(self.request, self.start_files)

    def stamps(self) -> dict[str, str]:
        study = load_study(self.request.path, self.request.full)
        return {
            "summarise": digest(code_digest("summarise"), code_digest("measure")),
            "aggregate": digest(list(self.batches), code_digest("aggregate")),
            "analyse": digest(study.dump(), code_digest("analyse"), module_digest(study.module)),
            "draw": code_digest("draw"),
        }


def _key(request: Request, start_files: list[Path]) -> str:
    return digest(
        request, digest_of_files(request.path, *start_files), code_digest("plan"), *map(model_digest, model_names())
    )


def _stored_plan(folder: Path) -> Plan | None:
    try:
        plan = Plan.of(folder)
    except (OSError, ValueError):
        return None
    whole = all((folder / f".work/{batch}.json").exists() for batch in plan.batches)
    return plan if whole and plan.is_current() else None


def _plan(request: Request, folder: Path) -> tuple[Plan, dict[str, str]]:
    """The plan, and the files that must be written for it."""
    if (stored := _stored_plan(folder)) and stored.request == request:
        return stored, {}
    runs, start_files = plan_runs(request)
    batches, files = {}, {}
    for batch, cost in in_batches(runs):
        text = json.dumps(batch, default=str)
        batches[name := digest(text)], files[f"{name}.json"] = cost, text
    plan = Plan(request=request, start_files=start_files, key=_key(request, start_files), batches=batches)
    return plan, files | {"plan.json": plan.model_dump_json()}


def _holds(path: Path, text: str) -> bool:
    return path.exists() and path.read_text(encoding="utf-8") == text


def _keep(path: Path, text: str) -> None:
    if not _holds(path, text):
        write_text(path, text)


def _notice_missing_runs(folder: Path, plan: Plan) -> None:
    for batch in plan.batches:
        if (receipt := folder / f".work/{batch}.simulated").exists():
            cubes = [run["cube"] for run in json.loads((folder / f".work/{batch}.json").read_bytes())]
            if not all((folder / cube).exists() for cube in cubes):
                receipt.unlink()
            if not all((folder / file).exists() for cube in cubes for file in (cube, summary_path(cube))):
                (folder / f".work/{batch}.rows.json").unlink(missing_ok=True)


def _is_finished(folder: Path) -> bool:
    """Whether a study that was not asked for is up to date, so that the report may go on showing it."""
    if not (plan := _stored_plan(folder)) or not (folder / "figure.png").exists():
        return False
    try:
        stamps = {folder / f".work/{stage}.stamp": text for stage, text in plan.stamps().items()}
    except (Refusal, OSError):
        return False
    drawn = (folder / "figure.png").stat().st_mtime_ns
    return all(_holds(path, text) and path.stat().st_mtime_ns <= drawn for path, text in stamps.items())


def plan_all(config: Config) -> dict[str, tuple[Plan, dict[str, str]]]:
    """Check every study, and write nothing."""
    return {name: _plan(request, Path(config.out, name)) for name, request in config.requests().items()}


def lay_out(out: Path, planned: dict[str, tuple[Plan, dict[str, str]]]) -> None:
    """Write what the rules start from."""
    for name, (plan, files) in planned.items():
        for file, text in (files | {f"{stage}.stamp": text for stage, text in plan.stamps().items()}).items():
            _keep(out / name / ".work" / file, text)
        _notice_missing_runs(out / name, plan)
    others = [path.parent.name for path in out.glob("*/.work") if path.parent.name not in planned]
    reported = sorted([*planned, *(name for name in others if _is_finished(out / name))])
    for job, names in (("report", reported), ("check", sorted(planned))):
        _keep(out / f".work/{job}.stamp", json.dumps({"studies": names, "code": code_digest("report")}))


class Workspace:
    """What the rules ask."""

    def __init__(self, given: Mapping[str, Any], first: bool) -> None:
        """`first` is false in a job on a cluster, which reads the Snakefile again and must change nothing."""
        config = Config.parse(given)
        if first:
            lay_out(Path(config.out), plan_all(config))
        self.out, self.asked = Path(config.out), studies_to("check", Path(config.out))
        self._plans = {name: Plan.of(self.out / name) for name in self.asked}

    def command(self, job: str) -> Callable[[Any], list[str]]:
        """A job is given its study's folder and its batch, if it has them, or else the folder of all studies."""
        return lambda wildcards: [
            *(sys.executable, "-m", "gridkin.pipeline", job, str(self.out / wildcards.get("study", ""))),
            *filter(None, [wildcards.get("batch")]),
        ]

    def rows(self, wildcards: Any) -> list[str]:
        folder = self.out / wildcards.study
        return [str(folder / f".work/{batch}.rows.json") for batch in self._plans[wildcards.study].batches]

    def memory_mb(self, wildcards: Any, attempt: int) -> int:
        return self._plans[wildcards.study].batches[wildcards.batch].memory_mb * attempt

    def minutes(self, wildcards: Any, attempt: int) -> int:
        """With room for a slow node, and for compiling the kernels."""
        return math.ceil(5 + 4 * self._plans[wildcards.study].batches[wildcards.batch].seconds / 60) * attempt


def studies_to(job: str, out: Path) -> list[str]:
    """The studies to `check` are those that were asked for. Those to `report` include others that are up to date."""
    studies: list[str] = json.loads((out / f".work/{job}.stamp").read_bytes())["studies"]
    return studies
