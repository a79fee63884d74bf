"""The dilemma as docs/models.md words it: slow, in fractions, and sharing no code with the kernels."""

import math
from fractions import Fraction

from tests.reference.chance import Draw
from tests.reference.lattice import around, cells

EMPTY, COOPERATOR, DEFECTOR = 0, 1, 2


def neighbours(scenario, grid, cell):
    return around(grid, cell, scenario.boundary == "periodic", scenario.neighbourhood == "moore")


def score(scenario, grid, cell):
    p = scenario.payoff
    payoff = {(1, 1): p.R, (1, 2): p.S, (2, 1): p.T, (2, 2): p.P}
    rivals = neighbours(scenario, grid, cell) + [cell] * scenario.self_interaction
    return sum((payoff[grid[cell[0]][cell[1]], grid[y][x]] for y, x in rivals if grid[y][x]), Fraction(0))


def chance_to_copy(scenario, gain):
    if scenario.update == "fermi":
        exponent = -float(gain) / scenario.noise
        return 0.0 if exponent > 700 else 1 / (1 + math.exp(exponent))
    payoffs = [value for _, value in scenario.payoff]
    games = (8 if scenario.neighbourhood == "moore" else 4) + scenario.self_interaction
    if gain <= 0:
        return 0
    return gain / (games * (max(payoffs) - min(payoffs))) if max(payoffs) > min(payoffs) else 1


def decide(scenario, grid, cell, draw):
    own, near = grid[cell[0]][cell[1]], neighbours(scenario, grid, cell)
    drawn = draw.choice(near)
    if own == EMPTY and scenario.empty == "vacant":
        return own
    if scenario.update not in ("best", "proportional"):
        theirs = grid[drawn[0]][drawn[1]]
        if EMPTY in (own, theirs) or own == theirs:
            return theirs or own
        gain = score(scenario, grid, drawn) - score(scenario, grid, cell)
        return theirs if draw.uniform() < chance_to_copy(scenario, gain) else own

    players = [(grid[y][x], score(scenario, grid, (y, x))) for y, x in [cell, *near] if grid[y][x]]
    if scenario.update == "best":
        winners = {kind for kind, points in players if points == max(points for _, points in players)}
        return winners.pop() if len(winners) == 1 else own
    weights = {COOPERATOR: 0, DEFECTOR: 0}
    for kind, points in players:
        weights[kind] += points ** Fraction(scenario.exponent)
    if not (total := sum(weights.values())):
        return own
    return COOPERATOR if draw.uniform() < weights[COOPERATOR] / total else DEFECTOR


def step(scenario, grid, generation):
    """The lattice of `generation`, from the one before."""
    new = [list(row) for row in grid]
    for update, (y, x) in enumerate(cells(grid)):
        draw = Draw(scenario.seed, generation, 1, update)
        if scenario.timing == "synchronous":
            new[y][x] = decide(scenario, grid, (y, x), draw)
        else:
            y, x = draw.choice(range(len(grid))), draw.choice(range(len(grid[0])))
            new[y][x] = decide(scenario, new, (y, x), draw)
    return new
