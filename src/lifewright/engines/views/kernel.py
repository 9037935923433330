"""Kernel source: measure and shade packed rows, with the entry points of the engines' own views.

Rows are read seven bytes at a time, since a word that starts at any bit of a byte has that many.
"""

import lifewright.engines.hashlife.view_kernel
import lifewright.engines.tiles.view_kernel  # noqa: F401
from lifewright.engines.views.bits import LONGEST_SHIFT, add_to, bit_length, shade_of, widen
from lifewright.native.operations import (
    count_bits,
    entry,
    load_word,
    lowest_bit,
    step,
    store_byte,
)

BYTES = 7
IN_EACH_BYTE = 0x01010101010101


@step
def counts_of_bytes(rows: int, stride: int, height: int, shift: int, columns: int) -> int:
    """In each byte, how many cells that byte of some rows has in these columns."""
    counts = 0
    for row in range(height):
        cells = load_word(rows, row * stride) >> shift & columns * IN_EACH_BYTE
        twos = cells - (cells >> 1 & 0x55 * IN_EACH_BYTE)
        fours = (twos & 0x33 * IN_EACH_BYTE) + (twos >> 2 & 0x33 * IN_EACH_BYTE)
        counts += fours + (fours >> 4) & 0x0F * IN_EACH_BYTE
    return counts


@entry
def shade_rows(
    rows: int, stride: int, shift: int, width: int, height: int, level: int, shades: int, pitch: int
) -> None:
    """Shade pixels that are no wider than a byte. The first starts `shift` bits into the rows."""
    side, in_byte = 1 << level, 8 >> level
    for y in range(height):
        for byte in range(0, width * side + 7 >> 3, BYTES):
            source = rows + y * side * stride + byte
            for place in range(in_byte):
                counts = counts_of_bytes(
                    source, stride, side, shift + place * side, (1 << side) - 1
                )
                x = byte * in_byte + place
                while counts and x < width:
                    store_byte(shades, y * pitch + x, shade_of(counts & 0xFF, 2 * level))
                    counts, x = counts >> 8, x + in_byte


@entry
def count_rows(
    rows: int,
    stride: int,
    shift: int,
    width: int,
    height: int,
    sums: int,
    pitch: int,
    level: int,
    left: int,
    top: int,
) -> None:
    """Add squares of 8x8 to the counts of larger pixels. The first is at cell (left, top)."""
    for y in range(height):
        target = sums + (top + 8 * y >> level) * pitch
        for first in range(0, width, BYTES):
            counts, x = (
                counts_of_bytes(rows + 8 * y * stride + first, stride, 8, shift, 0xFF),
                first,
            )
            while counts and x < width:
                add_to(target + 8 * (left + 8 * x >> level), counts & 0xFF)
                counts, x = counts >> 8, x + 1


@entry
def shade_counts(
    sums: int, stride: int, width: int, height: int, level: int, shades: int, pitch: int
) -> None:
    """Shade pixels by their counts."""
    shift = min(2 * level, LONGEST_SHIFT)
    for y in range(height):
        source, target = sums + y * stride, shades + y * pitch
        for x in range(width):
            store_byte(target, x, shade_of(load_word(source, 8 * x), shift))


@entry
def measure_rows(rows: int, stride: int, height: int, top: int, edges: int) -> int:
    """The population of rows whose first is row `top`. The edges are widened to hold them."""
    population, last = 0, (stride - 1) & ~7
    in_last = -1 if stride - last == 8 else (1 << 8 * (stride - last)) - 1
    for y in range(height):
        row = rows + y * stride
        tail = load_word(row, last) & in_last
        count = count_bits(tail)
        for word in range(last >> 3):
            count += count_bits(load_word(row, 8 * word))
        if count:
            west, east, cells = 0, last, tail
            while not load_word(row, west):
                west += 8
            while not cells:
                east -= 8
                cells = load_word(row, east)
            left = 8 * west + lowest_bit(load_word(row, west))
            widen(edges, left, top + y, 8 * east + bit_length(cells), top + y + 1)
            population += count
    return population
