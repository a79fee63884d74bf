"""Rescue by mutation."""

from gridkin.core.statistics import FRACTION, mean_of
from gridkin.plots.chart import Chart, Plot, Snapshot
from gridkin.studies.claims import between, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.life import gene_bands, measured

GENES = "initial.active_genes"
RESCUED = 0.2


def _with_rescued(runs: Ensemble) -> Ensemble:
    return runs.with_columns(rescued=runs["level"] > RESCUED)


def _saved(runs: Ensemble) -> Ensemble:
    return runs.select((runs[GENES] == 4) & runs["rescued"])


def chart(runs: Ensemble) -> Chart:
    runs = _with_rescued(runs)
    saved, four = _saved(runs), runs.where({GENES: 4})
    fates = {"rescued": saved, "not rescued": four.select(~four["rescued"])}
    densities = [group.over_time(f"{name}: {len(group)} runs") for name, group in fates.items() if len(group)]
    return Chart(
        rows=[
            [Snapshot(title=f"generation {g}", link=saved.link(g)) for g in (0, 30, 100, 300, 1000)],
            [
                Plot(title="Four genes", x_label="generation", y_label="density", series=densities),
                Plot(
                    x_label="active genes of the founders",
                    y_label="share of runs rescued",
                    series=[runs.curve(GENES, "", "rescued")],
                ),
            ],
            [
                Plot(
                    title="Genes in the rescued runs",
                    x_label="generation",
                    y_label="share of cells with the gene",
                    series=gene_bands(saved, "gene_frequency", FRACTION),
                )
            ],
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    runs = _with_rescued(runs)
    saved = _saved(runs)
    found = [frequencies[-1, 2:4].mean() for frequencies in measured(saved, "gene_frequency")]
    founders = "When the founders have four genes, but neither gene 2 nor gene 3,"
    return [
        published(
            f"{founders} the density crashes even in the runs that are rescued later.",
            "read",
            "a crash",
            between(mean_of([levels.min() for levels in saved.levels()], FRACTION), high=0.1),
        ),
        published(
            f"{founders} mutation rescues many runs.",
            "read",
            "mutation rescues",
            between(runs.where({GENES: 4}).share("rescued"), low=0.3),
        ),
        published(
            f"{founders} those two genes spread through the runs that are rescued.",
            "read",
            "they spread",
            between(mean_of(found, FRACTION), low=0.9),
        ),
        published(
            "When the founders have five or six genes, but neither gene 2 nor gene 3, many runs are not rescued.",
            "read",
            "they can die out",
            between(runs.select(runs[GENES] > 4).share("rescued"), high=0.6),
        ),
    ]
