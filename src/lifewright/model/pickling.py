"""A world as built-in values, so that a pickle outlives changes to the classes inside.

Version 1 is a dict of `version`, `rule` and `grid` (canonical text), `generation`, `name`,
`author`, `comments`, and `cells`, which is one of

    ("rows", x, y, width, height, bytes)       as in PackedRows
    ("runs", x, y, [row, start, end, ...])     as in Runs
    ("tree", x, y, [[leaves], [nodes], ...])   as in Quadtree
"""

from array import array
from collections.abc import Callable
from operator import index
from typing import Any

from lifewright.model.box import Box
from lifewright.model.cells.base import Cells
from lifewright.model.cells.packed import PackedRows
from lifewright.model.cells.quadtree import Quadtree
from lifewright.model.cells.runs import Runs
from lifewright.model.cells.soundness import fault_in
from lifewright.model.errors import InputError, quoted
from lifewright.model.grid import PLANE
from lifewright.model.grid_names import parse_grid, spell_grid
from lifewright.model.rules.notation import parse_rule, spell_rule
from lifewright.model.world import Notes, World

_VERSION = 1
_LARGEST_WORD = 1 << 60


def state_of(world: World, *, keeps_arrays: bool = False) -> dict[str, Any]:
    """What goes into a pickle. A caller that can store arrays may have them in place of lists."""
    return {
        "version": _VERSION,
        "rule": spell_rule(world.rule),
        "grid": spell_grid(world.grid),
        "generation": world.generation,
        **world.notes._asdict(),
        "cells": _state_of_cells(world.cells, (lambda numbers: numbers) if keeps_arrays else list),
    }


def world_of(state: dict[str, Any]) -> World:
    """The reverse. A state that `state_of` cannot have made is an error."""
    try:
        return _world_of(state)
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, OverflowError):
        raise _damaged("a part is missing, or of the wrong kind or size") from None


def _world_of(state: dict[str, Any]) -> World:
    if state["version"] != _VERSION:
        version = quoted(state["version"])
        raise InputError(f"this pickled Pattern has version {version}; upgrade Lifewright")
    notes = Notes(state["name"], state["author"], state["comments"])
    rule, grid = parse_rule(state["rule"]), parse_grid(state["grid"])
    cells = _cells_of(*state["cells"])
    world = World(cells, rule, grid, index(state["generation"]), notes)
    if fault := fault_in(cells):
        raise _damaged(fault)
    if world.generation < 0 or not (world.is_board or grid == PLANE or grid.holds(cells.bbox)):
        raise _damaged("it lies outside its grid, or before generation 0")
    return world


def _damaged(cause: str) -> InputError:
    return InputError(f"the stored pattern is damaged: {cause}")


def _state_of_cells(cells: Cells, listed: Callable[[Any], Any]) -> tuple[Any, ...]:
    if isinstance(cells, PackedRows):
        return "rows", *cells.frame, cells.data
    if isinstance(cells, Quadtree):
        return "tree", *cells.square[:2], [listed(layer) for layer in cells.layers]
    assert isinstance(cells, Runs)
    return "runs", cells.x, cells.y, listed(cells.numbers)


def _cells_of(form: str, x: int, y: int, *content: Any) -> PackedRows | Quadtree | Runs:
    x, y = index(x), index(y)
    if form == "rows":
        width, height, data = content
        return PackedRows(Box(x, y, index(width), index(height)), b"".join([data]))
    (numbers,) = content
    if form == "tree":
        leaves, *layers = numbers
        return Quadtree(x, y, [array("Q", leaves), *(array("I", layer) for layer in layers)])
    if form != "runs":
        raise ValueError(form)
    # Compiled code takes an array for words that cannot overflow.
    is_words = isinstance(numbers, array) and numbers.typecode == "q"
    if is_words and max(map(abs, numbers), default=0) < _LARGEST_WORD:
        return Runs(numbers, x, y)
    return Runs(list(map(index, numbers)), x, y)
