"""Cells as pixels, at any scale. Importing this module imports NumPy.

At `level` k, pixel (x, y) is the square of 2^k cells a side whose corner is cell (x << k, y << k).
Its shade is 0 if it is empty, and otherwise 1 + floor(254 * the share of its cells that are alive).
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifewright.model.box import Box
from lifewright.model.cells import row_counts, run_trees, tree_shares
from lifewright.model.cells.base import Cells
from lifewright.model.cells.packed import PackedRows
from lifewright.model.cells.pixels import cells_under, pixels_over, within
from lifewright.model.cells.quadtree import LEAF_LEVEL, Quadtree
from lifewright.model.cells.runs import Runs

Shades: TypeAlias = NDArray[np.uint8]

# A longer shift would also leave nothing of a count, and might not be defined.
_LONGEST_SHIFT = 62


def shade(cells: Cells, x: int, y: int, width: int, height: int, level: int) -> Shades:
    """The shades of a window of pixels, indexed [row, column].

    The first call may go over all the cells, and leaves a summary with them. From then on the cost
    follows the window.
    """
    window, shades = Box(x, y, width, height), np.zeros((height, width), np.uint8)
    if isinstance(cells, Runs):
        cells = cells.derived(run_trees.tree_of)
    assert isinstance(cells, PackedRows | Quadtree)
    extent = cells.frame if isinstance(cells, PackedRows) else cells.bbox
    seen = extent and pixels_over(extent, level).overlap(window)
    if seen is None:
        return shades
    part = within(shades, window, seen)
    if isinstance(cells, Quadtree) and level >= LEAF_LEVEL:
        part[:] = _of_shares(tree_shares.shares(cells, seen, level))
        return shades
    if isinstance(cells, Quadtree):
        cells = tree_shares.rows_around(cells, cells_under(seen, level))
    part[:] = _of_counts(row_counts.counts(cells, seen, level), level)
    return shades


def _of_counts(counts: NDArray[Any], level: int) -> NDArray[Any]:
    steps: NDArray[Any] = counts.astype(np.uint16 if level <= LEAF_LEVEL else np.int64)
    steps *= 254
    steps >>= min(2 * level, _LONGEST_SHIFT)
    steps += counts > 0
    return steps


def _of_shares(shares: NDArray[np.float64]) -> Shades:
    return (shares * 254).astype(np.uint8) + (shares > 0)
