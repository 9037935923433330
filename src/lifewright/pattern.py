"""Pattern, the immutable value that the library hands around."""

import operator
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from lifewright.engines.runner import AUTO, Runner, check_job
from lifewright.formats import catalog
from lifewright.formats.options import Symbols, WriteOptions
from lifewright.formats.streams import write_blocks
from lifewright.model.box import Box
from lifewright.model.cells import PackedRows
from lifewright.model.errors import InputError, quoted
from lifewright.model.numbers import as_count, brief
from lifewright.model.world import Overrides, World
from lifewright.system.files import path_text
from lifewright.system.limits import Limits

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, DTypeLike, NDArray


class Pattern:
    """Live cells on a grid, under a rule, at a generation. Immutable and hashable.

    Make one with `read`, `parse`, `soup`, `Pattern.from_numpy` or `Pattern.from_cells`. Two
    patterns are equal if their cells, rule and grid are, whatever their generations.

    >>> blinker = lw.parse("...\\nXXX\\n...")
    >>> blinker.advance(1)
    <Pattern: 3 alive in box:3x3, B3/S23, generation 1>
    >>> blinker.advance(10**18) == blinker
    True
    """

    __slots__ = ("_world",)

    def __init__(self, world: World) -> None:
        if not isinstance(world, World):
            raise InputError("make a Pattern with lw.read, lw.parse or Pattern.from_numpy")
        self._world = world

    @classmethod
    def from_numpy(
        cls, array: "ArrayLike", *, grid: str | None = None, rule: str | None = None
    ) -> "Pattern":
        """A copy of a two-dimensional array or nested list of 0 and 1, indexed [y, x].

        The grid is a box of the array's size unless `grid` says `torus`, `box:WxH` or `torus:WxH`.
        The array is centred in a larger grid.

        >>> lw.Pattern.from_numpy([[0, 1], [1, 0]], grid="torus").grid
        'torus:2x2'
        """
        from lifewright.model import ndarrays

        overrides = Overrides(rule, grid)
        board = ndarrays.as_boards(array)
        if board.ndim != 2 or not board.size:
            raise InputError(f"expected one board of 1x1 or more, found shape {board.shape}")
        Limits.chosen().require_storage(overrides.grid_for(board.shape[1], board.shape[0]))
        return cls(overrides.apply(World.boxed(ndarrays.pack(board))))

    @classmethod
    def from_cells(
        cls, cells: Iterable[tuple[int, int]], *, grid: str | None = None, rule: str | None = None
    ) -> "Pattern":
        """The given (x, y) cells, where they are, on a grid such as `box:20x10`.

        >>> lw.Pattern.from_cells([(0, 1), (1, 1), (2, 1)], grid="box:3x3").advance(1).cells()
        [(1, 0), (1, 1), (1, 2)]
        """
        if not isinstance(cells, Iterable):
            raise InputError(f"expected (x, y) cells, found {quoted(cells)}")
        overrides = Overrides(rule, grid)
        chosen = overrides.sized_grid()
        Limits.chosen().require_storage(chosen)

        def checked(cell: Any) -> tuple[int, int]:
            x, y = _integers(cell, 2, "a cell (x, y)")
            if not chosen.box.holds(x, y):
                raise InputError(
                    f"cell ({brief(x)}, {brief(y)}) is outside the {chosen.in_words()}"
                )
            return x, y

        rows = PackedRows.from_points(chosen.box, map(checked, cells))
        return cls(overrides.apply(World.boxed(rows)))

    @property
    def population(self) -> int:
        """The number of live cells."""
        return self._world.cells.population

    @property
    def bbox(self) -> tuple[int, int, int, int] | None:
        """(x, y, width, height) of the live cells, or None if there are none."""
        box = self._world.cells.bbox
        return None if box is None else (box.x, box.y, box.width, box.height)

    @property
    def generation(self) -> int:
        """How many generations lie behind this pattern."""
        return self._world.generation

    @property
    def rule(self) -> str:
        """The rule in its canonical spelling, such as `B3/S23`."""
        return str(self._world.rule)

    @property
    def grid(self) -> str:
        """The grid, such as `box:6x6` or `torus:20x30` (width, then height)."""
        return str(self._world.grid)

    def advance(self, generations: int = 1) -> "Pattern":
        """The pattern so many generations later. `Universe` offers more control.

        >>> lw.parse("XX\\nX.").advance(5).population
        4
        """
        count, limits = as_count(generations, "generations"), Limits.chosen()
        if count == 0:
            return self
        check_job(AUTO, self._world.grid, limits)
        runner = Runner(self._world, AUTO, limits)
        runner.advance(count)
        return Pattern(runner.engine.world())

    def cells(self) -> list[tuple[int, int]]:
        """The (x, y) of each live cell, in reading order.

        >>> lw.parse(".X\\nX.").cells()
        [(1, 0), (0, 1)]
        """
        return list(self._world.cells)

    def to_numpy(self, *, window: tuple[int, int, int, int] | None = None) -> "NDArray[np.uint8]":
        """A new array of the whole grid, or of the frame `window=(x, y, width, height)`.

        >>> lw.parse(".X\\nX.").to_numpy(window=(1, 0, 2, 1))
        array([[1, 0]], dtype=uint8)
        """
        from lifewright.model import ndarrays

        box = self._world.grid.box
        if window is not None:
            box = Box(*_integers(window, 4, "a window (x, y, width, height)"))
            if box.width < 1 or box.height < 1:
                raise InputError(f"a window must be 1x1 or more, not {quoted(window)}")
        size = f"{brief(box.width)}x{brief(box.height)}"
        Limits.chosen().require(box.width * box.height, f"a {size} array")
        return ndarrays.unpack(self._world.cells.window(box))

    def __array__(
        self, dtype: "DTypeLike | None" = None, copy: bool | None = None
    ) -> "NDArray[Any]":
        if copy is False:
            raise InputError("a Pattern cannot be seen as an array without a copy")
        return self.to_numpy() if dtype is None else self.to_numpy().astype(dtype, copy=False)

    def to_text(
        self,
        format: str = "board",
        *,
        alive: str | None = None,
        dead: str | None = None,
        header: bool = False,
    ) -> str:
        """The pattern as `board`, `matrix`, `json`, `csv` or `study` (a study's input).

        `alive`, `dead` and `header` apply to a board.

        >>> lw.parse(".X\\nX.").to_text("json")
        '[[0,1],[1,0]]\\n'
        """
        options = WriteOptions(Symbols(alive, dead), header)
        return b"".join(catalog.write(self._world, format, options)).decode()

    def write(
        self,
        path: str | os.PathLike[str],
        format: str | None = None,
        *,
        alive: str | None = None,
        dead: str | None = None,
        header: bool = False,
    ) -> None:
        """Write a file, whole or not at all, with the options of `to_text`.

        The format is the extension's if it names one, else `board`. `.gz` compresses.

        >>> lw.parse(".X\\nX.").write("pair.csv")
        >>> lw.read("pair.csv").population
        2
        """
        path = path_text(path)
        format = format or catalog.format_of_path(path) or "board"
        options = WriteOptions(Symbols(alive, dead), header)
        write_blocks(path, catalog.write(self._world, format, options))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[object, ...]:
        return self._world.rule, self._world.grid, self._world.cells

    def __repr__(self) -> str:
        alive, generation = brief(self.population), brief(self.generation)
        return f"<Pattern: {alive} alive in {self.grid}, {self.rule}, generation {generation}>"


def _integers(values: Any, count: int, what: str) -> list[int]:
    try:
        integers = [operator.index(value) for value in values]
    except TypeError:
        integers = []
    if len(integers) != count:
        raise InputError(f"expected {what} of whole numbers, found {quoted(values)}")
    return integers
