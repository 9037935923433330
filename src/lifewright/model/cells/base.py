"""What every form of cells offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Self, TypeAlias, TypeVar

from lifewright.model.box import Box

if TYPE_CHECKING:
    from lifewright.model.cells.packed import PackedRows

# Live cells side by side: their row, the first column, and the column past the last.
Run: TypeAlias = tuple[int, int, int]

Form = TypeVar("Form", bound="Cells")
Summary = TypeVar("Summary")

_HASHED_SIDE = 256


class Cells(ABC):
    """Live cells and their positions. Equality does not depend on how they are stored."""

    @property
    @abstractmethod
    def population(self) -> int:
        """The number of live cells."""

    @property
    @abstractmethod
    def bbox(self) -> Box | None:
        """The smallest box around the live cells, or None if there are none."""

    @property
    @abstractmethod
    def nbytes(self) -> int:
        """About how much memory this form takes."""

    @abstractmethod
    def window(self, box: Box) -> "PackedRows":
        """The cells inside `box`, framed by it."""

    @abstractmethod
    def shifted(self, dx: int, dy: int) -> "Cells":
        """The same cells, moved."""

    @abstractmethod
    def runs(self) -> Iterator[Run]:
        """The runs in reading order. No two of them touch in a row."""

    def measured(self, population: int, bbox: Box | None = None) -> Self:
        """These cells, told by their maker what every form would otherwise work out and cache."""
        vars(self).update({"population": population} | ({"bbox": bbox} if bbox else {}))
        return self

    def derived(self, make: Callable[[Self], Summary]) -> Summary:
        """What a function makes of these cells, which is worked out once and kept with them."""
        made: dict[object, Summary] = vars(self).setdefault("_derived", {})
        if make not in made:
            made[make] = make(self)
        return made[make]

    def _with_measures(self, moved: Form, dx: int, dy: int) -> Form:
        """A moved copy, with whichever measures have been cached here."""
        if "population" in vars(self):
            vars(moved)["population"] = self.population
        if "bbox" in vars(self):
            vars(moved)["bbox"] = self.bbox and self.bbox.shifted(dx, dy)
        return moved

    def at_origin(self) -> "Cells":
        """The same cells, moved so that their bounding box starts at (0, 0)."""
        return self if self.bbox is None else self.shifted(-self.bbox.x, -self.bbox.y)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        """The (x, y) of each live cell, in reading order."""
        return ((x, y) for y, start, end in self.runs() for x in range(start, end))

    def __contains__(self, cell: tuple[int, int]) -> bool:
        return any(self.window(Box(*cell, 1, 1)).data)

    def __eq__(self, other: object) -> bool:
        from lifewright.model.cells import algebra

        return algebra.equal(self, other) if isinstance(other, Cells) else NotImplemented

    def __hash__(self) -> int:
        if self.bbox is None:
            return 0
        x, y, width, height = self.bbox
        corner = Box(x, y, min(width, _HASHED_SIDE), min(height, _HASHED_SIDE))
        return hash((self.bbox, self.population, self.window(corner).data))
