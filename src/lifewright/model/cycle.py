"""How a periodic pattern repeats."""

from collections.abc import Iterable
from typing import NamedTuple

from lifewright.model.cells.base import Cells


class Cycle(NamedTuple):
    """`phases` are the generations of one period that a file with no generation can stand for."""

    period: int
    displacement: tuple[int, int]
    phases: Iterable[Cells]
