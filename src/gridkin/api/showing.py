"""Pictures and movies: in files, on matplotlib's axes, and in a notebook."""

import html
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import xarray as xr

from gridkin.api.arguments import PathLike, Stored, origin_of
from gridkin.core.progress import progress_bar
from gridkin.core.threads import cores
from gridkin.history.cube import Cube
from gridkin.history.timeline import Timeline
from gridkin.plots.movies import export_movie, opened_beside
from gridkin.plots.painter import paint, read_colours
from gridkin.plots.stills import export_generation

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_INLINE_FRAMES, _INLINE_CELLS = 200, 2**25  # at most, unless a stride is given


class InlineReplay:
    """A notebook shows it as a player with a slider. `page` is its HTML."""

    def __init__(self, page: str) -> None:
        self.page = page

    def _repr_html_(self) -> str:
        frame = 'title="Replay" sandbox="allow-scripts" style="width: 100%; height: 680px; border: 0"'
        return f'<iframe {frame} srcdoc="{html.escape(self.page)}"></iframe>'


def plot(
    cube: Stored,
    generation: int | None = None,
    *,
    ax: "Axes | None" = None,
    colouring: str | None = None,
    pick: str | None = None,
    legend: bool = True,
) -> "Axes":
    """Draw one generation, by default the last, in its model's colours, with row 0 at the top. Returns the axes.

    On a square lattice, the axes' x and y count cells. Given the result of `threshold`, it draws the evidence.
    """
    from gridkin.plots import panels  # matplotlib takes a while to import

    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.subplots(layout="constrained")[1]
    room, place = panels.Room(6, 4), dict[str, Any]()
    if isinstance(cube, xr.Dataset) and cube.attrs.get("gridkin_content") == "threshold":
        from gridkin.plots.evidence import evidence_of_dataset, evidence_plot

        keys = panels.draw_plot(ax, evidence := evidence_plot(evidence_of_dataset(cube)), room)
        ax.set(xlabel=evidence.x_label, ylabel=evidence.y_label)
    else:
        with Cube(origin_of(cube)) as opened, progress_bar("generations") as progress:
            colours, timeline = read_colours(opened.model, colouring, pick), Timeline(opened, budget=0, threads=cores())
            picture = paint(timeline, opened.last if generation is None else generation, colours, progress, still=True)
        keys, place = panels.draw_picture(ax, picture), {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    if legend and keys:
        ax.legend(keys.values(), map(room.text, keys), frameon=False, **place)
    return ax


def export(
    cube: Stored,
    output: PathLike,
    *,
    generation: int | None = None,
    colouring: str | None = None,
    pick: str | None = None,
    scale: int | None = None,
    force: bool = False,
) -> None:
    """Write one generation, by default the last, as `.rle`, `.cells`, `.csv`, `.npy` or `.png`; or the rule as `.py`.

    It warns of whatever the format cannot hold. `colouring`, `pick` (a genome) and `scale` (pixels a cell) are for PNG.
    """
    with Cube(origin_of(cube)) as opened:
        options: dict[str, Any] = {"colouring": colouring, "pick": pick, "scale": scale, "force": force}
        for loss in export_generation(opened, Path(output), generation=generation, threads=cores(), **options):
            warnings.warn(loss, stacklevel=2)


def replay(
    cube: Stored,
    output: PathLike | None = None,
    *,
    beside: Stored | None = None,
    start: int = 0,
    stop: int | None = None,
    stride: int | None = None,
    speed: float = 10,
    colouring: str | None = None,
    pick: str | None = None,
    scale: int | None = None,
    force: bool = False,
) -> InlineReplay | None:
    """Write generations `start` to `stop` as a `.gif`, an `.mp4` or one `.html` page, at `speed` frames a second.

    With no `output`, it returns a player for a notebook, of at most 200 frames unless a `stride` is given.

    Without a `stride`, it shows the recorded generations. `beside` is a second cube to show on the right, or "control"
    for the model's control run, such as Conway's Life from the same cells.
    """
    options: dict[str, Any] = {"start": start, "stop": stop, "stride": stride, "speed": speed, "force": force}
    options |= {"colouring": colouring, "pick": pick, "scale": scale, "threads": cores()}
    second = beside if beside is None or isinstance(beside, str) else origin_of(beside)
    with Cube(origin_of(cube)) as opened, opened_beside(second) as other, progress_bar("frames") as progress:
        if output is not None:
            export_movie(opened, Path(output), beside=other, progress=progress, **options)
            return None
        most = max(10, min(_INLINE_FRAMES, _INLINE_CELLS // opened.scenario.cells))
        recorded = opened.generations[
            (opened.generations >= start) & (opened.generations <= (opened.last if stop is None else stop))
        ]
        if stride is None and len(recorded) > most:
            options["stride"] = opened.scenario.record_every * -(-len(recorded) // most)
        with TemporaryDirectory() as scratch:
            export_movie(opened, page := Path(scratch, "replay.html"), beside=other, progress=progress, **options)
            return InlineReplay(page.read_text(encoding="utf-8"))
