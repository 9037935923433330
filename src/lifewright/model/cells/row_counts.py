"""Count the cells of packed rows in each pixel of a window. This module imports NumPy."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifewright.model.box import Box
from lifewright.model.cells.packed import PackedRows
from lifewright.model.cells.pixels import cells_under, pixels_over, within

_BYTE_LEVEL = 3
# Counts at this level and above are kept. Together they take about a tenth of the rows' own size.
_KEPT_LEVEL = _BYTE_LEVEL + 1
_BLOCK_BYTES = 1 << 16


def counts(rows: PackedRows, window: Box, level: int) -> NDArray[Any]:
    """The live cells in each pixel. Every pixel of the window meets the frame."""
    if level < _KEPT_LEVEL:
        return _counted(rows, window, level)
    top_level = max(_KEPT_LEVEL, max(rows.frame.width, rows.frame.height).bit_length())
    if level > top_level:
        return _gathered(rows, window, level, top_level)
    pyramid = rows.derived(_pyramid)
    while len(pyramid) <= level - _KEPT_LEVEL:
        below = pixels_over(rows.frame, _KEPT_LEVEL + len(pyramid) - 1)
        pyramid.append(_halved(pyramid[-1], below))
    return within(pyramid[level - _KEPT_LEVEL], pixels_over(rows.frame, level), window)


def _gathered(rows: PackedRows, window: Box, level: int, top_level: int) -> NDArray[np.int64]:
    """At `top_level` the frame is at most 2x2 pixels, which can be added up for any level above."""
    few, whole = pixels_over(rows.frame, top_level), pixels_over(rows.frame, level)
    sums, above = np.zeros((whole.height, whole.width), np.int64), level - top_level
    for (row, column), count in np.ndenumerate(counts(rows, few, top_level)):
        sums[(few.y + row >> above) - whole.y, (few.x + column >> above) - whole.x] += int(count)
    return within(sums, whole, window)


def _pyramid(rows: PackedRows) -> list[NDArray[Any]]:
    """The counts of the whole frame at each kept level that has been asked for."""
    pixels = pixels_over(rows.frame, _BYTE_LEVEL)
    return [_halved(_counted(rows, pixels, _BYTE_LEVEL), pixels)]


def _halved(counts: NDArray[Any], pixels: Box) -> NDArray[Any]:
    margins = (pixels.y % 2, pixels.bottom % 2), (pixels.x % 2, pixels.right % 2)
    even = np.pad(counts, margins).astype(np.min_scalar_type(4 * int(counts.max())))
    pairs = even[::2] + even[1::2]
    halved: NDArray[Any] = pairs[:, ::2] + pairs[:, 1::2]
    return halved


def _counted(rows: PackedRows, window: Box, level: int) -> NDArray[np.uint8]:
    """Each byte is looked up as the counts of its pixels, and a pixel's rows are added."""
    cells, side, table = cells_under(window, level), 1 << level, _counts_of_bytes(level)
    left, stride = cells.x & ~7, pixels_over(cells, _BYTE_LEVEL).width
    sums = np.empty((window.height, stride), table.dtype)
    size = max(1, _BLOCK_BYTES // (stride * side))
    for top in range(0, window.height, size):
        block = sums[top : top + size]
        box = Box(left, cells.y + top * side, 8 * stride, len(block) * side)
        each_row = table.take(_bytes_of(rows, box)).reshape(len(block), side, stride)
        each_row.sum(axis=1, dtype=table.dtype, out=block)
    skipped = cells.x - left >> level
    return sums.view(np.uint8)[:, skipped : skipped + window.width]


@cache
def _counts_of_bytes(level: int) -> NDArray[Any]:
    """For each byte, one number whose own bytes are the counts of its pixels."""
    bits = np.unpackbits(np.arange(256, dtype=np.uint8), bitorder="little")
    table: NDArray[Any] = bits.reshape(-1, 1 << level).sum(axis=1, dtype=np.uint8)
    return table.view(f"u{8 >> level}")


def _bytes_of(rows: PackedRows, box: Box) -> NDArray[np.uint8]:
    """What `rows.window(box)` holds, for a box that meets the frame and is whole bytes wide."""
    source = np.frombuffer(rows.data, np.uint8).reshape(-1, rows.stride)
    (left, shift), top = divmod(box.x - rows.frame.x, 8), box.y - rows.frame.y
    padded = np.zeros((box.height, box.width // 8 + 1), np.uint8)
    inside = source[max(top, 0) : top + box.height, max(left, 0) : left + padded.shape[1]]
    padded[max(-top, 0) :, max(-left, 0) :][: inside.shape[0], : inside.shape[1]] = inside
    if not shift:
        return padded[:, :-1]
    return padded[:, :-1] >> np.uint8(shift) | padded[:, 1:] * np.uint8(1 << 8 - shift)
