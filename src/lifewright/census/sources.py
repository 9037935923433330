"""Which soups a census has counted, so that no merge counts one twice."""

import re
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from lifewright.model.errors import InputError, quoted


class Span(NamedTuple):
    """The soups whose ids are a seed followed by each of some consecutive numbers."""

    seed: str
    first: int
    soups: int


class Listing(NamedTuple):
    """The soups of a user's file, known by a digest of their cells."""

    file: str
    digest: str
    soups: int


def joined(sources: Iterable[Span | Listing]) -> tuple[Span | Listing, ...]:
    """Sources in a fixed order, with spans that meet made one. An overlap is an error."""
    result: list[Span | Listing] = []
    ordered = sorted(sources, key=lambda source: (isinstance(source, Listing), source))
    for one, other in combinations(ordered, 2):
        if isinstance(one, Span) and isinstance(other, Span):
            if (shared := _shared_id(one, other)) is not None:
                raise InputError(f"cannot merge: both have counted the soup {quoted(shared)}")
        elif one[1] == other[1]:
            raise InputError(f"cannot merge: both have counted the soups of {quoted(one[0])}")
    for source in ordered:
        last = result[-1] if result else None
        if isinstance(last, Span) and (last.seed, last.first + last.soups) == source[:2]:
            result[-1] = last._replace(soups=last.soups + source.soups)
        else:
            result.append(source)
    return tuple(result)


def _shared_id(one: Span, other: Span) -> str | None:
    """`one` has the seed that sorts first. Seed `a1` at index 0 is seed `a` at index 10."""
    digits, end = other.seed.removeprefix(one.seed), other.first + other.soups
    if not other.seed.startswith(one.seed) or not re.fullmatch("|[1-9][0-9]*", digits):
        return None
    for length in range(1, len(str(end)) + 1):
        # The indices with so many digits are a range under the shorter seed too.
        offset, least = int(digits or 0) * 10**length, 10 ** (length - 1) * (length > 1)
        first = max(one.first, offset + max(other.first, least))
        if first < min(one.first + one.soups, offset + min(end, 10**length)):
            return f"{one.seed}{first}"
    return None
