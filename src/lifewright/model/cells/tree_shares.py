"""How much of each pixel of a window is alive, from a quadtree. This module imports NumPy.

A tree may lie anywhere, so the edges of pixels cut through its nodes. But all nodes of a level are
cut at the same place by the pixels of that level, into four *parts*:

    +----+--+----+--+
    | 0  |1 | 0  |1 |       A pixel is part 3 of one node, and parts 2, 1 and 0
    +----####----+--+       of the nodes east, south and south-east of it.
    | 2  #3 | 2  #3 |
    +----#--+----#--+       The cuts of a node run along the cuts of its quarters,
    | 0  #1 | 0  #1 |       so its parts are sums of their parts.
    +----#########--+

So the parts are worked out once for each node, and serve every window at every level.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifewright.model.box import Box
from lifewright.model.cells.packed import PackedRows
from lifewright.model.cells.pixels import cells_under, pixels_over
from lifewright.model.cells.quadtree import LEAF_LEVEL, LEAF_SIDE, Quadtree

Nodes: TypeAlias = NDArray[np.uint32]

# A share never falls below this, so that a lone cell shows however large the pixel is.
_LEAST_SHARE = 1e-300


def shares(tree: Quadtree, window: Box, level: int) -> NDArray[np.float64]:
    """The share of live cells in each pixel. Every pixel of the window meets the root."""
    x, y, root_level = tree.square
    if level > root_level:
        # The root's own cuts part it among the few pixels that it meets.
        pixels = pixels_over(tree.square.box, root_level)
        shrunk = np.zeros((window.height, window.width))
        for (row, column), share in np.ndenumerate(shares(tree, pixels, root_level)):
            above = level - root_level
            at = (pixels.x + column >> above) - window.x, (pixels.y + row >> above) - window.y
            if share and 0 <= at[0] < window.width and 0 <= at[1] < window.height:
                shrunk[at[::-1]] += max(share * 0.25 ** min(above, 500), _LEAST_SHARE)
        return shrunk
    nodes = _nodes(tree, nodes_under(window, level, x, y), level)
    parts = tree.derived(_parts)[level - LEAF_LEVEL]
    total: NDArray[np.float64] = parts[1, 1].take(nodes[:-1, :-1])
    for south, east in (1, 0), (0, 1), (0, 0):
        if parts[south, east].any():
            total += parts[south, east].take(
                nodes[1 - south :, 1 - east :][: len(total), : window.width]
            )
    return total


def _parts(tree: Quadtree) -> list[NDArray[np.float64]]:
    """For each layer, the shares of a node's area, indexed [south of the cut, east of it, node]."""
    cut_x, cut_y = -tree.square.x, -tree.square.y
    rows = np.frombuffer(tree.layers[0], np.uint8).reshape(-1, LEAF_SIDE)
    bit_counts = np.array([byte.bit_count() for byte in range(256)], np.uint8)
    west, parts = (1 << cut_x % LEAF_SIDE) - 1, np.empty((2, 2, len(rows)))
    for east, columns in enumerate((west, 0xFF ^ west)):
        each_row = bit_counts[rows & np.uint8(columns)]
        for south, counts in enumerate(np.hsplit(each_row, [cut_y % LEAF_SIDE])):
            parts[south, east] = counts.sum(axis=1) / LEAF_SIDE**2
    layers = [parts]
    for level, layer in enumerate(tree.layers[1:], LEAF_LEVEL):
        quarters = np.frombuffer(layer, np.uint32).reshape(-1, 2, 2)
        below, parts = parts, np.zeros((2, 2, len(quarters)))
        cut_row, cut_column = cut_y >> level & 1, cut_x >> level & 1
        for row, column, south, east in product(range(2), repeat=4):
            side = int(row + south > cut_row), int(column + east > cut_column)
            parts[side] += below[south, east].take(quarters[:, row, column])
        layers.append(parts := np.where(parts > 0, np.maximum(parts / 4, _LEAST_SHARE), 0))
    return layers


def nodes_under(pixels: Box, level: int, x: int, y: int) -> Box:
    """The nodes that have parts in some pixels of their level, if node (0, 0) is at cell (x, y)."""
    left, top = pixels.x - (x - 1 >> level) - 1, pixels.y - (y - 1 >> level) - 1
    return Box(left, top, pixels.width + 1, pixels.height + 1)


def nodes_in(
    box: Box, top: Sequence[Sequence[int]], levels: int, split: Callable[[Nodes, int], Nodes]
) -> Nodes:
    """A box of the nodes so many levels below a grid. It may reach one node past the grid's edge.

    `split(nodes, above)` gives the quarters of a grid that is so many levels above the answer.
    """
    nodes, left, upper = np.zeros((len(top) + 2, len(top) + 2), np.uint32), -1, -1
    nodes[1:-1, 1:-1] = top
    first_x, first_y, last_x, last_y = box.x, box.y, box.right - 1, box.bottom - 1
    for above in range(levels, -1, -1):
        x, y = first_x >> above, first_y >> above
        nodes = nodes[
            y - upper : (last_y >> above) + 1 - upper, x - left : (last_x >> above) + 1 - left
        ]
        if above:
            nodes, left, upper = split(nodes, above), 2 * x, 2 * y
    return nodes


def _nodes(tree: Quadtree, box: Box, level: int) -> Nodes:
    def split(nodes: Nodes, above: int) -> Nodes:
        layer = np.frombuffer(tree.layers[level + above - LEAF_LEVEL], np.uint64)
        halves = layer.reshape(-1, 2).take(nodes, axis=0).transpose(0, 2, 1)
        return np.ascontiguousarray(halves).view(np.uint32).reshape(2 * len(nodes), -1)

    return nodes_in(box, [[tree.root]], tree.square.level - level, split)


def rows_around(tree: Quadtree, box: Box) -> PackedRows:
    """The cells of the leaves that meet a box."""
    x, y, _ = tree.square
    leaves = pixels_over(box.shifted(-x, -y), LEAF_LEVEL)
    cells = np.frombuffer(tree.layers[0], np.uint64).take(_nodes(tree, leaves, LEAF_LEVEL))
    rows = cells.view(np.uint8).reshape(leaves.height, leaves.width, LEAF_SIDE).transpose(0, 2, 1)
    return PackedRows(cells_under(leaves, LEAF_LEVEL).shifted(x, y), rows.tobytes())
