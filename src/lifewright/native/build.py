"""The kernel that the compiling process is working on. Each such process compiles just one."""

from collections.abc import Callable
from typing import ClassVar

from lifewright.model.rules.circuit import Circuit


class Build:
    """Set by the compiler before it imports the kernel's source, which reads it as constants."""

    circuit: ClassVar[Circuit]
    second_circuit: ClassVar[Circuit]
    vector_bytes: ClassVar[int]
    item_bytes: ClassVar[int]
    entries: ClassVar[list[Callable[..., int | None]]] = []
