"""Each kind of panel, made from a study's runs."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from gridkin.core.errors import Refusal, blaming
from gridkin.core.statistics import FRACTION
from gridkin.plots.chart import Chart, Mark, Note, Panel, Plot, Series, Snapshot
from gridkin.plots.evidence import evidence_plot
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.figures.distributions import cluster_series, genome_series
from gridkin.studies.figures.heatmaps import heatmap_of, phases_of
from gridkin.studies.figures.keys import FigureKeys, PanelKeys
from gridkin.studies.figures.labels import Labels
from gridkin.studies.figures.naming import name_among, values_among
from gridkin.studies.questions import EVIDENCE

MOST_CURVES, _MOST_PANELS = 6, 120
_MOST_RECOMPUTED = 20  # runs for each curve over time, under `keep: tables`
Values = dict[str, Any]  # of some varied keys


def _is_spaced_by_factors(values: Sequence[Any]) -> bool:
    if len(values) < 3 or any(isinstance(value, str) or value <= 0 for value in values):
        return False
    steps = np.diff(np.log(sorted(values)))
    return bool(steps.sum() >= np.log(30) and steps.max() < 3 * steps.min())


class _Maker:
    """Makes the panels that one entry of `panels` asks for."""

    def __init__(self, keys: PanelKeys, runs: Ensemble, typed_labels: dict[str, str]) -> None:
        self._keys, self._names = keys, [*runs.varied, "replicate"]
        for typed, wanted in keys.where.items():
            key = name_among(typed, self._names)
            with blaming("where"):
                values = values_among(key, wanted, runs.table[key].dropna().drop_duplicates().tolist())
            runs = runs.select(runs.table[key].isin(values))
        if keys.kind == "evidence":
            if EVIDENCE not in runs.columns:
                raise Refusal("evidence is for a study with a threshold")
            runs = runs.select(runs.table[EVIDENCE].notna())
        self._runs, self._labels = runs, Labels(typed_labels, runs.model)

        # Each key with several values gets a role, so that unlike runs are never averaged together.
        given = [
            [name_among(key, self._names) for key in role or ()]
            for role in ([keys.x] if keys.x else [], [keys.y] if keys.y else [], keys.by, keys.each)
        ]
        (self._x, self._y, self._by, self._each), taken = given, {key for role in given for key in role}
        free = sorted((key for key in runs.varying if key not in taken), key=lambda key: -runs.table[key].nunique())
        if "sweep" in free:
            free.append(free.pop(free.index("sweep")))
        for role, is_needed in (
            (self._x, keys.kind in ("curves", "phase_diagram")),
            (self._y, keys.kind == "phase_diagram"),
        ):
            if is_needed and not role:
                if not free and keys.kind == "phase_diagram":
                    raise Refusal("a phase diagram needs two varied keys")
                role.append(free.pop(0) if free else "")
        if (
            keys.by is None
            and keys.kind in ("curves", "time_course", "cluster_sizes")
            and free
            and runs.table[free[0]].nunique() <= MOST_CURVES
        ):
            self._by.append(free.pop(0))
        self._each += [key for key in runs.varied if key in free]

    def _measures(self, runs: Ensemble) -> list[str]:
        if not self._keys.measure:
            fractions = [f"{name}_fraction" for name in runs.strategies()]
            return fractions if fractions and (not self._by or len(fractions) > 2) else [runs.headline]
        known = runs.measure_names(over_time=self._keys.kind == "time_course")
        with blaming("measure"):
            return [
                name_among(name, [*known, "survivors"] if self._keys.kind == "phase_diagram" else known)
                for name in self._keys.measure
            ]

    def _column(self, runs: Ensemble, measure: str) -> str:
        return f"{measure}_mean" if self._keys.at == "mean" and f"{measure}_mean" in runs.columns else measure

    def _common(self, x_label: str, y_label: str, title: str) -> dict[str, Any]:
        """What plots and heatmaps both take."""
        keys = self._keys
        marks = [
            Mark(label=line.label, axis=axis, value=value, end=line.to, published=line.published)
            for line in keys.lines
            for axis, value in (("x", line.x), ("y", line.y))
            if value is not None
        ]
        typed = keys.model_dump(include={"x_label", "y_label", "log_x", "log_y"}, exclude_none=True)
        notes = [Note(**dict(note)) for note in keys.notes]
        return {"title": title, "x_label": x_label, "y_label": y_label, "marks": marks, "notes": notes} | typed

    def _plot(self, series: list[Series], words: tuple[str, str, str], log: tuple[bool, bool] = (False, False)) -> Plot:
        look = dict(zip(("log_x", "log_y"), log, strict=True)) | self._common(*words)
        look["log_x"] &= not any(isinstance(x, str) for one in series for x in one.x)
        return Plot(series=series, x_range=self._keys.x_range, y_range=self._keys.y_range, **look)

    def _lines(self, runs: Ensemble) -> Iterator[tuple[Ensemble, str, str, str | None]]:
        """For each curve: its runs, its measure, its label and its colour."""
        measures, colours = self._measures(runs), runs.strategies()
        for values, group in runs.split(self._by):
            for measure in (name for name in measures if self._keys.kind == "time_course" or name in group.columns):
                own = self._labels.of_measure(measure, short=True) if len(measures) > 1 else ""
                colour = None if self._by else colours.get(measure.removesuffix("_fraction"))
                yield group, measure, ", ".join(filter(None, (own, self._labels.of_values(values)))), colour

    def curves(self, runs: Ensemble, title: str) -> list[Panel]:
        (x,) = self._x
        runs = runs if x else runs.with_columns(**{"": ""})
        series = [
            group.curve(x, label, self._column(group, measure), colour=colour)
            for group, measure, label, colour in self._lines(runs)
        ]
        words = self._labels.of_key(x), self._labels.of_measures(self._measures(runs)), title
        return [
            self._plot(
                series, words, (_is_spaced_by_factors(sorted({x for one in series for x in one.x}, key=str)), False)
            )
        ]

    def time_course(self, runs: Ensemble, title: str) -> list[Panel]:
        series = []
        for group, measure, label, colour in self._lines(runs):
            if not group.has_cubes and len(group) > _MOST_RECOMPUTED:
                label = ", ".join(filter(None, (label, f"the first {_MOST_RECOMPUTED} of {len(group):,} runs")))
                group = group.select(np.arange(len(group)) < _MOST_RECOMPUTED)
            series.append(group.over_time(label, measure, log=bool(self._keys.log_x), colour=colour))
        return [self._plot(series, ("generation", self._labels.of_measures(self._measures(runs)), title))]

    def phase_diagram(self, runs: Ensemble, title: str) -> list[Panel]:
        (x,), (y,), keys, maps = self._x, self._y, self._keys, list[Panel]()
        look = self._common(self._labels.of_key(x), self._labels.of_key(y), title)
        measures = self._measures(runs)
        for measure in measures if keys.measure or len(measures) > 2 else [runs.headline]:
            if measure == "survivors":
                maps.append(phases_of(runs, x, y, **look))
            else:
                usual = FRACTION if measure.endswith("_fraction") else None
                label, column = self._labels.of_measure(measure), self._column(runs, measure)
                maps.append(heatmap_of(runs, x, y, column, label=label, value_range=keys.range or usual, **look))
        return maps

    def cluster_sizes(self, runs: Ensemble, title: str) -> list[Panel]:
        kinds = runs.model.measures.cluster_kinds
        with blaming("of"):
            kind = name_among(self._keys.of or kinds[0], kinds)
        groups = runs.split(self._by)
        series = [
            cluster_series(group, kind, self._labels.of_values(values), self._keys.generations)
            for values, group in groups
        ]
        return [
            self._plot(
                series,
                (f"cluster size ({kind.replace('_', ' ')})", "clusters of that size per site", title),
                (True, True),
            )
        ]

    def genomes(self, runs: Ensemble, title: str) -> list[Panel]:
        return [self._plot(genome_series(runs, self._keys.genomes), ("generation", "share of living cells", title))]

    def evidence(self, runs: Ensemble, title: str) -> list[Panel]:
        evidence = runs[EVIDENCE][0]
        found = evidence_plot(evidence, self._labels.symbol_of(evidence["key"]))
        plot = self._plot(found.series, (found.x_label, found.y_label, title), (True, True))
        return [plot.model_copy(update={"y_range": plot.y_range or found.y_range})]

    def _snapshots(self, groups: list[tuple[Values, Ensemble]]) -> list[list[Panel]]:
        """The last of the keys that vary runs along a row, and any others down the side."""
        keys, labels, rows = self._keys, self._labels, dict[str, list[Panel]]()
        for values, group in groups:
            for generation in keys.generations or [None]:
                shown = values | ({"generation": generation} if len(keys.generations) > 1 else {})
                *down, across = list(shown) or ["generation"]
                side = labels.of_values({key: shown[key] for key in down})
                at = group.last if generation is None else generation
                heading = f"generation {at:,}" if across == "generation" else labels.of_value(across, shown[across])
                title = labels.title(keys.title, group.labels | {"generation": at}, heading)
                rows.setdefault(side, []).append(group.snapshot(title, generation, keys.colouring))
        first, *others = rows.values()
        for side, row in rows.items():
            row[0] = row[0].model_copy(update={"side": side})
        for row in others:  # headings stand once, above their columns
            if [panel.title for panel in row] == [panel.title for panel in first]:
                row[:] = [panel.model_copy(update={"title": ""}) for panel in row]
        return list(rows.values())

    def rows(self, across: int) -> list[list[Panel]]:
        """`across` is how many plots fit in a row."""
        groups = list(self._runs.split(self._each))
        if len(groups) * max(1, len(self._keys.generations)) > _MOST_PANELS:
            raise Refusal(f"it would make more than {_MOST_PANELS} panels; choose some runs with `where`")
        if self._keys.kind == "snapshots":
            rows = self._snapshots(groups)
            return rows if len(rows) > 1 else _wrapped(rows[0], 2 * across)
        make, labels = getattr(self, self._keys.kind), self._labels
        titled = (
            (group, labels.title(self._keys.title, group.labels, labels.of_values(values))) for values, group in groups
        )
        return _wrapped([panel for group, title in titled for panel in make(group, title)], across)


def _wrapped(panels: list[Panel], most: int) -> list[list[Panel]]:
    """In rows that are as nearly equal as they can be."""
    across = -(-len(panels) // -(-len(panels) // most))
    return [panels[first : first + across] for first in range(0, len(panels), across)]


def chart_of(figure: FigureKeys, runs: Ensemble) -> Chart:
    rows: list[list[Panel]] = []
    across = max(1, int(figure.width * 8 / (figure.font_size or 8) / 2.3))
    for number, row in enumerate(figure.panels):
        with blaming(f"figure.panels[{number}]"):
            parts = [_Maker(keys, runs, figure.labels).rows(across) for keys in row]
        rows += parts[0] if len(parts) == 1 else [[panel for part in parts for one in part for panel in one]]
    is_grid = any(isinstance(panel, Snapshot) and not panel.title for row in rows for panel in row)
    return Chart(rows=rows, lettered=not is_grid)
