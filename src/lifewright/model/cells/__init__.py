"""Immutable sets of live cells: where formats and engines meet.

`base.Cells` is the interface, and three forms stand behind it:

    packed.PackedRows    a bit for every cell of a frame       boards and soups
    runs.Runs            the stretches of live cells in rows   sparse patterns from a list or a text
    quadtree.Quadtree    squares that share equal parts        patterns too large to list

`algebra` compares, combines, crops and turns them, whatever their form or alignment, and
`shading` draws a window of them at any scale.
"""
