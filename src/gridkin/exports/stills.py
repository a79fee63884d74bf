"""One generation as RLE, plaintext, CSV, `.npy` or PNG."""

from pathlib import Path
from typing import Any

import numpy as np

from gridkin import limits
from gridkin.errors import Refusal
from gridkin.exports import text
from gridkin.exports.painting import Painter, as_image, choose_scale, png_effort
from gridkin.exports.targets import STILLS, format_of
from gridkin.history.recording import Progress, quietly
from gridkin.inputs.patterns.arrays import looks_like_an_image
from gridkin.inputs.patterns.pattern import Grid
from gridkin.lattice.geometry import State
from gridkin.models.base import Model
from gridkin.recipe import model_of, parse_scenario
from gridkin.storage.atomic import replacing
from gridkin.storage.cube import Cube

_DRAWN = 1  # the kind that a pattern's live cells stand for


def export_generation(
    cube: Cube,
    path: Path,
    *,
    generation: int | None = None,
    colouring: str | None = None,
    pick: str | None = None,
    scale: int | None = None,
    threads: int = 1,
    progress: Progress = quietly,
) -> list[str]:
    """Write a generation, by default the last, in the format that `path` ends in.

    Returns a sentence for each thing that keeps the file from reading back as the same lattice. `colouring`, `pick` (a
    genome to pick out) and `scale` (pixels along a cell's side) are for PNG.
    """
    suffix = format_of(path, STILLS)
    generation = cube.last if generation is None else generation
    for name, value in (("colouring", colouring), ("pick", pick), ("scale", scale)):
        if value is not None and suffix != ".png":
            raise Refusal(f"{name}: this goes with .png, and not with {suffix}")
    painter, model = Painter(cube, colouring, pick, threads), cube.recipe.model_at(generation)

    if suffix == ".png":
        scale = choose_scale(cube.scenario.size, scale, limits.SIDE)
        image = as_image(painter.paint(generation, progress), scale)
        with replacing(path) as draft:
            image.save(draft, "PNG", compress_level=png_effort(image))
        return []

    state = painter.state(generation, progress)
    caveats = _caveats_of_codes(model) if suffix in (".npy", ".csv") else _caveats_of_pattern(model, state, suffix)
    with replacing(path) as draft, draft.open("wb") as file:
        if suffix == ".npy":
            np.save(file, state.astype(np.uint16) if looks_like_an_image(state) else state)
        elif suffix == ".csv":
            file.writelines(text.as_csv(state, len(model.kinds)))
        else:
            about = [f"Generation {generation} of {model.title}, from gridkin", *caveats]
            grid = Grid("torus" if model.scenario.periodic else "plane", model.scenario.size)
            write = text.as_rle if suffix == ".rle" else text.as_plaintext
            file.writelines(write(model.kinds_of(state) == _DRAWN, about, _rule_at(model, generation), grid))
    return caveats


def _rule_at(model: Model[Any], generation: int) -> str | None:
    """The rule that makes the next generation, if the model has such a key."""
    rule: str | dict[int, str] | None = getattr(model.scenario, "rule", None)
    return rule[max(first for first in rule if first <= generation)] if isinstance(rule, dict) else rule


def _caveats_of_codes(model: Model[Any]) -> list[str]:
    fields = type(model.scenario).model_fields
    return [
        f"state codes do not say what they mean: start from this file with {key}: {value}"
        for key in model.fixed_keys
        if (value := getattr(model.scenario, key)) != fields[key].default
    ]


def _caveats_of_pattern(model: Model[Any], state: State, suffix: str) -> list[str]:
    keys = {"model": model.scenario.model, "size": 3, "generations": 0, "initial": {"file": suffix}}
    background = int(model_of(parse_scenario(keys)).start(np.zeros((3, 3), np.bool_))[0, 0])
    kinds, lost = model.kinds_of(state), []
    if model.has_genomes and state.max() > _DRAWN:
        lost.append("genomes")
    for code, kind in enumerate(model.kinds):
        if code not in (_DRAWN, background) and (count := np.count_nonzero(kinds == code)):
            lost.append(f"the {count:,} {kind.name!r} cells, which read back as {model.kinds[background].name!r}")
    return [f"{suffix} cannot hold {what}; .csv and .npy can" for what in lost]
