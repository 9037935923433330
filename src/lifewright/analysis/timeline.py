"""A whole pattern at later generations, on whichever engine suits it."""

from collections.abc import Callable, Iterator

from lifewright.engines.kinds import AUTO
from lifewright.engines.runner import Runner, later
from lifewright.model.world import World
from lifewright.system.limits import Limits


def generations_of(world: World, limits: Limits, stride: int = 1) -> Iterator[World]:
    """A world, and then every generation that is a multiple of `stride` after it."""
    yield world
    runner = Runner(world, AUTO, limits, stride)
    while True:
        runner.advance(stride)
        yield runner.world()


def first_where(holds: Callable[[World], bool], world: World, age: int, limits: Limits) -> World:
    """The first generation from which something holds, given that it does `age` generations on."""
    if holds(world):
        return world
    while age > 1:
        middle = later(world, age // 2, limits)
        world, age = (world, age // 2) if holds(middle) else (middle, age - age // 2)
    return later(world, 1, limits)


def outline(world: World) -> tuple[object, ...]:
    """A value that is equal for two generations if one is the other, moved along endless axes."""
    x, y, _, _ = world.frame
    return world.is_lit, world.cells.population, world.cells.shifted(-x, -y)
