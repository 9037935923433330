"""Population against generation, drawn by Matplotlib, which is an extra."""

import io
import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING

from lifewright.model.ceilings import CHART_DIGITS
from lifewright.model.errors import InputError, LifeError
from lifewright.model.numbers import brief
from lifewright.model.rules.notation import spell_rule
from lifewright.model.text import inert
from lifewright.model.world import World
from lifewright.system.extras import install_command

if TYPE_CHECKING:
    from matplotlib.axis import Axis

# Past this a float could not tell one generation from the next, so the axis counts from the start.
_LATEST_START = 10**9
# On a longer one, the label of generation 0 runs into that of generation 1.
_CROWDED_LOG_AXIS = 10**6
_INCHES, _DOTS_PER_INCH, _TITLE_LETTERS = (8, 4.5), 120, 70
_STYLE = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#e6e7e9",
    "svg.fonttype": "none",
    "svg.hashsalt": "lifewright",  # With no date either, the same chart is the same file.
}


def check_matplotlib() -> None:
    """Say how to get Matplotlib, if it is missing."""
    if find_spec("matplotlib") is None:
        raise LifeError(
            f"a chart needs Matplotlib: run `{install_command('plot')}`; CSV needs nothing more"
        )


def check_drawable(number: int, what: str) -> None:
    """Refuse a number that is too large for an axis."""
    if number > 10**CHART_DIGITS:
        raise InputError(f"a chart cannot show {what} past 10^{CHART_DIGITS}; CSV can")


def encoded(
    world: World, ages: Sequence[int], counts: Sequence[int], format: str, log: bool, log_time: bool
) -> bytes:
    """The chart's file. It looks the same whatever the user's own Matplotlib settings."""
    from matplotlib import style
    from matplotlib.figure import Figure

    check_drawable(max(counts), "a population")
    is_relative = world.generation > (0 if log_time else _LATEST_START)
    times = [float(age if is_relative else world.generation + age) for age in ages]
    title = inert(world.notes.name or "Population")
    if len(title) > _TITLE_LETTERS:
        title = title[: _TITLE_LETTERS - 3] + "..."
    file = io.BytesIO()
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(_INCHES, _DOTS_PER_INCH, layout="constrained")
        axes = figure.subplots()
        marker = "o" if len(times) == 1 else ""
        axes.plot(times, list(map(float, counts)), color="#1f6fb2", linewidth=1.2, marker=marker)
        axes.set_title(title, loc="left", parse_math=False)
        axes.set_title(spell_rule(world.rule)[:24], loc="right", color="grey", fontsize="medium")
        after = f"Generations after {brief(world.generation)}"
        axes.set(xlabel=after if is_relative else "Generation", ylabel="Population")
        # A plain log scale has no place for generation 0, or for a pattern that dies.
        if log_time:
            axes.set_xscale("symlog", linthresh=1, linscale=0.3)
        if log and min(counts):
            axes.set_yscale("log")
        else:
            if log:
                axes.set_yscale("symlog", linthresh=1, linscale=0.3)
            axes.set_ylim(0, None if max(counts) else 1)
        axes.set_xlim(times[0], max(times[-1], times[0] + 1))
        if log_time and times[-1] > _CROWDED_LOG_AXIS:
            axes.set_xticks([tick for tick in axes.get_xticks() if 0 < tick <= times[-1]])
        for axis in axes.xaxis, axes.yaxis:
            _label(axis)
        figure.savefig(file, format=format, metadata={"Date": None} if format == "svg" else {})
    return file.getvalue()


def _label(axis: "Axis") -> None:
    """Whole numbers on a linear axis, in full while they are short."""
    from matplotlib.ticker import MaxNLocator, StrMethodFormatter

    if axis.get_scale() == "linear":
        axis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10], integer=True))
        if axis.get_view_interval()[1] < 10 * _LATEST_START:
            axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
