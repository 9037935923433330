"""Which engine `auto` uses: bigint while that is quickest, start-up included, and then dense."""

from lifewright.engines.bigint import BigintEngine
from lifewright.engines.dense.engine import DenseEngine
from lifewright.engines.protocol import Engine
from lifewright.model.grid import Grid
from lifewright.model.world import World
from lifewright.native import startup
from lifewright.system.limits import Limits

# Past this, bigint's many copies of the board weigh more than loading LLVM does.
_MAX_BIGINT_BYTES = 64 << 20
# A board small enough to run this many generations while a kernel would load has usually begun
# to repeat by then, and needs no kernel however far it is to run.
_SETTLING_GENERATIONS = 4096


def leanest(grid: Grid, limits: Limits) -> type[Engine]:
    """The engine that needs the least memory. If it cannot run a job, neither can `auto`."""
    engines: tuple[type[Engine], ...] = BigintEngine, DenseEngine
    return min(engines, key=lambda engine: engine.memory_needed(grid, limits.threads))


def first_engine(world: World, limits: Limits) -> Engine:
    """The engine to start on."""
    bigint_bytes = BigintEngine.memory_needed(world.grid, limits.threads)
    if bigint_bytes > limits.memory:
        return leanest(world.grid, limits)(world, limits)
    if bigint_bytes > _MAX_BIGINT_BYTES and _dense_pays(world, limits, float("inf")):
        return DenseEngine(world, limits)
    return BigintEngine(world, limits)


def next_engine(engine: Engine, done: int, ahead: int) -> Engine:
    """The engine to go on with, `done` generations into a run that has `ahead` still to go."""
    if not isinstance(engine, BigintEngine):
        return engine
    pace = engine.seconds_per_generation(engine.grid)
    if done < _SETTLING_GENERATIONS < startup.LOAD_SECONDS / pace:
        ahead = min(ahead, _SETTLING_GENERATIONS - done)
    if not _dense_pays(engine, engine.limits, startup.duration(ahead, pace)):
        return engine
    return DenseEngine(engine.world(), engine.limits)


def note_work(engine: Engine, seconds: float) -> None:
    """Count time spent on bigint towards getting the kernel."""
    if isinstance(engine, BigintEngine):
        startup.charge(DenseEngine.recipe(engine.rule), seconds)


def _dense_pays(job: World | Engine, limits: Limits, bigint_seconds: float) -> bool:
    # `kernel_pays` makes the first test too. Here it spares a tiny step the cost of a dense plan.
    return (
        bigint_seconds >= startup.CALL_SECONDS
        and DenseEngine.memory_needed(job.grid, limits.threads) <= limits.memory
        and startup.kernel_pays(DenseEngine.recipe(job.rule), bigint_seconds)
    )
