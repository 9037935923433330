"""Drive an engine to a goal in short slices. Under `auto`, change engine and skip periods too."""

from collections.abc import Callable
from time import perf_counter

from lifewright.engines import auto
from lifewright.engines.bigint import BigintEngine
from lifewright.engines.cycles import find_period
from lifewright.engines.dense.engine import DenseEngine
from lifewright.engines.protocol import Engine
from lifewright.engines.reference import ReferenceEngine
from lifewright.model.errors import InputError, quoted
from lifewright.model.grid import Grid
from lifewright.model.world import World
from lifewright.system.limits import Limits

AUTO = "auto"
ENGINES: dict[str, type[Engine]] = {
    engine.NAME: engine for engine in (ReferenceEngine, BigintEngine, DenseEngine)
}
ENGINE_NAMES = (AUTO, *ENGINES)

# How often progress is reported and `auto` thinks again.
_SLICE_SECONDS = 0.1


def check_job(engine: str, grid: Grid, limits: Limits) -> None:
    """Refuse a job that the named engine cannot run. Nothing is allocated."""
    if engine not in ENGINE_NAMES:
        raise InputError(f"unknown engine {quoted(engine)}; choose from {', '.join(ENGINE_NAMES)}")
    (auto.leanest(grid, limits) if engine == AUTO else ENGINES[engine]).check(grid, limits)


class Runner:
    """A world on the named engine."""

    def __init__(self, world: World, engine: str, limits: Limits) -> None:
        self._is_auto = engine == AUTO
        self.engine = (auto.first_engine if self._is_auto else ENGINES[engine])(world, limits)
        self.seconds = 0.0  # Spent stepping, on whichever engines.
        self._first_generation = world.generation
        self._period: int | None = None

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

        if self._is_auto and self._period is None:
            self._period = find_period(run, lambda: self.engine.world().rows().data, generations)
        if self._period and goal - self.engine.generation >= self._period:
            self.engine.generation = goal - (goal - self.engine.generation) % self._period
            if progress:
                progress(self.engine.generation - start)
        run(goal - self.engine.generation)

    def _run_slice(self, stop: int, goal: int) -> None:
        now = self.engine.generation
        if self._is_auto:
            self.engine = auto.next_engine(self.engine, now - self._first_generation, goal - now)
        start = perf_counter()
        self.engine.advance(stop - now, _SLICE_SECONDS)
        seconds = perf_counter() - start
        self.seconds += seconds
        auto.note_work(self.engine, seconds)
