"""The memory of the tiles engine: it grows on demand, and gives up the tiles that are empty."""

from array import array

from lifewright.engines.tiles.layout import (
    AWAKE,
    COMMITTED,
    COUNT,
    PLACE_BYTES,
    RESULT_BYTES,
    SCRATCH_BYTES,
    STATE_BYTES,
    TILE_BYTES,
    TILES_PER_WAKE,
    Memory,
)
from lifewright.model.grid import Grid
from lifewright.native.loader import Kernel
from lifewright.native.memory import Buffer, Pages, address_of
from lifewright.system.interrupts import uninterrupted

_SLOTS_PER_TILE = 3
# Tiles, places, flags, both lists, results.
_ARRAY_BYTES = TILE_BYTES, PLACE_BYTES, 1, 8, RESULT_BYTES
# An export lists up to nine leaves a tile and makes cells of them, but most tiles have far fewer.
BYTES_PER_TILE = sum(_ARRAY_BYTES) + 4 * _SLOTS_PER_TILE + 320
# Of the tiles, in one call to the kernel: about a hundredth of a second.
CHUNK = 1 << 16

_FIRST_CAPACITY = 1 << 10
# New tiles. A sweep's fixed cost is that of making a few thousand.
_LEAST_BETWEEN_SWEEPS = 1 << 12
_MOST_TILES = (1 << 32) - 1


class Pool:
    """The arrays of `layout.Memory`. The table is filled lazily, by `words`."""

    def __init__(self, kernel: Kernel, grid: Grid) -> None:
        self._kernel, self._grid = kernel, grid
        self._state, self.scratch = Buffer(STATE_BYTES), Buffer(SCRATCH_BYTES)
        self._numbers = self._state.view.cast("q")
        self._numbers[COUNT // 8], self._numbers[COMMITTED // 8] = 1, -1
        self._arrays = [Pages(size) for size in _ARRAY_BYTES]
        self._words = array("q")
        self._entered: int | None = None  # How many tiles are in the table, if not all.
        self._resize(1)
        self.sweep_at = _FIRST_CAPACITY // 2

    @property
    def count(self) -> int:
        """The tiles in use, the empty one included."""
        return self._numbers[COUNT // 8]

    @property
    def awake(self) -> int:
        """The tiles that the next update steps, or the one in progress."""
        return self._numbers[AWAKE // 8]

    @property
    def is_mid_update(self) -> bool:
        """Whether a second pass is still to be finished."""
        return self._numbers[COMMITTED // 8] >= 0

    def chunks(self) -> list[tuple[int, int]]:
        """All the tiles, in ranges that each suit one call to a kernel."""
        return [(first, min(first + CHUNK, self.count)) for first in range(1, self.count, CHUNK)]

    def begin_second_pass(self) -> None:
        """Say that every awake tile has been stepped."""
        self._numbers[COMMITTED // 8] = 0

    def words(self) -> int:
        """The address of what the kernel needs to know."""
        while self._entered is not None:
            end = min(self._entered + CHUNK, self.count)
            with uninterrupted():
                self._kernel.enter_tiles(address_of(self._words), self._entered, end)
                self._entered = None if end == self.count else end
        return address_of(self._words)

    def make_room(self, memory_limit: int) -> bool:
        """See that any one tile can wake its surroundings, if the limit allows it."""
        most = min(memory_limit // BYTES_PER_TILE, _MOST_TILES)
        if self.capacity < min(most, self.count + TILES_PER_WAKE):
            with uninterrupted():
                self._resize(min(most, max(_FIRST_CAPACITY, 2 * self.count + TILES_PER_WAKE)))
        return self.count + TILES_PER_WAKE <= self.capacity

    def sweep(self, memory_limit: int) -> None:
        """Free the tiles whose blocks are empty, between updates, and plan the next sweep."""
        words, numbers, kept = self.words(), Pages(4 * self.count), 1
        for first, end in self.chunks():
            kept = self._kernel.number_needed(
                words, first, end, numbers.address, kept, self.scratch.address
            )
        with uninterrupted():
            self._kernel.slide(words, numbers.address, kept)
            self._resize(min(self.capacity, 4 * kept + _LEAST_BETWEEN_SWEEPS))
        halfway = (kept + memory_limit // BYTES_PER_TILE) // 2
        self.sweep_at = max(kept, min(2 * kept + _LEAST_BETWEEN_SWEEPS, halfway))

    def _resize(self, capacity: int) -> None:
        for pages, size in zip(self._arrays, _ARRAY_BYTES, strict=True):
            pages.resize((capacity + 1) * size)
        self.capacity, slots = capacity, _SLOTS_PER_TILE * capacity
        self._table = Pages(4 * slots)
        self._entered = 1
        addresses = [pages.address for pages in (*self._arrays, self._table)]
        self.tiles, self.places, _, _, self.results, _ = addresses
        grid = self._grid.width, self._grid.height, self._grid.wraps
        self._words = array(
            "q", Memory._make([*addresses, slots, capacity, self._state.address, *grid])
        )
