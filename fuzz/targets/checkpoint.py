"""A run's checkpoint. Its checksum is made right, unless the first byte is 255."""

import hashlib

from fuzz.targets import worlds
from fuzz.targets.target import JSON_VALUES, Target, file_of
from lifewright.formats import checkpoint

_DIGEST_BYTES, _AS_IT_IS = 32, 255
_WORDS = [
    *JSON_VALUES,
    *(f'"{hex(number)}"' for number in (0, 1, -1, 8, 1 << 31, 1 << 63, -1 << 64, 1 << 200)),
    *('"rows"', '"runs"', '"tree"', '"bytes"', '"Q"', '"q"', '"I"', '"d"', '"box:4x4"'),
    '{"type": "q", "bytes": 24}',
]


def _run(data: bytes) -> None:
    content = data[1:] if data[0] == _AS_IT_IS else data[1:] + hashlib.sha256(data[1:]).digest()
    with file_of(content) as path:
        start, goal, reached = checkpoint.load(str(path))
    assert start.generation <= reached.generation <= goal
    format = worlds.WRITTEN_FORMATS[data[0] % len(worlds.WRITTEN_FORMATS)]
    worlds.check(start, "mc", steps=False)
    worlds.check(reached, format, steps=True)


def _seeds() -> list[bytes]:
    seeds = []
    for index, world in enumerate(worlds.samples()):
        with file_of() as path:
            checkpoint.save(str(path), checkpoint.Checkpoint(world, 100, world))
            seeds.append(bytes([index]) + path.read_bytes()[:-_DIGEST_BYTES])
    return seeds


TARGET = Target(_run, _seeds, _WORDS)
