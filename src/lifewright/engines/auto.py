"""Which engine `auto` uses on a finite grid, or in a frame of an endless one.

It is bigint while that is quickest, start-up included, and then dense. A few cells in a vast grid
run on the reference engine, whose cost does not depend on the area.
"""

from lifewright.engines.bigint import BigintEngine
from lifewright.engines.dense.engine import DenseEngine
from lifewright.engines.protocol import Engine
from lifewright.engines.reference import ReferenceEngine
from lifewright.model.cells.runs import EMPTY
from lifewright.model.world import World
from lifewright.native import startup
from lifewright.system.limits import Limits

# Past this, bigint's many copies of the board weigh more than loading LLVM does.
_MAX_BIGINT_BYTES = 64 << 20
# A board small enough to run this many generations while a kernel would load has usually begun
# to repeat by then, and needs no kernel however far it is to run.
_SETTLING_GENERATIONS = 4096
# The dense engine updates about this many cells while the reference deals with one live cell.
_AREA_PER_LIVE_CELL = 1 << 21


def leanest(world: World, limits: Limits) -> type[Engine]:
    """The engine for whole boards that needs the least memory."""
    engines: tuple[type[Engine], ...] = BigintEngine, DenseEngine
    able = (engine for engine in engines if engine.runs(world.grid))
    return min(able, key=lambda engine: engine.memory_needed(world, limits.threads))


def sparse_engine(world: World, limits: Limits) -> type[Engine] | None:
    """The engine for a world that is nearly all empty, if this one is."""
    is_sparse = not world.is_board and _is_sparse(world, world.cells.population, limits)
    return ReferenceEngine if is_sparse and ReferenceEngine.fits(world, limits) else None


def first_engine(world: World, limits: Limits) -> type[Engine]:
    """The engine to start on. If it refuses the job, so does `auto`."""
    if sparse := sparse_engine(world, limits):
        return sparse
    if not BigintEngine.fits(world, limits):
        return leanest(world, limits)
    is_large = BigintEngine.memory_needed(world, limits.threads) > _MAX_BIGINT_BYTES
    return DenseEngine if is_large and _dense_pays(world, limits, float("inf")) else BigintEngine


def next_engine(engine: Engine, done: int, ahead: int) -> type[Engine]:
    """The engine to go on with, `done` generations into a run that has `ahead` still to go."""
    job, limits = World(EMPTY, engine.rule, engine.grid), engine.limits
    if isinstance(engine, ReferenceEngine) and not _is_sparse(job, engine.population, limits):
        return first_engine(engine.world(), limits)
    if not isinstance(engine, BigintEngine):
        return type(engine)
    pace = engine.seconds_per_generation()
    if done < _SETTLING_GENERATIONS < startup.LOAD_SECONDS / pace:
        ahead = min(ahead, _SETTLING_GENERATIONS - done)
    return DenseEngine if _dense_pays(job, limits, startup.duration(ahead, pace)) else BigintEngine


def note_work(engine: Engine, seconds: float) -> None:
    """Count time spent on bigint towards getting the kernel."""
    if isinstance(engine, BigintEngine):
        startup.charge(DenseEngine.recipe(engine.rule), seconds)


def _is_sparse(job: World, population: int, limits: Limits) -> bool:
    if job.rule.has_b0:
        return False
    is_vast = job.grid.area > (population + 1) * _AREA_PER_LIVE_CELL
    return is_vast or not leanest(job, limits).fits(job, limits)


def _dense_pays(job: World, limits: Limits, bigint_seconds: float) -> bool:
    # `kernel_pays` makes the first test too. Here it spares a tiny step the cost of a dense plan.
    return (
        bigint_seconds >= startup.CALL_SECONDS
        and DenseEngine.fits(job, limits)
        and startup.kernel_pays(DenseEngine.recipe(job.rule), bigint_seconds)
    )
