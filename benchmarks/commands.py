"""Whole processes, as users start them: time and peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

_GAME = "model: game\npayoff: [[1, 0], [1.5, 0]]\ngenerations: 29\n"
FILES = {
    "network": _GAME + "network: {kind: barabasi_albert, nodes: 1000000, degree: 4}",
    "from-edges": _GAME + "network: {file: edges.csv}",
    "small": "model: dilemma\ngenerations: 100",
    "life": "model: life\ngenerations: 100",
    "short": "model: dilemma\nsize: 500\ngenerations: 300",
    "wide": "model: dilemma\nsize: 4096\ngenerations: 30",
    "graded": "model: life\nsize: 3000\ngenerations: 4\ngene_levels: 10\ninitial: {active_genes: 9}",
    "soup": "model: life\nsize: 4096\ngenerations: 0\ninitial: {active_genes: 0}",
    "from-rle": "model: life\ngenerations: 0\ninitial: {file: soup.rle}",
    "from-csv": "model: life\ngenerations: 0\ninitial: {file: soup.csv}",
    "vast": "model: dilemma\nsize: 16384\ngenerations: 20\nrecord_every: 20",
    "many": "scenario: {model: dilemma, size: 50, generations: 100}\n"
    "vary: {payoff.T: {from: 1.01, to: 2, step: 0.01}}\nreplicates: 20",
    "one": "scenario: {model: dilemma, size: 50, generations: 100}",
    "replicates": "scenario: {model: dilemma, size: 50, generations: 100}\nkeep: tables\n"
    "vary: {payoff.T: {from: 1.01, to: 2, step: 0.01}}\nreplicates: 1000",
    "different": "scenario: {model: dilemma, size: 50, generations: 100}\nkeep: tables\n"
    "vary: {payoff.T: {from: 1.001, to: 2, step: 0.001}, payoff.S: {from: 0.01, to: 1, step: 0.01}}",
}
FIRST = "the very first time"
WORK = {
    "`--help`": "--help",
    f"`run`, 30², {FIRST}": "run small.yaml -o small.nc",
    f"`run`, Life, 50², {FIRST}": "run life.yaml -o life.nc",
    "`run`, 30²": "run small.yaml -o small.nc",
    "`info`": "info small.nc",
    "a refusal: `size: 1000000`": "run small.yaml -o x.nc --set size=1000000",
    **{
        f"`{words.split()[0]}`, 500², {frames:,} frames{note}": words.format(frames=frames, more=2 * frames)
        for words, note in {
            "run short.yaml -o {frames}.nc --set generations={frames}": "",
            "summarize {frames}.nc -o summary.nc --csv tables": ", with CSV",
            "verify {frames}.nc": "",
            "extend {frames}.nc --to {more} -o longer.nc": ", to twice that",
            "replay {frames}.nc -o movie.gif": ", GIF",
            "replay {frames}.nc -o movie.mp4": ", MP4",
            "replay {frames}.nc -o movie.html": ", HTML",
        }.items()
        for frames in (300, 3000)
    },
    "`run`, 4096², 30 frames": "run wide.yaml -o wide.nc",
    "`summarize` of that": "summarize wide.nc -o summary.nc",
    "`run`, 3000², 2.7 million graded genomes, 5 frames": "run graded.yaml -o graded.nc",
    "`summarize` of those": "summarize graded.nc -o summary.nc",
    "`run`, a 4096² soup": "run soup.yaml -o soup.nc",
    **{f"`export` of it as {suffix}": f"export soup.nc -o soup.{suffix}" for suffix in ("rle", "csv", "png")},
    **{f"`run` from that {suffix}": f"run from-{suffix}.yaml -o x.nc" for suffix in ("rle", "csv")},
    "`run`, a scale-free network of a million nodes, 30 frames": "run network.yaml -o network.nc",
    "`summarize` of that network": "summarize network.nc -o summary.nc",
    "`run` from its edge list": "run from-edges.yaml -o x.nc",
    "`run`, 16,384², 20 generations": "run vast.yaml -o vast.nc",
}
STUDIES = {
    "One run of 50² for 100 generations": "reproduce one.yaml --out one",
    "2,000 such runs": "reproduce many.yaml --out many",
    "The same again, with nothing to do": "reproduce many.yaml --out many",
    "100,000 such runs with `keep: tables`, at 100 points": "reproduce replicates.yaml --out replicates",
    "100,000 such runs with `keep: tables`, all different": "reproduce different.yaml --out different",
    f"Every bundled study, {FIRST}": "reproduce --out bundled",
}


def _measure(words: str, folder: Path, environment: dict[str, str]) -> tuple[float, float]:
    """Seconds, and the megabytes of the largest process."""
    start, command = time.perf_counter(), [Path(sys.executable).with_name("gridkin"), *words.split()]
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, env=os.environ | environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status and "1000000" not in words:
        raise RuntimeError((folder / "log").read_text())
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def _prepare(folder: Path) -> None:
    for name, text in FILES.items():
        (folder / f"{name}.yaml").write_text(text)
    for name in ("small", "life", "graded", "soup"):  # compile
        _measure(f"run {name}.yaml -o x.nc --set size=9", folder, {})
        _measure("summarize x.nc -o summary.nc", folder, {})


def _prepare_network(folder: Path) -> None:
    """In a process of its own, since a child's peak memory is never less than its parent's."""
    script = "import gridkin, numpy; numpy.savetxt('edges.csv', gridkin.simulate('network.yaml').edges, '%d', ',')"
    subprocess.run([sys.executable, "-c", script], cwd=folder, check=True)
    _measure("run network.yaml -o x.nc --set network.nodes=9", folder, {})
    _measure("summarize x.nc -o summary.nc", folder, {})


def _kernel_cache(name: str, folder: Path) -> dict[str, str]:
    return {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=folder)} if FIRST in name else {}


def commands(folder: Path) -> Iterator[str]:
    _prepare(folder)
    _prepare_network(folder)
    yield "| Command | Time | Peak memory |\n|---|---|---|"
    for name, words in WORK.items():
        yield "| {} | {:.2f} s | {:,.0f} MB |".format(name, *_measure(words, folder, _kernel_cache(name, folder)))


def studies(folder: Path) -> Iterator[str]:
    _prepare(folder)
    yield "| `gridkin reproduce` | Time | Disk |\n|---|---|---|"
    for name, words in STUDIES.items():
        seconds, _ = _measure(words, folder, _kernel_cache(name, folder))
        size = sum(512 * path.stat().st_blocks for path in (folder / words.split()[-1]).rglob("*"))
        yield f"| {name} | {seconds:.1f} s | {size / 1e6:,.0f} MB |"
