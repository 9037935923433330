"""Find an RLE among comments and prose, read it, and put it where Golly would."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from lifewright.formats import markup
from lifewright.formats.document import Document
from lifewright.formats.lines import Line, Lines
from lifewright.formats.options import ReadOptions
from lifewright.formats.remarks import Remarks
from lifewright.formats.rle import syntax
from lifewright.formats.rle.body import Body
from lifewright.formats.rle.decoding import decode
from lifewright.formats.titles import is_mostly
from lifewright.model.box import Box
from lifewright.model.errors import InputError, quoted
from lifewright.model.numbers import brief, counted
from lifewright.model.rule_strings import RuleString

# The most words in a rule's name, as in `Life without Death`.
_RULE_WORDS = 4
# Past this, plain lines of cells are taken a block at a time.
_BLOCKS_FROM_CHARACTERS = 1 << 16


class _Piece(NamedTuple):
    """Stripped text on a line, and where it starts."""

    number: int
    text: str
    indent: int = 0
    follows_tag: bool = False

    @property
    def line(self) -> Line:
        return Line(self.number, self.text)


def read(lines: Lines, options: ReadOptions) -> Document:
    """Read the first pattern in the text."""
    reader = _Reader(lines, options)
    reader.read_body(reader.read_start())
    return reader.document()


def _pieces(lines: Lines) -> Iterator[_Piece]:
    for number, text in lines.with_blanks():
        for index, piece in enumerate(markup.pieces(text)):
            stripped = piece.strip()
            yield _Piece(number, stripped, max(0, text.find(stripped)), index > 0)


class _Reader:
    def __init__(self, lines: Lines, options: ReadOptions) -> None:
        self._lines, self._limits = lines, options.limits
        self._pieces = _pieces(lines)
        self._remarks, self._body = Remarks(lines, options.overrides), Body(lines)
        self._size: tuple[int, int] | None = None
        self._position: tuple[int, int] | None = None
        self._is_in_prose = self._is_closed = False
        self._last_number = 1  # Of the header, or of the last line of cells.

    def read_start(self) -> list[_Piece]:
        """Read up to the body, and return as much of it as had to be looked at."""
        before: list[_Piece] = []
        for piece in self._pieces:
            if header := syntax.header_in(piece.text):
                self._read_comments([*before, piece._replace(text="")], header.has_rule)
                return self._read_header(piece, header)
            before.append(piece)
            self._lines.check_length(self._lines.characters_read, "an RLE this long")
            # Prose above a header may look like cells. Only a long body is taken on trust.
            if len(before) > 100 and syntax.starts_body(piece.text):
                break
        start = self._start_of_body(before)
        self._read_comments([*before[:start], before[start]._replace(text="")], has_rule=False)
        return before[start:]

    def _start_of_body(self, pieces: list[_Piece]) -> int:
        texts = [piece.text for piece in pieces]
        sure = (index for index, text in enumerate(texts) if syntax.starts_body(text))
        likely = (index for index, text in enumerate(texts) if text and syntax.is_body_line(text))
        start = next(chain(sure, likely), None)
        if start is None:
            cause = "found no RLE: no 'x = ..., y = ...' line, and no cells such as 'bo$2bo$3o!'"
            raise self._lines.error(pieces[-1].number if pieces else 1, cause)
        for index in reversed(range(start)):
            if pieces[index + 1].follows_tag or syntax.resembles_header(texts[index]):
                break
            if texts[index] and not texts[index].startswith("#"):
                if not syntax.is_body_line(texts[index]) and not _is_damaged_body(texts[index]):
                    break
                start = index
        for number, text, _, _ in pieces[:start]:
            if not text.startswith("#") and syntax.resembles_header(text):
                cause = (
                    f"expected a header such as 'x = 3, y = 3, rule = B3/S23', found {quoted(text)}"
                )
                raise self._lines.error(number, cause)
        return start

    def _read_comments(self, pieces: list[_Piece], has_rule: bool) -> None:
        tags = [index for index, piece in enumerate(pieces) if piece.follows_tag]
        self._is_in_prose = bool(tags)
        is_first = True
        for piece in pieces[tags[-1] if tags else 0 :]:
            if piece.text.upper().startswith("#CXRLE"):
                self._read_extension(piece.line, is_first)
            elif piece.text.startswith("#"):
                is_first = False
                self._read_comment(piece.line, has_rule)
            elif piece.text:
                self._is_in_prose = True

    def _read_comment(self, line: Line, has_rule: bool) -> None:
        if re.fullmatch(r"#[RrPp]\s+[-+]?\d+\s+[-+]?\d+", line.text):
            return  # A position from before Golly, which ignores it.
        if not re.match(r"#[Rr]\s", line.text):
            self._remarks.add_lettered(line.text)
        elif not has_rule:
            self._remarks.set_rule(line.number, line.text[2:].strip())

    def _read_extension(self, line: Line, is_first: bool) -> None:
        if not is_first:
            self._lines.warn(line.number, "ignored, as in Golly: #CXRLE must be the first comment")
            return
        fields = re.sub(r"\s*([=,])\s*", r"\1", line.text).split()[1:]
        for key, _, value in (field.partition("=") for field in fields):
            if key.lower() == "pos":
                x, _, y = value.partition(",")
                what = "a position such as Pos=-5,2"
                self._position = (
                    self._remarks.integer(line, x, what),
                    self._remarks.integer(line, y, what),
                )
            elif key.lower() == "gen":
                digits, what = value.replace(",", ""), "a generation such as Gen=70"
                self._remarks.generation = self._remarks.integer(line, digits, what, least=0)

    def _read_header(self, piece: _Piece, header: syntax.Header) -> list[_Piece]:
        self._last_number = piece.number
        width, height = (self._remarks.integer(piece.line, side, "a size") for side in header[:2])
        self._size, cells = (width, height), header.rest
        if header.has_rule:
            rule, cells = _rule_and_cells(header.rest)
            self._remarks.set_rule(piece.number, rule)
        indent = piece.indent + len(piece.text) - len(cells)
        return [_Piece(piece.number, cells, indent)] if cells else []

    def read_body(self, start: list[_Piece]) -> None:
        """Read the cells, and what follows them."""
        pieces, follows_blank, next_try = chain(start, self._pieces), False, _BLOCKS_FROM_CHARACTERS
        last_of_start = start[-1].number if start else 0
        for piece in pieces:
            cells, end, after = piece.text.partition("!")
            if piece.text.startswith("#"):
                self._read_comment(piece.line, has_rule=True)
                continue
            is_prose = follows_blank and " " in cells and self._body.stray_in(cells)
            if syntax.header_in(piece.text) or (
                self._body.size and (piece.follows_tag or is_prose)
            ):
                self._is_in_prose = True
                self._read_end(chain([piece], pieces))
                return
            if piece.text:
                self._body.add_line(Line(piece.number, cells), piece.indent)
                self._last_number = piece.number
            if end:
                self._is_closed = True
                self._read_end(chain([piece._replace(text=after.strip())], pieces))
                return
            follows_blank = not piece.text
            is_whole_line = piece.number > last_of_start and cells == self._lines.last_text.strip()
            if is_whole_line and self._body.size and self._lines.characters_read > next_try:
                if self._body.add_plain_lines():
                    self._last_number = self._lines.last_number
                next_try = self._lines.characters_read  # At most one try for each block of text.

    def _read_end(self, pieces: Iterator[_Piece]) -> None:
        """What follows a pattern in a file of its own is more comment."""
        after: list[str] = []
        for piece in pieces:
            if syntax.header_in(piece.text):
                self._lines.warn(piece.number, "ignored: only the first pattern in a file is read")
                return
            self._is_in_prose = self._is_in_prose or piece.follows_tag
            after.append(piece.text)
            self._lines.check_length(self._lines.characters_read, "an RLE this long", bytes_each=2)
        for text in "\n".join(after).strip().split("\n") if any(after) else ():
            if text.startswith("#") and not self._is_in_prose:
                self._remarks.add_lettered(text)
            elif not self._is_in_prose:
                self._remarks.add_comment(text)

    def document(self) -> Document:
        """The pattern that has been read."""
        body, what = self._body, f"{self._lines.name}: this pattern"
        meanings = body.meanings(self._remarks)
        if body.ends_in_count():
            cause = "a count has no 'b', 'o' or '$' after it; the file may be cut short"
            raise self._lines.error(self._last_number, cause)
        if not self._is_closed and self._size:
            every_cell = {letter: tag and "o" for letter, tag in meanings.items()}
            self._check_whole(decode(body, every_cell, self._limits, what).bbox, *self._size)
        if found := body.has(" \t") and body.find(r"[0-9][ \t]+[^\s]"):
            self._lines.warn(found.number, f"{quoted(found.text)} is read without its space")
        cells = decode(body, meanings, self._limits, what)

        x, y = self._corner()
        world = self._remarks.world(cells.shifted(x, y), has_walls=body.has_walls)
        written = None
        if self._size and min(self._size) > 0:
            written = Box(x, y, *self._size).shifted(*world.grid.centre)
        return Document(world, written=written, is_placed=self._position is not None)

    def _check_whole(self, reached: Box | None, width: int, height: int) -> None:
        rows, columns = (reached.bottom, reached.right) if reached else (0, 0)
        for count, announced, noun in (rows, height, "row"), (columns, width, "column"):
            if count < announced:
                raise self._lines.error(
                    self._last_number,
                    f"the pattern is cut short: it has no '!', and only {brief(count)} of the "
                    f"{counted(announced, noun)} that its header announces",
                )

    def _corner(self) -> tuple[int, int]:
        """Where the written rectangle starts, in Golly's coordinates."""
        grid = self._remarks.grid
        if self._position or not self._size or not (grid.width or grid.height):
            return self._position or (0, 0)
        width, height = self._size
        if width <= 0 or height <= 0 or not grid.holds(Box(0, 0, width, height)):
            width, height = grid.width, grid.height
        return -(width // 2), -(height // 2)


def _is_damaged_body(text: str) -> bool:
    """Whether a line above sure cells is too like them to be passed over as prose."""
    return bool(re.search(r"[0-9$]", text)) and is_mostly("0123456789boBO$", text)


def _rule_and_cells(text: str) -> tuple[str, str]:
    """Part a rule from cells that follow it on a line whose line ends have been lost."""
    if "$" not in text and "!" not in text:
        return text.rstrip(" \t,;"), ""
    ends = [word.end() for word in re.finditer(r"[^\s]+", text[:400])][:_RULE_WORDS]
    for end in reversed(ends):
        try:
            RuleString.parse(text[:end])
        except InputError:
            continue
        return text[:end], text[end:].lstrip()
    return text[: ends[0]], text[ends[0] :].lstrip()
