"""Mistakes in a study's measures, figure and module, found before anything is simulated."""

from pathlib import Path
from typing import Any

from gridkin.core import limits
from gridkin.core.errors import Refusal, blaming, quoted, suggestion
from gridkin.measures.summary_reading import numeric_columns
from gridkin.models.model import Model
from gridkin.plots.painter import picking_colouring
from gridkin.scenario.rule_files import names_a_rule, read_rule
from gridkin.studies.figures.keys import PanelKeys
from gridkin.studies.figures.naming import name_among, values_among
from gridkin.studies.own_files import functions_in
from gridkin.studies.published import check_module
from gridkin.studies.runs import Point, columns_of
from gridkin.studies.study import Study

MODULE_FUNCTIONS = ("chart", "figure", "claims")
_OF_EVERY_RUN = ("surviving", "survivors", "outcome_generation", "period")


class FigureCheck:
    """It is shown each of a study's points."""

    def __init__(self, study: Study) -> None:
        self._study, self._last_kind = study, object()
        self._values: dict[str, set[Any]] = {"replicate": set()}
        self._in_tables, self._in_summaries = set(_OF_EVERY_RUN), set[str]()
        self._models: dict[object, Model] = {}  # one of each kind
        self._longest, self._has_threshold = 0, False

    def files(self, folder: Path) -> dict[str, Path]:
        """Those named outside the scenario, by the path that was typed. It checks the module and the style."""
        study, figure = self._study, self._study.figure
        typed = [
            name.rpartition(":")[0].strip()
            for sweep in study.parts().values()
            for name in sweep.measures
            if ":" in name
        ]
        if names_a_rule(study.module):
            typed.append(str(study.module))
            with blaming("module"):
                if not functions_in(read_rule(folder / str(study.module))).keys() & set(MODULE_FUNCTIONS):
                    raise Refusal(f"{study.module} has none of the functions {', '.join(MODULE_FUNCTIONS)}")
        elif study.module:
            check_module(study.module)
        if figure.style or figure.formulas:
            from gridkin.plots.printing import Look  # it imports matplotlib, which takes a while

            with blaming("figure"):
                Look(style=figure.style_in(folder), formulas=tuple(figure.formulas)).check()
        return {name: folder / name for name in (*typed, *filter(None, [figure.style_file]))}

    def note(self, point: Point) -> None:
        for key, label in point.labels.items():
            self._values.setdefault(key, set()).add(label)
        model = point.recipe.model
        self._longest = max(self._longest, limits.GENERATIONS if point.question else model.scenario.generations)
        if (kind := (model.definition, model.codes, point.question, point.asked)) != self._last_kind:
            self._last_kind, self._models[model.definition.name, model.codes] = kind, model
            self._has_threshold |= bool(point.question and point.question.threshold)
            self._in_tables |= {
                *columns_of(model, point.question),
                *point.asked.names,
                *(f"{name}_mean" for name in point.asked.names),
            }
            self._in_summaries |= set() if point.question else set(numeric_columns(model))

    def _check_against_models(self, panel: PanelKeys) -> None:
        """In a study of several models, it must suit at least one."""
        models = self._models.values()
        if panel.colouring:
            with blaming("colouring"):
                offered = [name for model in models for name in model.presentation.colourings()]
                name_among(panel.colouring.replace("color", "colour"), offered)
        if panel.of:
            with blaming("of"):
                name_among(panel.of, [kind for model in models for kind in model.measures.cluster_kinds])
        if panel.kind == "genomes" and not any(map(picking_colouring, models)):
            raise Refusal("kind: only the model life has genomes")
        if panel.kind == "evidence" and not self._has_threshold:
            raise Refusal("kind: evidence needs a sweep with a threshold")
        if (last := max(panel.generations, default=0)) > self._longest:
            raise Refusal(f"generations: no run reaches {last:,}")

    def _check(self, panel: PanelKeys) -> None:
        self._check_against_models(panel)
        for key in (*panel.where, *(panel.by or ()), *(panel.each or ()), *filter(None, (panel.x, panel.y))):
            name_among(key, self._values)
        for key, wanted in panel.where.items():
            if values := self._values[name_among(key, self._values)]:
                with blaming("where"):
                    values_among(key, wanted, values)
        for name in panel.measure:
            with blaming("measure"):
                found = name_among(name, sorted(self._in_tables | self._in_summaries))
            if found not in self._in_tables and panel.kind != "time_course":
                raise Refusal(
                    f"measure: the tables lack {found}; list it under `measures`, which computes the runs again"
                )

    def finish(self) -> None:
        with blaming("measures"):
            for name in {
                name.strip() for sweep in self._study.parts().values() for name in sweep.measures if ":" not in name
            }:
                if name not in self._in_tables:
                    raise Refusal(f"{quoted(name)} is not known; {suggestion(name, sorted(self._in_summaries))}")
        for number, row in enumerate(self._study.figure.panels):
            with blaming(f"figure.panels[{number}]"):
                for panel in row:
                    self._check(panel)
