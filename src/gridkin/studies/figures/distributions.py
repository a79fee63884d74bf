"""Series of cluster sizes and of genomes, which come from the runs' summaries."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gridkin.core.errors import Refusal
from gridkin.core.statistics import FRACTION, means
from gridkin.measures.summary_reading import Summary
from gridkin.plots.chart import Series
from gridkin.studies.ensemble import Ensemble

_EDGES = 2 ** np.arange(31)


def cluster_series(runs: Ensemble, kind: str, label: str, generations: Sequence[int] = ()) -> Series:
    """Clusters per site and per unit of size, in bins that double. By default, over the frames after the burn-in."""

    def density(summary: Summary) -> NDArray[np.float64]:
        chosen = (
            generations or summary.generations[summary.generations > min(runs["burn_in"][0], runs.last - 1)].tolist()
        )
        counts = np.zeros(len(_EDGES) - 1)
        for generation in list[int | None](generations) or [None]:
            for block in summary.cluster_sizes(generation):
                rows = (block["kind"] == kind) & np.isin(block["generation"], chosen)
                counts += np.histogram(block["size"][rows], _EDGES, weights=block["count"][rows])[0]
        per_site: NDArray[np.float64] = counts / np.diff(_EDGES) / len(chosen) / summary.model.scenario.cells
        return per_site

    mean, low, high = means(runs.from_summaries(density), FRACTION)
    bins = slice(1 + int(np.flatnonzero(mean).max(initial=0)))
    y, low, high = (np.where(mean > 0, values, np.nan)[bins].tolist() for values in (mean, low, high))
    x = np.sqrt(_EDGES[:-1] * (_EDGES[1:] - 1))[bins].tolist()
    return Series(label=label, x=x, y=y, low=low, high=high, links=[runs.link()] * len(y), style="both")


def genome_series(runs: Ensemble, genomes: int | Sequence[str]) -> list[Series]:
    """Of those that are listed, or of those whose mean share over the runs rises highest."""
    codes = runs.model.codes
    if isinstance(genomes, int):
        wanted = np.unique(np.concatenate(runs.from_summaries(lambda summary: summary.commonest_codes(genomes))))
    else:
        try:
            wanted = np.array(list(dict.fromkeys(map(codes.code_of, genomes))))
        except ValueError as error:
            raise Refusal(f"genomes: {error}") from None
    generations, *_ = runs.from_summaries(lambda summary: summary.generations)
    shares = np.array(runs.from_summaries(lambda summary: summary.genome_shares(wanted)))
    order = (
        np.argsort(-shares.mean(axis=0).max(axis=0), kind="stable")[:genomes]
        if isinstance(genomes, int)
        else range(len(wanted))
    )
    names = codes.names_of(wanted)
    return [
        runs.band(str(names[index]).removeprefix("g"), generations, shares[..., index], FRACTION) for index in order
    ]
