"""The dilemma's scenario."""

from fractions import Fraction
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from gridkin.core.keys import WORD, Section, at_most_one
from gridkin.core.numbers import REAL, Chance, Exact, Natural
from gridkin.models.keys import Block, Initial, Scenario

KindName = Annotated[Literal["empty", "cooperator", "defector"], WORD]


class Payoff(Section):
    """What a player gets from one game: a decimal, or a fraction such as `9/5`."""

    R: Exact = Fraction(1)
    """Reward: a cooperator meets a cooperator."""
    S: Exact = Fraction(0)
    """Sucker's payoff: a cooperator meets a defector."""
    T: Exact = Fraction(37, 20)
    """Temptation: a defector meets a cooperator."""
    P: Exact = Fraction(0)
    """Punishment: a defector meets a defector."""


class Players(Block):
    """A rectangle of one kind. `[y, x]` is short for `{at: [y, x]}`."""

    kind: KindName | None = None
    """By default, defectors if `background` is `cooperator`, and else cooperators."""


class DilemmaInitial(Initial):
    """Generation 0. With no key, each cell cooperates with chance 0.9."""

    cooperators: Chance | None = None
    """Each cell's chance to be a cooperator. Alone, it leaves the rest to defectors."""
    defectors: Chance | None = None
    """Each cell's chance to be a defector. Given both chances, what is left is empty."""
    count: Natural | None = None
    """An exact number of cooperators, placed at random on the background."""
    background: KindName | None = None
    """What surrounds listed cells and blocks, a count or a file. By default, defectors."""
    cells: tuple[Players, ...] = ()
    """Single cells, each `[y, x]` or a mapping like a block's. They are drawn last."""
    blocks: tuple[Players, ...] = ()
    """Rectangles, drawn over whatever else the start holds."""

    @classmethod
    def complete(cls, keys: dict[str, Any]) -> dict[str, Any]:
        shares = [at_most_one(keys, share, "count", "file") for share in ("cooperators", "defectors")]
        if {"cooperators", "defectors"} & set(shares):
            for share in ("cooperators", "defectors"):
                at_most_one(keys, share, "background")
            return keys
        if any(shares) or keys.get("cells") or keys.get("blocks") or keys.get("background"):
            return keys | {"background": keys.get("background") or "defector"}
        return keys | {"cooperators": 0.9}

    @model_validator(mode="after")
    def _check_shares(self) -> Self:
        if (self.cooperators or 0) + (self.defectors or 0) > 1 + 1e-12:
            raise ValueError(f"cooperators ({self.cooperators}) and defectors ({self.defectors}) add up to more than 1")
        if self.background == "cooperator" and self.count is not None:
            raise ValueError("count places cooperators, so the background must be defector or empty")
        return self

    @property
    def is_random(self) -> bool:
        return bool(self.count) or any(0 < (share or 0) < 1 for share in (self.cooperators, self.defectors))

    @property
    def may_have_empty_cells(self) -> bool:
        leaves_room = (
            self.cooperators is not None and self.defectors is not None and self.cooperators + self.defectors < 1
        )
        return leaves_room or "empty" in (self.background, *(block.kind for block in self.rectangles))


class DilemmaScenario(Scenario):
    """A run of the spatial Prisoner's Dilemma."""

    first_keys = ("payoff", "neighbourhood", "self_interaction", "update", "noise", "exponent", "timing", "empty")

    payoff: Payoff = Payoff()
    """The payoff matrix. Scores are compared exactly."""
    neighbourhood: Annotated[Literal["moore", "von_neumann"], WORD] = "moore"
    """The eight surrounding cells, or the four that share a side."""
    self_interaction: bool = True
    """Whether each player also plays one game against itself."""
    update: Annotated[Literal["best", "fermi", "replicator", "proportional"], WORD] = "best"
    """How a cell chooses whom to copy."""
    noise: Annotated[float, Field(gt=0), REAL] = 0.1
    """For `fermi`: the larger, the less the scores matter."""
    exponent: Annotated[float, Field(ge=0), REAL] = 1.0
    """For `proportional`: a player's weight is its score to this power."""
    timing: Annotated[Literal["synchronous", "random_sequential"], WORD] = "synchronous"
    """All cells at once, or one at a time at sites drawn with replacement."""
    empty: Annotated[Literal["colonised", "vacant"], WORD] = "colonised"
    """Whether players spread into empty cells."""
    initial: DilemmaInitial = DilemmaInitial()
    """Generation 0."""

    @property
    def connectivity(self) -> int:
        return 8 if self.neighbourhood == "moore" else 4

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        self.check_count(self.initial.count)
        if self.update == "proportional":
            for name, value in self.payoff:
                if value < 0:
                    raise ValueError(f"payoff.{name}: update 'proportional' needs payoffs of 0 or more")
        return self
