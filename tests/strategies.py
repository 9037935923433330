"""Random rules and jobs for the property tests."""

import random

from hypothesis import strategies as st


def spell(births, survivals):
    return "B{}/S{}".format(*("".join(map(str, sorted(half))) for half in (births, survivals)))


def random_rule(seed):
    draw = random.Random(seed)
    return spell(*([n for n in range(9) if draw.random() < 0.4] for _ in range(2)))


counts = st.frozensets(st.integers(0, 8))
any_rule = st.builds(spell, counts, counts)

# Each rule costs a compiled engine a few seconds, so those draw from a pool.
COMPILED_RULES = ["B3/S23", "B0123478/S01234678", "B017/S1", *map(random_rule, range(5))]
compiled_rule = st.sampled_from(COMPILED_RULES)

# Around the sizes of a byte, a word, and the vectors of each processor.
widths = st.one_of(
    st.integers(1, 20),
    *(st.integers(edge - 2, edge + 2) for edge in (64, 128, 256, 512)),
    st.integers(1, 600),
)
seeds = st.integers(0, 2**32)
