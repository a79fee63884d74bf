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
