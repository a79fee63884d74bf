"""Commands that turn a cube into files for other programs, and for people."""

from pathlib import Path
from typing import Annotated, Any

import typer

from gridkin.cli.common import CubePath, Force, Rules, Threads
from gridkin.core.errors import Refusal
from gridkin.core.progress import progress_bar
from gridkin.core.threads import cores

Colouring = Annotated[
    str | None,
    typer.Option("--colouring", "--coloring", metavar="NAME", help="Such as colour_blind or cluster_size."),
]
Pick = Annotated[str | None, typer.Option(metavar="GENOME", help="Pick out one genome, such as g001100000.")]
Scale = Annotated[int | None, typer.Option(help="Pixels along a cell's side. By default, about 800 in all.")]


def export(
    cube: CubePath,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help=".rle, .cells, .csv, .npy, .png or .py")
    ],
    generation: Annotated[int | None, typer.Option(help="Recorded or not. By default, the last.")] = None,
    colouring: Colouring = None,
    pick: Pick = None,
    scale: Scale = None,
    force: Force = False,
    rule: Rules = None,
    threads: Threads = None,
) -> None:
    """Write one generation as a pattern, a table of state codes or an image; or write the cube's own rule."""
    from gridkin.history.cube import Cube
    from gridkin.plots.stills import export_generation

    with Cube(cube) as opened, progress_bar("generations") as progress:
        generation = opened.last if generation is None else generation
        options: dict[str, Any] = {"generation": generation, "colouring": colouring, "pick": pick, "scale": scale}
        caveats = export_generation(opened, output, **options, force=force, threads=cores(threads), progress=progress)
    about = f"{opened.model.structure.extent}, generation {generation}"
    typer.echo(f"{output}: {f'the rule of {cube}' if output.suffix.lower() == '.py' else about}")
    for caveat in caveats:
        typer.echo(f"gridkin: note: {caveat}", err=True)


def replay(
    cube: CubePath,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help=".gif, .mp4 or .html")] = None,
    beside: Annotated[
        str | None,
        typer.Option(
            metavar="RUN.nc | control", help="A second cube to show on the right, or the model's control run."
        ),
    ] = None,
    start: Annotated[int | None, typer.Option("--from", help="The first generation. By default, 0.")] = None,
    stop: Annotated[int | None, typer.Option("--to", help="The last generation. By default, the run's.")] = None,
    stride: Annotated[int | None, typer.Option(help="Generations between frames. By default, as recorded.")] = None,
    speed: Annotated[float | None, typer.Option("--speed", "--fps", help="Frames a second. By default, 10.")] = None,
    colouring: Colouring = None,
    pick: Pick = None,
    scale: Scale = None,
    force: Force = False,
    rule: Rules = None,
    threads: Threads = None,
) -> None:
    """Write a run as a movie or as one offline page. With no -o, open it in the dashboard."""
    from gridkin.history.cube import Cube

    options: dict[str, Any] = {"start": start, "stop": stop, "stride": stride, "speed": speed}
    options |= {"colouring": colouring, "pick": pick, "scale": scale}
    given = {name: value for name, value in options.items() if value is not None}
    if output is None:
        from gridkin.cli.dashboard import launch

        if given or beside:
            raise Refusal("-o: these options shape a movie, so name its file; the dashboard has its own controls")
        Cube(cube).close()  # a file that is no cube is refused here, and not in a browser
        launch(folder=cube.parent, run=cube, rules=rule or [])
        return

    from gridkin.plots.movies import export_movie, opened_beside

    given |= {"force": force, "threads": cores(threads)}
    with Cube(cube) as opened, opened_beside(beside) as other, progress_bar("frames") as progress:
        count = export_movie(opened, output, beside=other, **given, progress=progress)
    typer.echo(f"{output}: {count:,} frame{'' if count == 1 else 's'}")


COMMANDS = (export, replay)
