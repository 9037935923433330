"""Grids as text, in our spelling (`torus:30+5x20`) and in Golly's (`:T30+5,20`)."""

import re

from lifewright.model.errors import InputError, quoted, suggestion
from lifewright.model.grid import BOX, CROSS, ENDLESS, KLEIN, PLANE, SPHERE, TORUS, Grid, Seam
from lifewright.model.numbers import digits, parse_integer

INFINITE = "infinite"

_LETTERS = {BOX: "P", TORUS: "T", KLEIN: "K", CROSS: "C", SPHERE: "S"}
_TOPOLOGIES = {letter: topology for topology, letter in _LETTERS.items()}
_ENDLESS_SIDE = "inf"
GRID_NAMES = (INFINITE, *_LETTERS)

_Side = tuple[int, Seam]


def parse_grid(text: str, own_size: tuple[int, int] | None = None) -> Grid:
    """Read `infinite` or `TOPOLOGY:WxH`. A topology with no size takes `own_size`."""
    topology, colon, size = str(text).strip().lower().partition(":")
    if topology == INFINITE and not colon:
        return PLANE
    if topology not in _LETTERS:
        similar = suggestion(topology, set(GRID_NAMES) - {topology})
        raise InputError(
            f"grid {quoted(text)} is not supported{similar}: the grids are box, torus, klein, "
            "cross and sphere, each with a size (torus:20x10) or without, and infinite"
        )
    if not colon:
        if own_size is None:
            raise InputError(f"grid {quoted(text)} needs a size here, as in {topology}:20x20")
        return _grid(text, topology, *((length, Seam()) for length in own_size))
    names = size.split("x") * (2 if topology == SPHERE and "x" not in size else 1)
    sides = [(ENDLESS, Seam()) if name == _ENDLESS_SIDE else _side(name, 1) for name in names]
    if len(sides) != 2 or sides[0] is None or sides[1] is None:
        raise _not_a_size(size)
    return _grid(text, topology, sides[0], sides[1])


def parse_suffix(suffix: str) -> Grid:
    """Read what follows the colon in Golly's `B3/S23:T100,50`."""
    text = "".join(suffix.split()).upper()
    topology, sides = _TOPOLOGIES.get(text[:1]), [_side(name, 0) for name in text[1:].split(",")]
    if len(sides) == 1 and sides[0]:
        sides.append((sides[0][0], Seam()))
    if not topology or len(sides) != 2 or sides[0] is None or sides[1] is None:
        raise InputError(
            f"grid {quoted(':' + suffix)} is not supported: "
            "a rule may end in :P, :T, :K, :C or :S and a size, such as :T30,20"
        )
    return _grid(":" + suffix, topology, sides[0], sides[1])


def parse_size(text: str) -> tuple[int, int]:
    """Read `WxH` as a width and a height."""
    sides = [parse_integer(side) or 0 for side in text.lower().split("x")]
    if len(sides) != 2 or min(sides) < 1:
        raise _not_a_size(text)
    return sides[0], sides[1]


def _not_a_size(text: str) -> InputError:
    return InputError(f"expected a size such as 20x10, at least 1x1, found {quoted(text)}")


def _side(text: str, least: int) -> _Side | None:
    """A length, perhaps with a `*` for a twist and with a shift."""
    length, seam = parse_integer(text), Seam()
    if length is None and (parts := re.fullmatch(r"([0-9]+)(\*?)([-+][0-9]+)?", text)):
        length = parse_integer(parts[1])
        seam = Seam(bool(parts[2]), parse_integer(parts[3] or "0") or 0)
    return None if length is None or length < least else (length, seam)


def _grid(text: str, topology: str, across: _Side, down: _Side) -> Grid:
    """A checked grid, in the one form that all its spellings share."""
    (width, top), (height, side) = across, down
    if topology == KLEIN and not top.twisted:
        side = side._replace(twisted=True)
    if fault := _fault(Grid(topology, width, height, top, side)):
        raise InputError(f"grid {quoted(text)}: {fault}")
    if width == height == ENDLESS:
        return PLANE
    if topology == CROSS:
        top = side = Seam(twisted=True)
    return Grid(topology, width, height, _reduced(top, width), _reduced(side, height))


def _fault(grid: Grid) -> str | None:
    seams = grid.top_seam, grid.side_seam
    twists, shifts = sum(seam.twisted for seam in seams), sum(seam.shift != 0 for seam in seams)
    if twists != (grid.topology == KLEIN):
        return "only a Klein bottle takes a *, and on just one side"
    if shifts and grid.topology not in (TORUS, KLEIN):
        return "only a torus or a Klein bottle can have a shift"
    if shifts > 1:
        return "only one side can have a shift"
    if grid.topology == KLEIN and any(seam.shift and not seam.twisted for seam in seams):
        return "the shift of a Klein bottle goes on its twisted side"
    if not grid.is_finite and not grid.is_plain:
        return "only a box, or a torus with no shift, can have an infinite side"
    if grid.topology == SPHERE and grid.width != grid.height:
        return "a sphere must be as high as it is wide"
    return None


def _reduced(seam: Seam, length: int) -> Seam:
    if seam.twisted:  # Golly counts what is left of a shift as 1, and as none on an odd edge.
        return Seam(True, int(seam.shift % length != 0 and length % 2 == 0))
    return Seam(False, seam.shift and abs(seam.shift) % length * (1 if seam.shift > 0 else -1))


def spell_grid(grid: Grid) -> str:
    """What `parse_grid` reads."""
    if grid == PLANE:
        return INFINITE
    return f"{grid.topology}:{'x'.join(_sides(grid, _ENDLESS_SIDE))}"


def spell_suffix(grid: Grid) -> str:
    """What Golly puts after a rule, colon included. The infinite plane has none."""
    if grid == PLANE:
        return ""
    sides = _sides(grid, "0")[: 1 if grid.topology == SPHERE else 2]
    return f":{_LETTERS[grid.topology]}{','.join(sides)}"


def _sides(grid: Grid, endless: str) -> list[str]:
    return [
        (digits(length) if length else endless)
        + "*" * (seam.twisted and grid.topology == KLEIN)
        + ("+" * (seam.shift > 0) + digits(seam.shift) if seam.shift else "")
        for length, seam in ((grid.width, grid.top_seam), (grid.height, grid.side_seam))
    ]
