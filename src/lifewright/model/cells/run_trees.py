"""A quadtree of many short runs, quickly, with no search for equal nodes. It imports NumPy."""

from array import array

import numpy as np

from lifewright.model.box import Box
from lifewright.model.cells import trees
from lifewright.model.cells.quadtree import LEAF_LEVEL, LEAF_SIDE, Quadtree
from lifewright.model.cells.runs import Runs

# A leaf's row and column share a word.
_COLUMN_BITS = 31
_COLUMN = (1 << _COLUMN_BITS) - 1
_FEW_RUNS = 100
_LONGEST_MEAN_RUN = 64


def tree_of(runs: Runs) -> Quadtree:
    """The same cells as a tree."""
    box, count = runs.bbox or Box(0, 0, 1, 1), len(runs.numbers) // 3
    square = trees.square_around(box)
    if (
        count < _FEW_RUNS
        or runs.population > _LONGEST_MEAN_RUN * count
        or square.level > _COLUMN_BITS
        or max(abs(box.x - runs.x), abs(box.y - runs.y)) >> 62
    ):
        return trees.tree_of(runs, square)
    corner = [square.y - runs.y, square.x - runs.x, square.x - runs.x]
    y, start, end = (np.asarray(runs.numbers, np.int64).reshape(-1, 3) - corner).T

    # Each run is cut into a piece for each leaf that it meets.
    lengths = (end - 1 >> LEAF_LEVEL) - (start >> LEAF_LEVEL) + 1
    run = np.repeat(np.arange(count), lengths)
    column = np.arange(len(run)) + ((start >> LEAF_LEVEL) - (np.cumsum(lengths) - lengths))[run]
    first, last = (np.clip(each[run] - column * LEAF_SIDE, 0, LEAF_SIDE) for each in (start, end))
    cells = (1 << last) - (1 << first) << LEAF_SIDE * (y[run] % LEAF_SIDE)
    places, leaf = np.unique(y[run] >> LEAF_LEVEL << _COLUMN_BITS | column, return_inverse=True)
    leaves = np.zeros(len(places) + 1, np.int64)
    np.add.at(leaves, leaf + 1, cells)

    layers = [array("Q", leaves.tobytes())]
    for _ in range(square.level - LEAF_LEVEL):
        row, column = places >> _COLUMN_BITS, places & _COLUMN
        places, parent = np.unique(row >> 1 << _COLUMN_BITS | column >> 1, return_inverse=True)
        quarters = np.zeros((len(places) + 1, 2, 2), np.uint32)
        quarters[parent + 1, row & 1, column & 1] = np.arange(1, len(parent) + 1)
        layers.append(array("I", quarters.tobytes()))
    return Quadtree(square.x, square.y, layers).measured(runs.population, box)
