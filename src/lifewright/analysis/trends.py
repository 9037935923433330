"""Notice that a population has begun to repeat, or to rise by the same steps over and over."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

_LEAST_REPEATS, _LEAST_SAMPLES = 3, 6


class Trend(NamedTuple):
    """The population gains so many cells in so many samples."""

    samples: int
    gain: int


def trend_of(populations: Sequence[int]) -> Trend | None:
    """The trend that reaches farthest back from the last sample, if there is one."""
    steps = [after - before for before, after in pairwise(populations)][::-1]
    # As in Knuth, Morris and Pratt: how much of each prefix is also its suffix.
    borders, period = [0], 0
    for length, step in enumerate(steps[1:], 2):
        border = borders[-1]
        while border and steps[border] != step:
            border = borders[border - 1]
        borders.append(border + (steps[border] == step))
        if length >= max(_LEAST_SAMPLES, _LEAST_REPEATS * (length - borders[-1])):
            period = length - borders[-1]
    return Trend(period, sum(steps[:period])) if period else None
