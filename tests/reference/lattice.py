"""Neighbours and clusters, the plain way."""

import itertools


def cells(grid):
    return list(itertools.product(range(len(grid)), range(len(grid[0]))))


def around(grid, cell, periodic, diagonal=True):
    """The neighbours that a cell has, in reading order."""
    height, width, found = len(grid), len(grid[0]), []
    for dy, dx in itertools.product((-1, 0, 1), repeat=2):
        y, x = cell[0] + dy, cell[1] + dx
        if (dy or dx) and (diagonal or not (dy and dx)) and (periodic or (0 <= y < height and 0 <= x < width)):
            found.append((y % height, x % width))
    return found


def clusters(grid, periodic, diagonal):
    """(value, set of cells) for each cluster, by flood fill."""
    seen, found = set(), []
    for y, x in cells(grid):
        if grid[y][x] and (y, x) not in seen:
            members, edge = {(y, x)}, [(y, x)]
            while edge:
                for v, u in around(grid, edge.pop(), periodic, diagonal):
                    if grid[v][u] == grid[y][x] and (v, u) not in members:
                        members.add((v, u))
                        edge.append((v, u))
            seen |= members
            found.append((grid[y][x], members))
    return found


def _one_step(neighbourhood, y, x):
    if neighbourhood == "hexagonal":
        return {(y, x - 1), (y, x + 1), *itertools.product((y - 1, y + 1), (x, x + 1) if y % 2 else (x - 1, x))}
    block = itertools.product((y - 1, y, y + 1), (x - 1, x, x + 1))
    return {(v, u) for v, u in block if neighbourhood == "moore" or v == y or u == x}


def neighbours_of_sites(model):
    """A list for each site: on a lattice in reading order around it, and on a network in the order of the nodes."""
    scenario = model.scenario
    if scenario.network:
        edges = model.network.edges.tolist()
        return [sorted(a + b - node for a, b in edges if node in (a, b)) for node in range(scenario.cells)]
    (height, width), near = scenario.size, []
    for cell in itertools.product(range(height), range(width)):
        reached = {cell}
        for _ in range(scenario.radius):
            reached |= {to for at in reached for to in _one_step(scenario.neighbourhood, *at)}
        inside = [
            (y, x) for y, x in sorted(reached - {cell}) if scenario.periodic or (0 <= y < height and 0 <= x < width)
        ]
        near.append([y % height * width + x % width for y, x in inside])
    return near
