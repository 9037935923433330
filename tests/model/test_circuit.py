from hypothesis import example, given, settings

from lifewright.model.circuit import Circuit
from lifewright.model.rule import LIFE, Rule
from tests.strategies import any_rule

# Bit n of plane i is bit i of n, so the nine planes hold all 512 neighbourhoods side by side.
PLANES = [sum(1 << n for n in range(512) if n >> i & 1) for i in range(9)]


def run(circuit, planes, full):
    (above, _), (_, middle), (below, _) = (
        circuit.summarise_row(*planes[row : row + 3]) for row in (0, 3, 6)
    )
    return circuit.next_cells(above, middle, below, full)


@settings(max_examples=500)
@given(any_rule)
@example("B/S")
@example("B012345678/S012345678")
@example("B/S012345678")
@example("B012345678/S")
def test_circuit_equals_its_rule_on_every_neighbourhood(text):
    rule = Rule.parse(text)
    expected = 0
    for n in range(512):
        alive = n >> 4 & 1
        expected |= (n.bit_count() - alive in (rule.survivals if alive else rule.births)) << n
    assert run(Circuit(rule), PLANES, (1 << 512) - 1) == expected


def test_life_needs_three_gates_after_the_adders():
    def gates(formula):
        return 0 if isinstance(formula, int) else 1 + gates(formula[1]) + gates(formula[2])

    assert gates(Circuit(LIFE).formula) == 3
