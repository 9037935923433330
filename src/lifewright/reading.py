"""Make a Pattern from a file or from text."""

import io
import os
from typing import IO, Any

from lifewright.formats import catalog
from lifewright.formats.options import ReadOptions, Symbols
from lifewright.formats.streams import opened
from lifewright.model.errors import InputError, quoted
from lifewright.model.world import Overrides
from lifewright.pattern import Pattern
from lifewright.system.files import path_text
from lifewright.system.limits import Limits


def read(
    source: str | os.PathLike[str] | IO[str] | IO[bytes],
    format: str | None = None,
    *,
    rule: str | None = None,
    grid: str | None = None,
    alive: str | None = None,
    dead: str | None = None,
) -> Pattern:
    """The pattern in a file, given as a path or open. The format is detected from the content.

    This is the file's first generation: a board's `steps` are not run. A study file must hold
    exactly one study. `rule` and `grid` replace B3/S23 and the box of the board's own size;
    `alive` and `dead` replace a board's `X` and `.`.

    >>> lw.read("examples/board.txt").advance(20).bbox
    (2, 0, 3, 4)
    """
    overrides, symbols = Overrides(rule, grid), Symbols(alive, dead)
    if hasattr(source, "read"):
        name = getattr(source, "name", None)
        return _read(
            source, name if isinstance(name, str) else "<file>", format, overrides, symbols
        )
    path = path_text(source)
    with opened(path) as file:
        return _read(file, path, format, overrides, symbols)


def parse(
    text: str,
    format: str | None = None,
    *,
    rule: str | None = None,
    grid: str | None = None,
    alive: str | None = None,
    dead: str | None = None,
) -> Pattern:
    """The pattern in a string, with the options of `read`.

    >>> lw.parse("#.#", alive="#", grid="torus", rule="b36s23")
    <Pattern: 2 alive in torus:3x1, B36/S23, generation 0>
    """
    if not isinstance(text, str):
        raise InputError(f"expected text, found {quoted(text)}")
    file = io.StringIO(text, newline="")
    return _read(file, "<text>", format, Overrides(rule, grid), Symbols(alive, dead))


def _read(
    file: Any, name: str, format: str | None, overrides: Overrides, symbols: Symbols
) -> Pattern:
    limits = Limits.chosen()

    def admit(width: int, height: int) -> None:
        limits.require_storage(overrides.grid_for(width, height))

    options = ReadOptions(limits, admit, symbols)
    _, content = catalog.read(catalog.lines_of(file, name, options), options, format)
    if not isinstance(content, list):
        return Pattern(overrides.apply(content.world))
    if len(content) != 1:
        raise InputError(
            f"{name}: holds {len(content)} studies, and a Pattern is one; "
            "`lifewright study` runs them all"
        )
    return Pattern(overrides.apply(content[0].world))
