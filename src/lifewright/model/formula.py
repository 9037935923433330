"""Find a short Boolean formula for a truth table, and evaluate it on planes of bits.

A function is split on one input at a time, and the split that needs the fewest gates is kept.
The result is small but not always the smallest: the search must fit in a command's start-up.
"""

import operator
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Protocol, Self, TypeAlias, TypeVar


class Bits(Protocol):
    """Anything with bitwise operators."""

    def __and__(self, other: Self, /) -> Self: ...
    def __or__(self, other: Self, /) -> Self: ...
    def __xor__(self, other: Self, /) -> Self: ...


Plane = TypeVar("Plane", bound=Bits)

# The index of an input, or a gate with its two operands.
Formula: TypeAlias = "int | tuple[Callable[[Any, Any], Any], Formula, Formula]"

# The two constants.
TRUE: Formula = -1
FALSE: Formula = (operator.xor, TRUE, TRUE)


def and_not(a: Plane, b: Plane) -> Plane:
    """`a & ~b`, with no negative Python integer on the way. Compilers make it one instruction."""
    return a ^ (a & b)


def evaluate(formula: Formula, inputs: Sequence[Plane], full: Plane) -> Plane:
    """Apply a formula to every bit of the inputs. `full` is the plane of all ones."""
    if isinstance(formula, int):
        return full if formula == TRUE else inputs[formula]
    gate, left, right = formula
    result: Plane = gate(evaluate(left, inputs, full), evaluate(right, inputs, full))
    return result


def gate_count(formula: Formula) -> int:
    """The number of two-input gates in a formula."""
    return 0 if isinstance(formula, int) else 1 + gate_count(formula[1]) + gate_count(formula[2])


def formula_for(function: Callable[..., bool], inputs: int) -> Formula:
    """A formula equal to `function`, which takes `inputs` arguments that are each 0 or 1."""
    # Bit `case` of a truth table is the result when input i has the value of bit i of `case`.
    cases = range(1 << inputs)
    always = (1 << len(cases)) - 1
    where_set = [sum(1 << case for case in cases if case >> i & 1) for i in range(inputs)]

    def with_input_off_and_on(table: int, i: int) -> tuple[int, int]:
        off, on, distance = table & ~where_set[i], table & where_set[i], 1 << i
        return off | off << distance, on | on >> distance

    def one_gate_split(i: int, off: int, on: int) -> "Formula | None":
        if off == 0:
            return operator.and_, i, shortest(on)
        if on == 0:
            return and_not, shortest(off), i
        if on == always:
            return operator.or_, i, shortest(off)
        if off ^ on == always:
            return operator.xor, i, shortest(off)
        return None

    def splits(i: int, off: int, on: int) -> list[Formula]:
        only_off: Formula = (and_not, shortest(off), i)
        only_on: Formula = (operator.and_, shortest(on), i)
        change = shortest(off ^ on)
        return [
            (operator.xor, shortest(off), (operator.and_, change, i)),
            (operator.xor, shortest(on), (and_not, change, i)),
            (operator.or_, only_off if off & ~on else shortest(off), only_on),
            (operator.or_, only_off, only_on if on & ~off else shortest(on)),
        ]

    @cache
    def shortest(table: int) -> Formula:
        if table in (0, always):
            return TRUE if table else FALSE
        if table in where_set:
            return where_set.index(table)
        halves = [(i, *with_input_off_and_on(table, i)) for i in range(inputs)]
        halves = [(i, off, on) for i, off, on in halves if off != on]
        for half in halves:
            if split := one_gate_split(*half):
                return split
        return min((split for half in halves for split in splits(*half)), key=gate_count)

    return shortest(
        sum(function(*(case >> i & 1 for i in range(inputs))) << case for case in cases)
    )
