"""The three games: their own keys, and their payoffs."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    BeforeValidator,
    ValidationInfo,
    WithJsonSchema,
    field_serializer,
    field_validator,
    model_validator,
)

from gridkin.core import limits
from gridkin.core.errors import quoted, suggestion
from gridkin.core.keys import LIST, WORD, Section, fold
from gridkin.core.numbers import Exact, exact, spelled
from gridkin.models.games.keys import Matrix, PlayersScenario
from gridkin.models.games.start_keys import DilemmaInitial, Name, SharesInitial
from gridkin.models.keys import Scenario

PAYERS, PUNISHERS = ("cooperator", "moralist"), ("moralist", "immoralist")
USUAL_STRATEGIES = ("cooperator", "defector")
_RESERVED_NAMES = ("empty", "all", "generation", "connectivity")  # tables have columns of these names
FIELD_DEFAULTS = {
    "size": (100, 100),
    "boundary": "periodic",
    "neighbourhood": "von_neumann",
    "self_interaction": False,
    "update": "fermi",
    "timing": "random_sequential",
    "empty": "vacant",
}


class MatrixScenario(PlayersScenario):
    """A game between two players."""

    @property
    @abstractmethod
    def matrix(self) -> Matrix: ...

    @property
    def payoff_keys(self) -> list[list[str]]:
        """The dotted key of each entry of the matrix."""
        return [[f"payoff.{own}.{other}" for other in self.strategies] for own in self.strategies]

    def payoffs_from_others(self, group_size: Any) -> list[list[Any]]:
        return list(map(list, self.matrix))

    def payoffs_from_itself(self, group_size: Any) -> list[Any]:
        return [row[own] if self.self_interaction else Fraction(0) for own, row in enumerate(self.matrix)]

    @model_validator(mode="after")
    def _check_weights(self) -> Self:
        for keys, row in zip(self.payoff_keys, self.matrix, strict=True) if self.update == "proportional" else ():
            if min(row) < 0:
                raise ValueError(f"{keys[row.index(min(row))]}: update 'proportional' needs payoffs of 0 or more")
        return self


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


class DilemmaScenario(MatrixScenario):
    """A run of the spatial Prisoner's Dilemma."""

    first_keys = ("payoff", "neighbourhood", "self_interaction", "update", "noise", "exponent", "timing", "empty")
    strategies: ClassVar[tuple[str, ...]] = USUAL_STRATEGIES

    payoff: Payoff = Payoff()
    """The payoff matrix. Scores are compared exactly."""
    initial: DilemmaInitial = DilemmaInitial()
    """Generation 0."""

    @property
    def matrix(self) -> Matrix:
        return (self.payoff.R, self.payoff.S), (self.payoff.T, self.payoff.P)

    @property
    def payoff_keys(self) -> list[list[str]]:
        return [["payoff.R", "payoff.S"], ["payoff.T", "payoff.P"]]


class UsualScenario(PlayersScenario):
    """It has the defaults that most papers use, and `strategies`."""

    initial: SharesInitial = SharesInitial()
    """Generation 0."""

    @field_validator("strategies", check_fields=False)
    @classmethod
    def _check_strategies(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        folded = list(map(fold, names))
        if not 2 <= len(names) <= limits.STRATEGIES:
            raise ValueError(f"give from 2 to {limits.STRATEGIES} names, not {len(names)}")
        for name in folded:
            if name in _RESERVED_NAMES or folded.count(name) > 1:
                raise ValueError(f"{quoted(name)} {'is reserved' if name in _RESERVED_NAMES else 'is repeated'}")
        return names


def with_defaults(scenario: type[Scenario], **defaults: Any) -> None:
    """Give inherited keys other defaults, and keep their types and their help."""
    for key, value in defaults.items():
        scenario.model_fields[key].default = value


def _by_strategy(given: Any, strategies: Sequence[str], key: str, what: str) -> list[Any]:
    """One value for each strategy: from a list in their order, a mapping by their names, or both."""
    named = dict(given) if isinstance(given, Mapping) else {LIST: given}
    listed = named.pop(LIST, [None] * len(strategies))
    values = listed.tolist() if hasattr(listed, "tolist") else listed
    if not isinstance(values, list | tuple) or len(values) != len(strategies):
        expected = f"{len(strategies)} {what}, one for each of the strategies {', '.join(strategies)}"
        raise ValueError(f"{key}expected {expected}, not {quoted(values)}")
    values, folded = list(values), list(map(fold, strategies))
    for name, value in named.items():
        if fold(str(name)) not in folded:
            raise ValueError(f"{key}{quoted(name)} is not a strategy; {suggestion(name, strategies)}")
        index = folded.index(fold(str(name)))
        is_amendment = isinstance(value, Mapping) and values[index] is not None
        values[index] = {LIST: values[index], **value} if is_amendment else value
    if missing := [name for name, value in zip(strategies, values, strict=True) if value is None]:
        raise ValueError(f"{key}it has no value for {missing[0]}")
    return values


def _read_matrix(given: Any, info: ValidationInfo) -> Matrix:
    strategies = info.data.get("strategies", USUAL_STRATEGIES)
    rows = zip(strategies, _by_strategy(given, strategies, "", "rows"), strict=True)
    return tuple(tuple(map(exact, _by_strategy(row, strategies, f"row {own}: ", "numbers"))) for own, row in rows)


class GameScenario(UsualScenario, MatrixScenario):
    """A run of any game between two players."""

    first_keys = (*(PlayersScenario.model_fields.keys() - Scenario.model_fields), "strategies", "payoff")

    strategies: tuple[Name, ...] = USUAL_STRATEGIES
    """From 2 to 16 names. Their state codes are 1, 2 and so on."""
    payoff: Annotated[Any, BeforeValidator(_read_matrix), WithJsonSchema({"type": ["array", "object"]})]
    """A list of rows: what the row's strategy gets against the column's. One entry is `payoff.defector.cooperator`."""

    @field_serializer("payoff")
    def _by_names(self, matrix: Matrix) -> dict[str, Any]:
        rows = (dict(zip(self.strategies, map(spelled, row), strict=True)) for row in matrix)
        return dict(zip(self.strategies, rows, strict=True))

    @property
    def matrix(self) -> Matrix:
        matrix: Matrix = self.payoff
        return matrix


class PublicGoodsScenario(UsualScenario):
    """A run of the public goods game. Each player heads a group of itself and its neighbours."""

    first_keys = (*GameScenario.first_keys[:-1], "r", "fine", "punishment_cost")
    plays_in_groups = True

    strategies: tuple[Annotated[Literal["cooperator", "defector", "moralist", "immoralist"], WORD], ...] = (
        "cooperator",
        "defector",
    )
    """Two or more of `cooperator`, `defector`, `moralist` (pays and punishes) and `immoralist` (only punishes)."""
    r: Exact
    """The synergy factor. A group's contributions are multiplied by it, and shared among all its members."""
    fine: Exact | None = None
    """What a member who did not pay loses if all the others punish. Punishers need it."""
    punishment_cost: Exact | None = None
    """What a punisher loses if none of the others paid. Punishers need it."""

    @property
    def has_punishers(self) -> bool:
        return any(name in PUNISHERS for name in self.strategies)

    def payoffs_from_others(self, group_size: Any) -> list[list[Any]]:
        number = Fraction if isinstance(group_size, int) else float
        r, fine, cost = (number(value or 0) for value in (self.r, self.fine, self.punishment_cost))

        def payoff(own: str, other: str) -> Any:
            is_fined, punishes = own not in PAYERS and other in PUNISHERS, own in PUNISHERS and other not in PAYERS
            return r * (other in PAYERS) / group_size - (fine * is_fined + cost * punishes) / (group_size - 1)

        return [[payoff(own, other) for other in self.strategies] for own in self.strategies]

    def payoffs_from_itself(self, group_size: Any) -> list[Any]:
        r = self.r if isinstance(group_size, int) else float(self.r)
        return [(r / group_size - 1) * (own in PAYERS) for own in self.strategies]

    @model_validator(mode="after")
    def _check_game(self) -> Self:
        if self.self_interaction:
            raise ValueError("self_interaction: public_goods has none, since a player is a member of its own groups")
        if self.update in ("replicator", "proportional"):
            raise ValueError(f"update: {self.update} is for games with a payoff matrix, and not for public_goods")
        for key in ("r", "fine", "punishment_cost"):
            if (value := getattr(self, key)) is None and self.has_punishers:
                raise ValueError(f"{key}: this key is required when some strategy punishes")
            if value is not None and value < 0:
                raise ValueError(f"{key}: should be 0 or more, not {spelled(value)}")
        return self


with_defaults(GameScenario, **FIELD_DEFAULTS)
with_defaults(PublicGoodsScenario, **FIELD_DEFAULTS, noise=0.5)
