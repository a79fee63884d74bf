"""Starting the workflow from anywhere, and saying beforehand what it will cost."""

import fcntl
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gridkin.bundle import ROOT
from gridkin.errors import Refusal
from gridkin.pipeline.plan import Cost, plan_runs
from gridkin.pipeline.workspace import Config, lay_out, plan_all
from gridkin.storage.atomic import write_text


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:,.0f} h"


def _describe(name: str, count: int, to_do: int, cost: Cost) -> str:
    size = f"{cost.disk_bytes / 1e6:.0f} MB" if cost.disk_bytes < 1e9 else f"{cost.disk_bytes / 1e9:,.1f} GB"
    return f"{name}: {count:,} runs, {to_do:,} to do; roughly {_duration(cost.seconds)} on one core, and {size} of disk"


def estimate(config: Config) -> Iterator[str]:
    """A line for each study, and one for all. Nothing is written."""
    planned = {name: plan_runs(request)[0] for name, request in config.requests().items()}
    left = {
        name: [cost for run, cost in runs if not Path(config.out, name, run["cube"]).exists()]
        for name, runs in planned.items()
    }
    for name, runs in planned.items():
        yield _describe(name, len(runs), len(left[name]), sum(left[name], Cost()))
    if len(planned) > 1:
        costs = [cost for costs in left.values() for cost in costs]
        yield _describe("in all", sum(map(len, planned.values())), len(costs), sum(costs, Cost()))


@contextmanager
def _alone_in(out: Path) -> Iterator[None]:
    """Snakemake's own lock outlives a killed workflow, and must then be removed by hand. This one does not."""
    (out / ".work").mkdir(parents=True, exist_ok=True)
    with (out / ".work/lock").open("w") as lock:
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refusal(f"{out}: another workflow is running there") from None
        yield


def launch(config: Config, cores: int, slurm: bool, options: list[str]) -> int:
    """Run Snakemake inside the results folder, so that nothing is written elsewhere. Returns its exit status."""
    out, planned = Path(config.out), plan_all(config)  # here a fault is one line; Snakemake then finds the plans made
    inside = config.model_copy(update={"out": ".", "studies": [str(r.path) for r in config.requests().values()]})
    where = ["--profile", str(ROOT / "workflow/profiles/slurm"), "--local-cores"] if slurm else ["--cores"]
    command = [
        *(sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile"), *where, str(cores)),
        *("--configfile", ".work/config.json", "--rerun-triggers", "mtime", "--scheduler", "greedy", "--nolock"),
        *("--rerun-incomplete", "--keep-going", "--show-failed-logs", "--quiet", "host", "reason", *options),
    ]
    folders = filter(None, os.environ.get("GRIDKIN_MODELS", "").split(os.pathsep))
    environment = os.environ | {"GRIDKIN_MODELS": os.pathsep.join(str(Path(folder).absolute()) for folder in folders)}
    with _alone_in(out):
        lay_out(out, planned)
        write_text(out / ".work/config.json", inside.model_dump_json())
        with subprocess.Popen(command, cwd=out, env=environment) as snakemake:
            try:
                return snakemake.wait()
            except (KeyboardInterrupt, SystemExit):
                snakemake.send_signal(signal.SIGINT)
                snakemake.wait()
                raise
