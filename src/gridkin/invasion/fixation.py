"""One mutant's chance to take over a population."""

import math
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from gridkin.core import limits
from gridkin.core.clusters import find_clusters
from gridkin.core.errors import Refusal
from gridkin.core.keys import Section, value_at, with_keys
from gridkin.core.numbers import WHOLE
from gridkin.core.statistics import interval_of_share
from gridkin.core.threads import Progress, quietly
from gridkin.history.recipe import Recipe
from gridkin.models.dynamics import FIXED, LOST, UNFINISHED
from gridkin.models.model import Model

_SECONDS_A_BLOCK = 0.1  # between chances to show progress, or to stop
_CAP_WITHOUT_CHANCE = 1000
_MOST_FRAMES = 1000  # of a replayed trial


class Fixation(Section):
    """Trials, each of which starts with one mutant at a random site, and runs until one strategy is left."""

    mutant: str | None = None
    """The mutant's strategy. By default, the first."""
    trials: Annotated[int, Field(ge=1, le=limits.TRIALS), WHOLE] = 10_000
    """How many trials."""
    cap: Annotated[int, Field(ge=1, le=limits.GENERATIONS), WHOLE] | None = None
    """A trial that reaches this generation is unfinished. By default 100 N² on N sites, or 1,000 with no chance."""


def keys_for_trials(keys: Mapping[str, Any]) -> dict[str, Any]:
    """A trial has its own start and length, so a scenario's are left out."""
    if value_at(keys, "initial.file") is not None:
        raise Refusal("initial.file: a fixation trial makes its own start; leave this out, and give a size")
    return with_keys(keys, {"generations": 0, "record_every": 1, "initial": {}})


class Outcomes(NamedTuple):
    ends: NDArray[np.int8]  # by trial: FIXED, LOST or UNFINISHED
    times: NDArray[np.float64]  # in generations; NaN if unfinished

    @property
    def example(self) -> int:
        """The first trial that fixed, or else the first."""
        return int((self.ends == FIXED).argmax())

    def measures(self) -> dict[str, float]:
        """An unfinished trial might yet fix, so it counts towards the upper end of the interval alone."""
        fixed, lost, unfinished = (self.ends == end for end in (FIXED, LOST, UNFINISHED))
        hits, count = int(fixed.sum()), len(self.ends)
        return {
            "probability": hits / count,
            "probability_low": float(interval_of_share(hits, count)[0]),
            "probability_high": float(interval_of_share(count - int(lost.sum()), count)[1]),
            "fixation_time": float(self.times[fixed].mean()) if hits else math.nan,
            "loss_time": float(self.times[lost].mean()) if lost.any() else math.nan,
            "trials": count,
            "fixations": hits,
            "unfinished": int(unfinished.sum()),
        }


class Experiment:
    """Making one checks it."""

    def __init__(self, model: Model, asked: Fixation) -> None:
        codes, self.count = model.codes, asked.trials
        model.dynamics.check_trials()
        try:
            self.mutant = 1 if asked.mutant is None else codes.code_of(asked.mutant)
        except ValueError as error:
            raise Refusal(f"mutant: {error}") from None
        if not self.mutant:
            raise Refusal(f"mutant: choose from {', '.join(codes.kinds[1:])}")
        self.model = model.with_keys(model.dynamics.keys_when_rare())
        everywhere = np.ones(model.structure.shape, np.uint8)
        if (parts := len(find_clusters(everywhere, model.structure).sizes)) > 1:
            raise Refusal(f"network: it falls into {parts:,} parts, so no mutant could take all of it")
        usual = _CAP_WITHOUT_CHANCE if model.dynamics.is_deterministic(everywhere) else 100 * everywhere.size**2
        self.cap = asked.cap or min(usual, limits.GENERATIONS)

    def run(self, threads: int = 1, progress: Progress = quietly) -> Outcomes:
        """A trial depends only on the seed and its number, so the threads change nothing."""
        trials, done, block = self.model.dynamics.trials(self.mutant), 0, 1
        ends, times = np.empty(self.count, np.int8), np.empty(self.count)

        def fill(first: int) -> None:
            count = min(block, self.count - first)
            ends[first : first + count], times[first : first + count] = trials(first, count, self.cap)

        trials(0, 0, self.cap)  # compiles it
        with ThreadPoolExecutor(threads) as pool:
            while done < self.count:
                began, stop = time.monotonic(), min(done + 8 * threads * block, self.count)
                list(pool.map(fill, range(done, stop, block)))
                done, block = stop, block * (4 if time.monotonic() - began < _SECONDS_A_BLOCK else 1)
                progress(done, self.count)
        times[ends == UNFINISHED] = np.nan
        return Outcomes(ends, times)

    def recipe_of_trial(self, trial: int) -> Recipe:
        """The ordinary run that is this trial, until its end."""
        if not 0 <= trial < limits.TRIALS:
            raise Refusal(f"trial: should be from 0 to {limits.TRIALS - 1:,}, not {trial}")
        _, (ended,) = self.model.dynamics.trials(self.mutant)(trial, 1, self.cap)
        generations = max(1, math.ceil(ended))
        length = {"generations": generations, "record_every": -(-generations // _MOST_FRAMES)}
        return Recipe(self.model.with_keys(self.model.dynamics.keys_of_trial(self.mutant, trial) | length))
