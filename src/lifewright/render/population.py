"""Count a world's population as it runs, and give the counts as CSV or as a chart."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from lifewright.model.errors import InputError, quoted
from lifewright.model.numbers import as_count, digits
from lifewright.model.world import World
from lifewright.render.course import Driver, strided
from lifewright.render.picture import Picture, title_of

_USUAL_GENERATIONS = 1000
_MOST_POINTS = 1_000_000
# With no stride, a chart has at most this many steps, which is several to a pixel.
_USUAL_STEPS = 8192
# On a log axis the stride doubles with the age, to leave this many points in each doubling.
_POINTS_PER_DOUBLING = 32


class PlotOptions(NamedTuple):
    """Checked choices. `log` is for the population, and `log_time` for the generations."""

    generations: int | None
    stride: int | None
    log: bool
    log_time: bool

    @classmethod
    def checked(
        cls, format: str, generations: Any, stride: Any, log: bool, log_time: bool
    ) -> "PlotOptions":
        """Check the choices, and that the format can be made, before anything runs."""
        for name, value in ("log", log), ("log_time", log_time):
            if value not in (False, True):
                raise InputError(f"{name} must be True or False, not {quoted(value)}")
        if format != "csv":
            from lifewright.render.chart import check_matplotlib

            check_matplotlib()
        elif log:
            raise InputError("a log scale applies to a chart, in png or svg")
        return cls(
            None if generations is None else as_count(generations, "generations"),
            None if stride is None else as_count(stride, "the stride", least=1),
            log,
            log_time,
        )


def plot(
    world: World, format: str, options: PlotOptions, driver: Driver, *, steps: int | None = None
) -> Picture:
    """`steps` is the number of generations that a file asks for."""
    generations = options.generations
    if generations is None:
        generations = steps or _USUAL_GENERATIONS
    if format != "csv":
        from lifewright.render import chart

        chart.check_drawable(generations, "generations")
    ages = _ages(generations, options, format)
    counts = [runner.population() for runner in driver.visit(world, ages)]
    if format == "csv":
        rows = (
            f"{digits(world.generation + age)},{digits(count)}\n"
            for age, count in zip(ages, counts, strict=True)
        )
        data = "".join(["generation,population\n", *rows]).encode()
    else:
        data = chart.encoded(world, ages, counts, format, options.log, options.log_time)
    return Picture(data, format, f"Population of {title_of(world)}")


def _ages(generations: int, options: PlotOptions, format: str) -> Sequence[int]:
    # Strides are powers of two, which HashLife takes in one step.
    if options.stride is None and options.log_time:
        ages = [0]
        while ages[-1] < generations:
            stride = 1 << max((ages[-1] // _POINTS_PER_DOUBLING).bit_length() - 1, 0)
            ages.append(min(ages[-1] + stride, generations))
        return ages
    usual = 1 if format == "csv" else 1 << (max(generations - 1, 0) // _USUAL_STEPS).bit_length()
    return strided(generations, options.stride or usual, _MOST_POINTS, "points")
