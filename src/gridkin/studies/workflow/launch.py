"""`gridkin reproduce`: Snakemake, in this process and inside the results folder, with its own output in a log."""

import logging
import os
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, suppress
from pathlib import Path

from gridkin.bundle import ROOT
from gridkin.errors import Refusal
from gridkin.signals import handling
from gridkin.storage.outputs import is_write_protected
from gridkin.studies.folders import outputs
from gridkin.studies.workflow import processes, terminal
from gridkin.studies.workflow.config import Config, plan_all
from gridkin.studies.workflow.lock import check_nobody_works_in
from gridkin.studies.workflow.progress import showing_progress


@contextmanager
def _without_write_protection(paths: Iterable[Path]) -> Iterator[None]:
    """For `--force`, since Snakemake refuses to replace a write-protected file."""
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
    """Through a filter, because Snakemake removes any handler that it did not add."""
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
    """In the results folder, where a cluster's jobs can read it."""
    (place := Path(config.out, ".snakemake")).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="config-", dir=place, ignore_cleanup_errors=True) as folder:
        (path := Path(folder, "config.json")).write_text(config.model_dump_json(), encoding="utf-8")
        yield str(path)


def _arguments(config: Config, config_file: str, cores: int, slurm: bool) -> list[str]:
    where = ["--profile", str(ROOT / "workflow/profiles/slurm"), "--local-cores"] if slurm else ["--cores"]
    return [
        *("--snakefile", str(ROOT / "Snakefile"), "--workflow-profile", str(ROOT / "profiles/default")),
        *("--configfile", config_file, "--directory", config.out, *where, str(cores)),
    ]


def launch(given: Config, *, cores: int, slurm: bool, verbose: bool, options: list[str]) -> int:
    """Returns the exit status."""
    config, shown_out = given.absolute(), Path(given.out)
    out = Path(config.out)
    check_nobody_works_in(shown_out)
    plans = plan_all(config)
    print(terminal.estimates(plans)[-1], flush=True)
    if any(plan.to_simulate for plan in plans.values()):
        processes.preload_jobs()

    from snakemake import cli  # it takes a second, which a refusal need not wait for

    from gridkin.studies.workflow.rules import forces_simulation

    succeeded, errors = False, []
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        stack.enter_context(handling(processes.stop))
        arguments = _arguments(config, stack.enter_context(_config_file(config)), cores, slurm)
        screen, unseen = sys.stderr, stack.enter_context(Path(os.devnull).open("w", encoding="utf-8"))
        with redirect_stderr(screen if verbose or options else unseen):  # a wrong option must be seen
            parser, settings = cli.parse_args([*arguments, *options])
        if not slurm:
            settings.max_jobs_per_timespan = None  # a limit for clusters, which would delay the end by a second
        if not settings.dryrun:
            to_do = {
                name: plan.runs if forces_simulation(settings) else plan.to_simulate for name, plan in plans.items()
            }
            stack.enter_context(showing_progress(out, to_do, screen, as_bar=screen.isatty() and not verbose))
        if config.force:
            stack.enter_context(_without_write_protection(outputs(out, plans)))
        if not verbose:
            stack.enter_context(redirect_stderr(unseen))
        errors = stack.enter_context(_noting_errors())
        succeeded = cli.args_to_api(settings, parser)

    if number := processes.stop_signal():
        with suppress(OSError):  # after SIGHUP there may be no terminal
            print(
                "gridkin: stopped; the finished runs are kept, and the same command goes on from them", file=sys.stderr
            )
        return 128 + number
    failures = list(terminal.failed_jobs(errors, shown_out))
    if not succeeded and not failures:
        raise Refusal(terminal.workflow_error(errors))
    if not settings.dryrun:
        print(*terminal.results(plans, shown_out), sep="\n", flush=True)
    for line in failures:
        print(line, file=sys.stderr)
    return 0 if succeeded else 1
