"""Read and write a large RLE's cells in compiled code. What is out of the ordinary is declined."""

from array import array
from collections.abc import Callable, Iterator
from itertools import chain

from lifewright.formats.rle.body import PIECE_BYTES
from lifewright.formats.rle.decoding import RECIPE
from lifewright.model.box import Box
from lifewright.model.cells.base import Cells
from lifewright.model.cells.packed import PackedRows, packed_bytes, row_bytes
from lifewright.model.cells.runs import EMPTY, RUN_BYTES, Runs
from lifewright.native import loader
from lifewright.native.memory import Buffer
from lifewright.system.limits import Limits

_WORD = 8
# Runs are made and used this many at a time, so that they stay in the L2 cache.
_RUNS_PER_BLOCK = 1 << 14
_MOST_RUNS_PER_BYTE = 4
_WIDEST_ROW_BYTES = 1 << 18
# Three items, each with up to 19 digits, a tag and a line end.
_MOST_TEXT_PER_RUN = 63


def decode(tags: Callable[[], Iterator[bytes]], limits: Limits, what: str) -> Cells | None:
    """The cells of a text that can be gone through twice: to measure it, and then to keep it."""
    kernel, totals = loader.load(RECIPE), Buffer(RUN_BYTES)
    runs = Buffer((PIECE_BYTES // 2 + 2) * RUN_BYTES)
    numbers = runs.view.cast("q")
    bbox, population, run_count = None, 0, 0
    for count in _scanned(tags(), runs):
        if count < 0:
            return None
        kernel.measure(runs.address, count, totals.address)
        left, right, cells = totals.view.cast("q")
        bbox = Box.between(left, numbers[0], right, numbers[3 * count - 3] + 1).around(bbox)
        population, run_count = population + cells, run_count + count
    if bbox is None:
        return EMPTY

    if packed_bytes(bbox) < run_count * RUN_BYTES:
        limits.require(2 * packed_bytes(bbox), what)
        rows, stride = Buffer(packed_bytes(bbox) + _WORD), row_bytes(bbox.width)
        for count in _scanned(tags(), runs):
            kernel.paint(runs.address, count, rows.address, stride, bbox.x, bbox.y)
        return PackedRows(bbox, bytes(rows.view[:-_WORD])).measured(population, bbox)
    limits.require(run_count * RUN_BYTES, what)
    kept = array("q")
    for count in _scanned(tags(), runs):
        kept.frombytes(runs.view[: count * RUN_BYTES])
    return Runs(kept).measured(population, bbox)


def _scanned(pieces: Iterator[bytes], runs: Buffer) -> Iterator[int]:
    """Fill `runs` again and again, and say how many it holds: never 0, and -1 to decline."""
    kernel, text, state = loader.load(RECIPE), Buffer(PIECE_BYTES), Buffer(RUN_BYTES + _WORD)
    for piece in chain(pieces, [b"$"]):
        text.view[: len(piece)] = piece
        if count := kernel.scan(text.address, len(piece), runs.address, state.address):
            yield count


def encode(cells: Cells, line_length: int) -> Iterator[bytes] | None:
    """The body of cells that are in a form which compiled code can read."""
    if cells.bbox is None:
        return None
    if isinstance(cells, PackedRows) and cells.stride <= _WIDEST_ROW_BYTES:
        size = max(_RUNS_PER_BLOCK, cells.stride * _MOST_RUNS_PER_BYTE)
        runs, (x, y, _, _) = Buffer(size * RUN_BYTES), cells.frame
        counts = _found(cells, runs)
    elif isinstance(cells, Runs) and isinstance(cells.numbers, array):
        runs, x, y = Buffer(_RUNS_PER_BLOCK * RUN_BYTES), cells.x, cells.y
        counts = _copied(memoryview(cells.numbers).cast("B"), runs)
    else:
        return None
    return _spelled(runs, counts, cells.bbox.x - x, cells.bbox.y - y, line_length)


def _found(rows: PackedRows, runs: Buffer) -> Iterator[int]:
    kernel, stride = loader.load(RECIPE), rows.stride
    height = len(runs.view) // RUN_BYTES // (stride * _MOST_RUNS_PER_BYTE)
    staging = Buffer(height * stride + _WORD)
    for top in range(0, rows.frame.height, height):
        block = rows.data[top * stride : (top + height) * stride]
        staging.view[: len(block)] = block
        yield kernel.find_runs(staging.address, len(block) // stride, stride, top, runs.address)


def _copied(numbers: memoryview, runs: Buffer) -> Iterator[int]:
    for start in range(0, len(numbers), len(runs.view)):
        block = numbers[start : start + len(runs.view)]
        runs.view[: len(block)] = block
        yield len(block) // RUN_BYTES


def _spelled(
    runs: Buffer, counts: Iterator[int], left: int, top: int, line_length: int
) -> Iterator[bytes]:
    kernel, state = loader.load(RECIPE), Buffer(RUN_BYTES)
    text = Buffer(len(runs.view) // RUN_BYTES * _MOST_TEXT_PER_RUN)
    state.view[:] = array("q", [top, left, line_length]).tobytes()
    for count in chain(filter(None, counts), [0]):
        length = kernel.spell(runs.address, count, left, text.address, line_length, state.address)
        yield bytes(text.view[:length])
    yield b"\n"
