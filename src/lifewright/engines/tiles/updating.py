"""Kernel source: the two passes of an update. The package's docstring explains the method."""

from typing import Any

from lifewright.engines.tiles import edges
from lifewright.engines.tiles.layout import (
    AWAKE,
    COMMITTED,
    COUNT,
    GENERATIONS_PER_UPDATE,
    HALO,
    RESULT_BYTES,
    SIDE,
    TILE_BYTES,
    TILES_PER_WAKE,
    WHICH_LIST,
    WOKEN,
    Memory,
)
from lifewright.engines.tiles.store import (
    NE,
    NW,
    SE,
    SW,
    E,
    N,
    S,
    W,
    address,
    awake_list,
    neighbour,
    place_beside,
    tile_made_at,
    wake,
    woken_list,
)
from lifewright.native.blocks import (
    deal,
    fours_with,
    in_both,
    in_one,
    keep_columns,
    load_block,
    next_block,
    stack_rows,
    store_block,
    with_inner_rows,
    with_sides,
)
from lifewright.native.operations import (
    load_index,
    load_word,
    lowest_bit,
    prefetch,
    step,
    store_byte,
    store_index,
    store_word,
)

OWN_COLUMNS = (1 << SIDE) - 1 << HALO
WEST_COLUMNS, EAST_COLUMNS = (1 << HALO) - 1 << HALO, (1 << HALO) - 1 << SIDE
# What a change wakes: a bit for each direction, one for the tile itself, or the slow road.
ITSELF, ALL_AROUND = 1 << 8, 1 << 9

TILES_AHEAD = 12
# Of a block's groups of four rows.
TOP_FOUR, BOTTOM_FOUR, OWN_FOURS = 0b00000010, 0b01000000, 0b01111110


@step
def column_of(memory: Memory, above: int, tile: int, below: int) -> Any:
    """A tile's rows between the nearest rows of those above and below it."""
    return stack_rows(address(memory, above), address(memory, tile), address(memory, below))


@step
def block_of(memory: Memory, tile: int) -> Any:
    """A tile in its halo, by its links."""
    north, south = neighbour(memory, tile, N), neighbour(memory, tile, S)
    nw, w, sw = neighbour(memory, tile, NW), neighbour(memory, tile, W), neighbour(memory, tile, SW)
    ne, e, se = neighbour(memory, tile, NE), neighbour(memory, tile, E), neighbour(memory, tile, SE)
    west, east = column_of(memory, nw, w, sw), column_of(memory, ne, e, se)
    return with_sides(west, column_of(memory, north, tile, south), east, SIDE)


@step
def has(bits: int, wanted: int) -> int:
    """1 if any of the wanted bits is set."""
    return int(bits & wanted != 0)


@step
def woken_by(changes: Any) -> int:
    """The tiles whose blocks hold any of these cells of a tile."""
    west, east = fours_with(changes, WEST_COLUMNS), fours_with(changes, EAST_COLUMNS)
    own = fours_with(changes, OWN_COLUMNS)
    above = has(west, TOP_FOUR) << NW | has(own, TOP_FOUR) << N | has(east, TOP_FOUR) << NE
    beside = has(west, OWN_FOURS) << W | has(own, OWN_FOURS) * ITSELF | has(east, OWN_FOURS) << E
    below = has(west, BOTTOM_FOUR) << SW | has(own, BOTTOM_FOUR) << S | has(east, BOTTOM_FOUR) << SE
    return above | beside | below


@step
def step_tile(memory: Memory, tile: int, generations: int, rows: int, scratch: int) -> int:
    """Write a tile's rows so many generations on. What the changes wake."""
    if edges.is_at_edge(memory, tile):
        edges.gather(memory, tile, scratch, scratch + 128)
        block, inside = deal(load_block(scratch)), deal(load_block(scratch + 128))
        for generation in range(generations):
            block = in_both(next_block(block, generation), inside)
        store_block(rows, block)
        return ALL_AROUND if edges.clip(memory, tile, rows) else 0
    block = block_of(memory, tile)
    if generations == GENERATIONS_PER_UPDATE:  # In a loop, the block would pass through memory.
        block = next_block(next_block(next_block(next_block(block, 0), 1), 2), 3)
    else:
        for generation in range(generations):
            block = next_block(block, generation)
    store_block(rows, keep_columns(block, OWN_COLUMNS))
    return woken_by(in_one(block, load_block(address(memory, tile))))


@step
def expect(memory: Memory, awake: int, place: int) -> None:
    """Start fetching an awake tile. Those of a large pattern are not in any cache."""
    tile = address(memory, load_index(awake, 2 * place))
    prefetch(tile, 0)
    prefetch(tile, TILE_BYTES // 2)


@step
def step_awake(memory: Memory, first: int, end: int, scratch: int) -> None:
    """The first pass, over a range of the awake tiles."""
    awake = awake_list(memory)
    for place in range(first, end):
        tile, result = load_index(awake, 2 * place), memory.results + place * RESULT_BYTES
        expect(memory, awake, min(place + TILES_AHEAD, end - 1))
        store_byte(memory.is_woken, tile, 0)
        store_index(result, 0, step_tile(memory, tile, GENERATIONS_PER_UPDATE, result, scratch))


@step
def wake_from(memory: Memory, woken: int, count: int, tile: int, which: int) -> int:
    """Wake a tile and those of its neighbours that `which` names. The new length of the list."""
    if which & ALL_AROUND:
        return edges.wake_around(memory, woken, count, tile)
    count = wake(memory, woken, count, tile)
    directions = which & ITSELF - 1
    while directions:
        direction = lowest_bit(directions)
        directions &= directions - 1
        other = neighbour(memory, tile, direction)
        if not other:
            x, y = place_beside(memory, tile, direction)
            other = tile_made_at(memory, x, y)
        count = wake(memory, woken, count, other)
    return count


@step
def has_room(memory: Memory) -> bool:
    """Whether any one tile can wake its surroundings."""
    return load_word(memory.state, COUNT) + TILES_PER_WAKE <= memory.capacity


@step
def trade_lists(memory: Memory) -> None:
    """End an update: the tiles that it woke are the ones now awake."""
    store_word(memory.state, AWAKE, load_word(memory.state, WOKEN))
    store_word(memory.state, WOKEN, 0)
    store_word(memory.state, WHICH_LIST, 1 - load_word(memory.state, WHICH_LIST))
    store_word(memory.state, COMMITTED, -1)


@step
def commit(memory: Memory, most: int, wakes: bool) -> None:
    """Go on with the second pass, for `most` tiles or until there is no room for new ones."""
    awake, woken = awake_list(memory), woken_list(memory)
    place, count = load_word(memory.state, COMMITTED), load_word(memory.state, WOKEN)
    end = min(load_word(memory.state, AWAKE), place + most)
    while place < end and (has_room(memory) or not wakes):
        result = memory.results + place * RESULT_BYTES
        which = load_index(result, 0)
        expect(memory, awake, min(place + TILES_AHEAD, end - 1))
        if which:
            tile = load_index(awake, 2 * place)
            at = address(memory, tile)
            store_block(at, with_inner_rows(load_block(at), load_block(result)))
            if wakes:
                count = wake_from(memory, woken, count, tile, which)
        place += 1
    store_word(memory.state, COMMITTED, place)
    store_word(memory.state, WOKEN, count)
    if place == load_word(memory.state, AWAKE):
        trade_lists(memory)
