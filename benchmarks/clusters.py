"""A whole summary with gridkin's kernel for clusters, and with cc3d in its place."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import cc3d
import numpy as np

import gridkin
from benchmarks.kernels import FERMI, in_turn, seconds
from gridkin.core.clusters import Clusters
from gridkin.core.structure import Lattice

RUNS: dict[str, dict[str, Any]] = {
    "`best`, 1024², 150 frames": {"model": "dilemma", "size": 1024, "generations": 150},
    "`fermi`, 400², 300 frames": FERMI | {"size": 400, "generations": 300},
    "Life with genomes, 500², 150 frames": {"model": "life", "size": 500, "generations": 150},
    "Life with genomes, 50², 2,000 frames": {"model": "life", "size": 50, "generations": 2000},
}


def _by_cc3d(field: Any, lattice: Lattice) -> Clusters:
    labels, count = cc3d.connected_components(
        field, connectivity=lattice.connectivity, periodic_boundary=lattice.periodic, return_N=True
    )
    values = np.zeros(count + 1, field.dtype)
    values[labels.ravel()] = field.ravel()
    return Clusters(values[1:], np.bincount(labels.ravel(), minlength=count + 1)[1:].astype(np.int32))


def _summarize_with_cc3d(cube: Path) -> Any:
    with (
        mock.patch("gridkin.models.measures.find_clusters", _by_cc3d),
        mock.patch("gridkin.models.life.measures.find_clusters", _by_cc3d),
    ):
        return gridkin.summarize(cube)


def clusters(folder: Path) -> Iterator[str]:
    yield "| Summary | With cc3d | gridkin | Ratio |\n|---|---|---|---|"
    for name, keys in RUNS.items():
        gridkin.simulate(keys, output=(cube := folder / "run.nc")).close()
        sides = partial(_summarize_with_cc3d, cube), partial(gridkin.summarize, cube)
        if not sides[0]().equals(sides[1]()):
            raise RuntimeError(f"{name}: the two summaries differ")
        theirs, ours = in_turn(*(partial(seconds, side) for side in sides))
        yield f"| {name} | {theirs:.2f} s | {ours:.2f} s | {theirs / ours:.1f}x |"
