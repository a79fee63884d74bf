"""The fixation of one cooperator under death-birth updating."""

from gridkin.plots.chart import Chart, Mark, Plot, Series
from gridkin.studies.claims import check, exactly, near, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import INDEPENDENT, estimate_of

COLUMN, LABEL = "scaled_probability", "N × fixation probability"
# Each with five of our standard errors, and the error of the value: 0.03 for those that were digitised.
DIGITISED = {0.06: (3.245, 0.66), 0.08: (1.8, 0.5), 0.11: (0.555, 0.29), 0.13: (0.1, 0.16)}
ON_TORUS = {3: (0.536, 0.13), 4.261: (1.017, 0.18), 6: (1.882, 0.24)}
MARGIN = 0.15  # a ratio of benefit to cost that is nearer than this share to the critical one is not tested


def _graphs(runs: Ensemble) -> Ensemble:
    graphs = runs.where({"sweep": "graphs"})
    return graphs.with_columns(relative=graphs["b"] / graphs["critical_ratio"])


def chart(runs: Ensemble) -> Chart:
    ring, neutral = runs.where({"sweep": "ring"}), Mark(label="", axis="y", value=1)
    theirs = Series(
        label="digitised from the paper",
        x=[*DIGITISED],
        y=[value for value, _ in DIGITISED.values()],
        style="points",
        published=True,
    )
    exact = Mark(label="exact critical ratio", axis="x", value=1 / ring["critical_ratio"][0])
    graphs = [
        group.curve("relative", f"{name}: {group['critical_ratio'][0]:.2f}", COLUMN)
        for name, group in _graphs(runs).by("graph")
    ]
    return Chart(
        rows=[
            [
                Plot(
                    x_label="cost over benefit, c/b",
                    y_label=LABEL,
                    series=[ring.curve("c/b", "gridkin", COLUMN), theirs],
                    marks=[neutral, exact],
                ),
                Plot(
                    x_label="b/c over the critical ratio",
                    y_label=LABEL,
                    series=graphs,
                    marks=[neutral, Mark(label="", axis="x", value=1)],
                ),
            ]
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    graphs = _graphs(runs)
    clear = graphs.select(abs(graphs["relative"] - 1) > MARGIN)
    agreeing = int(((clear["relative"] > 1) == (clear[COLUMN] > 1)).sum())
    return [
        *(
            published(
                f"On a ring of 500 with degree 10 at c/b = {ratio}, N times a cooperator's chance to fix is {value}.",
                "second-hand",
                str(value),
                near(estimate_of(runs.where({"c/b": ratio}), COLUMN), value, tolerance),
                note="The value was digitised by Stollmeier, ReScience (2017).",
            )
            for ratio, (value, tolerance) in DIGITISED.items()
        ),
        *(
            check(
                f"On a torus of 10 x 10 at b/c = {b}, N times a cooperator's chance to fix is {value}.",
                near(estimate_of(graphs.where({"graph": "torus", "b": b}), COLUMN), value, tolerance),
                note=INDEPENDENT,
            )
            for b, (value, tolerance) in ON_TORUS.items()
        ),
        check(
            "On four graphs, cooperators are favoured above the critical ratio, and not below it.",
            exactly(agreeing, len(clear)),
            note=f"The ratio is exact for weak selection. Points within {MARGIN:.0%} of it are not counted.",
        ),
    ]
