"""Find the first place where someone's output differs from the result. Spacing is ignored."""

from collections.abc import Iterable, Iterator

from lifewright.formats import catalog
from lifewright.formats.fields import fields_of
from lifewright.formats.lines import Line, Lines
from lifewright.formats.options import ReadOptions
from lifewright.formats.report import Frame
from lifewright.formats.rows_out import RowStyle, render
from lifewright.formats.titles import is_title
from lifewright.model.cells import PackedRows
from lifewright.model.errors import InputError, quoted
from lifewright.model.numbers import counted


def board_difference(result: PackedRows, lines: Lines, options: ReadOptions) -> str | None:
    """How a board or matrix differs from the result. A file that is neither differs too."""
    try:
        _, content = catalog.read(lines, options)
    except InputError as error:
        return str(error)
    if isinstance(content, list):
        return f"{lines.name}: this is a study file, and the result is a board"
    given = content.world.rows()
    if given.frame != result.frame:
        return f"{lines.name}: has {_size(given)}, but the result has {_size(result)}"
    for y in range(result.frame.height):
        if differing := given.row(y) ^ result.row(y):
            x = (differing & -differing).bit_length() - 1
            right, wrong = ("alive", "dead") if result.row(y) >> x & 1 else ("dead", "alive")
            return f"{lines.name}: row {y + 1}, column {x + 1} is {wrong}, but should be {right}"
    return None


def _size(rows: PackedRows) -> str:
    return f"{counted(rows.frame.height, 'row')} of {counted(rows.frame.width, 'cell')}"


class ReportCheck:
    """Compares a report with the frames as they stream past."""

    def __init__(self, lines: Lines, style: RowStyle) -> None:
        self.difference: str | None = None
        self._lines, self._style = lines, style

    def watch(self, frames: Iterable[Frame]) -> Iterator[Frame]:
        """The same frames. Once they have ended, `difference` holds the verdict."""
        while (line := self._lines.peek()) and self._is_title(line):
            self._lines.take()
        for frame in frames:
            self.difference = self.difference or self._compare(frame)
            yield frame
        if not self.difference and (line := self._lines.take()):
            self.difference = self._at(line, f"the report should end before {quoted(line.text)}")

    def _is_title(self, line: Line) -> bool:
        is_heading = self._squeezed(line.text).lower().startswith(("study", "initial", "generat"))
        return not is_heading and is_title(line.text, self._style.alive + self._style.dead)

    def _compare(self, frame: Frame) -> str | None:
        where = f"study {frame.study}, generation {frame.generation}"
        for heading in frame.headings():
            line = self._lines.take()
            if line is None or self._squeezed(line.text) != self._squeezed(heading):
                found = quoted(line.text.strip()) if line else "the end of the file"
                return self._at(line, f"{where}: expected {quoted(heading)}, found {found}")
        blocks = render(frame.rows, self._style)
        for number, row in enumerate((r for b in blocks for r in b.decode().splitlines()), 1):
            line = self._lines.take()
            if line is None:
                return self._at(line, f"{where}: the file ends before row {number}")
            if cause := _row_difference(self._squeezed(line.text), row):
                return self._at(line, f"{where}, row {number}{cause}")
        return None

    def _squeezed(self, text: str) -> str:
        cells = self._style.alive + self._style.dead
        if fields_of(cells) == [cells]:
            return "".join(fields_of(text))
        return text  # A cell character is a space or a comma, so spacing matters.

    def _at(self, line: Line | None, cause: str) -> str:
        return str(self._lines.error(line.number if line else self._lines.last_number or 1, cause))


def _row_difference(given: str, right: str) -> str | None:
    if given == right:
        return None
    for column, (found, expected) in enumerate(zip(given, right, strict=False), 1):
        if found != expected:
            return f", column {column} is {quoted(found)}, but should be {quoted(expected)}"
    return f" has {counted(len(given), 'cell')}, but should have {len(right)}"
