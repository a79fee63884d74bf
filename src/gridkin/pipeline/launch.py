"""Starting the workflow from anywhere, and saying beforehand what it will cost."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from gridkin.bundle import ROOT
from gridkin.pipeline.plan import Cost, plan_runs
from gridkin.pipeline.workspace import Config, prepare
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


def launch(config: Config, cores: int, slurm: bool, options: list[str]) -> int:
    """Run Snakemake inside the results folder, so that nothing is written elsewhere. Returns its exit status."""
    prepare(config)  # here, a fault in a study is one line; Snakemake then finds the plans made
    out = Path(config.out).absolute()
    inside = config.model_copy(update={"out": ".", "studies": [str(r.path) for r in config.requests().values()]})
    write_text(out / ".work/config.json", inside.model_dump_json())
    where = ["--profile", str(ROOT / "workflow/profiles/slurm"), "--local-cores"] if slurm else ["--cores"]
    command = [
        *(
            sys.executable,
            "-m",
            "snakemake",
            "--snakefile",
            str(ROOT / "Snakefile"),
            "--configfile",
            ".work/config.json",
        ),
        *(*where, str(cores), "--rerun-triggers", "mtime", "--scheduler", "greedy", "--rerun-incomplete"),
        *("--keep-going", "--show-failed-logs", "--quiet", "rules", "host", "reason", *options),
    ]
    folders = [
        str(Path(folder).absolute()) for folder in os.environ.get("GRIDKIN_MODELS", "").split(os.pathsep) if folder
    ]
    with subprocess.Popen(command, cwd=out, env=os.environ | {"GRIDKIN_MODELS": os.pathsep.join(folders)}) as snakemake:
        try:
            return snakemake.wait()
        except (KeyboardInterrupt, SystemExit):
            snakemake.send_signal(signal.SIGINT)
            snakemake.wait()
            raise
