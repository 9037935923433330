"""A rectangle of cells."""

from typing import NamedTuple


class Box(NamedTuple):
    """A rectangle by its top left cell and its size. x grows to the right and y downwards."""

    x: int
    y: int
    width: int
    height: int

    def holds(self, x: int, y: int) -> bool:
        """Whether a cell is inside."""
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height

    def overlap(self, other: "Box") -> "Box | None":
        """The cells that two boxes share, if any."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        width = min(self.x + self.width, other.x + other.width) - x
        height = min(self.y + self.height, other.y + other.height) - y
        return Box(x, y, width, height) if width > 0 and height > 0 else None
