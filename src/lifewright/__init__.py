"""Conway's Game of Life: exact and fast. The names in `__all__` are the whole public interface."""

from lifewright.arrays import history, step
from lifewright.in_place import step_in_place
from lifewright.model.errors import LifeError, LifeWarning
from lifewright.pattern import Pattern
from lifewright.reading import classics, parse, read
from lifewright.soups import soup
from lifewright.universe import Universe

__version__ = "0.1.0"

__all__ = [
    "LifeError",
    "LifeWarning",
    "Pattern",
    "Universe",
    "classics",
    "history",
    "parse",
    "read",
    "soup",
    "step",
    "step_in_place",
]
