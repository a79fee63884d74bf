"""The dilemma in the lab: the experiments that "Rats and Lemmings" invites, and three from the papers."""

from typing import Any

from gridkin.models.model import Experiment

_LONE_RAT = {"size": 99, "initial": {"background": "cooperator", "cells": [[49, 49]]}}


def _lemmings(*cells: tuple[int, int]) -> dict[str, Any]:
    return {"initial": {"cells": cells}}


def _blocks(*corners: tuple[int, int]) -> dict[str, Any]:
    return {"initial": {"blocks": [{"at": corner, "size": 2} for corner in corners]}}


EXPERIMENTS = (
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
)
