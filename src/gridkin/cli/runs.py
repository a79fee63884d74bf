"""Commands that make, measure and check cubes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from gridkin.cli.common import CubePath, Force, Rules, Settings, Threads, read_settings
from gridkin.core.errors import Refusal, quoted
from gridkin.core.progress import progress_bar
from gridkin.core.threads import Progress

CubeOutput = Annotated[Path, typer.Option("--output", "-o", metavar="RUN.nc", help="Where to put the cube.")]


@contextmanager
def _recording(output: Path) -> Iterator[Progress]:
    """Show the progress of a run, and then say what it wrote."""
    from gridkin.history.cube import Cube
    from gridkin.history.recording import Interrupted

    try:
        with progress_bar("generations") as progress:
            yield progress
    except Interrupted as stop:
        typer.echo(f"gridkin: {stop}", err=True)
        raise typer.Exit(128 + stop.signal) from None
    with Cube(output) as cube:
        typer.echo(f"{output}: {cube.model.structure.extent}, generations 0 to {cube.last}")


def run(
    scenario: Annotated[Path, typer.Argument(metavar="SCENARIO.yaml", help="A scenario.")],
    output: CubeOutput,
    settings: Settings = None,
    run_id: Annotated[
        str | None, typer.Option(metavar="ID", help="A run of a study, whose results folder is given as the scenario.")
    ] = None,
    force: Force = False,
    rule: Rules = None,
    threads: Threads = None,
) -> None:
    """Simulate a scenario into a cube. Ctrl-C leaves RUN.partial.nc, which `extend` continues."""
    import gridkin.operations as operations
    from gridkin.history.outputs import Output

    with _recording(output) as progress:
        operations.run(scenario, read_settings(settings), run_id, Output(output, force), threads, progress)


def summarize(
    cube: CubePath,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="SUMMARY.nc", help="Where to put the summary.")],
    csv: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write tidy CSV tables here.")] = None,
    connectivity: Annotated[int | None, typer.Option(metavar="4|8", help="By default, the model's own.")] = None,
    every: Annotated[
        int | None, typer.Option(metavar="N", help="Measure every Nth generation, recorded or not.")
    ] = None,
    force: Force = False,
    rule: Rules = None,
    threads: Threads = None,
) -> None:
    """Measure populations, clusters and genomes, and find how the run ends."""
    import gridkin.operations as operations
    from gridkin.history.outputs import Output
    from gridkin.measures.summarizing import Options
    from gridkin.measures.summary_reading import Summary

    if csv is not None:
        from gridkin.measures.summary_csv import check_folder, write_tables

        check_folder(csv, cube, force)
    with progress_bar("generations") as progress:
        operations.summarize(cube, Options(connectivity, every), Output(output, force), threads, progress)
    with Summary(output) as summary:
        if csv is not None:
            write_tables(summary, csv)
        survivors = f"; survivors: {names}" if (names := summary.attrs.get("survivors")) else ""
        typer.echo(
            f"{output}: {len(summary.generations):,} generations measured; outcome: {summary.outcome}{survivors}"
        )


def info(cube: CubePath) -> None:
    """Describe a cube, and print the scenario that made it."""
    from gridkin.history.cube import Cube
    from gridkin.scenario.yamlfile import to_yaml

    with Cube(cube) as opened:
        recipe, scenario, model = opened.recipe, opened.scenario, opened.model
        first, last = opened.populations_at(0), opened.populations_at(opened.last)
        planned = f", of {scenario.generations} planned" if opened.last < scenario.generations else ""
        versions = (quoted(opened.attrs.get(f"{part}_version")).strip("'") for part in ("gridkin", "format", "rules"))
        shape = f"{len(model.network.edges):,} links" if model.network else scenario.boundary
        kinds, about = enumerate(model.codes.kinds), model.title
        if source := model.definition.source:
            about = f"a rule that is {'' if source.is_trusted else 'not '}trusted here, with the digest {source.digest}"
        facts = {
            "model": f"{scenario.model} ({about})",
            "network" if model.network else "lattice": f"{model.structure.extent}, {shape}",
            "generations": f"0 to {opened.last}{planned}",
            "frames": f"{len(opened.generations):,} of {recipe.dtype}, in {cube.stat().st_size:,} bytes",
            "edits": "; ".join(map(str, recipe.edits)) or "none",
            "versions": "gridkin {}, format {}, rules {}".format(*versions),
        }
    lines = [*facts.items(), *((kind, f"{first[code]:,} at first, {last[code]:,} at last") for code, kind in kinds)]
    # The facts are comments, so that what is printed is itself a scenario.
    typer.echo("".join(f"# {name:<12} {fact}\n" for name, fact in lines), nl=False)
    typer.echo(to_yaml(scenario.dump()), nl=False)


def verify(
    paths: Annotated[list[Path], typer.Argument(metavar="RUN.nc | FOLDER ...", help="Cubes, and studies' folders.")],
    rule: Rules = None,
    threads: Threads = None,
) -> None:
    """Recompute cubes, or a study's runs and tables. Exits with 1, and names the difference, if one was changed."""
    import gridkin.operations as operations

    statuses = set()
    for path in paths:
        try:
            with progress_bar("runs" if path.is_dir() else "generations") as progress:
                verification = operations.verify(path, threads, progress)
        except Refusal as error:  # the others are still checked
            typer.echo(f"gridkin: {error}", err=True)
            statuses.add(2)
        else:
            typer.echo(f"{path}: {verification}")
            statuses |= set() if verification else {1}
    raise typer.Exit(min(statuses, default=0))


def extend(
    cube: CubePath,
    output: CubeOutput,
    to: Annotated[int | None, typer.Option(help="The last generation. By default, the scenario's.")] = None,
    fork_at: Annotated[int | None, typer.Option(help="Go on from this generation, and not from the last.")] = None,
    settings: Settings = None,
    force: Force = False,
    rule: Rules = None,
    threads: Threads = None,
) -> None:
    """Continue a run, or fork it with changed parameters."""
    import gridkin.operations as operations
    from gridkin.history.outputs import Output

    with _recording(output) as progress:
        operations.extend(cube, to, fork_at, read_settings(settings), Output(output, force), threads, progress)


COMMANDS = (run, summarize, info, verify, extend)
