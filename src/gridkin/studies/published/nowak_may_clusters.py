"""Cluster sizes on both sides of T = 9/5."""

import numpy as np
from numpy.typing import NDArray

from gridkin.measures.summary_reading import Summary
from gridkin.plots.chart import Chart, Plot, Series
from gridkin.studies.claims import between, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.statistics import FRACTION, Estimate, mean_of, means

EDGES = 2 ** np.arange(20)


def _density(summary: Summary, kind: str, burn_in: int) -> NDArray[np.float64]:
    """Clusters per cell and per unit of size, in each bin, over the frames after the burn-in."""
    counts = np.zeros(len(EDGES) - 1)
    for block in summary.cluster_sizes():
        chosen = (block["kind"] == kind) & (block["generation"] > burn_in)
        counts += np.histogram(block["size"][chosen], EDGES, weights=block["count"][chosen])[0]
    density: NDArray[np.float64] = counts / np.diff(EDGES) / (summary.generations > burn_in).sum()
    return density / int(summary.model.scenario.cells)


def _series(runs: Ensemble, kind: str, size: int) -> Series:
    densities = runs.from_summaries(lambda summary: _density(summary, kind, runs["burn_in"][0]))
    mean, low, high = means(densities, FRACTION)
    mean, low, high = (np.where(mean > 0, values, np.nan) for values in (mean, low, high))
    return Series(
        label=f"{size} x {size}",
        x=np.sqrt(EDGES[:-1] * (EDGES[1:] - 1)).tolist(),
        y=mean.tolist(),
        low=low.tolist(),
        high=high.tolist(),
        links=[runs.link()] * len(mean),
        style="both",
    )


def chart(runs: Ensemble) -> Chart:
    return Chart(
        rows=[
            [
                Plot(
                    title=f"{kind.capitalize()}s, T = {t}",
                    x_label="cluster size",
                    y_label="clusters of that size per cell",
                    series=[_series(group, kind, size) for size, group in side.by("size")],
                    log_x=True,
                    log_y=True,
                    y_range=(1e-12, 0.1),
                )
                for t, side in runs.by("payoff.T")
            ]
            for kind in ("cooperator", "defector")
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    def spanning(t: float) -> Estimate:
        group = runs.where({"payoff.T": t, "size": 400})
        return mean_of(group["largest_cluster"] / (group["level"] * 400**2), FRACTION)

    change = "an abrupt change"
    return [
        published(
            "Just below T = 9/5, at 1.79, one cluster holds most of the cooperators.",
            "abstract",
            change,
            between(spanning(1.79), low=0.5),
        ),
        published(
            "Just above T = 9/5, at 1.81, the largest cluster holds only a small share of the cooperators.",
            "abstract",
            change,
            between(spanning(1.81), high=0.05),
        ),
    ]
