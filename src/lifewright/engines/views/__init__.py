"""Look at an engine's current generation where it lies: population, bounding box and pixels.

    base       what a view offers, and the view of cells that have been exported
    canvas     the window that a compiled view draws on
    kernel     one kernel for every engine and rule, which a run that nobody watches never loads

The dense, tiles and hashlife packages each have a `view` of their own memory.
"""
