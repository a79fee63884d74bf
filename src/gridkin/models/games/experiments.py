"""The games in the lab: the experiments that "Rats and Lemmings" invites, and some from the papers."""

from typing import Any

from gridkin.models.model import Experiment

_LONE_RAT = {"size": 99, "initial": {"background": "cooperator", "cells": [[49, 49]]}}


def _lemmings(*cells: tuple[int, int]) -> dict[str, Any]:
    return {"initial": {"cells": cells}}


def _blocks(*corners: tuple[int, int]) -> dict[str, Any]:
    return {"initial": {"blocks": [{"at": corner, "size": 2} for corner in corners]}}


DILEMMA = (
    Experiment(
        "All Rats",
        "Lemmings cooperate and Rats defect. Each cell plays its neighbours and itself, then copies the best scorer in "
        "sight. Paint some Lemmings and press Step: how many does it take to survive?",
        {"initial": {"background": "defector"}},
    ),
    Experiment(
        "One Lemming",
        "Alone, it earns 1 from its game with itself, while each Rat beside it takes 1.85. One step, and it is a Rat.",
        _lemmings((14, 14)),
    ),
    Experiment(
        "Two Lemmings",
        "Each earns 2. But a Rat that touches both takes 2 × 1.85 = 3.7, so both copy it in one step.",
        _lemmings((14, 14), (14, 15)),
    ),
    Experiment(
        "Three Lemmings",
        "Each earns 3. But the Rat in the crook touches all three and takes 5.55, so they too are gone in one step.",
        _lemmings((14, 14), (14, 15), (15, 14)),
    ),
    Experiment(
        "Four Lemmings",
        "In a square each earns 4, and no Rat can touch more than two of them, for 3.7. So the Rats copy the Lemmings, "
        "and the square grows until it fills the lattice.",
        _blocks((14, 14)),
    ),
    Experiment(
        "Two clusters and a barrier",
        "Both squares grow, until one row of Rats is left between them. Those Rats feed on Lemmings from both sides "
        "and outscore them all, so the barrier never falls. Step a few times, then press Start.",
        _blocks((5, 14), (22, 14)),
    ),
    Experiment(
        "Two clusters that merge",
        "The lower square starts one row further down. The gap is now even, so it closes with no row of Rats left.",
        _blocks((5, 14), (23, 14)),
    ),
    Experiment(
        "Kaleidoscope",
        "Nowak and May's single Rat among Lemmings. The rule has no chance in it, so the pattern keeps its symmetry "
        "for ever. Try their four colours.",
        _LONE_RAT,
    ),
    Experiment(
        "Kaleidoscope, out of step",
        "The same start, but cells update one at a time, as Huberman and Glance proposed. The symmetry breaks at once, "
        "and the Rats take everything.",
        _LONE_RAT | {"timing": "random_sequential"},
    ),
    Experiment(
        "Chaos",
        "One Rat in ten, at random. The pattern never settles, yet the Lemmings' share stays near 0.318. Lower the "
        "temptation to 1.77, and it freezes into a web.",
        {"size": 200},
    ),
    Experiment(
        "A hexagonal snowflake",
        "One Rat among Lemmings, where each cell has six neighbours. With no chance in the rule, the pattern keeps "
        "the six-fold symmetry of the lattice until it meets an edge.",
        {
            "size": 61,
            "neighbourhood": "hexagonal",
            "payoff": {"T": 1.8},
            "initial": {"background": "cooperator", "cells": [[30, 30]]},
        },
    ),
    Experiment(
        "Hubs",
        "A scale-free network, whose larger nodes have more links. A hub plays more games, so a Lemming there "
        "outscores its neighbours and converts them. Set Score to mean under More rules, and that advantage is gone.",
        {
            "network": {"kind": "barabasi_albert", "nodes": 150, "degree": 4},
            "self_interaction": False,
            "update": "replicator",
            "payoff": {"T": 1.5},
            "initial": {"cooperators": 0.5},
        },
    ),
)

GAME = (
    Experiment(
        "Loners",
        "A loner stays out of the dilemma, and gets a small sure payoff. Defectors beat cooperators, loners beat "
        "defectors, and cooperators beat loners, so all three last. Change an entry of the matrix as it runs.",
        {"strategies": ["cooperator", "defector", "loner"], "payoff": [[1, 0, 0.3], [1.5, 0, 0.3], [0.3, 0.3, 0.3]]},
    ),
    Experiment(
        "Rock, paper, scissors",
        "Each strategy beats one and loses to the other. On these hexagons they chase each other for ever. Add a name "
        "under Strategies, and the matrix grows.",
        {
            "strategies": ["rock", "paper", "scissors"],
            "payoff": [[0, -1, 1], [1, 0, -1], [-1, 1, 0]],
            "neighbourhood": "hexagonal",
            "size": 60,
        },
    ),
)

PUBLIC_GOODS = (
    Experiment(
        "Public goods",
        "Each player is in five groups of five. Cooperators pay 1 into each, the pot is multiplied by r, and all share "
        "it. Cooperators die out below about r = 3.75, and defectors above about 5.5.",
        {"r": 4},
    ),
    Experiment(
        "Punishment",
        "Moralists pay, and punish those who do not. Immoralists punish without paying. Watch the defectors lead, then "
        "the cooperators, until the moralists outlast them.",
        {
            "strategies": ["cooperator", "defector", "moralist", "immoralist"],
            "r": 4.4,
            "fine": 0.1,
            "punishment_cost": 0.1,
        },
    ),
)
