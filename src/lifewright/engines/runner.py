"""Drive an engine to a goal in short slices. Under `auto`, change engine and skip periods too."""

from collections.abc import Callable
from time import perf_counter

from lifewright.engines import auto
from lifewright.engines.bigint import BigintEngine
from lifewright.engines.cycles import find_period
from lifewright.engines.dense.engine import DenseEngine
from lifewright.engines.frames import Frame
from lifewright.engines.protocol import Engine
from lifewright.engines.reference import ReferenceEngine
from lifewright.model.cells.runs import EMPTY
from lifewright.model.errors import InputError, quoted
from lifewright.model.grid import Grid
from lifewright.model.rules.rule import Rule
from lifewright.model.world import World
from lifewright.native import loader
from lifewright.system.limits import Limits

AUTO = "auto"
ENGINES: dict[str, type[Engine]] = {
    engine.NAME: engine for engine in (ReferenceEngine, BigintEngine, DenseEngine)
}
ENGINE_NAMES = (AUTO, *ENGINES)

# How often progress is reported and `auto` thinks again.
_SLICE_SECONDS = 0.1


def check_board(engine: str, rule: Rule, grid: Grid, limits: Limits) -> None:
    """Refuse a finite grid that the named engine cannot run, before its cells have been read."""
    world = World(EMPTY, rule, grid)
    (auto.leanest(world, limits) if engine == AUTO else _named(engine)).check(world, limits)
    limits.require_storage(grid)


def check_job(engine: str, world: World, limits: Limits) -> None:
    """Refuse a job that the named engine cannot run. Nothing is allocated or compiled.

    What an endless grid needs changes as it runs, and is checked then.
    """
    chosen = None if engine == AUTO else _named(engine)
    if world.grid.is_finite:
        chosen = chosen or auto.sparse_engine(world, limits) or auto.leanest(world, limits)
        chosen.check(world, limits)


def _named(engine: str) -> type[Engine]:
    if engine not in ENGINE_NAMES:
        raise InputError(f"unknown engine {quoted(engine)}; choose from {', '.join(ENGINE_NAMES)}")
    return ENGINES[engine]


class Runner:
    """A world on the named engine."""

    def __init__(self, world: World, engine: str, limits: Limits) -> None:
        self._named = None if engine == AUTO else _named(engine)
        self._limits, self._first_generation = limits, world.generation
        self._period: int | None = None
        self.seconds = 0.0  # Spent stepping, on whichever engines.
        self.engine, self._frame = self._load(world)

    def _load(self, world: World) -> tuple[Engine, Frame | None]:
        frame = None
        if not world.grid.is_finite and not (self._named and self._named.RUNS_ENDLESS_GRIDS):
            frame = Frame.around(world)
            world = frame.inside(world)
        return (self._named or auto.first_engine(world, self._limits))(world, self._limits), frame

    def world(self) -> World:
        """The current generation."""
        world = self.engine.world()
        return self._frame.outside(world) if self._frame else world

    def advance(self, generations: int, progress: Callable[[int], object] | None = None) -> None:
        """Advance by exactly `generations`, telling `progress` how many are done now and then."""
        start = self.engine.generation
        goal = start + generations

        def run(count: int) -> None:
            stop = self.engine.generation + count
            while self.engine.generation < stop:
                self._run_slice(stop, goal)
                if progress:
                    progress(self.engine.generation - start)

        if not self._named and not self._frame and self._period is None:
            self._period = find_period(run, lambda: self.engine.snapshot(), generations)
        if self._period and goal - self.engine.generation >= self._period:
            self.engine.generation = goal - (goal - self.engine.generation) % self._period
            if progress:
                progress(self.engine.generation - start)
        run(goal - self.engine.generation)

    def _run_slice(self, stop: int, goal: int) -> None:
        now = self.engine.generation
        if self._frame and now == self._frame.last_generation:
            start = perf_counter() - loader.seconds_spent()
            self.engine, self._frame = self._load(self.world())
            self.seconds += perf_counter() - loader.seconds_spent() - start
        if self._frame:
            stop = min(stop, self._frame.last_generation)
        if not self._named:
            chosen = auto.next_engine(self.engine, now - self._first_generation, goal - now)
            if not isinstance(self.engine, chosen):
                self.engine = chosen(self.engine.world(), self._limits)
        start = perf_counter()
        self.engine.advance(stop - now, _SLICE_SECONDS)
        seconds = perf_counter() - start
        self.seconds += seconds
        auto.note_work(self.engine, seconds)
