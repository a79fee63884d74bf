"""The command line. A command imports the library only when it runs, so that `--help` is instant."""

from typing import Annotated

import typer

from gridkin import __version__
from gridkin.cli import dashboard, files, invasion, runs, studies
from gridkin.core.errors import as_command

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (*runs.COMMANDS, *files.COMMANDS, *invasion.COMMANDS, *studies.COMMANDS, *dashboard.COMMANDS):
    app.command()(command)


@app.callback(invoke_without_command=True)
def _gridkin(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    """Evolution on lattices and networks: games such as the Prisoner's Dilemma, and Life with heritable genomes."""
    if version:
        typer.echo(f"gridkin {__version__}")
        raise typer.Exit


def main() -> None:
    with as_command():
        app(prog_name="gridkin")
