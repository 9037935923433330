"""Which cells are in view. The screen is made of dots, several to a character."""

import numpy as np

from lifewright.engines.views.base import View
from lifewright.model.box import Box
from lifewright.model.cells.pixels import cells_under, level_to_fit, pixels_over, within
from lifewright.model.cells.shading import Shades
from lifewright.model.numbers import brief

CLOSEST_LEVEL = -3
# A key moves the view by this part of the screen.
_PANS_ACROSS = 8


class Camera:
    """A dot is 2^level cells a side. Below level 0, a cell is several dots."""

    def __init__(self) -> None:
        self.level, self.is_following = 0, True
        # In the dots of the closest level, so that zooming out and in again loses nothing.
        self._centre = 0, 0
        self._size = 0, 0

    @property
    def scale(self) -> str:
        """Dots to cells."""
        if self.level <= 0:
            return f"{1 << -self.level}:1"
        return f"1:{brief(1 << self.level)}" if self.level < 10 else f"1:2^{self.level}"

    def dots_over(self, cells: Box) -> Box:
        """The dots that show a box of cells."""
        return pixels_over(cells_under(cells, -CLOSEST_LEVEL), self.level - CLOSEST_LEVEL)

    def window(self, width: int, height: int) -> Box:
        """The dots on a screen of this size."""
        x, y = (each >> self.level - CLOSEST_LEVEL for each in self._centre)
        return Box(x - width // 2, y - height // 2, width, height)

    def shades(self, view: View, window: Box) -> Shades:
        """The shade of each dot."""
        if self.level >= 0:
            return view.shade(window, self.level)
        cells, side = pixels_over(window, -self.level), 1 << -self.level
        enlarged = np.kron(view.shade(cells, 0), np.ones((side, side), np.uint8))
        return within(enlarged, self.dots_over(cells), window)

    def follow(self, cells: Box, width: int, height: int, closest_level: int) -> None:
        """Fit a box to the screen. It is left to move about until it leaves, or shrinks by much."""
        dots, size = self.dots_over(cells), (width, height)
        is_in_view = self.window(*size).overlap(dots) == dots
        is_small = 4 * dots.width <= width and 4 * dots.height <= height
        if size == self._size and is_in_view and not (is_small and self.level > closest_level):
            return
        self._size = size
        finest = cells_under(cells, -CLOSEST_LEVEL)
        shift = level_to_fit(finest, width, height, least=closest_level - CLOSEST_LEVEL)
        self.level, dots = shift + CLOSEST_LEVEL, pixels_over(finest, shift)
        self._centre = dots.x + dots.width // 2 << shift, dots.y + dots.height // 2 << shift

    def toggle_following(self) -> None:
        """Stay here, or fit the pattern afresh and follow it."""
        self.is_following, self._size = not self.is_following, (0, 0)

    def pan(self, across: int, down: int, width: int, height: int) -> None:
        """Move by so many steps."""
        (x, y), shift = self._centre, self.level - CLOSEST_LEVEL
        dx, dy = (max(1, side // _PANS_ACROSS) << shift for side in (width, height))
        self._centre, self.is_following = (x + across * dx, y + down * dy), False

    def zoom(self, levels: int) -> None:
        """Move away by so many powers of two."""
        self.level, self.is_following = max(CLOSEST_LEVEL, self.level + levels), False
