"""What a paper says of a study: its methods, its references, and the versions of what ran it."""

import importlib.metadata
import platform
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from gridkin import __version__
from gridkin.core.atomic import write_text
from gridkin.core.keys import value_at, with_keys
from gridkin.studies.figures.naming import label_text
from gridkin.studies.folders import NOTICE, TEXTS
from gridkin.studies.questions import Question
from gridkin.studies.runs import Point, runs_of
from gridkin.studies.study import Study

_LIBRARIES = ("numpy", "numba", "llvmlite", "scipy", "pandas", "xarray", "h5py", "snakemake", "matplotlib")
_MOST_LISTED = 8  # values of one key
_KEY = re.compile(r"{([^{}]+)}")


def versions() -> dict[str, str]:
    return {"gridkin": __version__, "Python": platform.python_version()} | {
        name: importlib.metadata.version(name) for name in _LIBRARIES
    }


def _in_words(value: Any) -> str:
    match value:
        case dict():
            parts = [
                f"{len(item)} {key}" if isinstance(item, list) and len(item) > 4 else f"{key} {_in_words(item)}"
                for key, item in value.items()
                if item != []
            ]
            return f"({', '.join(parts)})" if parts else "random, with equal shares of the strategies"
        case [int(rows), int(columns)]:
            return f"{rows} × {columns}"
        case list():
            return f"[{', '.join(map(_in_words, value))}]"
    return label_text(value)


def _listed(values: list[str]) -> str:
    if len(values) > _MOST_LISTED:
        return f"{len(values)} values from {values[0]} to {values[-1]}"
    return " or ".join(filter(None, (", ".join(values[:-1]), values[-1])))


def _of_question(question: Question) -> Iterator[str]:
    if fixation := question.fixation:
        yield (
            f"Each fixation probability is the share of {fixation.trials:,} trials in which one mutant "
            "({mutant}), placed at a uniformly drawn site, took the whole population. "
            "Its 95% interval is Clopper and Pearson's."
        )
    if threshold := question.threshold:
        keys = "".join(f", with {key} = {formula}" for key, formula in (threshold.follow or {}).items())
        yield (
            f"The threshold of {threshold.key} for the survival of {{strategy}} was bracketed by bisection between "
            f"{float(threshold.between[0]):g} and {float(threshold.between[1]):g}{keys}. "
            "Each value was run with four seeds, on 160² sites or more, "
            "until its density clearly levelled off or clearly steepened on log-log axes."
        )
    if question.critical_ratio:
        yield "Critical ratios follow from the meeting times of random walks."
        yield "They are exact for death-birth updating under weak selection."


def _sentences(point: Point) -> tuple[dict[str, str], dict[str, Any]]:
    """By topic, and the values that they may name."""
    model, question = point.recipe.model, point.question
    sentences, values = model.presentation.methods(), model.scenario.dump() | {"burn-in": point.burn_in}
    if question is None:
        recorded = (
            f" The measures {', '.join(point.asked.names)} are taken every {{record_every}} generations."
            if point.asked.names
            else ""
        )
        length = "A run lasts {generations} generations, and means over time are taken after generation {burn-in}."
        return sentences | {"length": length + recorded}, values
    first = model.codes.kinds[1]
    values |= {
        "mutant": getattr(question.fixation, "mutant", None) or first,
        "strategy": getattr(question.threshold, "strategy", None) or first,
    }
    if threshold := question.threshold:
        searched = ("size", "network.size", "network.nodes", *threshold.changes(threshold.between[0]))
        values = with_keys(values, dict.fromkeys(searched, "set by the search"))
    return sentences | ({} if threshold else {"start": ""}) | {"question": " ".join(_of_question(question))}, values


def _paragraph(points: Iterable[Point], replicates: int) -> str:
    """Each sentence stands once, with all the values of the points that it holds for."""
    topics: dict[str, dict[str, dict[str, dict[str, None]]]] = defaultdict(dict)
    seeds: dict[str, None] = {}
    for point in points:
        sentences, values = _sentences(point)
        seeds[str(point.recipe.scenario.seed)] = None
        for topic, sentence in sentences.items():
            known = topics[topic].setdefault(sentence, defaultdict(dict))
            for key in _KEY.findall(sentence):
                known[key][_in_words(value_at(values, key))] = None
    text = []
    for alternatives in topics.values():
        for sentence, known in alternatives.items():
            filled = _KEY.sub(lambda found: _listed(list(known[found[1]])), sentence)  # noqa: B023
            text.append(
                f"In some runs, {filled[:1].lower()}{filled[1:]}" if filled and len(alternatives) > 1 else filled
            )
    if replicates > 1:
        text.append(f"Each setting has {replicates:,} independent replicates, and intervals are 95%, over replicates.")
    return " ".join(filter(None, (*text, f"The base seed is {_listed(list(seeds))}.")))


def _for_latex(text: str) -> str:
    special = {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
    }
    return re.sub(r"[\\~^{}&%$#_]", lambda found: special.get(found[0], f"\\{found[0]}"), " ".join(text.split()))


def _bibtex(study: Study) -> str:
    entries = {
        "gridkin": {
            "author": "{The gridkin developers}",
            "title": "{gridkin}: evolution on lattices and networks",
            "note": f"Version {__version__}",
        }
    }
    if study.source:
        year = re.search(r"\((\d{4})\)", study.source.citation)
        entries["source"] = {"key": "source", "note": _for_latex(study.source.citation)} | (
            {"year": year[1]} if year else {}
        )
    texts = ("".join(f"  {field} = {{{value}}},\n" for field, value in fields.items()) for fields in entries.values())
    return "\n".join(f"@misc{{{name},\n{text}}}\n" for name, text in zip(entries, texts, strict=True))


def write_methods(study: Study, folder: Path) -> None:
    parts, used = study.parts(), versions()
    points = groupby(
        (run.point for run in runs_of(study, folder) if run.replicate == 0),
        lambda point: str(point.labels.get("sweep", "")),
    )
    paragraphs = [
        f"{name[:1].upper()}{name[1:]}{': ' if name else ''}{_paragraph(group, parts[name].replicates)}"
        for name, group in points
    ]
    tool = f"The simulations were made with gridkin {__version__}, under Python {used['Python']}. "
    tool += "The file study.yaml gives every setting."
    methods = "\n\n".join([*paragraphs, tool]) + "\n"
    listed = "".join(f"{name} {version}\n" for name, version in used.items())
    for name, text in zip(TEXTS, (methods, _bibtex(study), listed), strict=True):
        write_text(folder / name, f"{NOTICE}\n{text}")
