"""Check that cells which were made from stored numbers keep the promises of their form.

Compiled code trusts those promises: it follows a tree's indices without looking at them.
"""

import operator
from collections.abc import Sequence
from itertools import islice, pairwise

from lifewright.model.cells.packed import PackedRows
from lifewright.model.cells.quadtree import LEAF_LEVEL, Quadtree
from lifewright.model.cells.runs import Runs


def fault_in(cells: PackedRows | Quadtree | Runs) -> str | None:
    """The promise that is broken, if any."""
    if isinstance(cells, PackedRows):
        return _fault_in_rows(cells)
    return _fault_in_tree(cells) if isinstance(cells, Quadtree) else _fault_in_runs(cells.numbers)


def _fault_in_rows(rows: PackedRows) -> str | None:
    if min(rows.frame.width, rows.frame.height) < 1:
        return "its frame is empty"
    used_bits = rows.frame.width % 8
    if used_bits and max(rows.data[rows.stride - 1 :: rows.stride]) >> used_bits:
        return "a row has cells past its end"
    return None


def _fault_in_runs(numbers: Sequence[int]) -> str | None:
    def column(index: int) -> "islice[int]":
        return islice(numbers, index, None, 3)

    if len(numbers) % 3 or any(map(operator.ge, column(1), column(2))):
        return "a run has no cells"
    starts = islice(zip(column(0), column(1), strict=True), 1, None)
    if any(map(operator.ge, zip(column(0), column(2), strict=True), starts)):
        return "its runs are out of order"
    return None


def _fault_in_tree(tree: Quadtree) -> str | None:
    leaves = tree.layers[0]
    if not leaves or leaves[0] or leaves.count(0) > 1:
        return "only its first leaf may be empty, and that must be"
    for level, (below, layer) in enumerate(pairwise(tree.layers), LEAF_LEVEL + 1):
        if not layer or len(layer) % 4 or any(layer[:4]):
            return f"level {level} does not start with the empty node, or ends inside a node"
        if max(layer) >= len(below) // (1 if below is leaves else 4):
            return f"a node of level {level} names a quarter that the level below does not have"
        each = islice(layer, 4, None)
        if not all(map(any, zip(each, each, each, each, strict=True))):
            return f"level {level} has a second empty node"
    return None
