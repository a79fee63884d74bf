"""The command that runs the workflow."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from gridkin import threads


def reproduce(
    studies: Annotated[
        list[str] | None, typer.Argument(metavar="[STUDY | STUDY.yaml]...", help="By default, all bundled studies.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the results go.")] = Path("results"),
    cores: Annotated[int | None, typer.Option(min=1, help="How many cores to use. By default, all.")] = None,
    list_: Annotated[bool, typer.Option("--list", help="List the bundled studies.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", "-n", help="Check the studies, and say what they cost.")
    ] = False,
    full: Annotated[bool, typer.Option("--full", help="Run at the sources' sizes.")] = False,
    seed: Annotated[int | None, typer.Option(help="Use this base seed in place of each study's own.")] = None,
    slurm: Annotated[bool, typer.Option("--slurm", help="Send the runs to a Slurm cluster.")] = False,
    snakemake: Annotated[str, typer.Option(metavar="'OPTIONS'", help="More options for Snakemake.")] = "",
) -> None:
    """Run studies: simulate, summarise, draw, check claims, and write a report."""
    if list_:
        from gridkin.sweeps.study import catalogue, load_study

        for name, path in catalogue().items():
            study = load_study(path)
            typer.echo(f"{name:<27} {study.source.grade if study.source else '':<12} {study.title}")
        return

    from gridkin.pipeline.launch import estimate, launch
    from gridkin.pipeline.workspace import Config

    config = Config.parse({"studies": studies or [], "out": str(out), "full": full, "seed": seed})
    if dry_run:
        typer.echo("\n".join(estimate(config)))
    elif status := launch(config, cores or threads.cores(), slurm, shlex.split(snakemake)):
        raise typer.Exit(status)
    else:
        typer.echo(f"The figures are in {out}, and {out / 'report.html'} shows them all.")


COMMANDS = (reproduce,)
