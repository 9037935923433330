"""Find the first place where someone's output differs from the result. Spacing is ignored."""

import operator
from collections.abc import Iterable, Iterator

from lifewright.formats import catalog
from lifewright.formats.fields import fields_of
from lifewright.formats.lines import Line, Lines
from lifewright.formats.report import Frame
from lifewright.formats.rows_out import RowStyle, render
from lifewright.formats.source import Source
from lifewright.formats.titles import is_title
from lifewright.model.box import Box
from lifewright.model.cells import algebra
from lifewright.model.errors import InputError, quoted
from lifewright.model.numbers import brief, counted
from lifewright.model.world import World


def difference(result: World, source: Source) -> str | None:
    """How the cells of a file differ from the result's. A file that has none differs too.

    A pattern that does not say where it lies, such as an RLE from `bgolly`, may lie anywhere.
    """
    try:
        format, given = catalog.read(source)
    except InputError as error:
        return str(error)
    if isinstance(given, list):
        return f"{source.name}: this is a study file, and the result is a board"
    ours, theirs = result.cells, given.world.cells
    is_board = catalog.FORMATS[format].is_box and result.grid.is_finite
    if is_board and given.world.frame != result.frame:
        sizes = f"has {_size(given.world.frame)}, but the result has {_size(result.frame)}"
        return f"{source.name}: {sizes}"
    is_whole_grid = result.grid.is_finite and given.written == result.grid.box
    if not (is_board or given.is_placed or is_whole_grid) and ours.bbox:
        theirs = theirs.at_origin().shifted(ours.bbox.x, ours.bbox.y)
    differing = algebra.combined(ours, theirs, operator.xor)
    if differing.bbox is None:
        return None
    top_row = algebra.cropped(differing, differing.bbox._replace(height=1)).bbox
    assert top_row is not None
    x, y, _, _ = top_row
    right, wrong = ("alive", "dead") if (x, y) in ours else ("dead", "alive")
    where = f"row {y + 1}, column {x + 1}" if is_board else f"cell ({brief(x)}, {brief(y)})"
    return f"{source.name}: {where} is {wrong}, but should be {right}"


def _size(frame: Box) -> str:
    return f"{counted(frame.height, 'row')} of {counted(frame.width, 'cell')}"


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
