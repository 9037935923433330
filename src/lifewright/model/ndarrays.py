"""NumPy arrays of 0 and 1, to and from packed rows. Importing this module imports NumPy."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifewright.model.box import Box
from lifewright.model.cells.packed import PackedRows, join_blocks
from lifewright.model.errors import InputError, quoted

CELL_KINDS = "biuf"  # Bool, integer or float.
# Checking takes a byte for each cell in a block, and this must stay a few rows' worth.
_CELLS_PER_CHECK = 1 << 13
_CELLS_PER_PACK = 1 << 18


def as_boards(value: Any) -> NDArray[Any]:
    """An array whose last two axes are boards of 0 and 1. It is not copied if it need not be."""
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        raise InputError("the array has masked cells, which are neither 0 nor 1")
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError("the rows are not all of one length") from None
    if array.ndim < 2 and array.shape != (0,):  # An empty list is a board with no rows.
        raise InputError(f"expected rows of cells, found an array of shape {array.shape}")
    if array.dtype.kind not in CELL_KINDS:
        raise InputError(f"expected bool, integer or float cells, found {array.dtype}")
    if array.size and not _is_surely_binary(array):
        _check_each_value(array)
    return array


def _is_surely_binary(array: NDArray[Any]) -> bool:
    if array.dtype.kind == "f":
        return False
    # Seen as unsigned, a negative number is large too, so one pass is enough.
    return bool(array.view(f"{array.dtype.byteorder}u{array.itemsize}").max() <= 1)


def _check_each_value(array: NDArray[Any]) -> None:
    values = array.view(np.uint8) if array.dtype.kind == "b" else array
    for index, block in _blocks(values, _CELLS_PER_CHECK):
        wrong = (block != 0) & (block != 1)
        if wrong.any():
            first, *rest = np.argwhere(wrong)[0].tolist()
            where = [*index[:-1], index[-1] + first, *rest]
            found = quoted(values[tuple(where)].item())
            raise InputError(f"cells must be 0 or 1, but the one at {where} is {found}")


def _blocks(array: NDArray[Any], cells: int) -> Iterator[tuple[tuple[int, ...], NDArray[Any]]]:
    """Slices of whole rows with about so many cells, each with the index at which it starts."""
    size = array[0].size
    if size > cells and array.ndim > 2:
        for first, part in enumerate(array):
            yield from (((first, *index), block) for index, block in _blocks(part, cells))
        return
    count = max(1, cells // size)
    for first in range(0, len(array), count):
        yield (first,), array[first : first + count]


def pack(board: NDArray[Any]) -> PackedRows:
    """A checked board that is not empty, with its top left cell at (0, 0)."""
    # A block is copied in its own order first, so that a transposed one is turned inside the cache.
    blocks = (
        np.packbits(np.ascontiguousarray(block.astype(bool)), axis=1, bitorder="little").tobytes()
        for _, block in _blocks(board, _CELLS_PER_PACK)
    )
    return PackedRows(Box(0, 0, board.shape[1], board.shape[0]), join_blocks(blocks))


def unpack(rows: PackedRows) -> NDArray[np.uint8]:
    """A new array of the frame, indexed [row, column]."""
    packed = np.frombuffer(rows.data, np.uint8).reshape(rows.frame.height, rows.stride)
    return np.unpackbits(packed, axis=1, count=rows.frame.width, bitorder="little")


def unpack_into(board: NDArray[Any], rows: PackedRows) -> None:
    """Fill an array of the frame's shape, with no second array of that size on the way."""
    top = 0
    for block in rows.blocks():
        height = len(block) // rows.stride
        board[top : top + height] = unpack(PackedRows(rows.frame._replace(height=height), block))
        top += height
