"""A replay as one HTML page that needs nothing else. Its frames are PNG images, so its script knows no rule."""

import base64
import io
from collections.abc import Iterable, Iterator
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2

from gridkin.core import limits
from gridkin.core.errors import Refusal
from gridkin.core.pictures import Picture
from gridkin.history.cube import Cube
from gridkin.plots.painter import write_png
from gridkin.scenario.yamlfile import to_yaml


def write_page(
    path: Path, cube: Cube, pictures: Iterable[tuple[int, Picture]], label: str, scale: int, speed: float
) -> None:
    model, scenario, kinds = cube.model, cube.scenario, cube.model.presentation.kinds

    def frames() -> Iterator[dict[str, Any]]:
        written, legend = 0, None
        for generation, picture in pictures:
            write_png(picture, png := io.BytesIO())
            if (written := written + png.tell() * 4 // 3) > limits.PAGE_BYTES:
                limit = f"the page would be past the limit of {limits.PAGE_BYTES // 2**20} MiB"
                raise Refusal(f"stride: {limit} at generation {generation:,}; raise stride, or write an .mp4")
            counts = cube.populations_at(generation)
            yield {
                "generation": generation,
                "census": " · ".join(f"{kind.label}: {counts[code]:,}" for code, kind in enumerate(kinds) if code),
                "legend": None if picture.legend == legend else list(picture.legend.items()),
                "png": base64.b64encode(png.getbuffer()).decode(),
            }
            legend = picture.legend

    source = resources.files(__package__).joinpath("html_replay.html").read_text(encoding="utf-8")
    template = jinja2.Template(source, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    parts = template.generate(
        title=model.title,
        name=cube.path.stem if cube.path else None,
        scenario=scenario,
        keys=to_yaml(scenario.dump(), width=80),
        edited=cube.recipe.edited,
        label=label,
        scale=scale,
        speed=speed,
        frames=frames(),
    )
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        file.writelines(parts)
