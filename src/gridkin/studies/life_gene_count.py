"""Survival against the number of active genes."""

from gridkin.figures.chart import Chart, Mark, Plot, Series, Snapshot
from gridkin.figures.findings import Claim
from gridkin.studies.shared.life import those, thriving
from gridkin.sweeps.claims import between
from gridkin.sweeps.ensemble import Ensemble

GENES = "initial.active_genes"


def chart(runs: Ensemble) -> Chart:
    starts = [
        (f"from density {density}", group)
        for density, group in those(runs, runs["sweep"] != "longer").by("initial.density")
    ]
    shares = [group.curve(GENES, name, thriving) for name, group in starts]
    shares.append(Series(label="published: nine die", x=[9], y=[0], style="points", published=True))
    densities = [group.curve(GENES, name, lambda part: part.mean("level")) for name, group in starts]
    verge = [Mark(label="published: on the verge", axis="x", value=7.7, end=8.3)]
    return Chart(
        rows=[
            [
                Plot(x_label="active genes", y_label="share of runs that thrive", series=shares, marks=verge),
                Plot(x_label="active genes", y_label="final density, over all runs", series=densities),
            ],
            [
                Snapshot(title=f"{n} active, from 0.3", link=starts[1][1].where({GENES: n}).link())
                for n in (1, 4, 7, 8, 9)
            ],
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    sparse = runs.where({"initial.density": 0.1})
    note = "From density 0.1. The text gives no density, and from 0.3 nearly all such runs thrive."
    return [
        between(
            "Share of runs that thrive with two genes, from density 0.3",
            "read",
            "they thrive",
            thriving(runs.where({GENES: 2, "initial.density": 0.3})),
            low=0.8,
        ),
        between(
            "Share that thrive with eight genes",
            "read",
            "on the verge",
            thriving(sparse.where({GENES: 8})),
            0.02,
            0.6,
            note=note,
        ),
        between(
            "Share with any cell alive in generation 4000, with nine genes",
            "read",
            "they die",
            runs.where({"sweep": "longer"}).surviving(),
            high=0.2,
        ),
    ]
