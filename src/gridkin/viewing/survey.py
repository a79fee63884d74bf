"""The measures behind the plots, taken from a bounded sample of a history's lattices, a moment's work at a time."""

import time
from typing import Any

import numpy as np

from gridkin.lattice.geometry import Counts, State
from gridkin.models.base import Model
from gridkin.summaries.summary import cluster_kinds, measure_frame
from gridkin.viewing.histories import History, Unfinished, within

_MOST, _FEWEST = 256, 16
_CELLS = 2**27  # measured in all, so large lattices get fewer samples
_GENOMES = 512  # kept from each sample: the commonest


def _sample(model: Model[Any], state: State) -> dict[str, Any]:
    rows = measure_frame(model, state, model.connectivity)
    sample = {name: rows[name][0] for name in model.measures}
    if model.has_genomes:
        counts = rows["genome_count"]
        commonest = np.argsort(-counts, kind="stable")[:_GENOMES]
        sample["genome_code"], sample["genome_share"] = rows["genome_code"][commonest], counts[commonest] / counts.sum()
    return sample


def advance_survey(history: History, last: int, seconds: float) -> bool:
    """Fill `history.samples`, coarsely at first. Returns whether it is complete up to `last`."""
    wanted = history.landmarks(last, min(_MOST, max(_FEWEST, _CELLS // history.recipe.scenario.cells)))
    history.samples = samples = {g: history.samples[g] for g in set(wanted) & history.samples.keys()}
    deadline, progress = time.monotonic() + seconds, within(seconds)
    # The ends, then every 128th, every 64th, and so on.
    order = sorted(range(len(wanted) - 1), key=lambda index: -(index & -index or len(wanted)))
    for generation in [last, *(wanted[index] for index in order)]:
        if generation not in samples:
            if samples and time.monotonic() > deadline:
                return False
            try:
                samples[generation] = _sample(history.recipe.model_at(generation), history.frame(generation, progress))
            except Unfinished:
                return False
    return True


def cluster_sizes(model: Model[Any], state: State) -> dict[str, tuple[Counts, Counts]]:
    """For each kind of cluster, the sizes that occur and how many clusters have each."""
    rows = measure_frame(model, state, model.connectivity)
    edges = np.cumsum(rows["size_rows"][0])[:-1]
    parts = zip(np.split(rows["cluster_size"], edges), np.split(rows["clusters_of_size"], edges), strict=True)
    return dict(zip(cluster_kinds(model), parts, strict=True))
