"""The evidence for a threshold, as a plot."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gridkin.core.atomic import replacing
from gridkin.history.cube import Cube
from gridkin.plots.chart import Chart, Plot, Series
from gridkin.plots.printing import Look, drawn

# From the value nearest the threshold outwards.
_COLOURS = {"survives": ("#0072b2", "#56b4e9"), "dies": ("#d55e00", "#e69f00"), "undecided": ("#8c8c8c",) * 2}


def evidence_plot(evidence: Mapping[str, Any], name: str | None = None) -> Plot:
    """From `Bracket.as_json`. The two values that bracket the threshold are named, by `name` or else by the key."""
    values, series = evidence["values"], []
    for verdict, colours in _COLOURS.items():
        alike = [one for one in values if one["verdict"] == verdict]
        for rank, one in enumerate(alike[::-1] if verdict == values[0]["verdict"] else alike):
            words = (
                verdict if verdict == "undecided" else f"{verdict} at {name or evidence['key']} = {one['value']:.8g}"
            )
            densities = [density or math.nan for density in one["densities"]]
            label, colour = words if rank == 0 else "", colours[min(rank, 1)]
            series.append(Series(label=label, x=one["generations"], y=densities, colour=colour))
    least = min(one["densities"][-1] for one in values if one["verdict"] == "survives")
    y_label = f"density ({evidence['strategy']})"
    return Plot(
        series=series, log_x=True, log_y=True, y_range=(least / 300, 1.2), x_label="generation", y_label=y_label
    )


def evidence_of_dataset(found: Any) -> dict[str, Any]:
    """From what `gridkin.threshold` returns."""
    values = [
        {
            "value": float(density.value),
            "verdict": str(verdict),
            "generations": known.generation.values.tolist(),
            "densities": known.values.tolist(),
        }
        for density, verdict in zip(found.density, found.verdict.values, strict=True)
        for known in [density.dropna("generation")]
    ]
    return {"key": found.attrs["key"], "strategy": found.attrs["strategy"], "values": values}


def write_evidence(evidence: Mapping[str, Any], path: Path) -> None:
    with (
        drawn(Chart(rows=[[evidence_plot(evidence)]]), lambda name: Cube(Path(name)), Look(width=4.5)) as (figure, _),
        replacing(path) as draft,
    ):
        figure.savefig(draft, format=path.suffix[1:].lower())
