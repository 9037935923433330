"""Outer-totalistic rules: a cell's fate depends on its state and its number of live neighbours."""

import re
from typing import NamedTuple

from lifewright.model.errors import InputError, quoted


class Rule(NamedTuple):
    """The neighbour counts at which a dead cell is born and a live one survives."""

    births: frozenset[int]
    survivals: frozenset[int]

    @classmethod
    def parse(cls, text: str) -> "Rule":
        """Read `B3/S23`, `b3s23`, `S23/B3` or `23/3`. Bare digits are survival/birth."""
        halves = re.fullmatch(r"([BS]?)([0-9]*)([/_]?)([BS]?)([0-9]*)", str(text).strip().upper())
        if halves:
            first_letter, first, slash, second_letter, second = halves.groups()
        if not halves or not _letters_make_sense(first_letter, first, slash, second_letter):
            raise InputError(f"expected a rule such as B3/S23 or 23/3, found {quoted(text)}")
        if "9" in first + second:
            raise InputError(f"rule {quoted(text)}: a cell has only 8 neighbours")
        births_first = first_letter == "B" or second_letter == "S"
        births, survivals = (first, second) if births_first else (second, first)
        return cls(frozenset(map(int, births)), frozenset(map(int, survivals)))

    def next_state(self, alive: bool, neighbours: int) -> bool:
        """Whether a cell is alive in the next generation."""
        return neighbours in (self.survivals if alive else self.births)

    def __str__(self) -> str:
        births, survivals = ("".join(map(str, sorted(half))) for half in self)
        return f"B{births}/S{survivals}"


def _letters_make_sense(first_letter: str, first: str, slash: str, second_letter: str) -> bool:
    if first_letter:
        return first_letter != second_letter
    return bool(slash or (second_letter and not first))


LIFE = Rule(births=frozenset({3}), survivals=frozenset({2, 3}))
