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
from gridkin.plots.painter import Subject, write_png
from gridkin.scenario.describing import scenario_in_force


def _side(subject: Subject, generation: int, picture: Picture, scale: int) -> dict[str, Any]:
    write_png(picture, png := io.BytesIO(), scale if picture.drawing else 1)  # a browser enlarges squares by itself
    return {
        "title": subject.title_at(generation),
        "census": " · ".join(f"{label}: {count:,}" for label, count in subject.populations(generation)),
        "legend": [] if subject.is_control else list(picture.legend.items()),
        "scenario": scenario_in_force(subject.timeline.recipe, min(generation, subject.last)),
        "png": base64.b64encode(png.getbuffer()).decode(),
    }


def write_page(
    path: Path,
    subjects: list[Subject],
    scales: list[int],
    first: list[Picture],
    pictures: Iterable[tuple[int, list[Picture]]],
    speed: float,
) -> None:
    def frames() -> Iterator[dict[str, Any]]:
        """Each has only what differs from the frame before."""
        written, before = 0, [dict[str, Any]() for _ in subjects]
        for generation, shown in pictures:
            sides = [
                _side(one, generation, picture, scale)
                for one, picture, scale in zip(subjects, shown, scales, strict=True)
            ]
            news = [{k: v for k, v in new.items() if old.get(k) != v} for old, new in zip(before, sides, strict=True)]
            if (written := written + sum(len(side.get("png", "")) for side in news)) > limits.PAGE_BYTES:
                limit = f"the page would be past the limit of {limits.PAGE_BYTES // 2**20} MiB"
                raise Refusal(f"stride: {limit} at generation {generation:,}; raise stride, or write an .mp4")
            yield {"generation": generation, "sides": news}
            before = sides

    source = resources.files(__package__).joinpath("html_replay.html").read_text(encoding="utf-8")
    template = jinja2.Template(source, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    sizes = [(picture.size[0] * scale, picture.size[1] * scale) for picture, scale in zip(first, scales, strict=True)]
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        file.writelines(template.generate(subjects=subjects, sizes=sizes, speed=speed, frames=frames()))
