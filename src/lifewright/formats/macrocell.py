"""Macrocell, `.mc`: Golly's quadtree, one node on each line. It is read and written as a tree.

A leaf is rows of `.` and `*`, each ended by `$`. Any other node is `level nw ne sw se`, where a
quarter is 0 or the number of an earlier node. Files of a rule with more states have no leaves, and
go down to `1 a b c d`, four states. The last node is the root.
"""

import re
from collections.abc import Iterator

from lifewright.formats.document import Document
from lifewright.formats.lines import Line, Lines
from lifewright.formats.markup import pattern_lines
from lifewright.formats.options import ReadOptions, WriteOptions
from lifewright.formats.remarks import (
    Remarks,
    encoded,
    in_gollys_coordinates,
    is_rule,
    lettered_lines,
)
from lifewright.model import ceilings
from lifewright.model.cells.base import Cells
from lifewright.model.cells.quadtree import (
    LEAF_LEVEL,
    LEAF_SIDE,
    Quadtree,
    Square,
    grow,
    leaf_rows,
)
from lifewright.model.cells.runs import EMPTY
from lifewright.model.cells.trees import tree_of
from lifewright.model.errors import quoted
from lifewright.model.numbers import counted, digits
from lifewright.model.rule_strings import WALL, spell_rule_string
from lifewright.model.world import World

_NODE = r"\s+".join(["([0-9]{1,18})"] * 5)
_TO_DIGITS, _FROM_DIGITS = str.maketrans(".*", "01"), str.maketrans("01", ".*")
# A node as it is read, and again while the table is built.
_BYTES_PER_NODE = 500
# Golly 3.3 reads a lone leaf as nothing.
_LOWEST_ROOT = LEAF_LEVEL + 1


def _root_square(level: int) -> Square:
    """Golly's root is one row lower than centred: its south-east quarter starts at (0, 1)."""
    half = 1 << level - 1
    return Square(-half, 1 - half, level)


def read(lines: Lines, options: ReadOptions) -> Document:
    """Read the nodes, and check every reference."""
    remarks = Remarks(lines, options.overrides)
    nodes = _Nodes(lines, remarks)
    for number, text in pattern_lines(lines, r"\[M2\]"):
        line = Line(number, text.strip())
        if line.text[:2].upper() == "#R" and (line.text[2:3].isspace() or is_rule(line.text[2:])):
            remarks.set_rule(number, line.text[2:].strip())
        elif re.match(r"(?i)#G\s", line.text):
            count = line.text[2:].strip().replace(",", "")
            remarks.generation = remarks.integer(line, count, "a generation", least=0)
        elif line.text.startswith("#FRAME"):
            raise lines.error(number, "this is a timeline; save one of its frames in Golly")
        elif line.text.startswith("#"):
            remarks.add_lettered(line.text)
        elif line.text and not line.text.upper().startswith("[M2]"):
            nodes.add(line)
    return Document(remarks.world(nodes.cells(), has_walls=nodes.has_walls), is_placed=True)


class _Nodes:
    """The nodes so far. One of a leaf's level or lower is its cells, laid out as a leaf's."""

    def __init__(self, lines: Lines, remarks: Remarks) -> None:
        self._lines, self._remarks = lines, remarks
        self._levels, self._leaves = [0], {0: 0}
        self._quarters: dict[int, list[int]] = {}
        self._unused: set[int] = set()
        self._last_number = 1
        self.has_walls = False

    def add(self, line: Line) -> None:
        number = len(self._levels)
        self._lines.check_length(number, "a tree this large", _BYTES_PER_NODE)
        if line.text[0] in ".*$":
            level, self._leaves[number] = LEAF_LEVEL, self._leaf(line)
        elif fields := re.fullmatch(_NODE, line.text):
            level, *quarters = map(int, fields.groups())
            parts = (
                self._states(line, quarters) if level == 1 else self._parts(line, level, quarters)
            )
            if level > LEAF_LEVEL:
                self._quarters[number] = quarters
            else:
                half = 1 << level - 1
                nw, ne, sw, se = parts
                self._leaves[number] = nw | ne << half | (sw | se << half) << LEAF_SIDE * half
        else:
            cause = f"expected a leaf, or a node 'level nw ne sw se', found {quoted(line.text)}"
            raise self._lines.error(line.number, cause)
        self._levels.append(level)
        self._unused.add(number)
        self._last_number = line.number

    def _leaf(self, line: Line) -> int:
        rows = line.text.removesuffix("$").split("$")
        if len(rows) > LEAF_SIDE or any(len(row) > LEAF_SIDE or row.strip(".*") for row in rows):
            cause = f"expected a leaf of up to 8 rows of 8 '.' and '*', found {quoted(line.text)}"
            raise self._lines.error(line.number, cause)
        return int(
            "".join(row.ljust(LEAF_SIDE, ".") for row in rows).translate(_TO_DIGITS)[::-1], 2
        )

    def _states(self, line: Line, states: list[int]) -> list[int]:
        highest = self._remarks.states.highest_state
        if max(states) > highest:
            cause = f"found state {max(states)}, but the rule has only states up to {highest}"
            raise self._lines.error(line.number, cause)
        self.has_walls = self.has_walls or WALL in states
        return [state % 2 for state in states]

    def _parts(self, line: Line, level: int, quarters: list[int]) -> list[int]:
        if level == 0:
            raise self._lines.error(line.number, "a node's level must be 1 or more")
        self._lines.check_count(level, ceilings.TREE_LEVELS, "levels in a tree")
        for quarter in filter(None, quarters):
            if quarter >= len(self._levels):
                cause = (
                    f"node {len(self._levels)} names node {quarter}, which does not come before it"
                )
                raise self._lines.error(line.number, cause)
            if self._levels[quarter] != level - 1:
                cause = (
                    f"a node of level {level} needs quarters of level {level - 1}, "
                    f"but node {quarter} has level {self._levels[quarter]}"
                )
                raise self._lines.error(line.number, cause)
        self._unused.difference_update(quarters)
        return [self._leaves.get(quarter, 0) for quarter in quarters]

    def cells(self) -> Cells:
        """The cells of the last node."""
        root, level = len(self._levels) - 1, self._levels[-1]
        if unused := len(self._unused - {root}):
            cause = f"the root leaves out {counted(unused, 'node')}; the file may be cut short"
            self._lines.warn(self._last_number, cause)
        # A node with any cells has a line for each level below it.
        if not root or level > root + LEAF_LEVEL:
            return EMPTY

        def split(level: int, nodes: list[int]) -> Iterator[int | None]:
            return (quarter or None for node in nodes for quarter in self._quarters[node])

        square = _root_square(level)._replace(level=max(level, LEAF_LEVEL))
        return grow(square, root, split, self._leaves.__getitem__)


def write(world: World, options: WriteOptions) -> Iterator[bytes]:
    """The nodes of the smallest root that holds the cells, from the lowest level up."""
    cells = in_gollys_coordinates(world)
    texts = ["[M2] (Lifewright)", f"#R {spell_rule_string(world.rule, world.grid)}"]
    if world.generation:
        texts.append(f"#G {digits(world.generation)}")
    yield encoded([*texts, *lettered_lines(world.notes)])
    if (box := cells.bbox) is None:
        return
    if not isinstance(cells, Quadtree):
        options.limits.require(cells.nbytes // LEAF_SIDE * _BYTES_PER_NODE // 2, "a tree of it")
    reach = max(-box.x, box.right, 1 - box.y, box.bottom - 1)
    tree = tree_of(cells, _root_square(max(_LOWEST_ROOT, (reach - 1).bit_length() + 1)))

    rows = [f"{byte:08b}"[::-1].rstrip("0").translate(_FROM_DIGITS) + "$" for byte in range(256)]
    leaves = (leaf_rows(leaf).rstrip(b"\0") for leaf in tree.layers[0][1:])
    yield encoded(["".join(map(rows.__getitem__, leaf)) for leaf in leaves])
    before, count = 0, len(tree.layers[0]) - 1  # The nodes before the layer below, and in it.
    for level, layer in enumerate(tree.layers[1:], _LOWEST_ROOT):
        each = (index and before + index for index in layer[4:])
        nodes = zip(each, each, each, each, strict=True)
        yield encoded([f"{level} {nw} {ne} {sw} {se}" for nw, ne, sw, se in nodes])
        before, count = before + count, len(layer) // 4 - 1
