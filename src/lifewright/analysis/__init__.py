"""Say what a pattern is or becomes. `fate` is the way in.

    patches, canvas    small groups of cells, and one integer on which to step them
    orbits             a group run alone: does it come back?
    grouping           a pattern cut into groups that never affect each other
    separation         a periodic group cut into as many objects as can be
    objects, names     what those objects are called
    timeline           a whole pattern at any generation, on the engines
    recurrence         a whole pattern that comes back; growth: one that grows steadily
    traits, matching   figures of a periodic pattern; one pattern found in another
    periods            the cycle that the apgcode format needs

Every search is bounded by a count of work and not by time, so answers are the same on any machine.
"""

MAX_GENERATIONS = 100_000
