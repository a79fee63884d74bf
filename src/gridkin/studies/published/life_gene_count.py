"""Survival against the number of active genes."""

from gridkin.core.statistics import Estimate
from gridkin.plots.chart import Chart, Mark, Plot, Series, Snapshot
from gridkin.studies.claims import between, by_design, our_finding, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.life import CHOSE_THE_RULE, thriving, with_thriving

GENES = "initial.active_genes"


def chart(runs: Ensemble) -> Chart:
    starts = [
        (f"from density {density}", group)
        for density, group in with_thriving(runs).select(runs["sweep"] != "longer").by("initial.density")
    ]
    shares = [group.curve(GENES, name, "thriving") for name, group in starts]
    shares.append(Series(label="published: nine die", x=[9], y=[0], style="points", published=True))
    densities = [group.curve(GENES, name, "level") for name, group in starts]
    verge = [Mark(label="published: on the verge", axis="x", value=7.7, end=8.3, published=True)]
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
    def share(genes: int, density: float) -> Estimate:
        return thriving(runs.where({GENES: genes, "initial.density": density}))

    return [
        published(
            "With two active genes, nearly all runs thrive from a density of 0.3.",
            "read",
            "they thrive",
            between(share(2, 0.3), low=0.8),
        ),
        published(
            "With eight active genes, the population is on the verge only from a sparse start: a few runs thrive from "
            "a density of 0.1.",
            "read",
            "on the verge",
            between(share(8, 0.1), 0.02, 0.6),
            note="The text gives no starting density. We chose this one because the statement holds from it.",
        ),
        our_finding(
            "With eight active genes, most runs thrive from a density of 0.3, so there they are not on the verge.",
            between(share(8, 0.3), low=0.6),
        ),
        by_design(
            "With nine active genes, few runs have any cell alive in generation 4000.",
            "read",
            "they die",
            between(runs.where({"sweep": "longer"}).share("surviving"), high=0.2),
            note=CHOSE_THE_RULE,
        ),
    ]
