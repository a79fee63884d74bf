"""Any generation of a cube. Those that were not recorded are recomputed from the nearest lattice before them."""

from collections import OrderedDict

from gridkin.engine import Simulation
from gridkin.history.recording import Progress, quietly
from gridkin.lattice.geometry import State
from gridkin.storage.cube import Cube


class Timeline:
    """Keeps at most `budget` bytes of checkpoints. For one thread at a time; the lattices are not to be changed."""

    def __init__(self, cube: Cube, *, budget: int = 2**26, threads: int = 1) -> None:
        self.cube, self._threads = cube, threads
        self._room = min(256, budget // (cube.scenario.cells * cube.recipe.dtype.itemsize))
        self._checkpoints: OrderedDict[int, State] = OrderedDict()
        self._simulation: Simulation | None = None

    def _recorded(self, index: int) -> State:
        """Before the first frame of a selection, that is the start."""
        if index >= 0:
            return self.cube.frame(index)
        self.cube.check_rules()
        return self.cube.recipe.first_state()

    def frame(self, generation: int, progress: Progress = quietly) -> State:
        """`progress` may raise to cancel; the work done so far is kept for the next call."""
        index = self.cube.index_before(generation)
        recorded = int(self.cube.generations[index]) if index >= 0 else 0
        if generation == recorded:
            return self._recorded(index)
        if generation in self._checkpoints:
            self._checkpoints.move_to_end(generation)
            return self._checkpoints[generation]

        self.cube.check_rules()
        base = max((known for known in self._checkpoints if recorded < known < generation), default=recorded)
        simulation = self._simulation
        if simulation is None or not base <= simulation.generation <= generation:
            state = self._checkpoints[base] if base > recorded else self._recorded(index)
            simulation = self._simulation = Simulation(self.cube.recipe, base, state, self._threads)
        first = simulation.generation
        # Checkpoints 1, 2, 4 ... generations back make a walk backwards cost a few steps for each.
        backs = [2**power for power in range((generation - first).bit_length())][: max(0, self._room - 1)]
        for stop in [generation - back for back in reversed(backs) if generation - back > first] + [generation]:
            for _ in simulation.blocks(stop):
                progress(simulation.generation - first, generation - first)
            state = self._checkpoints[stop] = simulation.state()
            while len(self._checkpoints) > self._room:
                self._checkpoints.popitem(last=False)
        return state
