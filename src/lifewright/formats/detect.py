"""Work out the format of a text from its content.

The three formats overlap at first sight: `1 1 1` starts a board or a matrix, and `1 1` a matrix or
a study. The lines that follow decide. What is left is a broken file, and then the aim is to pick
the reader whose message will make sense.
"""

from lifewright.formats import board, nested
from lifewright.formats.fields import cell_value, fields_of, is_numeric
from lifewright.formats.lines import Line, Lines
from lifewright.formats.options import Symbols
from lifewright.formats.titles import is_mostly, is_title, nothing_found

# Four fields tell a longer row from a header or a size.
_FIELDS_THAT_MATTER = 4


def pass_titles(lines: Lines, symbols: Symbols) -> tuple[bool, str]:
    """Go to the data. Returns whether it opens with a bracket, and the last title."""
    cells, title = "".join(board.spellings(symbols)), ""
    while line := lines.peek():
        if nested.opening_in(line.text) is not None and set(cells).isdisjoint("[{("):
            return True, title
        if not is_title(line.text, cells):
            return False, title
        title = line.text
        lines.take()
    raise nothing_found(lines)


def detect(lines: Lines, symbols: Symbols) -> str:
    """`board`, `matrix` or `study`, for lines without brackets whose titles have been passed."""
    cells = "".join(board.spellings(symbols))
    first, second, third = (_fields(lines.peek(index)) for index in range(3))
    if not first or not (is_numeric(first[0]) or cell_value(first[0])):
        return "matrix" if _is_matrix_row(second or first[1:]) else "board"
    if len(first) == 2 and len(second) == 1 and is_numeric(second[0]):
        is_ragged_matrix = _is_matrix_row(first + second) and len(third) != 1
        return "matrix" if is_ragged_matrix or "0" in first else "study"
    if is_mostly(cells, " ".join(second or first)):
        return "board"
    if len(first) == 3 and not _is_matrix_row(first) and not _is_matrix_row(second[1:]):
        return "board"
    if len(first) == 3 and not any(map(cell_value, first[:2])):
        return "board"
    if len(first) == 2 and not (_is_matrix_row(first) or _is_matrix_row(second)):
        return "study"
    return "matrix"


def _fields(line: Line | None) -> list[str]:
    return fields_of(line.text, _FIELDS_THAT_MATTER)[:_FIELDS_THAT_MATTER] if line else []


def _is_matrix_row(fields: list[str]) -> bool:
    return bool(fields) and all(cell_value(field) or not field.strip("01") for field in fields)
