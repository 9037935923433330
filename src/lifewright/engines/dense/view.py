"""A view of the dense engine. Rows are packed a block at a time, which stays in the cache."""

from collections.abc import Callable, Iterator

import numpy as np

from lifewright.engines.views.canvas import Canvas, CompiledView, Edges, rows_of, sheet_for
from lifewright.model.box import Box
from lifewright.model.cells.packed import row_bytes
from lifewright.model.cells.pixels import cells_under, pixels_over

_STRIP_BYTES = 1 << 18


class DenseView(CompiledView):
    """`packed(top, bottom)` gives those rows of the grid in blocks, with a word to spare."""

    def __init__(self, frame: Box, packed: Callable[[int, int], Iterator[memoryview]]) -> None:
        super().__init__()
        self._frame, self._packed, self._stride = frame, packed, row_bytes(frame.width)

    def _measure(self) -> tuple[int, Box | None]:
        population, top, edges = 0, 0, Edges()
        for block in self._packed(0, self._frame.height):
            rows = np.frombuffer(block, np.uint8).reshape(-1, self._stride)
            population += self._kernel.measure_rows(*rows_of(rows), len(rows), top, edges.address)
            top += len(rows)
        return population, edges.box(*self._frame[:2])

    def _draw(self, canvas: Canvas) -> None:
        cells, (x, y, _, _) = canvas.cells, self._frame
        height = 8 * max(1, _STRIP_BYTES // cells.width)
        for top in range(cells.y, cells.bottom, height):
            strip = Box(cells.x, top, cells.width, min(height, cells.bottom - top))
            # The sheet lies on the grid's own bytes, so that they are only copied.
            squares = pixels_over(strip.shifted(-x, -y), 3)
            frame = cells_under(squares, 3)
            sheet, row = sheet_for(frame), max(-frame.y, 0)
            for block in self._packed(frame.y + row, frame.bottom):
                rows = np.frombuffer(block, np.uint8).reshape(-1, self._stride)
                part = rows[:, max(squares.x, 0) : squares.right]
                sheet[row:, max(-squares.x, 0) :][: len(part), : part.shape[1]] = part
                row += len(part)
            canvas.draw(sheet, frame.shifted(x, y), strip)
