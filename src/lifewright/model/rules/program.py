"""A formula as a list of gates, in which a part that recurs is computed once."""

from collections.abc import Sequence

from lifewright.model.rules.formula import Formula, Gate, Plane


class Program:
    """Gates that read and write numbered slots.

    Slot 0 starts as the plane of all ones, and the inputs follow it. A slot is used again as soon
    as its value is no longer needed, since a plane may be a whole board.
    """

    def __init__(self, formula: Formula, inputs: int) -> None:
        wires, result = _wires(formula, inputs)
        last_reader = {operand: wire for (_, *pair), wire in wires.items() for operand in pair}
        slots = list(range(inputs + 1))  # Of each wire.
        free: list[int] = []
        self.slot_count = len(slots)
        self.gates: list[tuple[Gate, int, int, int]] = []
        for (gate, left, right), wire in wires.items():
            free += [slots[operand] for operand in {left, right} if last_reader[operand] == wire]
            if not free:
                free.append(self.slot_count)
                self.slot_count += 1
            slots.append(free.pop())
            self.gates.append((gate, slots[left], slots[right], slots[wire]))
        self._result = slots[result]

    def run(self, inputs: Sequence[Plane], full: Plane) -> Plane:
        """Apply the formula to every bit of the inputs. `full` is the plane of all ones."""
        planes = [full, *inputs] + [full] * (self.slot_count - 1 - len(inputs))
        for gate, left, right, target in self.gates:
            planes[target] = gate(planes[left], planes[right])
        return planes[self._result]


def _wires(formula: Formula, inputs: int) -> tuple[dict[tuple[Gate, int, int], int], int]:
    """Each distinct gate with the number of its output, in order, and the number of the result."""
    wires: dict[tuple[Gate, int, int], int] = {}
    visited: dict[int, int] = {}

    def wire_of(part: Formula) -> int:
        if isinstance(part, int):
            return part + 1
        if id(part) not in visited:
            gate = part[0], wire_of(part[1]), wire_of(part[2])
            visited[id(part)] = wires.setdefault(gate, inputs + 1 + len(wires))
        return visited[id(part)]

    return wires, wire_of(formula)
