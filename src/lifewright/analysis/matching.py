"""Find the copies of one pattern in another."""

from collections.abc import Iterator
from itertools import starmap
from typing import NamedTuple

from lifewright.model.cells.base import Cells
from lifewright.model.rules.tables import OFFSETS
from lifewright.model.symmetry import SYMMETRIES, Symmetry
from lifewright.model.world import World

Point = tuple[int, int]


class Match(NamedTuple):
    """How a pattern is turned, and then moved, to lie on its copy."""

    symmetry: Symmetry
    dx: int
    dy: int

    def points(self, cells: Cells, world: World) -> list[Point]:
        """Where this takes some cells. They wrap round a torus."""
        moved = [(x + self.dx, y + self.dy) for x, y in starmap(self.symmetry.of, cells)]
        return [world.grid.cell_at(*at) or at for at in moved] if world.grid.wraps else moved


def matches(world: World, wanted: Cells, *, turned: bool, isolated: bool) -> Iterator[Match]:
    """Each copy once. One that is `isolated` touches no other live cell."""
    grid, live, seen = world.grid, set(world.cells), set()

    def is_alive(x: int, y: int) -> bool:
        return (grid.cell_at(x, y) if grid.wraps else (x, y)) in live

    for symmetry in filter(world.rule.has_symmetry, SYMMETRIES) if turned else [Symmetry()]:
        points = sorted(starmap(symmetry.of, wanted))
        left, top = points[0]
        shape = frozenset((x - left, y - top) for x, y in points)
        if shape in seen:
            continue
        seen.add(shape)
        halo = {(x + dx, y + dy) for x, y in shape for dx, dy in OFFSETS if isolated} - shape
        for x, y in live:
            has_shape = all(is_alive(x + dx, y + dy) for dx, dy in shape)
            if has_shape and not any(is_alive(x + dx, y + dy) for dx, dy in halo):
                yield Match(symmetry, x - left, y - top)
