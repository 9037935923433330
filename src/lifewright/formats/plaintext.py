"""Plaintext, `.cells`: comments after `!`, and rows of `.` and `O`. An empty line is a row."""

import re
from collections.abc import Iterator

from lifewright.formats.document import Document
from lifewright.formats.lines import LINE_BYTES, Line, Lines
from lifewright.formats.markup import pattern_lines
from lifewright.formats.options import ReadOptions, WriteOptions
from lifewright.formats.remarks import SECOND_PATTERN, Remarks, encoded, labelled_lines
from lifewright.formats.rows_out import RowStyle, render
from lifewright.model.box import Box
from lifewright.model.cells.base import Cells
from lifewright.model.cells.packed import PackedRows, packed_bytes, spans_of
from lifewright.model.cells.runs import RUN_BYTES, from_runs
from lifewright.model.errors import quoted
from lifewright.model.world import World

_TO_DIGITS = str.maketrans("Oo*Xx. ", "1111100")


def read(lines: Lines, options: ReadOptions) -> Document:
    """Read rows of any length."""
    remarks = Remarks(lines, options.overrides)
    rows: list[Line] = []
    for line in pattern_lines(lines, "!"):
        text = line.text.strip()
        if (
            text.lower().startswith("!name:")
            and remarks.notes.name
            and any(row.text for row in rows)
        ):
            lines.warn(line.number, SECOND_PATTERN)
            break
        if text.startswith("!"):
            remarks.add_labelled(text[1:])
        elif rows or not re.match(r"#+\s*[^\W_]|#$", text):
            rows.append(line)
            held = 2 * lines.characters_read + LINE_BYTES * len(rows)
            lines.check_length(held, "a pattern this long", bytes_each=1)
    while rows and not rows[-1].text:
        rows.pop()
    # Spaces are dead cells in a drawing that has no dots, and only layout in one that has.
    indent = None
    if not any("." in row.text for row in rows):
        indent = min((len(text) - len(text.lstrip()) for _, text in rows if text), default=0)
    frame = Box(0, 0, 0, len(rows))
    bits = []
    for row in rows:
        digits = _digits(lines, row, indent)
        frame = frame._replace(width=max(frame.width, len(digits)))
        bits.append(int(digits[::-1] or "0", 2))
    return Document(remarks.world(_cells(frame, bits)), written=frame if frame.width else None)


def _digits(lines: Lines, row: Line, indent: int | None) -> str:
    text = row.text.lstrip() if indent is None else row.text[indent:]
    skipped, strays = len(row.text) - len(text), "[^.Oo*Xx ]"
    if indent is None and not text[1::2].strip():
        text = text.replace("\t", " ")
    elif indent is None:
        strays = "[^.Oo*Xx]"  # In `.O. O` the space may be a cell or not.
    if stray := re.search(strays, text):
        cause = f"expected '.' or 'O', found {quoted(stray[0])}"
        raise lines.error(row.number, cause, column=skipped + stray.start() + 1)
    return (text.replace(" ", "") if indent is None else text).translate(_TO_DIGITS)


def _cells(frame: Box, rows: list[int]) -> Cells:
    if 0 < packed_bytes(frame) <= RUN_BYTES * sum(row.bit_count() for row in rows):
        return PackedRows.from_rows(frame, rows)
    return from_runs((y, *span) for y, row in enumerate(rows) for span in spans_of(row))


def write(world: World, options: WriteOptions) -> Iterator[bytes]:
    """The whole frame. Only `O` is alive to Golly, and with no `O` a `!` tells it from a board."""
    comments = list(labelled_lines(world.notes, "!"))
    yield encoded(comments if comments or world.cells.population else ["!"])
    yield from render(world.rows(), RowStyle("O", "."))
