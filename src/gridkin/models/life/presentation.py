"""How Life is shown. A genome's colour mixes red for genes 0-1, green for 2-3 and blue for 4-8, by their weight."""

from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from gridkin.core.geometry import Cell, Frame, State, census
from gridkin.core.pictures import Picture, as_hex, channels, distinct_colours
from gridkin.models.life.dynamics import LifeDynamics
from gridkin.models.life.experiments import WINNER
from gridkin.models.life.explanation import what_attracts, what_happened
from gridkin.models.life.genomes import genes_of
from gridkin.models.life.keys import CONWAY, GENES, LifeScenario
from gridkin.models.presentation import Brush, Colouring, Control, Explanation, KindStyle, LabLayout, Presentation, View

DARK, NEUTRAL, DIM, PICKED = "#14171c", "#d9d9d9", "#59616e", "#ffd23f"
PRIMARIES = ("#ff3b30", "#3ddc4a", "#3d6bff")
SAFE_PRIMARIES = ("#d55e00", "#f0e442", "#0072b2")
_APART = (DARK, *distinct_colours(120))
_LEAST_NAMED = 0.03  # of the living cells: a rarer colour is left out of a still's legend
_GROUPS = (slice(0, 2), slice(2, 4), slice(4, GENES))
_LABELS = ("genes 0-1: solitude", "genes 2-3: the golden mean", "genes 4-8: company")
_PARTS = 20  # a mixture is rounded to twentieths, so that all of them fit in one palette
_MIXTURES = np.array([(r, g, _PARTS - r - g) for r in range(_PARTS + 1) for g in range(_PARTS + 1 - r)])
_INDEX = np.zeros((_PARTS + 1, _PARTS + 1), np.uint8)
_INDEX[_MIXTURES[:, 0], _MIXTURES[:, 1]] = 2 + np.arange(len(_MIXTURES))


@cache
def _palette(primaries: tuple[str, ...]) -> tuple[str, ...]:
    """Light is mixed, and not its gamma-coded values, which would make mixtures muddy."""
    return DARK, NEUTRAL, *as_hex((_MIXTURES / _PARTS @ channels(primaries) ** 2.2) ** (1 / 2.2))


def _indices(codes: State, levels: int) -> NDArray[np.uint8]:
    genes = genes_of(codes, levels)
    red, green, blue = (genes[:, group].sum(axis=1, dtype=np.float32) for group in _GROUPS)
    weight = red + green + blue
    reds, both = (np.rint(part * _PARTS / np.maximum(weight, 1)).astype(np.uint8) for part in (red, red + green))
    return np.where(codes == 0, np.uint8(0), np.where(weight == 0, np.uint8(1), _INDEX[reds, both - reds]))


def _by_genome(levels: int, primaries: tuple[str, ...], view: View) -> Picture:
    state, largest = view.state, int(view.state.max())
    if largest < state.size:
        indices = _indices(np.arange(largest + 1, dtype=np.uint32), levels).take(state)
    else:
        indices = _indices(state.ravel(), levels).reshape(state.shape)
    legend = dict(zip(_LABELS, primaries, strict=True)) | {"no active gene": NEUTRAL}
    return Picture(indices, _palette(primaries), legend)


def _mixtures_in(view: View, picture: Picture) -> dict[str, str]:
    counts, legend = np.bincount(picture.indices.ravel(), minlength=2), {}
    for index in np.flatnonzero(counts > _LEAST_NAMED * counts[1:].sum())[::-1].tolist():
        parts = zip(_MIXTURES[index - 2] / _PARTS, _LABELS, strict=True)
        words = [f"{f'{part:.0%} ' if part < 1 else ''}{label.partition(':')[0]}" for part, label in parts if part]
        legend[", ".join(words) if index > 1 else "no active gene"] = picture.palette[index]
    return {label: colour for label, colour in legend.items() if colour != DARK}


def _apart(codes: State) -> NDArray[np.uint8]:
    """Genomes that differ little get unrelated colours."""
    mixed = codes.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(40)
    return np.where(codes == 0, 0, 1 + mixed % np.uint64(len(_APART) - 1)).astype(np.uint8)


class LifePresentation(Presentation[LifeScenario]):
    kinds = (KindStyle("Empty", DARK, DARK), KindStyle("Alive", NEUTRAL, NEUTRAL))

    @property
    def cluster_labels(self) -> list[str]:
        return ["Alive", "Patches of one genome"]

    def colourings(self) -> dict[str, Colouring]:
        common, levels = super().colourings(), self.scenario.gene_levels
        return {
            "genome": Colouring("Genome", partial(_by_genome, levels, PRIMARIES), legend_of=_mixtures_in),
            "distinct": Colouring("Genomes told apart", self._distinct, legend_of=self._commonest_in),
            "one_genome": Colouring("One genome picked out", self._one_genome, needs_pick=True),
            "colour_blind": common["colour_blind"]._replace(
                paint=partial(_by_genome, levels, SAFE_PRIMARIES), legend_of=_mixtures_in
            ),
            "cluster_size": common["cluster_size"],
            "kinds": common["kinds"]._replace(label="Alive or empty"),
        }

    def _distinct(self, view: View) -> Picture:
        return Picture(_apart(view.state), _APART, {"empty; each other colour is a genome, or a few": DARK})

    def _commonest_in(self, view: View, picture: Picture) -> dict[str, str]:
        codes, counts = census(view.state)
        codes = codes[
            [index for index in np.argsort(-counts, kind="stable")[:3] if counts[index] > _LEAST_NAMED * counts.sum()]
        ]
        names = (str(name).removeprefix("g") for name in self.codes.names_of(codes))
        return dict(zip(names, (_APART[index] for index in _apart(codes.astype(np.uint32))), strict=True))

    def methods(self) -> dict[str, str]:
        scenario, initial = self.scenario, self.scenario.initial
        kind = "two values" if scenario.gene_levels == 2 else "{gene_levels} levels"
        edges = "periodic" if scenario.periodic else "fixed"
        heredity = (
            "mixes its parents' genes"
            if scenario.inheritance == "crossover"
            else "copies the parent whose turn came last"
        )
        start = (
            "a given pattern"
            if initial.file
            else "{initial.count} random cells"
            if initial.count is not None
            else "a density of {initial.density}"
        )
        genes = "" if initial.active_genes is None else ", with {initial.active_genes} active genes in each cell"
        return {
            "population": f"The lattice is square, of size {{size}}, with {edges} boundaries and eight neighbours.",
            "rule": f"Each living cell has nine genes of {kind}, one for each number of neighbours. "
            "In a generation, each cell in random order may move to a nearby site that its genes prefer, "
            "and then the rule {rule} applies.",
            "heredity": f"A newborn {heredity}, and mutates with probability {{mutation}}.",
            "start": f"A run starts from {start}{genes}.",
        }

    def _one_genome(self, view: View) -> Picture:
        name = self.codes.name_of(view.picked) if view.picked else "none picked"
        indices = (view.state != 0).view(np.uint8) + (view.state == (view.picked or -1))
        return Picture(indices, (DARK, DIM, PICKED), {name: PICKED, "other genomes": DIM})

    def explain(self, before: Frame | None, frame: Frame, generation: int, cell: Cell) -> Explanation:
        state = frame.state
        past = ["It starts alive." if state[cell] else "It starts empty."]
        if before is not None:
            stepper = LifeDynamics(self.scenario, self.codes, self.structure).stepper(before, 1)
            stepper.advance(generation - 1, 1)
            past = what_happened(self.scenario, before.state, made := int(stepper.state()[cell]), generation, cell)
            if made != state[cell]:
                past.append("It was then changed by hand.")
        return what_attracts(self.scenario, state, cell, self.describe(frame, cell), past)

    def describe(self, frame: Frame, cell: Cell) -> str:
        code = int(frame.state[cell])
        return f"Genome {self.codes.name_of(code).removeprefix('g')}" if code else "Empty"

    def lab_layout(self) -> LabLayout:
        brushes = [Brush("Genome", self.codes.code_of(WINNER), chosen=True), Brush("No genes", 1), Brush("Empty", 0)]
        return LabLayout(brushes, ("size", "initial.count", "initial.active_genes"))

    def control(self) -> Control:
        title = "Conway's Life" if set(self.scenario.schedule.values()) == {CONWAY} else "The same rule without genes"
        return Control(title, {"mutation": 0}, lambda state: (state != 0).astype(np.uint8))
