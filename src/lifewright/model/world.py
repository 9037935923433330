"""Cells together with the rule and the grid that govern them."""

from typing import NamedTuple

from lifewright.model.cells import Cells, PackedRows
from lifewright.model.errors import InputError, quoted
from lifewright.model.grid import BOX, Grid
from lifewright.model.rule import LIFE, Rule


class World(NamedTuple):
    """One generation: what a format reads or writes, and what an engine starts from."""

    cells: Cells
    rule: Rule
    grid: Grid
    generation: int = 0

    @classmethod
    def boxed(cls, rows: PackedRows) -> "World":
        """Life in a box the size of `rows`, which is what a board or a matrix describes."""
        return cls(rows, LIFE, Grid(BOX, rows.frame.width, rows.frame.height))

    def rows(self) -> PackedRows:
        """The whole grid."""
        return self.cells.window(self.grid.box)


class Overrides:
    """A user's choice of rule and grid, either of which replaces what a board came with."""

    def __init__(self, rule: str | None = None, grid: str | None = None) -> None:
        self._rule: Rule | None = None
        self._grid = grid
        if grid is not None:
            Grid.parse(grid, own_size=(1, 1))  # A mistake is reported before any file is read.
        if rule is not None:
            name, colon, suffix = str(rule).partition(":")
            self._rule = Rule.parse(name)
            if colon:
                self._grid = self._merged(Grid.parse_suffix(suffix), rule)

    def _merged(self, suffix: Grid, rule: str) -> str:
        if self._grid is not None and self.grid_for(suffix.width, suffix.height) != suffix:
            raise InputError(f"rule {quoted(rule)} and grid {quoted(self._grid)} disagree")
        return str(suffix)

    def sized_grid(self) -> Grid:
        """The chosen grid, for cells that bring no size of their own."""
        if self._grid is None:
            raise InputError("these cells need a grid with a size, such as grid='box:20x10'")
        return Grid.parse(self._grid)

    def grid_for(self, width: int, height: int) -> Grid:
        """The grid in which a board of this size runs."""
        grid = Grid.parse(self._grid or BOX, own_size=(width, height))
        if grid.width < width or grid.height < height:
            raise InputError(f"a {grid.in_words()} is too small for a {width}x{height} board")
        return grid

    def apply(self, world: World) -> World:
        """The world under the chosen rule, centred in the chosen grid as Golly would centre it."""
        old = world.grid
        new = old if self._grid is None else self.grid_for(old.width, old.height)
        dx, dy = new.width // 2 - old.width // 2, new.height // 2 - old.height // 2
        return World(world.cells.shifted(dx, dy), self._rule or world.rule, new, world.generation)
