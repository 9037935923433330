"""Read and write many rows of ASCII text at once with NumPy. Imported only for large boards.

Reading here never reports an error. It takes the lines that differ from a known good one only in
their cells, and leaves the first that does not to the line-by-line reader.
"""

from collections.abc import Iterator

import numpy as np

from lifewright.model.cells import PackedRows, rows_per_block


class RowTemplate:
    """The shape of one line: which characters are cells, and what all the others are."""

    def __init__(self, line: str, alive: str, dead: str) -> None:
        self._alive = ord(alive)
        self._all_dead = np.frombuffer(f"{line.replace(alive, dead)}\n".encode(), np.uint8)
        self._is_cell = self._all_dead == ord(dead)
        columns = np.flatnonzero(self._is_cell)
        gap = int(columns[1] - columns[0]) if len(columns) > 1 else 1
        is_even = (np.diff(columns) == gap).all()
        self._columns = slice(columns[0], columns[-1] + 1, gap) if is_even else columns

    @classmethod
    def of(cls, line: str, width: int, alive: str, dead: str, padding: str) -> "RowTemplate | None":
        """The template of a line that holds `width` cells of one character each, if it does."""
        alive, dead = max(alive, key=line.count), max(dead, key=line.count)
        is_plain = (line + alive + dead).isascii() and not line.strip(alive + dead + padding)
        if is_plain and line.count(alive) + line.count(dead) == width:
            return cls(line, alive, dead)
        return None

    def pack(self, text: str, most: int | None) -> bytes:
        """The packed rows of the leading lines of `text` that fit, and at most `most` of them."""
        length = len(self._all_dead)
        if not text.isascii():
            return b""
        characters = np.frombuffer(text.encode(), np.uint8, len(text) // length * length)
        lines = characters.reshape(-1, length)[:most]
        alive = lines == self._alive
        alive &= self._is_cell
        fits = lines == self._all_dead
        fits |= alive
        count = len(lines) if fits.all() else int(fits.all(axis=1).argmin())
        cells = np.ascontiguousarray(alive[:count, self._columns])
        return np.packbits(cells, axis=1, bitorder="little").tobytes()


def render(
    rows: PackedRows, alive: str, dead: str, separator: str, prefix: str, suffix: str
) -> Iterator[bytes]:
    """The same text as `rows_out.render` gives."""
    width = rows.frame.width
    line = np.frombuffer((prefix + separator.join(dead * width) + suffix).encode(), np.uint8)
    text = np.tile(line, (rows_per_block(width), 1))
    cells = text[:, len(prefix) : len(line) - len(suffix) : 1 + len(separator)]
    for block in rows.blocks():
        packed = np.frombuffer(block, np.uint8).reshape(-1, rows.stride)
        bits = np.unpackbits(packed, axis=1, count=width, bitorder="little")
        bits *= np.uint8(ord(alive) ^ ord(dead))
        np.bitwise_xor(bits, np.uint8(ord(dead)), out=cells[: len(bits)])
        yield text[: len(bits)].tobytes()
