"""A matrix as a nested list: JSON, Python, NumPy's printing or C, bare or in an assignment."""

import re
from collections.abc import Iterator

from lifewright.formats.board import Board
from lifewright.formats.lines import Lines
from lifewright.formats.matrix import BadCellError, parse_cells
from lifewright.formats.options import ReadOptions, WriteOptions
from lifewright.formats.rows_in import RowCollector
from lifewright.formats.rows_out import RowStyle, render
from lifewright.formats.titles import is_comment
from lifewright.model.errors import InputError, quoted
from lifewright.model.world import World

_CLOSING = {"[": "]", "{": "}", "(": ")"}
# A list of rows opens anywhere; a lone row only where a value can start, which tells it from the
# sizes in `board[4][3]` and from the title `Test [1]`.
_OPENING = (
    r"[\[{](?=\s*(?:[\[{(]|$|#|//|/\*))"
    r"|(?:^|(?<==))\s*\((?=\s*(?:[\[(]|$))"
    r"|(?:^|(?<=[=(]))\s*[\[{](?=\s*(?:[-+.\d\]}\"']|true|false|True|False))"
    r"|^\s*\((?=\s*\d)"
)
# A JSON object whose one value is the list.
_OBJECT_KEY = r"\{\s*\"[^\"]*\"\s*:\s*(?=\[)"
_COMMENT = r"(?:#|//)[^\n]*|/\*[^*]*(?:\*(?!/)[^*]*)*\*/"
# What closes the call, object or statement around the list: `, dtype=np.uint8)`, `}`, `;`.
_ENDING = r"(?:[\s,;)}]|[a-z_]+\s*=\s*[\w.'\"]+)*+"


def opening_in(text: str) -> int | None:
    """Where a nested list opens in a line, if it does."""
    if is_comment(text) or not any(bracket in text for bracket in _CLOSING):
        return None
    opening = re.search(_OPENING, text)
    return opening.end() - 1 if opening else None


def read(lines: Lines, options: ReadOptions, declaration: str) -> Board:
    """Read the list that opens on the next line. `declaration` is the line above, if any."""
    source = _Source(lines)
    rows = RowCollector(lines, options)
    for start, end in source.rows():
        try:
            bits = parse_cells(source.text[start:end].replace("\n", " ").replace("\t", " "))
        except BadCellError as bad:
            raise source.error(start + bad.index, bad.cause) from None
        if not bits:
            raise source.error(start - 1, "this row is empty")
        rows.add(source.line_at(start - 1), bits)
    packed = rows.finish()

    sizes = r"\[\s*(\d{0,18})\s*\]\s*\[\s*(\d{1,18})\s*\]\s*=?\s*$"
    if declared := re.search(sizes, declaration + source.text[: source.opening]):
        height, width = packed.frame.height, packed.frame.width
        if (int(declared[1] or height), int(declared[2])) != (height, width):
            cause = (
                f"declared as [{declared[1]}][{declared[2]}], but the rows make [{height}][{width}]"
            )
            raise source.error(source.opening, cause)
    return Board(World.boxed(packed))


class _Source:
    """The rest of the input as one text, with comments blanked and every position kept."""

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        first = lines.take()
        assert first is not None
        self.opening = opening_in(first.text) or 0
        parts, length, number = [first.text], len(first.text), first.number
        for line in lines:
            parts += "\n" * (line.number - number), line.text
            length, number = length + len(line.text), line.number
            lines.check_length(length, "a nested list this long")
        self.text = "".join(parts)
        if key := re.compile(_OBJECT_KEY).match(self.text, self.opening):
            self.opening = key.end()
        if "#" in self.text or "/" in self.text:
            rest = self.text[self.opening :]
            rest = re.sub(_COMMENT, lambda comment: re.sub(".", " ", comment[0]), rest)
            self.text = self.text[: self.opening] + rest
        self._counted_to, self._line_number = 0, first.number

    def line_at(self, index: int) -> int:
        """The line of a position. Asking in rising order takes one pass over the text in all."""
        self._line_number += self.text.count("\n", self._counted_to, index)
        self._line_number -= self.text.count("\n", index, self._counted_to)
        self._counted_to = index
        return self._line_number

    def error(self, index: int, cause: str) -> InputError:
        """An error at a position."""
        column = index - self.text.rfind("\n", 0, index)
        return self._lines.error(self.line_at(index), cause, column)

    def rows(self) -> Iterator[tuple[int, int]]:
        """Where the text of each row starts and ends."""
        at = self._skip(r"\s*", self.opening + 1)
        is_nested = self.text[at : at + 1] in _CLOSING
        if not is_nested:
            at = self.opening  # Rows with no list around them, as printed one at a time.
        while self.text[at : at + 1] in _CLOSING:
            end = self._skip(r"[^\[\]{}()]*", at + 1)
            self._expect_closing(at, end)
            if not is_nested and re.search(r"\S\s*[\n;]\s*\S", self.text[at + 1 : end]):
                raise self.error(at, "each row needs brackets of its own")
            yield at + 1, end
            at = self._skip(r"\s*,?\s*", end + 1)
        if is_nested:
            self._expect_closing(self.opening, at)
            at += 1
        at = self._skip(_ENDING, at)
        if at < len(self.text):
            found = self.text[at:].partition("\n")[0]
            raise self.error(at, f"expected nothing after the matrix, found {quoted(found)}")

    def _skip(self, pattern: str, index: int) -> int:
        match = re.compile(pattern).match(self.text, index)
        return match.end() if match else index

    def _expect_closing(self, opened_at: int, index: int) -> None:
        closing, found = _CLOSING[self.text[opened_at]], self.text[index : index + 1]
        if found != closing:
            instead = quoted(found) if found else "the end of the input"
            raise self.error(index, f"expected {quoted(closing)}, found {instead}")


def write(world: World, options: WriteOptions) -> Iterator[bytes]:
    """JSON on one line."""
    blocks = render(world.rows(), RowStyle("1", "0", separator=",", prefix=",[", suffix="]"))
    yield b"[" + next(blocks).removeprefix(b",")
    yield from blocks
    yield b"]\n"
