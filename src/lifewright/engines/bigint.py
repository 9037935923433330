"""The bigint engine: the whole board as one Python integer.

The integer is the packed rows read as one little-endian number, so a shift by one bit lines every
cell up with its neighbour in the row, and a shift by a row lines it up with the one above or below:

    bit   0 ... width-1 | spare | row_bits ... | 2*row_bits ...
          row 0         |       | row 1        | row 2

The rule circuit then steps all cells in a few dozen integer operations. Nothing is imported or
compiled, which makes this the fastest way through a small job.
"""

from lifewright.engines.protocol import Engine
from lifewright.model.cells import Cells, PackedRows, row_bytes
from lifewright.model.circuit import circuit_for
from lifewright.model.grid import Grid
from lifewright.model.world import World
from lifewright.system.limits import Limits

# Integers the size of the board that are alive at the peak of a step, with the masks and the cells
# that come in and go out. The contract tests measure it.
_COPIES = 32


class RowShifts:
    """West and east neighbours of every cell in an integer that holds `count` rows."""

    def __init__(self, width: int, count: int, wraps: bool) -> None:
        def in_every_row(row: int) -> int:
            return int.from_bytes(row.to_bytes(row_bytes(width), "little") * count, "little")

        self.full = in_every_row((1 << width) - 1)
        self._first_column = in_every_row(1)
        self._other_columns = self.full ^ self._first_column
        self._across = width - 1
        self._wraps = wraps

    def neighbours(self, cells: int) -> tuple[int, int, int]:
        """The planes west, centre and east."""
        west = cells << 1 & self._other_columns
        east = (cells & self._other_columns) >> 1
        if self._wraps:
            west |= cells >> self._across & self._first_column
            east |= (cells & self._first_column) << self._across
        return west, cells, east


class BigintEngine(Engine):
    NAME = "bigint"

    def __init__(self, world: World, limits: Limits) -> None:
        super().__init__(world, limits)
        self._circuit = circuit_for(self.rule)
        self._shifts = RowShifts(self.grid.width, self.grid.height, self.grid.wraps)
        self._row_bits = 8 * row_bytes(self.grid.width)
        self._board = int.from_bytes(world.rows().data, "little")

    @classmethod
    def memory_needed(cls, grid: Grid, threads: int) -> int:
        return _COPIES * row_bytes(grid.width) * grid.height

    @staticmethod
    def seconds_per_generation(grid: Grid) -> float:
        """A rough figure, fitted from 6x6 to 4096x4096 on a 3 GHz core."""
        return 4e-6 + 4e-9 * row_bytes(grid.width) * grid.height

    def _advance_some(self, most: int) -> None:
        outer, inner = self._circuit.summarise_row(*self._shifts.neighbours(self._board))
        above = [plane << self._row_bits for plane in outer]
        below = [plane >> self._row_bits for plane in outer]
        if self.grid.wraps:
            first_row = (1 << self._row_bits) - 1
            to_last_row = self._row_bits * (self.grid.height - 1)
            for index, plane in enumerate(outer):
                above[index] |= plane >> to_last_row
                below[index] |= (plane & first_row) << to_last_row
        full = self._shifts.full
        self._board = self._circuit.next_cells(above, inner, below, full) & full
        self.generation += 1

    def cells(self) -> Cells:
        size = row_bytes(self.grid.width) * self.grid.height
        return PackedRows(self.grid.box, self._board.to_bytes(size, "little"))
