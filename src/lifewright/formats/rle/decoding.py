"""Counts and tags to cells, with the first at (0, 0)."""

import re
from collections.abc import Iterator

from lifewright.formats.rle.body import Body
from lifewright.model.ceilings import DIGITS
from lifewright.model.cells.base import Cells, Run
from lifewright.model.cells.runs import from_runs
from lifewright.model.errors import InputError
from lifewright.model.numbers import parse_integer
from lifewright.native import startup
from lifewright.native.recipe import Recipe
from lifewright.system.limits import Limits

RECIPE = Recipe("lifewright.formats.rle.kernel")

# In plain Python, on a 3 GHz core.
_SECONDS_PER_BYTE = 8e-7
_MEMORY_PER_BYTE = 64
# One kernel serves every rule, so compiling it is repaid sooner than an engine's.
_ALWAYS_COMPILED_SECONDS = 0.25


def decode(body: Body, meanings: dict[str, str], limits: Limits, what: str) -> Cells:
    """The cells of a body. `what` names it if it is too large."""
    seconds = body.size * _SECONDS_PER_BYTE
    needs_kernel = (
        seconds > _ALWAYS_COMPILED_SECONDS or body.size * _MEMORY_PER_BYTE > limits.memory
    )
    if startup.is_available(RECIPE) if needs_kernel else startup.kernel_pays(RECIPE, seconds):
        from lifewright.formats.rle import bulk

        cells = bulk.decode(lambda: body.tags(meanings), limits, what)
        if cells is not None:
            return cells
    limits.require(body.size * _MEMORY_PER_BYTE, what)
    startup.charge(RECIPE, seconds)
    return from_runs(_runs(body, b"".join(body.tags(meanings)).decode()))


def _runs(body: Body, text: str) -> Iterator[Run]:
    x = y = 0
    for item in re.finditer("([0-9]*+)(.)", text):
        digits, tag = item.groups()
        try:
            count = parse_integer(digits) if digits else 1
        except InputError:
            raise body.error_at("[0-9]{70}", f"a count has over {DIGITS:,} digits") from None
        if not count:
            raise body.error_at(r"(?<![0-9])0+\s*[^0-9\s]", "a count cannot be 0")
        if tag == "$":
            x, y = 0, y + count
            continue
        if tag == "o":
            yield y, x, x + count
        x += count
