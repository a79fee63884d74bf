"""What the Snakefile and its rules ask."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from snakemake.exceptions import WorkflowError

from gridkin.core.bundle import PACKAGE
from gridkin.core.errors import Refusal
from gridkin.core.signals import handle
from gridkin.history.outputs import is_write_protected
from gridkin.studies.cost import Cost
from gridkin.studies.digests import digest_of_files
from gridkin.studies.plan import write_plan
from gridkin.studies.report import finished_studies
from gridkin.studies.workflow import processes
from gridkin.studies.workflow.config import Config, plan_all
from gridkin.studies.workflow.lock import note_owner

_RECOMPUTE = "GRIDKIN_RECOMPUTE"  # in the environment, because that reaches a cluster's jobs and `--forceall` does not


def forces_simulation(settings: Any) -> bool:
    """Whether Snakemake's options ask for stored runs to be computed again."""
    return bool(settings.forceall or "simulate" in (settings.forcerun or ()))


class Studies:
    """Making one writes nothing. A cluster's job reads the Snakefile again, and there nothing is planned."""

    def __init__(self, config: Mapping[str, Any], *, on_cluster_node: bool) -> None:
        try:
            given = Config.parse(config)
            self.results = Path(given.out).absolute()
            self.plans = {} if on_cluster_node else plan_all(given.absolute())
        except Refusal as refusal:
            raise WorkflowError(str(refusal)) from None
        self.names = list(self.plans)
        self.name_pattern = "|".join(map(re.escape, self.names)) or "[^/]+"

    @property
    def out(self) -> Path:
        """The results folder, from the working directory. They are the same, unless `--directory` is given."""
        return Path(os.path.relpath(self.results))

    def start(self, workflow: Any) -> None:
        """Snakemake has its lock, and is about to start the first job."""
        for path in (Path(file) for job in workflow.dag.needrun_jobs() for file in job.output):
            if is_write_protected(path):
                raise WorkflowError(f"{path.absolute()}: this file is write-protected; use --force to replace it")
        note_owner(Path())
        os.environ[_RECOMPUTE] = "1" if forces_simulation(workflow.dag_settings) else ""
        handle(processes.stop)
        processes.preload_jobs()

    # Inputs, parameters and resources

    def digest(self, wildcards: Any) -> str:
        return self.plans[wildcards.study].digest

    def file(self, study: str, name: str) -> str:
        """A path with `/`, as Snakemake writes a rule's outputs on Windows too."""
        return (self.out / study / name).as_posix()

    def request(self, wildcards: Any) -> str:
        return self.file(wildcards.study, f".work/{self.digest(wildcards)}.request")

    def rows(self, wildcards: Any) -> list[str]:
        return [self.file(wildcards.study, f".work/{batch}.json.gz") for batch in self.plans[wildcards.study].batches]

    def work_files(self) -> list[str]:
        """Snakemake makes a missing intermediate file only if some target asks for it."""
        return [
            self.file(name, f".work/{file}")
            for name, plan in self.plans.items()
            for file in (f"{plan.digest}.request", *(f"{batch}.json.gz" for batch in plan.batches))
        ]

    def reported(self) -> list[str]:
        """The studies that were asked for, and any others that are finished."""
        return sorted({*self.names, *finished_studies(self.out)})

    def caption(self, wildcards: Any) -> str:
        """The caption as reStructuredText, in which a backslash keeps any sign from being markup."""
        study = self.plans[wildcards.study].study
        text = " ".join(f"{study.title or wildcards.study}. {study.caption} {study.scale}".split())
        return re.sub(r"[^a-zA-Z0-9 ]", r"\\\g<0>", text)

    def _cost(self, wildcards: Any) -> Cost:
        return self.plans[wildcards.study].batches[wildcards.batch] if self.plans else Cost()

    def threads(self, wildcards: Any, workflow: Any) -> int:
        """A run takes one core. Trials and searches share those that their study's jobs would leave idle."""
        if not self.plans or workflow.non_local_exec or not (plan := self.plans[wildcards.study]).has_questions:
            return 1
        return max(1, int(workflow.cores) // len(plan.batches))

    def memory_mb(self, wildcards: Any, attempt: int) -> int:
        return self._cost(wildcards).memory_mb * attempt

    def minutes(self, wildcards: Any, attempt: int) -> int:
        """A limit with room for compiling, and for a busy node without AVX2, which is three times slower alone."""
        return (6 + int(12 * self._cost(wildcards).seconds / 60)) * attempt

    # Jobs

    def _run(self, job: str, log: Any, *arguments: Any) -> None:
        try:
            processes.run_job(f"gridkin.studies.{job}", Path(log[0]), *arguments)
        except processes.JobFailed as failure:
            raise WorkflowError(str(failure)) from None

    def plan(self, name: str) -> None:
        try:
            write_plan(self.plans[name], self.out / name)
        except (Refusal, OSError) as error:
            raise WorkflowError(str(error)) from None

    def simulate(self, wildcards: Any, output: Any, log: Any, threads: int) -> None:
        recompute = bool(os.environ.get(_RECOMPUTE))
        self._run(
            "batches:simulate", log, self.out / wildcards.study, wildcards.batch, Path(output[0]), recompute, threads
        )

    def tabulate(self, name: str, rows: Iterable[str], log: Any) -> None:
        self._run("tabulation:tabulate", log, self.out / name, list(map(Path, rows)))

    def analyse(self, name: str, rows: Iterable[str], log: Any) -> None:
        self._run("analysis:analyse", log, self.out / name, name, self.plans[name].digest, list(map(Path, rows)))

    def report(self, names: list[str], log: Any) -> None:
        self._run("report:report", log, self.out, names)

    def check(self, log: Any) -> None:
        self._run("report:check", log, self.out, self.names)


def source_digest() -> str:
    """A digest of all of gridkin. Tables, figures and the report are quick to make, so any edit makes them again."""
    return digest_of_files(*sorted([*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.html")]))
