"""Operations on a block of 32x32 cells held in registers, which tiles and HashLife both step.

A block is 32 rows of 32 bits, with column x in bit x. To step it, the rows are dealt out to four
vectors, so that the row above any row is the same lane of the vector before:

    vector 0    rows 0 4  8 ... 28
    vector 1    rows 1 5  9 ... 29
    vector 2    rows 2 6 10 ... 30
    vector 3    rows 3 7 11 ... 31

Only the first and the last vector need their neighbours moved by a lane. What lies outside the
block is unknown, so each generation spoils one more ring of cells at its edge.
"""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba import types

from lifewright.model.rules.circuit import Circuit
from lifewright.native.build import Build
from lifewright.native.emitting import (
    HALF_WORD,
    INTEGER,
    WORD,
    Wire,
    load,
    operation,
    store,
    value_type,
)

SIDE = 32
_VECTORS, _LANES = 4, 8
_LEAF_SIDE = 16
_LEAF_ROWS = ir.VectorType(ir.IntType(16), _LEAF_SIDE)


def _rows(count: int) -> Any:
    return ir.VectorType(HALF_WORD, count)


_BLOCK = value_type("Block", _rows(SIDE))


def _pick(builder: Any, places: Iterable[int], first: Any, second: Any = None) -> Any:
    """Lanes of two vectors of one length, numbered through both."""
    chosen = list(places)
    return builder.shuffle_vector(first, second or first, _rows(len(chosen))(chosen))


def _concatenated(builder: Any, parts: list[Any]) -> Any:
    while len(parts) > 1:
        pairs = zip(parts[::2], parts[1::2], strict=True)
        parts = [_pick(builder, range(2 * pair[0].type.count), *pair) for pair in pairs]
    return parts[0]


def _in_every_row(builder: Any, value: Any) -> Any:
    vector = builder.insert_element(_rows(SIDE)(None), builder.trunc(value, HALF_WORD), WORD(0))
    return _pick(builder, [0] * SIDE, vector)


@operation(_BLOCK(INTEGER))
def load_block(builder: Any, rows: Any) -> Any:
    return load(builder, rows, WORD(0), _rows(SIDE))


@operation(types.void(INTEGER, _BLOCK))
def store_block(builder: Any, rows: Any, block: Any) -> None:
    store(builder, rows, WORD(0), block)


@operation(_BLOCK(INTEGER, INTEGER, INTEGER))
def stack_rows(builder: Any, above: Any, middle: Any, below: Any) -> Any:
    """A dealt block whose first and last four rows are the nearest inner rows of two others."""
    vectors = []
    for start in range(0, 4 * SIDE, 4 * _LANES):
        vector = load(builder, middle, WORD(start), _rows(_LANES))
        for lane, base, source in (0, above, _LANES - 2), (_LANES - 1, below, 1):
            row = load(builder, base, WORD(start + 4 * source), HALF_WORD)
            vector = builder.insert_element(vector, row, WORD(lane))
        vectors.append(vector)
    return _concatenated(builder, vectors)


@operation(_BLOCK(_BLOCK, _BLOCK))
def with_inner_rows(builder: Any, outer: Any, inner: Any) -> Any:
    """A dealt block with the first and last four rows of one, and the other rows of another."""
    places = (place + SIDE * (0 < place % _LANES < _LANES - 1) for place in range(SIDE))
    return _pick(builder, places, outer, inner)


@operation(_BLOCK(INTEGER, INTEGER, INTEGER, INTEGER))
def join_quarters(builder: Any, first: Any, second: Any, third: Any, fourth: Any) -> Any:
    """A block of four squares of 16 rows of 16 bits: nw, ne, sw, se."""
    quarters = first, second, third, fourth
    nw, ne, sw, se = (load(builder, quarter, WORD(0), _LEAF_ROWS) for quarter in quarters)
    in_turn = [row + side for row in range(_LEAF_SIDE) for side in (0, _LEAF_SIDE)]
    halves = (_pick(builder, in_turn, west, east) for west, east in ((nw, ne), (sw, se)))
    return _concatenated(builder, [builder.bitcast(half, _rows(_LEAF_SIDE)) for half in halves])


@operation(types.void(INTEGER, _BLOCK))
def store_centre(builder: Any, square: Any, block: Any) -> None:
    """Store the central 16x16 cells, in the form that `join_quarters` takes."""
    rows = _pick(builder, range(8, 24), block)
    columns = builder.lshr(rows, _rows(_LEAF_SIDE)([8] * _LEAF_SIDE))
    store(builder, square, WORD(0), builder.trunc(columns, _LEAF_ROWS))


@operation(_BLOCK(_BLOCK, _BLOCK, _BLOCK, INTEGER))
def with_sides(builder: Any, west: Any, block: Any, east: Any, distance: Any) -> Any:
    """A block overlaid with two others that lie so many columns to either side."""
    shift = _in_every_row(builder, distance)
    return builder.or_(builder.or_(builder.lshr(west, shift), builder.shl(east, shift)), block)


@operation(_BLOCK(_BLOCK, INTEGER))
def keep_columns(builder: Any, block: Any, columns: Any) -> Any:
    return builder.and_(block, _in_every_row(builder, columns))


@operation(_BLOCK(_BLOCK, _BLOCK))
def in_both(builder: Any, first: Any, second: Any) -> Any:
    return builder.and_(first, second)


@operation(_BLOCK(_BLOCK, _BLOCK))
def in_one(builder: Any, first: Any, second: Any) -> Any:
    return builder.xor(first, second)


@operation(_BLOCK(_BLOCK, _BLOCK))
def in_either(builder: Any, first: Any, second: Any) -> Any:
    return builder.or_(first, second)


@operation(INTEGER(_BLOCK))
def count_inner_rows(builder: Any, block: Any) -> Any:
    """The cells of a dealt block, without its first and last four rows."""
    inner = _rows(SIDE)([-(0 < place % _LANES < _LANES - 1) for place in range(SIDE)])
    bits = builder.bitcast(builder.and_(block, inner), ir.IntType(SIDE * SIDE))
    return builder.trunc(builder.ctpop(bits), WORD)


@operation(INTEGER(_BLOCK, INTEGER))
def fours_with(builder: Any, block: Any, columns: Any) -> Any:
    """Bit n says whether rows 4n to 4n + 3 of a dealt block have a cell in these columns."""
    overlaid, *others = (
        _pick(builder, range(at, at + _LANES), block) for at in range(0, SIDE, _LANES)
    )
    for other in others:
        overlaid = builder.or_(overlaid, other)
    chosen = builder.and_(overlaid, _pick(builder, range(_LANES), _in_every_row(builder, columns)))
    has_cell = builder.icmp_unsigned("!=", chosen, _rows(_LANES)(None))
    return builder.zext(builder.bitcast(has_cell, ir.IntType(_LANES)), WORD)


@operation(_BLOCK(_BLOCK))
def deal(builder: Any, block: Any) -> Any:
    """The rows in the order in which they are stepped."""
    return _pick(
        builder, (row for first in range(_VECTORS) for row in range(first, SIDE, 4)), block
    )


@operation(_BLOCK(_BLOCK))
def undeal(builder: Any, block: Any) -> Any:
    return _pick(builder, (row % _VECTORS * _LANES + row // _VECTORS for row in range(SIDE)), block)


def _next_generation(builder: Any, block: Any, circuit: Circuit) -> Any:
    def summary(rows: Any) -> Any:
        one = _rows(_LANES)([1] * _LANES)
        planes = builder.shl(rows, one), rows, builder.lshr(rows, one)
        return circuit.summarise_row(*(Wire(builder, plane) for plane in planes))

    def moved(planes: Iterable[Wire], lanes: int) -> list[Wire]:
        places = [(lane + lanes) % _LANES for lane in range(_LANES)]
        return [Wire(builder, _pick(builder, places, plane.value)) for plane in planes]

    vectors = (_pick(builder, range(at, at + _LANES), block) for at in range(0, SIDE, _LANES))
    outer, inner = zip(*map(summary, vectors), strict=True)
    around = [moved(outer[-1], -1), *outer, moved(outer[0], 1)]
    full = Wire(builder, _rows(_LANES)([-1] * _LANES))
    results = [
        circuit.next_cells(around[i], inner[i], around[i + 2], full) for i in range(_VECTORS)
    ]
    return _concatenated(builder, [result.value for result in results])


@operation(_BLOCK(_BLOCK, INTEGER))
def next_block(builder: Any, block: Any, generation: Any) -> Any:
    """One generation of a dealt block. An odd one follows the recipe's second rule, if any."""
    if Build.second_circuit is Build.circuit:
        return _next_generation(builder, block, Build.circuit)
    ends = []
    with builder.if_else(builder.trunc(generation, ir.IntType(1))) as branches:
        for branch, circuit in zip(branches, (Build.second_circuit, Build.circuit), strict=True):
            with branch:
                ends.append((_next_generation(builder, block, circuit), builder.block))
    result = builder.phi(_rows(SIDE))
    for end in ends:
        result.add_incoming(*end)
    return result
