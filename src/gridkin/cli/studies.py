"""The commands that run studies, and that clean their stores."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from gridkin.core import threads
from gridkin.core.errors import Refusal

Out = Annotated[Path, typer.Option(metavar="DIR", help="The results folder.")]


def reproduce(
    studies: Annotated[
        list[str] | None, typer.Argument(metavar="[STUDY | STUDY.yaml]...", help="By default, all bundled studies.")
    ] = None,
    out: Out = Path("results"),
    cores: Annotated[int | None, typer.Option(min=1, help="How many cores to use. By default, all.")] = None,
    list_: Annotated[bool, typer.Option("--list", help="List the bundled studies.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", "-n", help="Check the studies, and say what they cost.")
    ] = False,
    full: Annotated[bool, typer.Option("--full", help="Run at the sources' sizes.")] = False,
    seed: Annotated[int | None, typer.Option(help="Use this base seed in place of each study's own.")] = None,
    slurm: Annotated[bool, typer.Option("--slurm", help="Send the runs to a Slurm cluster.")] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace write-protected results, and files that gridkin did not make.")
    ] = False,
    verbose: Annotated[bool, typer.Option("--verbose", help="Show Snakemake's own output.")] = False,
    snakemake: Annotated[str, typer.Option(metavar="'OPTIONS'", help="More options for Snakemake.")] = "",
    bar: Annotated[bool, typer.Option("--bar", help="Show the progress bar even if this is no terminal.")] = False,
) -> None:
    """Run studies: simulate, summarise, draw, check claims, and write a report."""
    if list_:
        from gridkin.studies.study import catalogue, load_study

        for name, path in catalogue().items():
            study = load_study(path)
            typer.echo(f"{name:<27} {study.source.grade if study.source else '':<12} {study.title}")
        return

    from gridkin.studies.workflow.config import Config, plan_all
    from gridkin.studies.workflow.launch import launch
    from gridkin.studies.workflow.terminal import estimates

    config = Config.parse({"studies": studies or [], "out": str(out), "full": full, "seed": seed, "force": force})
    if dry_run:
        typer.echo("\n".join(estimates(plan_all(config))))
        return
    options = shlex.split(snakemake)
    raise typer.Exit(
        launch(config, cores=cores or threads.cores(), slurm=slurm, verbose=verbose, bar=bar, options=options)
    )


def clean(
    studies: Annotated[
        list[str] | None, typer.Argument(metavar="[STUDY]...", help="By default, all in the results folder.")
    ] = None,
    out: Out = Path("results"),
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before removing.")] = False,
    verbose: Annotated[bool, typer.Option("--verbose", help="Name every file.")] = False,
) -> None:
    """Remove the stored runs that studies no longer ask for. It says what they are, and asks first."""
    from gridkin.studies.cleaning import find_unwanted, study_folders
    from gridkin.studies.workflow.lock import check_nobody_works_in

    folders = study_folders(out, studies or [])
    check_nobody_works_in(out)
    if not (found := [unwanted for unwanted in map(find_unwanted, folders) if unwanted.files or unwanted.keys]):
        typer.echo("Nothing to remove.")
        return
    for unwanted in found:
        typer.echo(str(unwanted))
        for path in unwanted.files if verbose else ():
            typer.echo(f"  {path}")
    if not (yes or sys.stdin.isatty()):
        typer.echo("Nothing was removed. To remove these, add --yes.")
    elif yes or typer.confirm("Remove these?"):
        check_nobody_works_in(out)
        if any(unwanted != find_unwanted(unwanted.folder) for unwanted in found if not yes):
            raise Refusal(f"{out}: the results changed while this waited; nothing was removed")
        for unwanted in found:
            unwanted.remove()
        typer.echo("Removed.")


COMMANDS = (reproduce, clean)
