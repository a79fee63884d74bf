"""From a scenario's keys, in a file or a dictionary, to a recipe."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from gridkin.core import limits
from gridkin.core.errors import Refusal, blaming
from gridkin.core.keys import value_at, with_keys
from gridkin.core.structure import Network
from gridkin.history.recipe import GivenStart, Recipe, check_history_size
from gridkin.models import parse_model
from gridkin.models.model import Model
from gridkin.models.trust import RuleSource
from gridkin.scenario.networks import start_on_network, with_given_network
from gridkin.scenario.placing import keys_from_file, place, with_grid_of_rule
from gridkin.scenario.rule_files import names_a_rule, read_rule
from gridkin.scenario.start_files import numbers_in, read_start
from gridkin.scenario.yamlfile import read_yaml

_COSTLY_CELLS = 2**24
_FILE_KEYS = ("initial.file", "network.file")


def input_files(keys: Mapping[str, Any], folder: Path) -> dict[str, Path]:
    """The files that a scenario reads, by their keys."""
    names = {key: value_at(keys, key) for key in _FILE_KEYS}
    if names_a_rule(model := value_at(keys, "model")):
        names["model"] = model
    # Unlike Path's, this leaves a name such as `~$book.csv` alone.
    return {key: folder / os.path.expanduser(str(name)) for key, name in names.items() if name is not None}  # noqa: PTH111


def _with_rule(keys: Mapping[str, Any], folder: Path) -> Mapping[str, Any]:
    """If `model` names a rule's file, it becomes that rule's text."""
    path = input_files(keys, folder).get("model")
    with blaming("model"):
        return keys if path is None else with_keys(keys, {"model": read_rule(path)})


def _resolve_to_run(keys: Mapping[str, Any], folder: Path) -> Recipe:
    """The user has asked for this scenario, and so trusts its rule."""
    keys = _with_rule(keys, folder)
    if isinstance(rule := value_at(keys, "model"), RuleSource):
        rule.trust()
    return resolve(keys, folder)


def _model_within(keys: Mapping[str, Any], most_cells: int, network: Network | None = None) -> Model:
    model = parse_model(keys, network)
    with blaming("network" if model.network else "size"):
        model.structure.check_size(most_cells)
    return model


def resolve(
    keys: Mapping[str, Any], folder: Path = Path(), *, most_cells: int = limits.CELLS, network: Network | None = None
) -> Recipe:
    """`folder` is what files are relative to. The recipe keeps only their names.

    A lattice or a file of more than `most_cells` is refused before it is allocated. Give `network` if `network.file`
    has been read before.
    """
    files, keys = input_files(keys, folder), _with_rule(keys, folder)
    keys, network = with_given_network(with_grid_of_rule(keys), files.get("network.file"), network)
    if (path := files.get("initial.file")) is None:
        return Recipe(_model_within(keys, most_cells, network))
    # The file may set the size, so listed cells and blocks can be checked only later.
    draft = parse_model(with_keys(keys, {"initial.cells": (), "initial.blocks": ()}), network)
    file = f"initial.file: {draft.scenario.initial.file}"
    if draft.network:
        model = _model_within(with_keys(keys, {"initial.file": path.name}), most_cells, network)
        model.dynamics.check()
        with blaming(file):
            return Recipe(
                model, GivenStart(start_on_network(path, model, draft.network), numbers=numbers_in(path, model))
            )
    with blaming(file):
        given_size = None if value_at(keys, "size") is None else draft.scenario.size
        start = read_start(path, draft, most_cells).as_grid_if_whole(given_size)
        added, open_plane = keys_from_file(start, keys, draft, most_cells)
    model = _model_within(with_keys(keys, added | {"initial.file": path.name}), most_cells)
    if model.scenario.cells > _COSTLY_CELLS:  # a history too large even at a byte a cell is refused before any work
        check_history_size(model, 1, limits.CUBE_BYTES, "raise record_every, or give a smaller size")
    with blaming(file):
        return Recipe(model, GivenStart(place(start, model), open_plane, numbers_in(path, model)))


def load_scenario(
    scenario: Path | Mapping[str, Any],
    changes: Mapping[str, Any],
    prepare: Callable[[Mapping[str, Any]], Mapping[str, Any]] = dict,
) -> tuple[Recipe, list[Path]]:
    """The recipe, with dotted keys changed and then `prepare`d, and the files that it was read from."""
    if not isinstance(scenario, Path):
        keys = with_keys(scenario, changes)
        return _resolve_to_run(prepare(keys), Path()), [*input_files(keys, Path()).values()]
    keys = with_keys(read_yaml(scenario), changes)
    with blaming(scenario):
        if value_at(keys, "scenario") is not None:
            raise Refusal("this is a study, not a scenario; run it with `gridkin reproduce`")
        return _resolve_to_run(prepare(keys), scenario.parent), [scenario, *input_files(keys, scenario.parent).values()]
