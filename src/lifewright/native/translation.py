"""Turn kernel source into LLVM code, with Numba. The result serves every rule."""

import importlib
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding as llvm

from lifewright.native.build import Build


def translated(source: str, item_bytes: int, vector_bytes: int) -> tuple[dict[str, int], Any]:
    """How many arguments each entry point of a module of source takes, and the code."""
    Build.vector_bytes, Build.item_bytes = vector_bytes, item_bytes
    importlib.import_module(source)
    module, *others = map(_as_c_function, Build.entries)
    for other in others:
        module.link_in(other)
    return {entry.__name__: entry.__code__.co_argcount for entry in Build.entries}, module


def _as_c_function(entry: Callable[..., int | None]) -> Any:
    result = numba.void if entry.__annotations__["return"] is None else numba.int64
    signature = result(*[numba.int64] * entry.__code__.co_argcount)
    compiled = numba.cfunc(signature, _nrt=False, error_model="numpy")(entry)
    # Inlining the function into Numba's C wrapper shows that the wrapper's error path is dead.
    module = llvm.parse_assembly(compiled.inspect_llvm().replace("noinline", "alwaysinline"))
    module.get_function(compiled.native_name).name = entry.__name__
    return module
