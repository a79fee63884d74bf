"""The studies under the folder, as the workflow left them."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from PIL import Image

from gridkin.core.errors import Refusal
from gridkin.dashboard.folder import Folder
from gridkin.dashboard.lattice_images import image_of, legend_of
from gridkin.dashboard.plotly_panels import Json, chart_panels
from gridkin.dashboard.shown_run import ShownRun
from gridkin.plots.chart import Link
from gridkin.plots.painter import Colours, as_image, paint
from gridkin.studies.findings import Findings
from gridkin.studies.folders import FINDINGS, RUNS_TABLE

DOWNLOADS = {
    "table.csv": "Table",
    RUNS_TABLE: "Runs",
    "figure.png": "PNG",
    "figure.pdf": "PDF",
    "figure.svg": "SVG",
    "methods.txt": "Methods",
}


def walk(folder: Folder) -> Iterator[tuple[PurePosixPath, list[str]]]:
    """Each folder's name and its files. Hidden ones are left out, and so is each study's cache of runs."""
    for parent, folders, files in os.walk(folder.root):
        folders[:] = sorted(name for name in folders if name[0] != "." and not (name == "runs" and RUNS_TABLE in files))
        place = PurePosixPath(Path(parent).relative_to(folder.root).as_posix())
        yield place, sorted(name for name in files if name[0] != "." and name.isprintable())


def study_names(folder: Folder) -> list[str]:
    return [str(place) for place, files in walk(folder) if FINDINGS in files]


def label_of(folder: Folder, study: str) -> str:
    return folder.root.name if study == "." else study


def inside(study: str, name: str) -> str:
    return str(PurePosixPath(study, name))


def read_findings(folder: Folder, study: str) -> Findings:
    path = folder.locate(name := inside(study, FINDINGS))
    try:
        return Findings.parse(path.read_bytes())
    except (ValueError, OSError):
        raise Refusal(f"{name}: the file is damaged, or from another version; run the study again") from None


def downloads(folder: Folder, study: str) -> dict[str, Path]:
    """The files that are there, by label."""
    names = {label: inside(study, file) for file, label in DOWNLOADS.items()}
    return {label: folder.locate(name) for label, name in names.items() if folder.version_of(name)}


def printed_figure(folder: Folder, study: str) -> bytes:
    path = folder.locate(name := inside(study, "figure.png"))
    try:
        with Image.open(path, formats=["PNG"]) as image:
            image.verify()
    except (OSError, SyntaxError, Image.DecompressionBombError):
        raise Refusal(f"{name}: the file is damaged; run the study again") from None
    return path.read_bytes()


def chart_of(folder: Folder, study: str) -> Json:
    def address(link: Link) -> Json:
        return {"run": inside(study, link.run), "generation": "last" if link.generation is None else link.generation}

    return {"rows": chart_panels(read_findings(folder, study).chart, address)}


def snapshot_of(folder: Folder, run: str, generation: int | None, colouring: str | None) -> Json:
    with folder.cube(run) as cube:
        generation = cube.last if generation is None else generation
        picture = paint(ShownRun.of(cube).timeline, generation, Colours(colouring), still=True)
    return image_of(picture) | {"legend": legend_of(picture)}


def last_lattice(folder: Folder, run: str, side: int) -> tuple[Image.Image, int]:
    """A picture of about `side` pixels, and its generation."""
    with folder.cube(run) as cube:
        picture = paint(ShownRun.of(cube).timeline, cube.last, Colours())
    picture = picture.sampled(2 * side / max(picture.size))
    return as_image(picture, -(-side // max(picture.size))).convert("RGB"), cube.last
