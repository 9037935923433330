"""Hensel's letters, which name the shapes that a number of neighbours can make."""

from functools import cache

from lifewright.model.rules import tables
from lifewright.model.rules.tables import MOORE, WEIGHTS
from lifewright.model.symmetry import SYMMETRIES

# One shape of each kind, which stands for all its rotations and reflections.
_SHAPES = {
    1: {"c": "NE", "e": "N"},
    2: {"a": "N NE", "c": "NE SE", "e": "N E", "i": "N S", "k": "N SE", "n": "NE SW"},
    3: {
        "a": "N NE E",
        "c": "NE SE SW",
        "e": "N E S",
        "i": "NW N NE",
        "j": "N NE W",
        "k": "N E SW",
        "n": "N NE SE",
        "q": "N NE SW",
        "r": "N NE S",
        "y": "N SE SW",
    },
    4: {
        "a": "N NE E SE",
        "c": "NE SE SW NW",
        "e": "N E S W",
        "i": "N NE SE S",
        "j": "N NE S W",
        "k": "N NE SE W",
        "n": "NW N NE SE",
        "q": "N NE E SW",
        "r": "N NE E S",
        "t": "NW N NE S",
        "w": "N NE SW W",
        "y": "N NE SE SW",
        "z": "N NE S SW",
    },
}
_ALL_NEIGHBOURS = 511 - WEIGHTS["C"]


@cache
def by_letter(count: int) -> dict[str, int]:
    """The table of each letter that may follow a count, in alphabetical order."""
    letters = {}
    for letter, cells in _SHAPES.get(min(count, 8 - count), {}).items():
        # Above 4, a letter names the shape of the dead neighbours.
        shape = sum(WEIGHTS[cell] for cell in cells.split()) ^ _ALL_NEIGHBOURS * (count > 4)
        images = [tables.turned(shape, symmetry) for symmetry in SYMMETRIES]
        letters[letter] = tables.table_of(images + [image | WEIGHTS["C"] for image in images])
    return letters


def spell_half(table: int, half: int) -> str | None:
    """The births or the survivals of a rule, at their shortest. None if they are not isotropic."""
    terms = []
    for count, cases in enumerate(tables.by_count(MOORE)):
        chosen = table & half & cases
        if chosen == half & cases:
            terms.append(str(count))
        elif chosen:
            shapes = by_letter(count)
            present = "".join(letter for letter in shapes if shapes[letter] & chosen)
            if chosen != half & sum(shapes[letter] for letter in present):
                return None
            absent = "".join(letter for letter in shapes if letter not in present)
            terms.append(f"{count}{min(present, '-' + absent, key=len)}")
    return "".join(terms)
