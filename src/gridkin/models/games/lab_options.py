"""In the lab, one key changes at a time. So it brings the other keys that it needs, and drops those that it bars."""

from typing import Any

from gridkin.core.keys import fold, with_keys
from gridkin.models.games.games import PUNISHERS, MatrixScenario, PublicGoodsScenario
from gridkin.models.games.keys import LATTICE_KEYS, PARAMETERS, PlayersScenario
from gridkin.models.games.network_keys import KEYS_OF_KIND

_USUAL_NETWORK = {"nodes": 100, "degree": 4, "rewiring": 0.1, "size": 15}
_USUAL_PUNISHMENT = {"fine": 0.1, "punishment_cost": 0.1}
_USUAL_SELECTION = 0.01
_PLACING_KEYS = ("cells", "blocks", "nodes", "file", "at", "generation", "table", "labels")


def hidden_keys(scenario: PlayersScenario) -> tuple[str, ...]:
    network, unused = scenario.network, [key for key, updates in PARAMETERS.items() if scenario.update not in updates]
    used = KEYS_OF_KIND.get(str(network.kind), ()) if network else ()
    unused += [f"network.{key}" for key in (*_USUAL_NETWORK, "file", "header") if key not in used]
    unused += LATTICE_KEYS if network else ["initial.nodes"]
    if isinstance(scenario, PublicGoodsScenario):
        unused += ["self_interaction", *([] if scenario.has_punishers else _USUAL_PUNISHMENT)]
    return *unused, "payoff"


def _with_network(keys: dict[str, Any], kind: Any) -> dict[str, Any]:
    """With no kind, it is a lattice again. A start that places players by position gives way to the default one."""
    earlier = keys.get("network", {})
    if kind == earlier.get("kind", earlier.get("file")):
        return keys
    given = _USUAL_NETWORK | (earlier if "kind" in earlier else {})
    network = {"kind": kind} | {name: given[name] for name in KEYS_OF_KIND.get(str(kind), ())} if kind else None
    start = {} if any(map(keys["initial"].get, _PLACING_KEYS)) else keys["initial"]
    return {key: value for key, value in keys.items() if key not in LATTICE_KEYS} | {
        "network": network,
        "initial": start,
    }


def _with_strategies(keys: dict[str, Any], scenario: PlayersScenario, names: list[str]) -> dict[str, Any]:
    """A strategy keeps its payoffs, even under a new name in its old position. A new one gets and gives 0."""
    keys, old = keys | {"strategies": names, "initial": {}}, scenario.strategies
    if isinstance(scenario, PublicGoodsScenario) and set(map(fold, names)) & set(PUNISHERS):
        return _USUAL_PUNISHMENT | keys
    if not isinstance(scenario, MatrixScenario):
        return keys
    renamed = {
        name: earlier for name, earlier in zip(names, old, strict=False) if name not in old and earlier not in names
    }
    earlier = [renamed.get(name, name) for name in names]
    return keys | {"payoff": [[keys["payoff"].get(own, {}).get(other, 0) for other in earlier] for own in earlier]}


def keys_with_option(scenario: PlayersScenario, key: str, value: Any) -> dict[str, Any]:
    keys = scenario.dump()
    if key == "network.kind":
        return _with_network(keys, value)
    if key == "strategies" and value is not None:
        names = [str(name).strip() for name in (value if isinstance(value, list) else str(value).split(","))]
        return keys if tuple(names) == scenario.strategies else _with_strategies(keys, scenario, names)
    if key == "update" and value in PARAMETERS["selection"]:
        keys = (
            {"selection": _USUAL_SELECTION} | keys | ({"timing": "random_sequential"} if value == "birth_death" else {})
        )
    return with_keys(keys, {key: value})
