"""`step` and `history`: new NumPy arrays from old ones."""

from typing import TYPE_CHECKING, Any

from lifewright.engines.kinds import AUTO
from lifewright.engines.runner import Runner, check_board
from lifewright.model.grid import Grid
from lifewright.model.numbers import as_count, brief
from lifewright.model.rules.notation import parse_rule
from lifewright.model.rules.rule import Rule
from lifewright.model.world import World
from lifewright.system.limits import Limits

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


def step(
    array: "ArrayLike", generations: int = 1, *, rule: str = "B3/S23", wrap: bool = False
) -> "NDArray[Any]":
    """A new array of the same shape and type, so many generations later.

    The last two axes are the board, and any before them are a batch. Outside a board all is dead,
    unless `wrap` joins opposite edges.

    >>> lw.step([[0, 0, 0], [1, 1, 1], [0, 0, 0]])
    array([[0, 1, 0],
           [0, 1, 0],
           [0, 1, 0]])
    """
    from lifewright.model.ndarrays import as_boards

    count = as_count(generations, "generations")
    result: NDArray[Any] = _frames(as_boards(array), count, 1, parse_rule(rule), wrap)[0]
    return result


def history(
    array: "ArrayLike", generations: int, *, rule: str = "B3/S23", wrap: bool = False
) -> "NDArray[Any]":
    """Generations 0 to `generations` along a new first axis, with the options of `step`.

    >>> lw.history([[1, 1, 1]], 2).tolist()
    [[[1, 1, 1]], [[0, 1, 0]], [[0, 0, 0]]]
    """
    from lifewright.model.ndarrays import as_boards

    count = as_count(generations, "generations")
    return _frames(as_boards(array), 0, count + 1, parse_rule(rule), wrap)


def _frames(
    boards: "NDArray[Any]", first: int, count: int, rule: Rule, wrap: bool
) -> "NDArray[Any]":
    """`count` consecutive generations of every board, from generation `first`."""
    import numpy as np

    from lifewright.engines import batch
    from lifewright.model import ndarrays

    limits, shape = Limits.chosen(), (count, *boards.shape)
    limits.require(count * max(1, boards.nbytes), f"an array of {' x '.join(map(brief, shape))}")
    result = np.empty(shape, boards.dtype)
    if boards.size == 0:
        return result
    height, width = boards.shape[-2:]
    grid = Grid.of_size(width, height, wrap)
    boards, frames = boards.reshape(-1, height, width), result.reshape(count, -1, height, width)
    if batch.pays(len(boards), grid, first, count):
        batch.fill(frames, boards, first, rule, grid)
        return result
    check_board(AUTO, rule, grid, limits)
    for index, board in enumerate(boards):
        runner = Runner(World(ndarrays.pack(board), rule, grid), AUTO, limits, first + count - 1)
        for frame in range(count):
            runner.advance(1 if frame else first)
            ndarrays.unpack_into(frames[frame, index], runner.world().rows())
    return result
