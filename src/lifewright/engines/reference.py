"""The reference engine: the rules of Life written out on a set of cells.

It is slow, shares nothing with the other engines, and is what the tests hold them equal to.
"""

from collections import Counter
from itertools import product

from lifewright.engines.protocol import Engine
from lifewright.model.cells import Cells, PackedRows
from lifewright.model.grid import Grid
from lifewright.model.rule import Rule
from lifewright.model.world import World
from lifewright.system.limits import Limits

NEIGHBOURS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]

# Two sets and a Counter of tuples, on a grid that is all alive.
_BYTES_PER_CELL = 500


def next_generation(live: set[tuple[int, int]], rule: Rule, grid: Grid) -> set[tuple[int, int]]:
    """The cells that are alive one generation after `live`."""
    neighbours = Counter(grid.cell_at(x + dx, y + dy) for x, y in live for dx, dy in NEIGHBOURS)
    every_cell = product(range(grid.width), range(grid.height))
    return {cell for cell in every_cell if rule.next_state(cell in live, neighbours[cell])}


class ReferenceEngine(Engine):
    NAME = "reference"

    def __init__(self, world: World, limits: Limits) -> None:
        super().__init__(world, limits)
        self._live = set(world.cells)

    @classmethod
    def memory_needed(cls, grid: Grid, threads: int) -> int:
        return grid.area * _BYTES_PER_CELL

    def _advance_some(self, most: int) -> None:
        self._live = next_generation(self._live, self.rule, self.grid)
        self.generation += 1

    def cells(self) -> Cells:
        return PackedRows.from_points(self.grid.box, self._live)
