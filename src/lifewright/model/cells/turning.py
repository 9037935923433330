"""Turn and flip packed rows, with operations on whole strings of bytes."""

from itertools import islice

from lifewright.model.cells.packed import PackedRows, join_blocks
from lifewright.model.symmetry import FLIP_X, FLIP_Y, TRANSPOSE, Symmetry

# Each byte with its bits in the opposite order.
REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
# For each bit, a table that turns a byte into that bit's digit.
_DIGIT_OF_BIT = [(b"0" * (1 << bit) + b"1" * (1 << bit)) * (128 >> bit) for bit in range(8)]


def turned(rows: PackedRows, symmetry: Symmetry) -> PackedRows:
    """Each cell moved to `symmetry.of(x, y)`."""
    if symmetry.swaps:
        rows = _transposed(rows)
    if symmetry.negates_x:
        # The spare bits come to the front of each row, so the frame grows to take them in.
        frame = rows.frame._replace(width=8 * rows.stride).turned(FLIP_X)
        rows = PackedRows(frame, _rows_reversed(rows)[::-1].translate(REVERSED_BITS))
    if symmetry.negates_y:
        rows = PackedRows(rows.frame.turned(FLIP_Y), _rows_reversed(rows))
    return rows


def _rows_reversed(rows: PackedRows) -> bytes:
    starts = reversed(range(0, len(rows.data), rows.stride))
    return join_blocks(rows.data[start : start + rows.stride] for start in starts)


def _transposed(rows: PackedRows) -> PackedRows:
    strips = (rows.data[byte :: rows.stride][::-1] for byte in range(rows.stride))
    columns = (int(strip.translate(digits), 2) for strip in strips for digits in _DIGIT_OF_BIT)
    frame = rows.frame.turned(TRANSPOSE)
    return PackedRows.from_rows(frame, islice(columns, frame.height))
