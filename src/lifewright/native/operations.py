"""The vocabulary of kernels: memory, vectors of bytes, and the rule circuit.

An address is a plain integer, and nothing here checks it. Vectors are generic LLVM vectors as wide
as the target's registers, so the same source becomes AVX-512, AVX2, SSE2 or NEON.

Each operation is a function that emits LLVM code, declared with the types that kernels see.
"""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.core.cgutils import make_anonymous_struct, pack_array, unpack_tuple
from numba.extending import intrinsic, models, register_model

from lifewright.native.build import Build

VECTOR_BYTES = Build.vector_bytes
ITEM_BYTES = Build.item_bytes

Function = TypeVar("Function", bound=Callable[..., Any])

_BYTE, _WORD, _ITEM = ir.IntType(8), ir.IntType(64), ir.IntType(8 * ITEM_BYTES)
_BYTES = ir.VectorType(_BYTE, VECTOR_BYTES)
_ONE_BIT_EACH = ir.VectorType(ir.IntType(1), VECTOR_BYTES)
_BIT_MASK = ir.IntType(VECTOR_BYTES)


def step(function: Function) -> Function:
    """Mark a function as part of a kernel. It is inlined wherever it is called."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return cast(Function, numba.njit(_nrt=False, error_model="numpy", **options)(function))


def entry(function: Callable[..., int | None]) -> None:
    """Mark a function of integers as callable from Python, as an attribute of the loaded kernel."""
    Build.entries.append(function)


_INTEGER = types.int64
_VectorType = type("Vector", (types.Type,), {})
_VECTOR = _VectorType(name="Vector")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _BYTES))
_OUTER = types.UniTuple(_VECTOR, Build.circuit.OUTER_PLANES)
_INNER = types.UniTuple(_VECTOR, Build.circuit.INNER_PLANES)


def _operation(signature: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make `emit(builder, *arguments)` callable from kernels, without the builder."""

    def declare(emit: Callable[..., Any]) -> Callable[..., Any]:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            result = emit(builder, *arguments)
            return context.get_dummy_value() if result is None else result

        def resolve(*_types: Any) -> Any:
            return signature, generate

        vars(resolve)["__signature__"] = inspect.signature(emit)  # Numba counts the arguments.
        resolve.__name__ = emit.__name__
        return cast(Callable[..., Any], intrinsic(resolve))

    return declare


def _pointer(builder: Any, base: Any, offset: Any, kind: Any) -> Any:
    # Keeping the base apart from the offset lets LLVM see that a loop walks through one array.
    byte = builder.gep(builder.inttoptr(base, _BYTE.as_pointer()), [offset])
    return builder.bitcast(byte, kind.as_pointer())


def _load(builder: Any, base: Any, offset: Any, kind: Any) -> Any:
    return builder.load(_pointer(builder, base, offset, kind), align=1)


def _store(builder: Any, base: Any, offset: Any, value: Any) -> None:
    builder.store(value, _pointer(builder, base, offset, value.type), align=1)


def _each_byte(builder: Any, value: Any) -> Any:
    first = ir.IntType(32)(0)
    vector = builder.insert_element(_BYTES(None), builder.trunc(value, _BYTE), first)
    return builder.shuffle_vector(vector, vector, ir.VectorType(first.type, VECTOR_BYTES)(None))


@_operation(_INTEGER(_INTEGER, _INTEGER))
def load_byte(builder: Any, base: Any, offset: Any) -> Any:
    return builder.zext(_load(builder, base, offset, _BYTE), _WORD)


@_operation(types.void(_INTEGER, _INTEGER, _INTEGER))
def store_byte(builder: Any, base: Any, offset: Any, value: Any) -> None:
    _store(builder, base, offset, builder.trunc(value, _BYTE))


@_operation(_INTEGER(_INTEGER, _INTEGER))
def load_word(builder: Any, base: Any, offset: Any) -> Any:
    return _load(builder, base, offset, _WORD)


@_operation(types.void(_INTEGER, _INTEGER, _INTEGER))
def store_word(builder: Any, base: Any, offset: Any, value: Any) -> None:
    _store(builder, base, offset, value)


@_operation(_INTEGER(_INTEGER))
def lowest_bit(builder: Any, word: Any) -> Any:
    """The place of the lowest bit that is set. There must be one."""
    return builder.cttz(word, ir.IntType(1)(1))


@_operation(types.boolean(_INTEGER, _INTEGER, _INTEGER))
def item_equals(builder: Any, base: Any, offset: Any, bits: Any) -> Any:
    """Whether an array item of ITEM_BYTES holds exactly these bits."""
    item = _load(builder, base, offset, _ITEM)
    return builder.icmp_unsigned("==", item, builder.trunc(bits, _ITEM))


@_operation(types.void(_INTEGER, _INTEGER, _INTEGER))
def store_item(builder: Any, base: Any, offset: Any, bits: Any) -> None:
    _store(builder, base, offset, builder.trunc(bits, _ITEM))


@_operation(types.void(_INTEGER, _INTEGER, _INTEGER))
def copy_bytes(builder: Any, target: Any, source: Any, count: Any) -> None:
    pointers = [builder.inttoptr(address, _BYTE.as_pointer()) for address in (target, source)]
    move = builder.module.declare_intrinsic("llvm.memmove", [p.type for p in pointers] + [_WORD])
    builder.call(move, [*pointers, count, ir.IntType(1)(0)])


@_operation(types.void(_INTEGER, _INTEGER))
def clear_bytes(builder: Any, target: Any, count: Any) -> None:
    pointer = builder.inttoptr(target, _BYTE.as_pointer())
    fill = builder.module.declare_intrinsic("llvm.memset", [pointer.type, _WORD])
    builder.call(fill, [pointer, _BYTE(0), count, ir.IntType(1)(0)])


@_operation(_VECTOR(_INTEGER, _INTEGER))
def load_vector(builder: Any, base: Any, offset: Any) -> Any:
    return _load(builder, base, offset, _BYTES)


@_operation(types.void(_INTEGER, _INTEGER, _VECTOR))
def store_vector(builder: Any, base: Any, offset: Any, vector: Any) -> None:
    _store(builder, base, offset, vector)


@_operation(_VECTOR())
def zero_vector(builder: Any) -> Any:
    return _BYTES(None)


@_operation(_VECTOR(_VECTOR, _INTEGER, _INTEGER, _INTEGER))
def spread_bits(builder: Any, vector: Any, marker: Any, base: Any, offset: Any) -> Any:
    """Set the bits of `marker` in byte i of `vector` if bit i of the bits in memory is set."""
    chosen = builder.bitcast(_load(builder, base, offset, _BIT_MASK), _ONE_BIT_EACH)
    return builder.or_(vector, builder.select(chosen, _each_byte(builder, marker), _BYTES(None)))


@_operation(types.void(_VECTOR, _INTEGER, _INTEGER, _INTEGER))
def collect_bits(builder: Any, vector: Any, marker: Any, base: Any, offset: Any) -> None:
    """The reverse of `spread_bits`: write bit i to say whether byte i has a bit of `marker`."""
    marked = builder.and_(vector, _each_byte(builder, marker))
    chosen = builder.icmp_unsigned("!=", marked, _BYTES(None))
    _store(builder, base, offset, builder.bitcast(chosen, _BIT_MASK))


class _Wire:
    """A vector as the rule circuit sees it: each operator emits one instruction."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value = builder, value

    def __and__(self, other: "_Wire") -> "_Wire":
        return _Wire(self.builder, self.builder.and_(self.value, other.value))

    def __or__(self, other: "_Wire") -> "_Wire":
        return _Wire(self.builder, self.builder.or_(self.value, other.value))

    def __xor__(self, other: "_Wire") -> "_Wire":
        return _Wire(self.builder, self.builder.xor(self.value, other.value))


@_operation(types.Tuple((_OUTER, _INNER))(_VECTOR, _VECTOR, _VECTOR))
def summarise_row(builder: Any, west: Any, centre: Any, east: Any) -> Any:
    """The first stage of the rule circuit."""
    halves = Build.circuit.summarise_row(*(_Wire(builder, plane) for plane in (west, centre, east)))
    tuples = [pack_array(builder, [wire.value for wire in half]) for half in halves]
    # To Numba, a pair of equal types is an array, and any other a structure.
    return (pack_array if _OUTER == _INNER else make_anonymous_struct)(builder, tuples)


@_operation(_VECTOR(_OUTER, _INNER, _OUTER))
def next_cells(builder: Any, above: Any, middle: Any, below: Any) -> Any:
    """The second stage of the rule circuit."""

    def wires(planes: Any) -> list[_Wire]:
        return [_Wire(builder, plane) for plane in unpack_tuple(builder, planes)]

    full = _Wire(builder, _BYTES([-1] * VECTOR_BYTES))
    return Build.circuit.next_cells(wires(above), wires(middle), wires(below), full).value
