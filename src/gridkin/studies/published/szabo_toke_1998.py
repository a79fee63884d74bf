"""The Fermi rule's curves, and the thresholds at their ends."""

from gridkin.plots.chart import Chart, Mark, Plot, Series
from gridkin.studies.claims import exactly, measurement, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import BETA, SHARE, threshold
from gridkin.studies.statistics import Estimate

THRESHOLDS = {  # by sweep
    "cooperators die at 0.1": "At noise 0.1, cooperators die out above a threshold of T.",
    "defectors appear at 0.5": "At noise 0.5, defectors die out below a threshold of T.",
    "cooperators die at 0.5": "At noise 0.5, cooperators die out above a threshold of T.",
}


def _threshold(runs: Ensemble, name: str) -> tuple[Estimate, list[Series]]:
    return threshold(runs.where({"sweep": name}), "payoff.T", "gridkin", of_defectors=name.startswith("defectors"))


def _in_words(name: str) -> str:
    return name.replace(" at ", " at noise ").capitalize()


def chart(runs: Ensemble) -> Chart:
    curves = [group.curve("payoff.T", f"noise {noise}") for noise, group in runs.where({"sweep": "curves"}).by("noise")]
    fits = {name: _threshold(runs, name) for name in THRESHOLDS}
    ends = Series(
        label="our thresholds",
        x=[estimate.value for estimate, _ in fits.values()],
        y=[float(name.startswith("defectors")) for name in fits],
        style="points",
    )
    return Chart(
        rows=[
            [Plot(x_label="temptation T", y_label=SHARE, series=[*curves, ends])],
            [
                Plot(
                    title=_in_words(name),
                    x_label="temptation T",
                    y_label=f"minority share ^ (1 / {BETA})",
                    series=series,
                    marks=[Mark(label=f"our threshold: {estimate.value:.3f}", axis="x", value=estimate.value)],
                )
                for name, (estimate, series) in fits.items()
            ],
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    curve = runs.where({"sweep": "curves", "noise": 0.5})
    outcomes = " and ".join("/".join(sorted(set(curve.where({"payoff.T": t})["outcome"]))) for t in (1.1, 1.9))
    note = "A straight line is followed from three points, which may overshoot by 0.002 more than the interval."
    return [
        published(
            "At noise 0.5, cooperators take the whole lattice at T = 1.1, and die out at T = 1.9.",
            "abstract",
            "two absorbing states",
            exactly(outcomes, "fixation and extinction", replicates=curve.table["replicate"].nunique()),
        ),
        *(measurement(sentence, _threshold(runs, name)[0], note=note) for name, sentence in THRESHOLDS.items()),
    ]
