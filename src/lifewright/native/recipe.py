"""What a kernel is compiled from, and for which processor."""

import os
from typing import NamedTuple

from lifewright.model.rules.notation import spell_rule
from lifewright.model.rules.rule import Rule


class Recipe(NamedTuple):
    """A module of kernel source, perhaps specialised for a rule and for a size of array item."""

    module: str
    rule: str | None = None
    item_bytes: int = 1
    second_rule: str | None = None  # For every other generation, under a rule that flashes.

    @classmethod
    def for_rules(cls, module: str, first: Rule, second: Rule) -> "Recipe":
        """A kernel that follows two rules by turns. Most often they are the same."""
        return cls(module, spell_rule(first), 1, None if second == first else spell_rule(second))

    def in_words(self) -> str:
        """The kernel as a message names it."""
        part = self.module.removesuffix("kernel")[:-1].rpartition(".")[2]
        return f"the {part} kernel for {self.rule}" if self.rule else f"the {part} kernel"


class Target(NamedTuple):
    """A processor, in LLVM's terms."""

    triple: str
    cpu: str
    features: str

    @classmethod
    def current(cls) -> "Target":
        """This machine, unless NUMBA_CPU_NAME or NUMBA_CPU_FEATURES names another."""
        from llvmlite import binding as llvm

        cpu, features = os.environ.get("NUMBA_CPU_NAME"), os.environ.get("NUMBA_CPU_FEATURES")
        if features is None and not cpu:
            try:
                features = llvm.get_host_cpu_features().flatten()
            except RuntimeError:  # LLVM cannot list them on every system; the name implies them.
                features = ""
        return cls(llvm.get_process_triple(), cpu or llvm.get_host_cpu_name(), features or "")
