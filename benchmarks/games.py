"""The games beside `games.c`, on one core."""

import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import gridkin
from benchmarks.kernels import HERE, in_turn, one_core, output_of, rate, row, seconds, updates_a_second

LONERS = {"model": "game", "strategies": ["c", "d", "l"], "payoff": [[1, 0, 0.3], [1.5, 0, 0.3], [0.3, 0.3, 0.3]]}
GOODS = {"model": "public_goods", "r": 4}
UPDATES = 3 * 10**8  # in each measurement
SEEDS = 4  # on a random network, whose graphs differ much in how often a node changes


def _dilemma(temptation: float) -> dict[str, Any]:
    return {"model": "game", "payoff": [[1, 0], [temptation, 0]]}


def _on_network(kind: str, nodes: int, temptation: float) -> dict[str, Any]:
    return _dilemma(temptation) | {"network": {"kind": kind, "nodes": nodes, "degree": 4}}


# Our scenario, its number of sites, and the words for games.c.
WORK: dict[str, tuple[dict[str, Any], int, str]] = {
    **{f"Public goods, {n}²": (GOODS | {"size": n}, n**2, f"pgg L={n}") for n in (100, 300, 1000)},
    **{f"Three strategies, {n}²": (LONERS | {"size": n}, n**2, f"matrix3 L={n}") for n in (100, 300, 1000)},
    "Two strategies, 200²": (_dilemma(1.02) | {"size": 200}, 200**2, "matrix3 L=200 matrix=0,1.02,0,0,1,0,-9,-9,-9"),
    **{
        f"Scale-free, {n:,} nodes": (_on_network("barabasi_albert", n, 1.5), n, f"network N={n}")
        for n in (10**4, 10**5, 10**6)
    },
    "Random regular, 10,000 nodes": (_on_network("random_regular", 10**4, 1.02), 10**4, "network graph=regular T=1.02"),
}
# Just past their thresholds, so that cooperators fall slowly through 1%. games.c cannot start from a given
# lattice. So it runs the same dilemma through its long decline, and public goods where defectors stay near 1%.
_RARE_SIDE = 400
RARE = {
    "two strategies": (_dilemma(1.037), f"matrix3 L={_RARE_SIDE} matrix=0,1.037,0,0,1,0,-9,-9,-9 steps=15000"),
    "public goods": (GOODS | {"r": 3.735}, f"pgg L={_RARE_SIDE} r=5.4 f0=0.99 steps=2000"),
}
VARIANTS: dict[str, dict[str, Any]] = {
    "Punishment, four strategies": GOODS
    | {"strategies": ["cooperator", "defector", "moralist", "immoralist"], "fine": 0.1, "punishment_cost": 0.1},
    "Three strategies, hexagonal": LONERS | {"neighbourhood": "hexagonal"},
    "Snowdrift, radius 3": {"model": "game", "payoff": [[1, 0.6], [1.4, 0]], "radius": 3},
    "Three strategies, mutation": LONERS | {"mutation": 0.001},
    "Three strategies, `continuous`": LONERS | {"timing": "continuous"},
    "Three strategies, `best`": LONERS | {"update": "best", "mutation": 0.001},
    "Sixteen strategies": LONERS
    | {"strategies": list("abcdefghijklmnop"), "payoff": [[(i - j) % 16 / 16 for j in range(16)] for i in range(16)]},
    "Public goods, a fifth vacant": GOODS | {"initial": {"shares": {"cooperator": 0.4, "defector": 0.4}}},
    **{
        f"Three strategies, `{update}`": LONERS | {"update": update, "selection": 0.1}
        for update in ("death_birth", "birth_death")
    },
}
# Our population, the benefit, the cost, the trials, and the graph for games.c.
FIXATION = {
    "Torus, 10²": ({"size": 10}, 4.25, 1, 500_000, "graph=square L=10"),
    "Ring, 500 nodes of degree 10": (
        {"network": {"kind": "ring", "nodes": 500, "degree": 10}},
        2,
        0.125,
        60_000,
        "graph=ring N=500 k=10",
    ),
    "Scale-free, 100 nodes": (
        {"network": {"kind": "barabasi_albert", "nodes": 100, "degree": 4}},
        6,
        1,
        500_000,
        "graph=ba N=100 k=4",
    ),
}


def _ours(keys: dict[str, Any], sites: int, generations: int, seeds: int) -> float:
    keys = keys | {"generations": generations, "record_every": generations}
    took = seconds(lambda: [gridkin.simulate(keys | {"seed": seed}, threads=1) for seed in range(seeds)])
    return sites * generations * seeds / took


def _rare_row(name: str, keys: dict[str, Any], theirs: Callable[[], float], start: Path) -> str:
    """Many short runs, from the generation of a long one in which cooperators first fall to 1%."""
    keys = keys | {"size": _RARE_SIDE, "timing": "continuous"}
    long_run = gridkin.simulate(keys | {"generations": 50_000, "record_every": 500})
    falls = int((long_run.population.sel(kind="cooperator").values <= _RARE_SIDE**2 // 100).argmax())
    gridkin.export(long_run, start, generation=falls)
    keys, runs = keys | {"initial": {"file": start}, "generations": 500, "record_every": 500}, []

    def ours() -> float:
        took = seconds(lambda: runs.extend(gridkin.simulate(keys | {"seed": seed}, threads=1) for seed in range(30)))
        return 30 * 500 * _RARE_SIDE**2 / took

    c, continuous = in_turn(theirs, ours)
    share = statistics.mean(float(run.population.sel(kind="cooperator").mean()) for run in runs) / _RARE_SIDE**2
    return row(
        f"`continuous`, {name}, {_RARE_SIDE}², {share:.1%} cooperators", rate(c), rate(continuous), continuous / c, 5
    )


def own_rules(folder: Path) -> Iterator[str]:
    """`examples/fermi.py` gives the built-in rule's history, so the two do the same work."""
    examples, dilemma = HERE.parent / "examples", _dilemma(1.02)
    settings = {"T = 1.02": dilemma, "T = 1.4 with self-play": _dilemma(1.4) | {"self_interaction": True}}
    work = {f"{name}, {n}²": (keys | {"size": n}, n**2) for name, keys in settings.items() for n in (200, 1000)}
    work["Scale-free, 100,000 nodes"] = _on_network("barabasi_albert", 10**5, 1.5), 10**5
    with one_core():
        yield "| Fermi rule | Built in | As a rule | Ratio | Target |\n|---|---|---|---|---|"
        for name, (keys, sites) in work.items():
            both = keys, keys | {"model": examples / "fermi.py"}
            for one in both:
                _ours(one, sites, 1, 1)
            built_in, own = in_turn(*(partial(_ours, one, sites, UPDATES // sites, 1) for one in both))
            yield f"| {name} | {rate(built_in)} | {rate(own)} | {own / built_in:.2f} | 0.33 |"
        yield "\n| Example | 150² | 1000² |\n|---|---|---|"
        for path in sorted(examples.glob("*.py")):
            updates_a_second(keys := {"model": path}, 30, 1)
            rates = (rate(updates_a_second(keys, n, 10**8 // n**2)) for n in (150, 1000))
            yield f"| `{path.name}` | {' | '.join(rates)} |"


def _compile(folder: Path) -> None:
    output_of("cc", "-O3", "-march=native", HERE / "games.c", "-lm", "-o", folder / "games")


def invasion(folder: Path) -> Iterator[str]:
    """Fixation trials of the donation game, and the search for Hauert and Szabó's threshold."""
    _compile(folder)

    def theirs(words: str) -> float:
        return float(output_of(folder / "games", "fixation", *words.split()).split()[4])

    def ours(keys: dict[str, Any], trials: int, threads: int | None) -> float:
        return trials / seconds(lambda: gridkin.fixation(keys, trials=trials, threads=threads))

    yield "| Trials a second | games.c | gridkin | Ratio | Target | On every core |\n|---|---|---|---|---|---|"
    for name, (where, b, c, trials, graph) in FIXATION.items():
        keys = {"model": "game", "payoff": [[b - c, -c], [b, 0]], "update": "death_birth", "selection": 0.01} | where
        ours(keys, 10, 1)
        with one_core():
            plain, one = in_turn(partial(theirs, f"{graph} b={b} c={c} {trials=}"), partial(ours, keys, trials, 1))
        yield f"{row(name, f'{plain:,.0f}', f'{one:,.0f}', one / plain, 1)} {ours(keys, trials, None):,.0f} |"
    yield "\n| Seed | Bracket | Time |\n|---|---|---|"
    follow = {"payoff.defector.cooperator": "1 + r", "payoff.cooperator.defector": "-r"}
    for seed in range(10):
        began = time.perf_counter()
        found = gridkin.threshold(_dilemma(1) | {"seed": seed}, "r", (0, 0.05), precision=0.001, set=follow)
        yield f"| {seed} | {found.low.item()} to {found.high.item()} | {time.perf_counter() - began:.0f} s |"


def games(folder: Path) -> Iterator[str]:
    _compile(folder)

    def theirs(words: str, seeds: int = 1) -> float:
        runs = (output_of(folder / "games", *words.split(), f"seed={seed}") for seed in range(seeds))
        return statistics.harmonic_mean([float(run.split()[0]) for run in runs])

    with one_core():
        yield "| Work | games.c | gridkin | Ratio | Target |\n|---|---|---|---|---|"
        for name, (keys, sites, words) in WORK.items():
            seeds = SEEDS if "network" in keys and sites < 10**6 else 1
            generations = UPDATES // sites // seeds
            _ours(keys, sites, 1, 1)
            c, ours = in_turn(
                partial(theirs, f"{words} steps={generations}", seeds), partial(_ours, keys, sites, generations, seeds)
            )
            yield row(name, rate(c), rate(ours), ours / c, 1)
        for name, (keys, words) in RARE.items():
            yield _rare_row(name, keys, partial(theirs, words), folder / "start.npy")
        yield "\n| Variant | 150² | 1000² |\n|---|---|---|"
        for name, keys in VARIANTS.items():
            updates_a_second(keys, 30, 1)
            yield f"| {name} | {' | '.join(rate(updates_a_second(keys, n, 2 * 10**7 // n**2)) for n in (150, 1000))} |"
