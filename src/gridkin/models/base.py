"""What the rest of gridkin knows about a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from gridkin.lattice.clusters import cluster_size_by_cell
from gridkin.lattice.geometry import Cell, Counts, State
from gridkin.lattice.pictures import Picture, ramp
from gridkin.models.common_keys import Scenario

Keys = TypeVar("Keys", bound=Scenario)


class Kind(NamedTuple):
    """A class of cells whose population is counted in every generation."""

    name: str
    label: str
    colour: str
    safe_colour: str  # for colour-blind readers


class Measure(NamedTuple):
    """A number that a model adds to summaries, or a row of them along `axis`."""

    description: str
    dtype: str = "f8"
    axis: str | None = None
    labels: tuple[str, ...] | tuple[int, ...] = ()


class View(NamedTuple):
    """What a colouring may look at."""

    state: State
    previous: State | None = None  # the generation before, given if the colouring asks for it and there is one
    picked: int | None = None  # a state code to pick out


class Colouring(NamedTuple):
    label: str
    paint: Callable[[View], Picture]
    needs_previous: bool = False
    needs_pick: bool = False


class Note(NamedTuple):
    """One field of the 3 x 3 diagram around an explained cell."""

    code: int
    text: str = ""
    marked: bool = False


@dataclass(frozen=True)
class Explanation:
    """Sentences about a cell, and a diagram whose fields are keyed by the step (dy, dx) from it."""

    title: str
    sentences: list[str]
    caption: str = ""
    diagram: dict[Cell, Note] = field(default_factory=dict)


class Preset(NamedTuple):
    """An experiment that the lab offers."""

    name: str
    explanation: str
    keys: Mapping[str, Any]  # of a scenario, without `model` and `generations`


class Brush(NamedTuple):
    label: str
    code: int
    chosen: bool = False  # it paints the genome that the user chooses, which at first is `code`


class Matrix(NamedTuple):
    """Keys that the lab lays out as a table."""

    title: str
    columns: tuple[str, ...]
    rows: Mapping[str, tuple[str, ...]]  # heading: a dotted key for each column


class Twin(NamedTuple):
    """The run to compare with: the same cells, recoded, with some keys held at other values."""

    title: str
    keys: Mapping[str, Any]
    recode: Callable[[State], State]


class Stepper(ABC):
    """A lattice in whatever form its kernel runs fastest."""

    speed: ClassVar[float] = 1e7  # rough cell updates a second, for pacing and for estimates

    @abstractmethod
    def advance(self, generation: int, count: int) -> Counts:
        """Make the `count` generations after `generation`. Returns a row like `Model.tally`'s for each."""

    @abstractmethod
    def state(self) -> State:
        """The lattice, as a new array."""

    def frozen(self) -> bool:
        """Whether it is proven that, under the present rule, no draw can ever change a cell."""
        return False


class Model(ABC, Generic[Keys]):
    """A model with one scenario's parameters. It holds no lattice, and knows nothing of files or plots."""

    title: ClassVar[str]
    keys: ClassVar[type[Scenario]]
    rules_version: ClassVar[int]  # rises when a fix changes any history
    kinds: ClassVar[tuple[Kind, ...]]  # by state code, from empty; the last kind takes all higher codes
    transitions: ClassVar[Mapping[str, tuple[int, int]]] = {}  # the changes of kind that are counted: (from, to)
    headline: ClassVar[str] = "density"  # the name of `level`
    measures: ClassVar[Mapping[str, Measure]] = {}
    has_genomes: ClassVar[bool] = False  # if so, summaries count the cells of each state code, and their patches
    fixed_keys: ClassVar[tuple[str, ...]] = ()  # its own keys that cannot change during a run
    presets: ClassVar[tuple[Preset, ...]] = (Preset("Default start", "", {}),)  # the lab opens with the first
    featured_keys: ClassVar[tuple[str, ...]] = ("size",)  # the lab shows these first, and folds the others away
    matrix: ClassVar[Matrix | None] = None

    def __init__(self, scenario: Keys) -> None:
        self.scenario = scenario

    # Running

    @abstractmethod
    def start(self, given: State | NDArray[np.bool_] | None) -> State:
        """Generation 0. `given` is what `initial.file` holds, at full size: state codes, or a pattern's live cells."""

    @abstractmethod
    def stepper(self, state: State, threads: int) -> Stepper:
        """A stepper that starts from a copy of `state`."""

    @abstractmethod
    def deterministic(self, state: State) -> bool:
        """Whether chance plays no part in anything that follows `state`."""

    @property
    def random_start(self) -> bool:
        """Whether generation 0 may depend on the seed."""
        return True

    def unused_keys(self, start: State | None) -> dict[str, str]:
        """Dotted keys that cannot affect this run, each with the reason. `start` is generation 0 if a file gave it."""
        return {}

    @property
    def speed(self) -> float:
        """Rough cell updates a second."""
        return Stepper.speed

    @property
    def steady_from(self) -> int:
        """The generation from which every step follows the same rule."""
        return 0

    @property
    def connectivity(self) -> int:
        """How many neighbours a cell has: 4 or 8."""
        return 8

    def spread(self, frame: Cell, open_plane: bool) -> Cell | None:
        """How many rows and columns beyond `frame` a pattern in it may reach in the run; None if unbounded."""
        return None

    # State codes

    @property
    def last_code(self) -> int:
        """The largest state code that means anything."""
        return len(self.kinds) - 1

    @property
    def about_codes(self) -> str:
        """What the state codes mean, for a reader of the cube."""
        return ", ".join(f"{code} {kind.name}" for code, kind in enumerate(self.kinds))

    def start_codes(self) -> Sequence[int]:
        """Codes that stand, for `reachable`, for all that `start` may make without a file."""
        return ()

    def reachable(self, codes: Sequence[int] | Counts) -> Sequence[int] | Counts:
        """Codes that stand for all that may descend from `codes`, and include the largest."""
        return (self.last_code,)

    def name_of(self, code: int) -> str:
        """A state code as tables write it."""
        return self.kinds[code].name

    def names_of(self, codes: Counts) -> NDArray[np.str_]:
        return np.array([self.name_of(code) for code in codes.tolist()], np.str_)

    def code_of(self, name: str) -> int:
        """The reverse of `name_of`. Raises ValueError."""
        return [kind.name for kind in self.kinds].index(name)

    def kinds_of(self, state: State) -> NDArray[np.uint8]:
        if self.last_code < len(self.kinds):
            return state.astype(np.uint8, copy=False)
        kinds: NDArray[np.uint8] = (state != 0).view(np.uint8)
        for code in range(2, len(self.kinds)):
            kinds += state >= code
        return kinds

    # Measuring

    def tally(self, before: State | None, state: State) -> Counts:
        """The population of each kind, then the count of each transition: 0 if there is nothing `before`."""
        now = self.kinds_of(state)
        row = [np.count_nonzero(now == kind) for kind in range(len(self.kinds))]
        if before is None:
            return np.array(row + [0] * len(self.transitions))
        then = self.kinds_of(before)
        return np.array(row + [np.count_nonzero((then == a) & (now == b)) for a, b in self.transitions.values()])

    def level(self, populations: Counts) -> NDArray[np.float64]:
        """The headline figure for each row of populations."""
        level: NDArray[np.float64] = populations[..., 1:].sum(axis=-1) / self.scenario.cells
        return level

    def fates(self, populations: Counts) -> dict[str, NDArray[np.bool_]]:
        """For each row of populations, whether it shows `extinction` or `fixation`. Both must be for ever."""
        return {"extinction": populations[..., 1:].sum(axis=-1) == 0}

    @property
    def mutates(self) -> bool:
        """Whether a lattice with one genome may get another."""
        return False

    def measure(self, state: State, census: tuple[Counts, Counts] | None) -> Mapping[str, Any]:
        """A value for each of `measures`. A model with genomes is given the codes in `state`, and their counts."""
        return {}

    # Showing

    def colourings(self) -> dict[str, Colouring]:
        """The ways to colour the lattice. The first is the default."""
        return {
            "kinds": Colouring("Kinds", lambda view: self._paint_kinds(view, [kind.colour for kind in self.kinds])),
            "colour_blind": Colouring(
                "Safe for colour-blind readers",
                lambda view: self._paint_kinds(view, [kind.safe_colour for kind in self.kinds]),
            ),
            "cluster_size": Colouring("Cluster size", self._paint_cluster_sizes),
        }

    def _paint_kinds(self, view: View, colours: list[str]) -> Picture:
        legend = {kind.label: colour for kind, colour in zip(self.kinds, colours, strict=True)}
        return Picture(self.kinds_of(view.state), tuple(colours), legend)

    def _paint_cluster_sizes(self, view: View) -> Picture:
        sizes = cluster_size_by_cell(self.kinds_of(view.state), self.connectivity, self.scenario.periodic)
        doublings = self.scenario.cells.bit_length()
        palette = (self.kinds[0].colour, *ramp(doublings))
        legend = {f"{2**power:,}": palette[1 + power] for power in range(0, doublings, -(-doublings // 6))}
        return Picture(np.frexp(sizes)[1].astype(np.uint8), palette, legend)

    def explain(self, before: State | None, state: State, generation: int, cell: Cell) -> Explanation:
        """Why `cell` is what it is in `state`, which this model made from `before` as `generation`."""
        return Explanation(self.kinds[min(int(state[cell]), len(self.kinds) - 1)].label, [])

    def brushes(self) -> list[Brush]:
        """What the lab paints with."""
        brushes = [Brush(kind.label, code) for code, kind in enumerate(self.kinds)]
        return brushes[1:] + brushes[:1]

    def twin(self) -> Twin | None:
        return None
