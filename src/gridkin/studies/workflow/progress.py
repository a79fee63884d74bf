"""How many runs are finished, and the time left. It follows the store's journals, so it works on a cluster too."""

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from tqdm import tqdm

from gridkin.studies.cost import duration
from gridkin.studies.plan import PlannedRun
from gridkin.studies.store import JOURNALS, key_in

_LINES = 4  # at most, where there is no terminal for a bar
_SECONDS_A_LINE = 10  # at least


class _Tally:
    def __init__(self, out: Path, to_do: Mapping[str, list[PlannedRun]]) -> None:
        self._waiting = {
            out / name: {run.key: run.cost.seconds for run in runs} for name, runs in to_do.items() if runs
        }
        self._read = {path: path.stat().st_size for folder in self._waiting for path in folder.glob(JOURNALS)}
        self.runs = sum(map(len, self._waiting.values()))
        self.cost = sum(sum(costs.values()) for costs in self._waiting.values())
        self.runs_done, self.cost_done = 0, 0.0

    def update(self) -> None:
        for folder, costs in self._waiting.items():
            for path in folder.glob(JOURNALS) if costs else ():
                for key in self._new_keys(path):
                    if key in costs:
                        self.runs_done, self.cost_done = self.runs_done + 1, self.cost_done + costs.pop(key)

    def _new_keys(self, journal: Path) -> list[str]:
        if journal.stat().st_size == (read := self._read.get(journal, 0)):
            return []
        with journal.open("rb") as file:
            file.seek(read)
            lines = [line for line in file if line.endswith(b"\n")]
        self._read[journal] = read + sum(map(len, lines))
        return list(map(key_in, lines))


def _status(tally: _Tally, working_since: tuple[float, float] | None) -> str:
    """Runs are weighed by their cost. `working_since` is the time of the first finished run, and the cost done then."""
    status = f"{tally.runs_done:,} of {tally.runs:,} runs"
    if tally.runs_done == tally.runs:
        return f"{status}; making tables and figures"
    if working_since is None or tally.cost_done == working_since[1]:
        return status
    pace = (time.monotonic() - working_since[0]) / (tally.cost_done - working_since[1])
    return f"{status}, about {duration(pace * (tally.cost - tally.cost_done))} left"


def _lines_due(tally: _Tally) -> int:
    return min(_LINES, int((_LINES + 1) * tally.cost_done / tally.cost))


def _follow(tally: _Tally, screen: TextIO, as_bar: bool, ended: threading.Event) -> None:
    working_since, lines, last_line = None, 0, time.monotonic()
    layout = "{percentage:3.0f}% |{bar:30}| {desc}"
    bar = tqdm(total=tally.cost, file=screen, bar_format=layout, leave=False, dynamic_ncols=True, disable=not as_bar)
    with suppress(OSError), bar:  # after SIGHUP there may be no terminal
        while not ended.wait(0.5):
            tally.update()
            if tally.runs_done and working_since is None:
                working_since = time.monotonic(), tally.cost_done
            if as_bar:
                bar.n = min(tally.cost_done, tally.cost)
                bar.set_description_str(_status(tally, working_since))
            elif lines < _lines_due(tally) and time.monotonic() - last_line > _SECONDS_A_LINE:
                print(_status(tally, working_since), file=screen, flush=True)
                lines, last_line = lines + 1, time.monotonic()


@contextmanager
def showing_progress(
    out: Path, to_do: Mapping[str, list[PlannedRun]], screen: TextIO, *, as_bar: bool
) -> Iterator[None]:
    """`to_do` has each study's runs, by its name."""
    if not (tally := _Tally(out, to_do)).runs:
        yield
        return
    ended = threading.Event()
    (follower := threading.Thread(target=_follow, args=(tally, screen, as_bar, ended), daemon=True)).start()
    try:
        yield
    finally:
        ended.set()
        follower.join()
