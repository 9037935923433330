"""Read every pattern of an input that may hold many: RLEs one after another, or apgcodes."""

from collections.abc import Iterator
from itertools import chain

from lifewright.formats import apgcode, catalog, detect
from lifewright.formats.lines import Line, Lines
from lifewright.formats.markup import pieces
from lifewright.formats.rle import syntax
from lifewright.formats.source import Source
from lifewright.model.world import World


def read_all(source: Source, format: str | None = None) -> Iterator[tuple[int, World]]:
    """Each pattern under the chosen rule and grid, with the number of its first line."""
    if format is None and not source.binary_format:
        format = detect.pattern_format(source.lines, source.options.symbols)
    if format in ("rle", "apgcode"):
        parts = _rles(source.lines) if format == "rle" else _codes(source.lines)
        for part in parts:
            start = next((number for number, text in part if text.strip()), 1)
            yield start, catalog.read_one(source.part(part), format)[1].world
        return
    content = catalog.read(source, None if format == "classic" else format)[1]
    if isinstance(content, list):
        yield from ((1, source.options.overrides.apply(study.world)) for study in content)
    else:
        yield 1, source.options.overrides.apply(content.world, content.written)


def _codes(lines: Lines) -> Iterator[list[Line]]:
    found = (line for line in lines if not line.text.lstrip().startswith("#"))
    first = next(found, Line(1, ""))
    # What is not a code is an error, unless it is a title.
    is_title = not any(apgcode.looks_like(piece.strip()) for piece in pieces(first.text))
    first = next(found, first) if is_title else first
    return ([line] for line in chain([first], found) if any(pieces(line.text)) or line is first)


def _rles(lines: Lines) -> Iterator[list[Line]]:
    """A pattern ends at its `!`, or at another header. Words after the last one are left out."""
    part: list[Line] = []
    has_begun, is_first = False, True
    for line in lines.with_blanks():
        text = " ".join(pieces(line.text, ("#",))).strip()
        is_header = syntax.header_in(text) is not None
        if is_header and has_begun:
            yield part
            part, has_begun = [], False
        part.append(line)
        if text.startswith("#"):
            continue
        is_cells = syntax.starts_body(text) or ("$" in text and " " not in text)
        has_begun = has_begun or is_header or is_cells
        if has_begun and "!" in text:
            yield part
            part, has_begun, is_first = [], False, False
    if has_begun or is_first:
        yield part or [Line(1, "")]
