"""Tell a title, a comment or a spreadsheet's heading from the first line of data.

A line that is wrongly skipped changes the result in silence, and one that is wrongly kept gives an
error that names it. So in doubt a line is data.
"""

import re

from lifewright.formats.fields import cell_value, fields_of, is_numeric
from lifewright.formats.lines import Line, Lines

# What other programs use for cells. A row of these is data, even if they are not in force.
_USUAL_CELLS = ".XxOo*#"
# A cell whose formula failed, such as #DIV/0! or #N/A, is not a comment.
_SPREADSHEET_ERROR = r"#(?:N/A|[A-Z/0]{3,5}[!?])"
# The start of a line tells what it is, and a row can be megabytes long.
_SAMPLE = 400


def first_data_line(lines: Lines, cells: str) -> Line:
    """Pass over the titles. The line that is returned has not been taken."""
    while (line := lines.peek()) and is_title(line.text, cells):
        lines.take()
    if line is None:
        raise nothing_found(lines)
    return line


def nothing_found(lines: Lines) -> Exception:
    """The error for input that ends before any data."""
    if lines.last_number:
        return lines.error(lines.last_number, "found only text, and no board, matrix or study")
    return lines.error(1, "the input is empty")


def is_comment(text: str) -> bool:
    """Whether a line starts with `#` or `//`."""
    return text.lstrip(' \t"').startswith(("#", "//"))


def is_mostly(cells: str, text: str) -> bool:
    """Whether most of a line is cell characters. Half is enough if nothing parts them."""
    fields = fields_of(text[:_SAMPLE])
    marks = "".join(fields)
    count = sum(mark in cells for mark in marks)
    return 2 * count + (len(fields) == 1) > len(marks)


def is_title(text: str, cells: str) -> bool:
    """Whether a line above the data may be ignored. `cells` are the board's characters."""
    fields = fields_of(text[:_SAMPLE])
    marks = "".join(fields)
    if is_mostly(cells, text):
        return False
    if set(marks) <= set(_USUAL_CELLS) and set(marks) != {"#"}:
        return False
    if re.match(_SPREADSHEET_ERROR, marks):
        return False
    if is_comment(text) or re.fullmatch(r"={3,}|-{3,}", marks):
        return True
    if all(map(is_numeric, fields[:2])):
        return False
    values = sum(cell_value(field) is not None for field in fields)
    if values == len(fields) or 2 * values >= max(len(fields), 4):
        return False
    words = re.findall(r"[^\W\d_]{2,}", text[:_SAMPLE])
    return any(word.strip(cells) for word in words) or _is_heading(fields, cells)


def _is_heading(fields: list[str], cells: str) -> bool:
    """Column names too short to be words: `A,B,C`, `c1,c2`, `x,y`."""
    names = {field.lower() for field in fields}
    if len(names) < max(2, len(fields)) or not all(name[0].isalpha() for name in names):
        return False
    return "y" in names or names.isdisjoint(cells)
