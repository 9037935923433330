"""A world as built-in values, so that a pickle outlives changes to the classes inside.

Version 1 is a dict of `version`, `rule` and `grid` (canonical text), `generation`, `name`,
`author`, `comments`, and `cells`, which is one of

    ("rows", x, y, width, height, bytes)       as in PackedRows
    ("runs", x, y, [row, start, end, ...])     as in Runs
    ("tree", x, y, [[leaves], [nodes], ...])   as in Quadtree
"""

from array import array
from collections.abc import Callable
from typing import Any

from lifewright.model.box import Box
from lifewright.model.cells.base import Cells
from lifewright.model.cells.packed import PackedRows
from lifewright.model.cells.quadtree import Quadtree
from lifewright.model.cells.runs import Runs
from lifewright.model.errors import InputError, quoted
from lifewright.model.grid_names import parse_grid, spell_grid
from lifewright.model.rules.notation import parse_rule, spell_rule
from lifewright.model.world import Notes, World

_VERSION = 1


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
    """The reverse."""
    if state["version"] != _VERSION:
        version = quoted(state["version"])
        raise InputError(f"this pickled Pattern has version {version}; upgrade Lifewright")
    notes = Notes(state["name"], state["author"], state["comments"])
    rule, grid = parse_rule(state["rule"]), parse_grid(state["grid"])
    return World(_cells_of(*state["cells"]), rule, grid, state["generation"], notes)


def _state_of_cells(cells: Cells, listed: Callable[[Any], Any]) -> tuple[Any, ...]:
    if isinstance(cells, PackedRows):
        return "rows", *cells.frame, cells.data
    if isinstance(cells, Quadtree):
        return "tree", *cells.square[:2], [listed(layer) for layer in cells.layers]
    assert isinstance(cells, Runs)
    return "runs", cells.x, cells.y, listed(cells.numbers)


def _cells_of(form: str, x: int, y: int, *content: Any) -> Cells:
    if form == "rows":
        width, height, data = content
        return PackedRows(Box(x, y, width, height), data)
    if form == "tree":
        leaves, *layers = content[0]
        return Quadtree(x, y, [array("Q", leaves), *(array("I", layer) for layer in layers)])
    return Runs(content[0], x, y)
