"""Name the keys in what a terminal sends: a character is itself, and an arrow is a word."""

import re

ESCAPE = "\x1b"

_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
_KEY = re.compile(r"\x1b(?:\[[0-?]*[ -/]*|O)(?P<final>[@-~])|\x1b[^\x1b]|.", re.DOTALL)
_UNFINISHED = re.compile(r"\x1b(?:\[[0-?]*[ -/]*|O)?\Z")


def is_unfinished(text: str) -> bool:
    """Whether the text may end part of the way through a key."""
    return _UNFINISHED.search(text) is not None


def keys_in(text: str) -> list[str]:
    """The keys in some text. Any other sequence stays whole, so its letters mean nothing."""
    return [_ARROWS.get(key["final"], key[0]) for key in _KEY.finditer(text)]
