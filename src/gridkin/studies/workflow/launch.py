"""`gridkin reproduce`: Snakemake, in this process and inside the results folder, with its own output in a log."""

import io
import logging
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, suppress
from pathlib import Path
from typing import Any

from gridkin.core.bundle import ROOT
from gridkin.core.errors import Refusal
from gridkin.core.signals import handling
from gridkin.history.outputs import is_write_protected
from gridkin.studies.folders import outputs
from gridkin.studies.workflow import processes, terminal
from gridkin.studies.workflow.config import Config, plan_all
from gridkin.studies.workflow.lock import check_nobody_works_in
from gridkin.studies.workflow.progress import showing_progress


@contextmanager
def _without_write_protection(paths: Iterable[Path]) -> Iterator[None]:
    """Lift the protection for `--force`, since Snakemake refuses to replace a write-protected file."""
    modes = {path: path.stat().st_mode for path in paths if is_write_protected(path)}
    try:
        for path, mode in modes.items():
            path.chmod(mode | stat.S_IWUSR)
        yield
    finally:
        for path in filter(Path.exists, modes):
            path.chmod(modes[path])


@contextmanager
def _noting_errors() -> Iterator[list[logging.LogRecord]]:
    """Collect Snakemake's errors through a filter, because it removes any handler that it did not add."""
    errors, logger = [], logging.getLogger("snakemake.logging")

    def note(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.ERROR:
            errors.append(record)
        return True

    logger.addFilter(note)
    try:
        yield errors
    finally:
        logger.removeFilter(note)


@contextmanager
def _config_file(config: Config) -> Iterator[str]:
    """A file in the results folder, where a cluster's jobs can read it."""
    (place := Path(config.out, ".snakemake")).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="config-", dir=place, ignore_cleanup_errors=True) as folder:
        (path := Path(folder, "config.json")).write_text(config.model_dump_json(), encoding="utf-8")
        yield str(path)


def _parse(arguments: list[str]) -> tuple[Any, Any]:
    """Snakemake's parser, and its settings."""
    from snakemake import cli  # it takes a second, which a refusal need not wait for

    with redirect_stderr(io.StringIO()) as messages:
        try:
            parsed: tuple[Any, Any] = cli.parse_args(arguments)
        except SystemExit as stop:
            if not stop.code:  # after --help or --version
                raise
            raise Refusal(f"--snakemake: {messages.getvalue().strip().rpartition('error: ')[2]}") from None
    return parsed


def _execute(config: Config, options: list[str], verbose: bool, bar: bool, stack: ExitStack) -> tuple[bool, bool]:
    """Returns whether Snakemake succeeded, and whether it was a dry run."""
    out, plans = Path(config.out), plan_all(config)
    parser, settings = _parse(
        [
            *("--snakefile", str(ROOT / "Snakefile"), "--workflow-profile", str(ROOT / "profiles/default")),
            *("--configfile", stack.enter_context(_config_file(config)), "--directory", config.out, *options),
        ]
    )
    from snakemake.cli import args_to_api

    from gridkin.studies.workflow.rules import forces_simulation

    if settings.executor in (None, "local"):
        settings.max_jobs_per_timespan = None  # a limit for clusters, which would delay the end by a second
    if not settings.dryrun:
        to_do = {name: plan.runs if forces_simulation(settings) else plan.to_simulate for name, plan in plans.items()}
        stack.enter_context(
            showing_progress(out, to_do, sys.stderr, as_bar=(bar or sys.stderr.isatty()) and not verbose)
        )
    if config.force:
        stack.enter_context(_without_write_protection(outputs(out, plans)))
    if not verbose:  # Snakemake also writes a log of its own
        stack.enter_context(redirect_stderr(io.StringIO()))
    return args_to_api(settings, parser), settings.dryrun


def launch(given: Config, *, cores: int, slurm: bool, verbose: bool, bar: bool, options: list[str]) -> int:
    """Returns the exit status."""
    config, out = given.absolute(), Path(given.out)
    check_nobody_works_in(out)
    plans = plan_all(config)
    print(terminal.estimates(plans)[-1], flush=True)
    if any(plan.to_simulate for plan in plans.values()):
        processes.preload_jobs()

    where = ["--profile", str(ROOT / "workflow/profiles/slurm"), "--local-cores"] if slurm else ["--cores"]
    with suppress(KeyboardInterrupt), handling(processes.stop), _noting_errors() as errors, ExitStack() as stack:
        succeeded, dry_run = _execute(config, [*where, str(cores), *options], verbose, bar, stack)
    if number := processes.stop_signal():
        return 128 + number

    failures = terminal.failed_jobs(errors, out)
    if not succeeded and not failures:
        raise Refusal(terminal.workflow_error(errors))
    for line in () if dry_run else terminal.results(plans, failures, out):
        print(line, flush=True)
    for line in terminal.failure_lines(failures, out):
        print(line, file=sys.stderr)
    return 0 if succeeded else 1
