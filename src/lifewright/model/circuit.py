"""A rule as a Boolean circuit that steps many cells at once, one cell to a bit.

The circuit uses only `&`, `|` and `^`, so a plane of bits can be anything that has them: a Python
integer, a NumPy array, or a vector in a kernel being compiled. Every fast engine runs this one.

It has two stages, so that the work on a row is done once and serves three rows of output:

    summarise_row(west, centre, east)  ->  (outer, inner)
    next_cells(outer of the row above, inner of this row, outer of the row below)

Adders count the neighbours, and a formula derived from the rule turns the count into the next
state. B3/S23 comes to 19 gates: 5 for the row, 11 for the count and 3 for the rule.
"""

from collections.abc import Sequence
from functools import lru_cache

from lifewright.model.formula import Plane, evaluate, formula_for
from lifewright.model.rule import Rule


class Circuit:
    """The gates of one rule."""

    OUTER_PLANES = 2
    INNER_PLANES = 3

    def __init__(self, rule: Rule) -> None:
        def next_state(centre: int, ones: int, twos: int, fours: int, carry: int) -> bool:
            # `twos` comes with the carry already added, so twos ^ carry is its value before.
            return rule.next_state(bool(centre), ones + 2 * ((twos ^ carry) + carry) + 4 * fours)

        self.formula = formula_for(next_state, inputs=5)

    @staticmethod
    def summarise_row(
        west: Plane, centre: Plane, east: Plane
    ) -> tuple[tuple[Plane, ...], tuple[Plane, ...]]:
        """What the rows above and below need to know of a row, and what the row itself does."""
        pair_ones, pair_twos = west ^ east, west & east
        triple = pair_ones ^ centre, pair_twos | (pair_ones & centre)
        return triple, (pair_ones, pair_twos, centre)

    def next_cells(
        self, above: Sequence[Plane], middle: Sequence[Plane], below: Sequence[Plane], full: Plane
    ) -> Plane:
        """The next generation of the middle row. `full` has a 1 wherever there is a cell."""
        ones, carry = _full_adder(above[0], middle[0], below[0])
        twos, fours = _full_adder(above[1], middle[1], below[1])
        return evaluate(self.formula, (middle[2], ones, twos ^ carry, fours, carry), full)


def _full_adder(a: Plane, b: Plane, c: Plane) -> tuple[Plane, Plane]:
    half = a ^ c
    return half ^ b, (a & c) | (half & b)


@lru_cache(maxsize=256)
def circuit_for(rule: Rule) -> Circuit:
    """The circuit of a rule, built once."""
    return Circuit(rule)
