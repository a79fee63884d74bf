"""Whether green still wins when genes run from 0 to 9."""

from gridkin.core.statistics import Estimate, mean_of
from gridkin.plots.chart import Chart, Plot
from gridkin.studies.claims import between, our_finding
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.life import gene_bands, measured

TOP_LEVEL = 9


def chart(runs: Ensemble) -> Chart:
    groups = list(runs.by("heredity"))
    return Chart(
        rows=[
            [group.snapshot(f"{name}, {g}", g, "distinct") for name, group in groups for g in (25, 1500)],
            [
                Plot(
                    title=name.capitalize(),
                    x_label="generation",
                    y_label="mean level of the gene",
                    series=gene_bands(group, "gene_level", (0, TOP_LEVEL), not index),
                )
                for index, (name, group) in enumerate(groups)
            ],
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    def lead(group: Ensemble) -> Estimate:
        final = measured(group, "gene_level")[:, -1]
        return mean_of(final[:, 2:4].mean(axis=1) - final[:, [0, 1, 4, 5, 6]].mean(axis=1), (-TOP_LEVEL, TOP_LEVEL))

    return [
        our_finding(
            f"With graded genes ({name}), genes 2 and 3 end at higher levels than genes 0, 1, 4, 5 and 6.",
            between(lead(group), low=2),
        )
        for name, group in runs.by("heredity")
    ]
