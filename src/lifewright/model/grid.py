"""The space that cells live in, which is separate from the rule."""

import re
from typing import NamedTuple

from lifewright.model.box import Box
from lifewright.model.errors import InputError, quoted
from lifewright.model.numbers import brief, digits, parse_integer

BOX = "box"
TORUS = "torus"

_GOLLY_LETTERS = {"P": BOX, "T": TORUS}
_GRIDS_IN_WORDS = "the grids are box, torus, box:WxH and torus:WxH"


class Grid(NamedTuple):
    """A finite grid with its top left cell at (0, 0).

    Outside a box every cell is dead and stays dead. A torus joins opposite edges.
    """

    topology: str
    width: int
    height: int

    @classmethod
    def of_size(cls, width: int, height: int, wraps: bool) -> "Grid":
        """A torus if it wraps, or else a box."""
        if wraps not in (False, True):
            raise InputError(f"wrap must be True or False, not {quoted(wraps)}")
        return cls(TORUS if wraps else BOX, width, height)

    @classmethod
    def parse(cls, text: str, own_size: tuple[int, int] | None = None) -> "Grid":
        """Read `box:WxH` or `torus:WxH`. A bare `box` or `torus` takes `own_size`."""
        topology, colon, size = str(text).strip().lower().partition(":")
        if topology not in (BOX, TORUS):
            raise InputError(f"grid {quoted(text)} is not supported: {_GRIDS_IN_WORDS}")
        if colon:
            return cls(topology, *parse_size(size))
        if own_size is None:
            raise InputError(f"grid {quoted(text)} needs a size here, as in {topology}:20x10")
        return cls(topology, *own_size)

    @classmethod
    def parse_suffix(cls, suffix: str) -> "Grid":
        """Read what follows the colon in Golly's `B3/S23:T100,50`."""
        parts = re.fullmatch(r"([PT])([1-9][0-9]*)(?:,([1-9][0-9]*))?", suffix.strip().upper())
        if not parts:
            raise InputError(
                f"grid {quoted(':' + suffix)} is not supported: "
                "a rule may end in :PW,H (a box) or :TW,H (a torus)"
            )
        return cls(_GOLLY_LETTERS[parts[1]], *parse_size(f"{parts[2]}x{parts[3] or parts[2]}"))

    @property
    def wraps(self) -> bool:
        """Whether opposite edges are joined."""
        return self.topology == TORUS

    @property
    def box(self) -> Box:
        """All of the grid's cells."""
        return Box(0, 0, self.width, self.height)

    @property
    def area(self) -> int:
        """The number of cells."""
        return self.width * self.height

    def cell_at(self, x: int, y: int) -> tuple[int, int] | None:
        """The cell that stands at a position in or beside the grid, or None for the dead border."""
        if self.wraps:
            return x % self.width, y % self.height
        return (x, y) if 0 <= x < self.width and 0 <= y < self.height else None

    def in_words(self) -> str:
        """The grid as a message names it: `20x10 torus`."""
        return f"{brief(self.width)}x{brief(self.height)} {self.topology}"

    def __str__(self) -> str:
        return f"{self.topology}:{digits(self.width)}x{digits(self.height)}"


def parse_size(text: str) -> tuple[int, int]:
    """Read `WxH` as a width and a height."""
    sides = [parse_integer(side) or 0 for side in text.lower().split("x")]
    if len(sides) != 2 or min(sides) < 1:
        raise InputError(f"expected a size such as 20x10, at least 1x1, found {quoted(text)}")
    return sides[0], sides[1]
