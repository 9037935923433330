"""The space that cells live in, apart from the rule. `grid_names` reads and spells it."""

from typing import NamedTuple

from lifewright.model.box import Box
from lifewright.model.numbers import as_flag, brief

BOX, TORUS, KLEIN, CROSS, SPHERE = "box", "torus", "klein", "cross", "sphere"

# The length of a side that has no end.
ENDLESS = 0

_NOUNS = {KLEIN: "Klein bottle", CROSS: "cross-surface"}


class Seam(NamedTuple):
    """How two opposite edges are joined: reversed or not, and then slid along each other."""

    twisted: bool = False
    shift: int = 0

    def across(self, position: int, crossings: int, length: int) -> int:
        """A position along the edges after crossing them; -1 crossings is upwards or leftwards."""
        if self.twisted:
            return length - 1 - position - self.shift if crossings else position
        return position + crossings * self.shift


class Grid(NamedTuple):
    """A finite axis counts from 0, and an endless one takes every integer.

    Outside a box every cell is dead and stays dead. A torus, a Klein bottle and a cross-surface
    join opposite edges, and a sphere joins the top to the left and the bottom to the right.
    """

    topology: str
    width: int
    height: int
    top_seam: Seam = Seam()
    side_seam: Seam = Seam()

    @classmethod
    def of_size(cls, width: int, height: int, wraps: bool) -> "Grid":
        """A torus if it wraps, or else a box."""
        return cls(TORUS if as_flag(wraps, "wrap") else BOX, width, height)

    @property
    def is_finite(self) -> bool:
        """Whether both sides have an end."""
        return ENDLESS not in (self.width, self.height)

    @property
    def wraps(self) -> bool:
        """Whether opposite edges are joined straight, with no twist and no shift."""
        return self.topology == TORUS and self.top_seam == self.side_seam == Seam()

    @property
    def is_plain(self) -> bool:
        """Whether this is a box, or a torus with no shift."""
        return self.topology == BOX or self.wraps

    @property
    def box(self) -> Box:
        """All of a finite grid's cells."""
        return Box(0, 0, self.width, self.height)

    @property
    def area(self) -> int:
        """The number of cells of a finite grid."""
        return self.width * self.height

    @property
    def centre(self) -> tuple[int, int]:
        """The cell that Golly calls (0, 0)."""
        return self.width // 2, self.height // 2

    def frame(self, box: Box) -> Box:
        """The whole of each finite axis, and as much of an endless one as `box` spans."""
        x, width = (0, self.width) if self.width else (box.x, box.width)
        y, height = (0, self.height) if self.height else (box.y, box.height)
        return Box(x, y, width, height)

    def or_box(self, width: int, height: int) -> "Grid":
        """The part that a board of this size takes up: each endless side cut to its length."""
        return self._replace(width=self.width or width, height=self.height or height)

    def holds(self, box: Box | None) -> bool:
        """Whether no cell of `box` is outside."""
        return box is None or (
            self.has_cell(box.x, box.y) and self.has_cell(box.right - 1, box.bottom - 1)
        )

    def has_cell(self, x: int, y: int) -> bool:
        """Whether a position is inside."""
        return (not self.width or 0 <= x < self.width) and (not self.height or 0 <= y < self.height)

    def cell_at(self, x: int, y: int) -> tuple[int, int] | None:
        """The cell that stands at a position in or beside the grid, or None for the dead border."""
        width, height = self.width, self.height
        across, down = x // width if width else 0, y // height if height else 0
        if not across and not down:
            return x, y
        if self.topology == BOX:
            return None
        if self.topology == SPHERE:
            x, y = min(max(x, 0), width - 1), min(max(y, 0), height - 1)
            return (x, y) if across and down else (y, x)
        if down:
            x, y = self.top_seam.across(x, down, width), y % height
        if width and x // width:
            x, y = x % width, self.side_seam.across(y, x // width, height)
        return x, y % height if height else y

    def transposed(self) -> "Grid":
        """The grid with x and y swapped."""
        return Grid(self.topology, self.height, self.width, self.side_seam, self.top_seam)

    def in_words(self) -> str:
        """The grid as a message names it, with no article: `20x10 torus`."""
        if self.is_finite:
            noun = _NOUNS.get(self.topology, self.topology)
            if self.topology == TORUS and not self.wraps:
                noun = "shifted torus"
            return f"{self.box.in_words()} {noun}"
        if self == PLANE:
            return "infinite plane"
        size = f"{brief(self.width)} wide" if self.width else f"{brief(self.height)} high"
        return f"{'tube' if self.wraps else 'strip'} {size}"


PLANE = Grid(BOX, ENDLESS, ENDLESS)
