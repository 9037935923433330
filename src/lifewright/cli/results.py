"""What `run` gives of a generation: its cells, its figures, or both; once, or as a series."""

import os
import sys
from collections.abc import Iterator, Sequence

from lifewright.cli.console import STANDARD_STREAM, emit, is_terminal
from lifewright.formats.options import WriteOptions
from lifewright.model.numbers import digits
from lifewright.pattern import Pattern
from lifewright.system.files import is_stream
from lifewright.universe import Universe
from lifewright.writing import blocks_of


class Results:
    """`output` is None if no cells are wanted. In a series, files are numbered up to `last`."""

    def __init__(
        self, output: str | None, format: str, options: WriteOptions, stats: bool, last: int | None
    ) -> None:
        self._output, self._format, self._options = output, format, options
        self._stats, self._last = stats, last
        self._is_first = True

    @property
    def scroll_past(self) -> bool:
        """Whether a series is printed on the terminal, where a progress bar would garble it."""
        is_printed = self._stats or self._output == STANDARD_STREAM
        return self._last is not None and is_printed and is_terminal(sys.stdout)

    def write(self, universe: Universe) -> Pattern:
        """Give out the current generation, and return it."""
        pattern = universe.pattern
        if self._output is not None:
            path = self._output
            if self._last is not None and path != STANDARD_STREAM and not is_stream(path):
                path = numbered(path, pattern.generation, self._last)
            elif not self._is_first:
                emit(path, [b"\n"])
            emit(path, blocks_of(pattern._world, self._format, self._options))
            self._options = self._options._replace(warns=False)  # Once is enough.
        if self._stats:
            figures = pattern.generation, pattern.population, pattern.bbox
            line = statistics(
                *figures, pattern.rule, pattern.grid, universe.engine, universe.seconds
            )
            emit(STANDARD_STREAM, [line])
        self._is_first = False
        return pattern


def stops(first: int, now: int, goal: int, every: int | None) -> Iterator[int]:
    """The generations to give out from `now` on: the last, after every nth from the first."""
    if every:
        yield from range(now + (first - now) % every, goal, every)
    yield goal


def numbered(path: str, generation: int, last: int) -> str:
    """`out.rle.gz` as `out-0030.rle.gz`, with enough zeros for the names to sort."""
    zipped = path[-3:] if path.lower().endswith(".gz") else ""
    stem, extension = os.path.splitext(path.removesuffix(zipped))
    return f"{stem}-{digits(generation).zfill(len(digits(last)))}{extension}{zipped}"


def statistics(
    generation: int,
    population: int,
    bbox: Sequence[int] | None,
    rule: str,
    grid: str,
    engine: str,
    seconds: float,
) -> bytes:
    """The line that `--stats` prints."""
    # The json module cannot print an integer past Python's limit on digits. No text needs escaping.
    fields = {
        "generation": digits(generation),
        "population": digits(population),
        "bbox": f"[{', '.join(map(digits, bbox))}]" if bbox else "null",
        "rule": f'"{rule}"',
        "grid": f'"{grid}"',
        "engine": f'"{engine}"',
        "seconds": repr(round(seconds, 6)),
    }
    return ("{" + ", ".join(f'"{key}": {value}' for key, value in fields.items()) + "}\n").encode()
