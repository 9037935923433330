"""The formats by name and by extension, and the one way in to reading and writing them."""

import os
from collections.abc import Callable, Iterator
from typing import IO, Any

from lifewright.formats import board, matrix, nested, study
from lifewright.formats.board import Board
from lifewright.formats.detect import detect, pass_titles
from lifewright.formats.lines import Lines
from lifewright.formats.options import ReadOptions, WriteOptions
from lifewright.formats.streams import text_blocks
from lifewright.formats.study import Study
from lifewright.model.errors import InputError, quoted
from lifewright.model.world import World

_WRITERS: dict[str, Callable[[World, WriteOptions], Iterator[bytes]]] = {
    "board": board.write,
    "matrix": matrix.write,
    "json": nested.write,
    "csv": matrix.write_csv,
    "study": study.write,
}
FORMATS = tuple(_WRITERS)

# Well-known formats that are not written. A board under such a name would mislead other programs.
_OTHER_EXTENSIONS = {"rle", "cells", "lif", "life", "mc", "apgcode", "npy", "pbm", "png"}


def lines_of(file: IO[Any], name: str, options: ReadOptions) -> Lines:
    """The lines of an open file, binary or text."""
    return Lines(text_blocks(file, name), name, options.limits, options.symbols.padding)


def read(
    lines: Lines, options: ReadOptions, format: str | None = None
) -> tuple[str, Board | list[Study]]:
    """The format that the content is in (`board`, `matrix` or `study`), and the content."""
    is_named = format is not None
    if format is not None:
        check_name(format)
    if format not in ("board", "study"):
        if pass_titles(lines, options.symbols):
            return "matrix", nested.read(lines, options)
        format = "matrix" if format else detect(lines, options.symbols)
    if format == "study":
        return format, study.read(lines, options, may_be_empty=is_named)
    return format, (board.read if format == "board" else matrix.read)(lines, options)


def write(world: World, format: str, options: WriteOptions) -> Iterator[bytes]:
    """A world in a format, as blocks of bytes."""
    check_write(format, options)
    return _WRITERS[format](world, options)


def check_write(format: str, options: WriteOptions) -> None:
    """Refuse a format, or an option that the format has no use for."""
    check_name(format)
    if options.header and format != "board":
        raise InputError(f"only a board has a header, and the output format is {format}")
    if options.symbols.are_chosen and format != "board":
        raise InputError(f"the {format} format has no use for other live and dead characters")
    options.symbols.or_else(board.ALIVE, board.DEAD)


def format_of_path(path: str) -> str | None:
    """The format that a file name's extension stands for, if any."""
    extension = os.path.splitext(path.lower().removesuffix(".gz"))[1][1:]
    if extension in _OTHER_EXTENSIONS:
        raise InputError(f"{path}: cannot write .{extension}; the formats are {', '.join(FORMATS)}")
    return extension if extension in FORMATS else None


def check_name(format: str) -> None:
    """Refuse a format that does not exist."""
    if format not in FORMATS:
        raise InputError(f"unknown format {quoted(format)}; choose from {', '.join(FORMATS)}")
