"""The command line. A command imports the library only when it runs, so that `--help` is instant."""

import signal
import sys
from typing import Annotated

import typer

from gridkin import __version__
from gridkin.cli import dashboard, files, runs, studies
from gridkin.errors import Refusal

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (*runs.COMMANDS, *files.COMMANDS, *studies.COMMANDS, *dashboard.COMMANDS):
    app.command()(command)


@app.callback(invoke_without_command=True)
def _gridkin(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    """Evolution on lattices: the spatial Prisoner's Dilemma, and Life with heritable genomes."""
    if version:
        typer.echo(f"gridkin {__version__}")
        raise typer.Exit


def main() -> None:
    # Leaving by an exception removes any half-written draft.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="gridkin")
    except Refusal as error:
        problem = str(error)
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except MemoryError:
        problem = "out of memory; try a smaller size"
    typer.echo(f"gridkin: {problem}", err=True)
    sys.exit(2)
