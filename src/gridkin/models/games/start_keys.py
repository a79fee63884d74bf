"""The games' `initial`."""

import itertools
import re
from abc import abstractmethod
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, model_validator

from gridkin.core.errors import quoted
from gridkin.core.keys import at_most_one, fold
from gridkin.core.numbers import Chance, Natural
from gridkin.models.keys import Block, Initial

_ROUNDING = 1e-12


def _check_name(name: str) -> str:
    """A name becomes a part of column names and of dotted keys."""
    if not re.fullmatch(r"[^\W\d_][\w -]{0,29}", name := name.strip()):
        raise ValueError(f"{quoted(name)} is no name: use a letter, then up to 29 letters, digits, spaces, _ or -")
    return name


Name = Annotated[str, AfterValidator(_check_name)]
KindName = Annotated[str, AfterValidator(fold)]  # a strategy, or `empty`


class Players(Block):
    """A rectangle of one kind. `[y, x]` is short for `{at: [y, x]}`."""

    kind: KindName | None = None
    """A strategy, or `empty`. By default the first strategy, or the second if the first is the `background`."""


class PlayersInitial(Initial):
    """What the starts of all the games have."""

    background: KindName | None = None
    """What surrounds cells, blocks, nodes, a count or a file. By default, defectors, or else the second strategy."""
    cells: tuple[Players, ...] = ()
    """Single cells, each `[y, x]` or a mapping like a block's. They are drawn last."""
    blocks: tuple[Players, ...] = ()
    """Rectangles, drawn over whatever else the start holds."""
    nodes: dict[Annotated[str, BeforeValidator(str)], KindName] | None = None
    """On a network, in place of cells: nodes by their names, each with its strategy."""
    count: Natural | None = None
    """An exact number of players of the first strategy, placed at random on the background."""

    @abstractmethod
    def share_ends(self, strategies: tuple[str, ...]) -> tuple[float, ...] | None:
        """Each site's chance to have the first strategy, one of the first two, and so on. None with a background."""

    @property
    def named_kinds(self) -> dict[str, str | None]:
        """Every name of a kind in it, by its key."""
        placed = {
            f"{key}[{i}].kind": one.kind for key in ("cells", "blocks") for i, one in enumerate(getattr(self, key))
        }
        nodes = {f"nodes.{node}": kind for node, kind in (self.nodes or {}).items()}
        return {"background": self.background} | placed | nodes


def _places_players(keys: dict[str, Any]) -> bool:
    return at_most_one(keys, "count", "file") is not None or any(
        map(keys.get, ("cells", "blocks", "nodes", "background"))
    )


class DilemmaInitial(PlayersInitial):
    """Generation 0. With no key, each cell cooperates with chance 0.9."""

    cooperators: Chance | None = None
    """Each cell's chance to be a cooperator. Alone, it leaves the rest to defectors."""
    defectors: Chance | None = None
    """Each cell's chance to be a defector. Given both chances, what is left is empty."""

    @classmethod
    def complete(cls, keys: dict[str, Any]) -> dict[str, Any]:
        for share in ("cooperators", "defectors"):
            at_most_one(keys, share, "count", "file")
            at_most_one(keys, share, "background")
        if keys.get("cooperators") is not None or keys.get("defectors") is not None:
            return keys
        return keys | (
            {"background": keys.get("background") or "defector"} if _places_players(keys) else {"cooperators": 0.9}
        )

    @model_validator(mode="after")
    def _check_shares(self) -> Self:
        if (self.cooperators or 0) + (self.defectors or 0) > 1 + _ROUNDING:
            raise ValueError(f"cooperators ({self.cooperators}) and defectors ({self.defectors}) add up to more than 1")
        return self

    def share_ends(self, strategies: tuple[str, ...]) -> tuple[float, ...] | None:
        if self.cooperators is None:
            return None if self.defectors is None else (1 - self.defectors, 1.0)
        return self.cooperators, 1.0 if self.defectors is None else self.cooperators + self.defectors

    @property
    def is_random(self) -> bool:
        return bool(self.count) or any(0 < (share or 0) < 1 for share in (self.cooperators, self.defectors))


class SharesInitial(PlayersInitial):
    """Generation 0. With no key, the strategies have equal shares."""

    shares: dict[KindName, Chance] | None = None
    """Each site's chance to have each strategy. What is left is empty."""

    @model_validator(mode="after")
    def _check_shares(self) -> Self:
        at_most_one(dict(self), "shares", "count", "file")
        at_most_one(dict(self), "shares", "background")
        if (total := sum((self.shares or {}).values())) > 1 + _ROUNDING:
            raise ValueError(f"the shares add up to {total:.12g}, which is more than 1")
        return self

    def share_ends(self, strategies: tuple[str, ...]) -> tuple[float, ...] | None:
        if self.shares is None:
            count = len(strategies)
            return None if _places_players(dict(self)) else tuple(n / count for n in range(1, count + 1))
        ends = itertools.accumulate(self.shares.get(fold(name), 0.0) for name in strategies)
        return tuple(1.0 if end > 1 - _ROUNDING else end for end in ends)

    @property
    def named_kinds(self) -> dict[str, str | None]:
        return super().named_kinds | {f"shares.{name}": name for name in self.shares or {}}

    @property
    def is_random(self) -> bool:
        if self.shares is None:
            return bool(self.count) or not _places_players(dict(self))
        return any(0 < share < 1 for share in self.shares.values())
