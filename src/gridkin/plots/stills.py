"""One generation as RLE, plaintext, CSV, `.npy` or PNG; and a cube's own rule as Python."""

from pathlib import Path

import numpy as np

from gridkin.core import limits
from gridkin.core.atomic import replacing, write_text
from gridkin.core.errors import Refusal
from gridkin.core.threads import Progress, quietly
from gridkin.history.cube import Cube
from gridkin.history.outputs import USE_FORCE, check_output
from gridkin.history.timeline import Timeline
from gridkin.models.model import Model
from gridkin.plots.painter import choose_scale, paint, read_colours, write_png
from gridkin.plots.suffixes import STILLS, format_of
from gridkin.scenario.formats import writing
from gridkin.scenario.formats.arrays import looks_like_an_image
from gridkin.scenario.formats.file_start import BoundedGrid
from gridkin.scenario.formats.node_tables import as_node_table
from gridkin.scenario.rule_files import read_rule


def export_generation(
    cube: Cube,
    path: Path,
    *,
    generation: int | None = None,
    colouring: str | None = None,
    pick: str | None = None,
    scale: int | None = None,
    force: bool = False,
    threads: int = 1,
    progress: Progress = quietly,
) -> list[str]:
    """Write a generation, by default the last, in the format that `path` ends in.

    Returns a sentence for each thing that keeps the file from reading back as the same lattice. `colouring`, `pick` (a
    genome to pick out) and `scale` (pixels along a cell's side) are for PNG.
    """
    check_output(path, [cube.path], force=force)
    suffix, timeline = format_of(path, STILLS), Timeline(cube, budget=0, threads=threads)
    generation = cube.last if generation is None else generation
    if suffix == ".png":
        picture = paint(timeline, generation, read_colours(cube.model, colouring, pick), progress)
        scale = choose_scale(picture, scale, limits.MOVIE_SIDE if picture.drawing else limits.SIDE)
        with replacing(path) as draft, draft.open("wb") as file:
            write_png(picture, file, scale)
        return []

    for name, value in (("colouring", colouring), ("pick", pick), ("scale", scale)):
        if value is not None:
            raise Refusal(f"{name}: this goes with .png, and not with {suffix}")
    if suffix == ".py":
        _export_rule(cube, path, force)
        return []
    if (network := cube.model.network) and suffix not in (".npy", ".csv"):
        raise Refusal(f"{path}: {suffix} is for a lattice; a network's state goes into .csv, .npy or .png")
    state, model = timeline.state(generation, progress), cube.recipe.model_at(generation)
    with replacing(path) as draft, draft.open("wb") as file:
        if suffix == ".npy":
            codes = state[0] if network else state
            np.save(file, codes.astype(np.uint16) if looks_like_an_image(codes) else codes)
            return _caveats_of_codes(model)
        if suffix == ".csv":
            file.writelines(
                [as_node_table(state, network)] if network else writing.as_csv(state, len(model.codes.kinds))
            )
            return _caveats_of_codes(model)
        caveats = [f"{suffix} cannot hold {what}; .csv and .npy can" for what in model.codes.lost_in_pattern(state)]
        caveats += _caveats_of_numbers(model)
        comments = [f"Generation {generation} of {model.title}, from gridkin", *caveats]
        grid = BoundedGrid("torus" if model.scenario.periodic else "plane", model.scenario.size)
        write = writing.as_rle if suffix == ".rle" else writing.as_plaintext
        file.writelines(write(model.codes.kinds_of(state) == 1, comments, model.scenario.rule_at(generation), grid))
        return caveats


def _export_rule(cube: Cube, path: Path, force: bool) -> None:
    if (source := cube.model.definition.source) is None:
        raise Refusal(f"{cube.name}: its model is {cube.scenario.model}, and not a rule of someone's own")
    if path.exists() and not force and read_rule(path).digest != source.digest:
        raise Refusal(f"{path}: the output would replace another program; {USE_FORCE}")
    write_text(path, source.text)


def _caveats_of_numbers(model: Model) -> list[str]:
    return ["the sites' numbers are left out; a cube as initial.file keeps them"] if model.codes.numbers else []


def _caveats_of_codes(model: Model) -> list[str]:
    return _caveats_of_numbers(model) + [
        f"state codes do not say what they mean: start from this file with {key}: {value}"
        for key, value in model.codes.settings.items()
        if not np.array_equal(value, model.definition.keys.model_fields[key].default)
    ]
