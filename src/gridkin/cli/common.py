"""Arguments that several commands take."""

from pathlib import Path
from typing import Annotated, Any

import typer

from gridkin.core.errors import Refusal, blaming, quoted

CubePath = Annotated[Path, typer.Argument(metavar="RUN.nc", help="A cube.")]
Threads = Annotated[int | None, typer.Option(help="How many cores to use. By default, all.")]
Force = Annotated[
    bool, typer.Option("--force", help="Replace a write-protected file, or a netCDF file of another kind.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Set a scenario key, as in payoff.T=1.9. Repeatable."),
]


def _trust(files: list[Path] | None) -> list[Path] | None:
    for file in files or ():
        from gridkin.scenario.rule_files import read_rule

        read_rule(file).trust()
    return files


# Giving it is all that it takes, so a command need not look at its value.
Rules = Annotated[
    list[Path] | None,
    typer.Option(
        "--rule", metavar="FILE", callback=_trust, help="Trust this rule, so that its runs can be recomputed."
    ),
]


def read_settings(settings: list[str] | None) -> dict[str, Any]:
    from gridkin.scenario.yamlfile import parse_value

    changes = {}
    for setting in settings or []:
        key, equals, value = setting.partition("=")
        if not equals or not key.strip():
            raise Refusal(f"--set: expected KEY=VALUE, not {quoted(setting)}")
        with blaming(f"--set {key}"):
            changes[key.strip()] = parse_value(value)
    return changes
