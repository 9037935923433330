"""An immutable set of live cells: the form in which formats and engines meet."""

import io
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property

from lifewright.model.box import Box

# Large boards are handled in blocks of about this many bytes: enough to hide the cost of a Python
# loop, and small enough that a block unpacked to one byte a cell stays in the L2 cache.
BLOCK_BYTES = 1 << 15

_HASHED_SIDE = 256


class Cells(ABC):
    """Live cells and their positions. Equality does not depend on how they are stored."""

    @property
    @abstractmethod
    def population(self) -> int:
        """The number of live cells."""

    @property
    @abstractmethod
    def bbox(self) -> Box | None:
        """The smallest box around the live cells, or None if there are none."""

    @abstractmethod
    def window(self, box: Box) -> "PackedRows":
        """The cells inside `box`, framed by it."""

    @abstractmethod
    def shifted(self, dx: int, dy: int) -> "Cells":
        """The same cells, moved."""

    @abstractmethod
    def __iter__(self) -> Iterator[tuple[int, int]]:
        """The (x, y) of each live cell, in reading order."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Cells):
            return NotImplemented
        if self.bbox is None or self.bbox != other.bbox:
            return self.bbox == other.bbox
        return self.window(self.bbox).data == other.window(self.bbox).data

    def __hash__(self) -> int:
        if self.bbox is None:
            return 0
        x, y, width, height = self.bbox
        corner = Box(x, y, min(width, _HASHED_SIDE), min(height, _HASHED_SIDE))
        return hash((self.bbox, self.population, self.window(corner).data))


def row_bytes(width: int) -> int:
    """The bytes that one packed row takes."""
    return (width + 7) // 8


def rows_per_block(width: int) -> int:
    """How many packed rows make a block."""
    return max(1, BLOCK_BYTES // row_bytes(width))


def join_blocks(blocks: Iterable[bytes | memoryview]) -> bytes:
    """`b"".join(blocks)`, without holding the blocks and the result at the same time."""
    joined = io.BytesIO()
    joined.writelines(blocks)
    return joined.getvalue()


class PackedRows(Cells):
    """A frame of cells at one bit each.

    Rows run from the top, and each starts on a whole byte. Column x of the frame is bit x % 8 of
    byte x // 8, so a row read as a little-endian integer has column x in bit x. Spare bits are 0.
    """

    def __init__(self, frame: Box, data: bytes) -> None:
        self.frame = frame
        self.data = data
        self.stride = row_bytes(frame.width)
        if len(data) != self.stride * frame.height:
            raise ValueError(f"{len(data)} bytes do not fill {frame}")

    @classmethod
    def from_rows(cls, frame: Box, rows: Iterable[int]) -> "PackedRows":
        """Pack one integer for each row of the frame."""
        stride = row_bytes(frame.width)
        return cls(frame, join_blocks(row.to_bytes(stride, "little") for row in rows))

    @classmethod
    def from_points(cls, frame: Box, points: Iterable[tuple[int, int]]) -> "PackedRows":
        """Pack (x, y) pairs that lie inside the frame."""
        stride = row_bytes(frame.width)
        data = bytearray(stride * frame.height)
        for x, y in points:
            byte, bit = divmod(x - frame.x, 8)
            data[(y - frame.y) * stride + byte] |= 1 << bit
        return cls(frame, bytes(data))

    def row(self, index: int) -> int:
        """A row of the frame, counted from its top."""
        return int.from_bytes(self.data[index * self.stride : (index + 1) * self.stride], "little")

    def blocks(self) -> Iterator[bytes]:
        """The data in blocks of whole rows."""
        size = rows_per_block(self.frame.width) * self.stride
        return (self.data[start : start + size] for start in range(0, len(self.data), size))

    @cached_property
    def population(self) -> int:
        return sum(int.from_bytes(block, "little").bit_count() for block in self.blocks())

    @cached_property
    def bbox(self) -> Box | None:
        row_bits = 8 * self.stride
        top, bottom, block_top, overlaid = None, 0, 0, 0
        for block in self.blocks():
            if bits := int.from_bytes(block, "little"):
                if top is None:
                    top = block_top + _lowest_bit(bits) // row_bits
                bottom = block_top + (bits.bit_length() - 1) // row_bits
                overlaid |= bits
            block_top += len(block) // self.stride
        if top is None:
            return None
        while overlaid >> row_bits:
            # Fold the lower rows onto the upper ones, until one row shows the columns in use.
            fold = (overlaid.bit_length() // row_bits + 1) // 2 * row_bits
            overlaid = overlaid >> fold | overlaid & ((1 << fold) - 1)
        left = _lowest_bit(overlaid)
        width = overlaid.bit_length() - left
        return Box(self.frame.x + left, self.frame.y + top, width, bottom - top + 1)

    def window(self, box: Box) -> "PackedRows":
        if box == self.frame:
            return self
        shared = self.frame.overlap(box)
        if shared is None:
            return PackedRows.from_points(box, ())
        skipped, indent = shared.x - self.frame.x, shared.x - box.x
        kept = (1 << shared.width) - 1
        shared_rows = range(shared.y, shared.y + shared.height)
        rows = (
            (self.row(y - self.frame.y) >> skipped & kept) << indent if y in shared_rows else 0
            for y in range(box.y, box.y + box.height)
        )
        return PackedRows.from_rows(box, rows)

    def shifted(self, dx: int, dy: int) -> "PackedRows":
        return PackedRows(self.frame._replace(x=self.frame.x + dx, y=self.frame.y + dy), self.data)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        for index in range(self.frame.height):
            columns = f"{self.row(index):b}"[::-1]
            column = -1
            while (column := columns.find("1", column + 1)) >= 0:
                yield self.frame.x + column, self.frame.y + index


def _lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1
