"""Commands that make, measure and check cubes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gridkin.cli.common import CubePath, Force, Settings, Threads, progress_bar, read_settings
from gridkin.errors import Refusal
from gridkin.threads import cores

if TYPE_CHECKING:
    from gridkin.history.recording import Beginning
    from gridkin.recipe import Recipe

Output = Annotated[Path, typer.Option("--output", "-o", metavar="RUN.nc", help="Where to put the cube.")]


def _record(recipe: "Recipe", output: Path, threads: int, beginning: "Beginning | None" = None) -> None:
    from gridkin.history.recording import Interrupted, record_to_file

    try:
        with progress_bar("generations") as progress:
            record_to_file(recipe, output, threads=threads, progress=progress, beginning=beginning)
    except Interrupted as stop:
        typer.echo(f"gridkin: {stop}", err=True)
        raise typer.Exit(128 + stop.signal) from None
    height, width = recipe.scenario.size
    typer.echo(f"{output}: {height} x {width}, generations 0 to {recipe.scenario.generations}")


def run(
    scenario: Annotated[Path, typer.Argument(metavar="SCENARIO.yaml", help="A scenario.")],
    output: Output,
    settings: Settings = None,
    run_id: Annotated[
        str | None, typer.Option(metavar="ID", help="A run of a study, whose results folder is given as the scenario.")
    ] = None,
    force: Force = False,
    threads: Threads = None,
) -> None:
    """Simulate a scenario into a cube. Ctrl-C leaves RUN.partial.nc, which `extend` continues."""
    from gridkin.storage.outputs import check_output
    from gridkin.studies.recomputing import load_run

    recipe, inputs = load_run(scenario, read_settings(settings), run_id)
    check_output(output, inputs, content="cube", force=force)
    _record(recipe, output, cores(threads))


def summarize(
    cube: CubePath,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="SUMMARY.nc", help="Where to put the summary.")],
    csv: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write tidy CSV tables here.")] = None,
    connectivity: Annotated[int | None, typer.Option(metavar="4|8", help="By default, the model's own.")] = None,
    every: Annotated[
        int | None, typer.Option(metavar="N", help="Measure every Nth generation, recorded or not.")
    ] = None,
    force: Force = False,
    threads: Threads = None,
) -> None:
    """Measure populations, clusters and genomes, and find how the run ends."""
    from gridkin.storage.cube import Cube
    from gridkin.storage.outputs import check_output
    from gridkin.summaries.reading import Summary
    from gridkin.summaries.summary import Options, summarize_to_file

    check_output(output, [cube], content="summary", force=force)
    if csv is not None:
        from gridkin.summaries.tables import TABLES, write_tables

        if csv.is_file():
            raise Refusal(f"--csv: {csv} is a file, and the tables need a folder")
        for name in TABLES:
            check_output(csv / name, [cube], force=force)
    with Cube(cube) as opened, progress_bar("generations") as progress:
        summarize_to_file(opened, output, Options(connectivity, every), cores(threads), progress)
    with Summary(output) as summary:
        if csv is not None:
            write_tables(summary, csv)
        typer.echo(f"{output}: {len(summary.generations):,} generations measured; outcome: {summary.outcome}")


def info(cube: CubePath) -> None:
    """Describe a cube, and print the scenario that made it."""
    from gridkin.errors import shown
    from gridkin.inputs.yamlfile import to_yaml
    from gridkin.storage.cube import Cube

    with Cube(cube) as opened:
        recipe, scenario, model = opened.recipe, opened.scenario, opened.recipe.model
        ends = [opened.tallies(generation, generation + 1)[0] for generation in (0, opened.last)]
        versions = (shown(opened.attrs.get(f"{part}_version")).strip("'") for part in ("gridkin", "format", "rules"))
        facts = {
            "model": f"{scenario.model} ({model.title})",
            "lattice": f"{scenario.size[0]} x {scenario.size[1]}, {scenario.boundary}",
            "generations": f"0 to {opened.last}"
            + f", of {scenario.generations} planned" * (opened.last < scenario.generations),
            "frames": f"{len(opened.generations):,} of {recipe.dtype}, in {cube.stat().st_size:,} bytes",
            **{
                kind.name: f"{ends[0][code]:,} at first, {ends[1][code]:,} at last"
                for code, kind in enumerate(model.kinds)
            },
            "edits": ", ".join(f"generation {generation}" for generation in recipe.edited) or "none",
            "versions": "gridkin {}, format {}, rules {}".format(*versions),
        }
    # The facts are comments, so that what is printed is itself a scenario.
    typer.echo("".join(f"# {name:<12} {fact}\n" for name, fact in facts.items()), nl=False)
    typer.echo(to_yaml(scenario.dump()), nl=False)


def verify(cube: CubePath, threads: Threads = None) -> None:
    """Recompute a cube from what is in it. Exits with 1, and names the first generation and cell, if they differ."""
    from gridkin.history.verification import verify_cube
    from gridkin.storage.cube import Cube

    with Cube(cube) as opened, progress_bar("generations") as progress:
        verdict = verify_cube(opened, threads=cores(threads), progress=progress)
    typer.echo(f"{cube}: {verdict}")
    raise typer.Exit(0 if verdict else 1)


def extend(
    cube: CubePath,
    output: Output,
    to: Annotated[int | None, typer.Option(help="The last generation. By default, the scenario's.")] = None,
    fork_at: Annotated[int | None, typer.Option(help="Go on from this generation, and not from the last.")] = None,
    settings: Settings = None,
    force: Force = False,
    threads: Threads = None,
) -> None:
    """Continue a run, or fork it with changed parameters."""
    from gridkin.history.extension import plan_extension
    from gridkin.storage.cube import Cube
    from gridkin.storage.outputs import check_output

    check_output(output, [cube], content="cube", force=force)
    with Cube(cube) as opened:
        recipe, beginning = plan_extension(opened, to, fork_at, read_settings(settings), cores(threads))
        _record(recipe, output, cores(threads), beginning)


COMMANDS = (run, summarize, info, verify, extend)
