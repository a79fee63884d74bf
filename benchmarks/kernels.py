"""gridkin beside hand-tuned C, Golly, a NumPy script and Mesa. The two sides of a row take turns; it shows medians."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import gridkin

HERE = Path(__file__).parent
ROUNDS = 3
TORUS = {"boundary": "periodic"}
BEST = TORUS | {"model": "dilemma"}
FERMI = BEST | {
    "update": "fermi",
    "timing": "random_sequential",
    "neighbourhood": "von_neumann",
    "payoff": {"T": 1.4},
    "initial": {"cooperators": 0.5},
}
GENOMES = TORUS | {"model": "life"}
CONWAY = GENOMES | {"initial": {"density": 0.35, "active_genes": 0}}
# Kernel of lattice.c: our scenario, its rough speed, and sizes with their targets.
AGAINST_C: dict[str, tuple[dict[str, Any], float, dict[int, int]]] = {
    "best": (BEST, 8e9, {200: 2, 1000: 2, 1024: 2, 4096: 2}),
    "fermi": (FERMI, 1.5e8, {200: 2, 1000: 2, 1024: 2}),
    "genomes": (GENOMES, 9e7, {256: 4, 1000: 3, 1024: 3}),
}
PROCESSORS = {
    "This processor": (),
    "x86 with SSSE3 and no AVX2": ("NUMBA_CPU_NAME=core2", "NUMBA_CPU_FEATURES=+ssse3"),
    "x86 with neither": ("NUMBA_CPU_NAME=generic",),
}
_IN_MOTION = 1000  # generations: none of these settles sooner, and so none ends early
VARIANTS: dict[str, dict[str, Any]] = {
    "`best`, fixed edges": BEST | {"boundary": "fixed"},
    "`best`, four other payoffs, fixed edges": BEST
    | {"boundary": "fixed", "payoff": {"R": 3, "S": 0.1, "T": 5.4, "P": 0.2}},
    "`best`, von Neumann": BEST | {"neighbourhood": "von_neumann", "payoff": {"T": 1.8}},
    "`best`, 2% of cells vacant": BEST | {"empty": "vacant", "initial": {"cooperators": 0.88, "defectors": 0.1}},
    "`best`, sequential": BEST | {"timing": "random_sequential", "payoff": {"T": 1.55}},
    **{
        f"`{update}`, {timing.removeprefix('random_')}": BEST | {"update": update, "timing": timing, "payoff": {"T": t}}
        for update, t in (("fermi", 1.3), ("replicator", 1.3), ("proportional", 1.45))
        for timing in ("synchronous", "random_sequential")
    },
    "Life, no gene, B36/S23": CONWAY | {"rule": "B36/S23"},
    "Life, crossover and mutation": GENOMES | {"inheritance": "crossover", "mutation": 0.01},
    "Life, nine graded genes": GENOMES | {"gene_levels": 10, "initial": {"active_genes": 9}},
}


@contextmanager
def one_core() -> Iterator[None]:
    """For this process and its children."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def output_of(*command: object) -> str:
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stdout


def updates_a_second(keys: dict[str, Any], size: int, generations: int, repeats: int = 1) -> float:
    """Cell updates a second through `gridkin.simulate`, start and both frames included."""
    keys = keys | {"size": size, "generations": generations, "record_every": generations}
    return (
        size**2 * generations * repeats / seconds(lambda: [gridkin.simulate(keys, threads=1) for _ in range(repeats)])
    )


def in_turn(*sides: Callable[[], float]) -> list[float]:
    return [statistics.median(side) for side in zip(*([side() for side in sides] for _ in range(ROUNDS)), strict=True)]


def rate(updates: float) -> str:
    return f"{updates / 1e9:.3g} G/s" if updates >= 1e9 else f"{updates / 1e6:.3g} M/s"


def row(work: str, theirs: str, ours: str, ratio: float, target: int | None) -> str:
    verdict = "" if target is None else f"{target}x{'' if ratio >= target else ', missed'}"
    return f"| {work} | {theirs} | {ours} | {ratio:,.1f}x | {verdict} |"


def _against_c(folder: Path) -> Iterator[str]:
    output_of("cc", "-O3", "-march=native", HERE / "lattice.c", "-lm", "-o", folder / "lattice")

    def theirs(*words: object) -> float:
        return float(output_of(folder / "lattice", *words).split()[0])

    for name, (keys, speed, targets) in AGAINST_C.items():
        updates_a_second(keys, 30, 1)
        for size, target in targets.items():
            generations = round(1.3 * speed / size**2)
            c, ours = in_turn(
                partial(theirs, name, size, generations), partial(updates_a_second, keys, size, generations)
            )
            yield row(f"`{name}`, {size}²", f"C: {rate(c)}", rate(ours), ours / c, target)


def _against_golly(folder: Path) -> Iterator[str]:
    def theirs(size: int) -> float:
        """Less the time that it takes to read the soup."""
        run = partial(output_of, "bgolly", "-a", "QuickLife", "-i", 1, "-q", "-q", "-m")
        return size**2 * 1000 / (seconds(lambda: run(1000, soup)) - seconds(lambda: run(0, soup)))

    soup = folder / "soup.rle"
    updates_a_second(CONWAY, 30, 1)
    for size, repeats in ((1000, 50), (1024, 50), (4096, 3)):
        gridkin.export(gridkin.simulate(CONWAY | {"size": size, "generations": 0}), soup)
        soup.write_text(soup.read_text().replace(f":T{size},{size}", ""))  # the open plane is its fastest mode
        golly, ours = in_turn(partial(theirs, size), partial(updates_a_second, CONWAY, size, 1000, repeats))
        yield row(f"Conway, {size}²", f"Golly: {rate(golly)}", rate(ours), ours / golly, 5)


def _against_mesa() -> str:
    from mesa.examples.advanced.pd_grid.model import PdGrid

    model = PdGrid(width=200, height=200, activation_order="Simultaneous", seed=1)
    mesa, ours = 200**2 * 10 / seconds(lambda: model.run(10)), updates_a_second(BEST, 200, 200_000)
    return row("`best`, 200²", f"Mesa's `pd_grid`: {rate(mesa)}", rate(ours), ours / mesa, None)


def _against_numpy(folder: Path) -> str:
    (folder / "run.yaml").write_text("model: dilemma\nsize: 1024\ngenerations: 1000\n")
    command, cubes = partial(output_of, sys.executable, "-m", "gridkin"), (folder / "theirs.nc", folder / "ours.nc")

    def run_and_summarize(*options: str) -> None:
        command("run", folder / "run.yaml", "-o", cubes[1], *options)
        command("summarize", cubes[1], "-o", folder / "summary.nc")

    run_and_summarize("--set", "generations=1")
    script = partial(output_of, sys.executable, HERE / "pipeline.py", 1024, 1000, cubes[0])
    times = in_turn(partial(seconds, script), partial(seconds, run_and_summarize))
    theirs, ours = (
        f"{took:.1f} s, {cube.stat().st_size / 1e6:.0f} MB" for took, cube in zip(times, cubes, strict=True)
    )
    return row("`run` and `summarize`, 1024², 1,000 frames", f"NumPy: {theirs}", ours, times[0] / times[1], 3)


def against_baselines(folder: Path) -> Iterator[str]:
    yield "| Work | Baseline | gridkin | Ratio | Target |\n|---|---|---|---|---|"
    with one_core():
        yield from _against_c(folder)
        yield from (
            _against_golly(folder) if shutil.which("bgolly") else ["| Conway | `bgolly` is not installed | | | |"]
        )
        yield _against_mesa()
    yield _against_numpy(folder)


def variants(folder: Path) -> Iterator[str]:
    yield "| Variant | 150² | 1500² |\n|---|---|---|"
    with one_core():
        for name, keys in ({"`best`": BEST} | VARIANTS).items():
            updates_a_second(keys, 30, 1)
            rates = []
            for size in (150, 1500):
                wanted = max(10, round(updates_a_second(keys, size, min(_IN_MOTION, 10**8 // size**2)) / size**2 / 2))
                rates.append(rate(updates_a_second(keys, size, min(wanted, _IN_MOTION), max(1, wanted // _IN_MOTION))))
            yield f"| {name} | {' | '.join(rates)} |"


def best_rates() -> list[float]:
    """For `processors`, in a process of its own, because numba chooses its processor once."""
    updates_a_second(BEST, 30, 1)
    return in_turn(*(partial(updates_a_second, BEST, size, _IN_MOTION, 10**6 // size**2) for size in (200, 1000)))


def processors(folder: Path) -> Iterator[str]:
    yield "| Compiled for | 200² | 1000² |\n|---|---|---|"
    script = (sys.executable, "-c", "from benchmarks.kernels import best_rates; print(*best_rates())")
    with one_core():
        for name, settings in PROCESSORS.items():
            rates = output_of("env", *settings, *script).split()
            yield f"| {name} | {' | '.join(rate(float(one)) for one in rates)} |"
