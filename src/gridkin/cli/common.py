"""Arguments that several commands take, and their progress bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from gridkin.errors import Refusal, shown

CubePath = Annotated[Path, typer.Argument(metavar="RUN.nc", help="A cube.")]
Threads = Annotated[int | None, typer.Option(help="How many cores to use. By default, all.")]
Force = Annotated[
    bool, typer.Option("--force", help="Replace a write-protected file, or a netCDF file of another kind.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Set a scenario key, as in payoff.T=1.9. Repeatable."),
]


def read_settings(settings: list[str] | None) -> dict[str, Any]:
    from gridkin.inputs.yamlfile import parse_yaml

    changes = {}
    for setting in settings or []:
        key, equals, value = setting.partition("=")
        if not equals or not key.strip():
            raise Refusal(f"--set: expected KEY=VALUE, not {shown(setting)}")
        try:
            changes[key.strip()] = parse_yaml(value)
        except Refusal as error:
            raise Refusal(f"--set {key}: {error}") from None
    return changes


@contextmanager
def progress_bar(unit: str) -> Iterator[Callable[[int, int], None]]:
    """On a terminal, and only for work that takes a while."""
    from tqdm import tqdm

    with tqdm(unit=f" {unit}", delay=0.3, leave=False, disable=None, dynamic_ncols=True) as bar:

        def show(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield show
