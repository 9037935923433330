"""What every engine does. The contract tests in tests/engines run over all of them."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from time import perf_counter
from typing import ClassVar

from lifewright.model.cells.base import Cells
from lifewright.model.errors import InputError
from lifewright.model.grid import Grid
from lifewright.model.world import World
from lifewright.system.limits import Limits


class Engine(ABC):
    """A world in motion, held in whatever form suits one algorithm.

    Making an engine loads a world, and the engine keeps no reference to that world's cells.
    Whatever exception cuts a call short, Ctrl-C included, `cells()` is afterwards exactly the
    world at `generation`. That is why the engine keeps the count and `advance` does not return it.
    """

    NAME: ClassVar[str]
    # If not, the runner hands it one finite frame after another.
    RUNS_ENDLESS_GRIDS: ClassVar[bool] = False

    def __init__(self, world: World, limits: Limits) -> None:
        self.check(world, limits)
        self.rule, self.grid, self.generation = world.rule, world.grid, world.generation
        self.limits, self._notes = limits, world.notes

    @classmethod
    def runs(cls, grid: Grid) -> bool:
        """Whether this engine can join the edges of a grid."""
        return True

    @classmethod
    def fits(cls, world: World, limits: Limits) -> bool:
        """Whether `check` would pass."""
        return cls.runs(world.grid) and cls.memory_needed(world, limits.threads) <= limits.memory

    @classmethod
    def check(cls, world: World, limits: Limits) -> None:
        """Refuse a job that this engine cannot run, before anything is allocated for it."""
        what = f"a {world.grid.in_words()}" if world.grid.is_finite else "this pattern"
        if not cls.runs(world.grid):
            raise InputError(f"the {cls.NAME} engine cannot run {what}; auto and bigint can")
        limits.require(cls.memory_needed(world, limits.threads), f"{what} on the {cls.NAME} engine")

    @classmethod
    @abstractmethod
    def memory_needed(cls, world: World, threads: int) -> int:
        """The most bytes held at once, counting the cells that are loaded and those exported."""

    def advance(self, generations: int, seconds: float) -> None:
        """Advance by `generations`, or by fewer (but at least one) once `seconds` have passed."""
        deadline, goal = perf_counter() + seconds, self.generation + generations
        while self.generation < goal:
            self._advance_some(goal - self.generation)
            if perf_counter() >= deadline:
                break

    @abstractmethod
    def _advance_some(self, most: int) -> None:
        """Do the engine's natural unit of work: from one generation up to `most`."""

    @abstractmethod
    def cells(self) -> Cells:
        """The current generation, sharing no memory with the engine."""

    def world(self) -> World:
        """The current generation, ready to write or to load into another engine."""
        return World(self.cells(), self.rule, self.grid, self.generation, self._notes)

    def snapshot(self) -> Hashable:
        """A value that is equal at two generations of a finite grid only if their cells are."""
        return self.world().rows().data
