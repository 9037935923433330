"""Tell an RLE's header and body from the text around them."""

import re
from typing import NamedTuple

_SIZE = (
    r"(?i)\bx\s*=\s*(-?[0-9]+)\s*,?\s*y\s*=\s*(-?[0-9]+)(?:\s*,\s*[a-z]+\s*=\s*-?[0-9]+\b(?!/))*"
)
_RULE = r"(?i)[\s,;]*\brule\s*=\s*"
# A body is all in one case, which few words of prose made of these letters are.
_BODY_LINE = r"(?:[0-9boxy.$\s]++|[0-9A-Yp.$\s]++)(?:!.*)?"
_LONGEST_HEADER_START = 400


class Header(NamedTuple):
    """The text of a header's parts. `rest` may hold the start of the body, after the rule."""

    width: str
    height: str
    has_rule: bool
    rest: str


def header_in(text: str) -> Header | None:
    """The header on a line that has been stripped, if there is one."""
    if "=" not in text[:_LONGEST_HEADER_START] or text.startswith(("#", "!", "//")):
        return None
    size = re.search(_SIZE, text)
    if size is None:
        return None
    rest = text[size.end() :]
    if rule := re.match(_RULE, rest):
        return Header(size[1], size[2], True, rest[rule.end() :])
    # With no rule, prose such as `at x = 3, y = 4` must not pass for a header.
    rest = rest.lstrip(" \t,;")
    is_alone = size.start() == 0 and (not rest or starts_body(rest))
    return Header(size[1], size[2], False, rest) if is_alone else None


def resembles_header(text: str) -> bool:
    """Whether a line that is no header was probably meant as one."""
    return bool(re.search(r"(?i)^[xy]\s*=|\brule\s*=", text))


def is_body_line(text: str) -> bool:
    """Whether a line could be part of a body that has no header."""
    return bool(re.fullmatch(_BODY_LINE, text)) and not re.search(r"[A-Z]\s+[A-Z]", text)


def starts_body(text: str) -> bool:
    """Whether a body's text has enough of RLE about it to be nothing else."""
    cells, end, _ = text.partition("!")
    has_count = re.search(r"[0-9][boBOA]", cells)
    return is_body_line(text) and ("$" in cells or bool(end and (has_count or cells.islower())))


def has_body(texts: list[str]) -> bool:
    """Whether stripped lines, comments left out, hold a body."""
    if len(texts) == 1 and re.fullmatch(r"(?i)[0-9bo]*(?:[0-9][bo]+|o!)", texts[0]):
        return True
    for index, text in enumerate(texts):
        if starts_body(text):
            # `bob!` is a body if it stands alone, and a title if rows of something else follow.
            return bool(re.search("[0-9$]", text.partition("!")[0])) or index == len(texts) - 1
    return False
