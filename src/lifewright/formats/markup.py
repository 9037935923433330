"""What forums, mail and Markdown put around a pattern."""

import re
from collections.abc import Iterator

from lifewright.formats.lines import PREVIEW_CHARACTERS, SPACES, Line, Lines
from lifewright.formats.titles import is_title

# A mark that starts or ends a block of code. A fence may name a language.
_TAG = r"(?i)\[/?(?:code|quote|pre)\b[^\]]*\]|</?(?:pre|code|tt)\b[^>]*>|^\s*(?:```|~~~)\w*\s*$|`+"
_QUOTE, _BREAK = r"^\s*(?:>\s?)+", r"(?i)<br\s*/?>"
_PLAIN_SPACES = str.maketrans(dict.fromkeys(SPACES.replace("\t", "") + "\ufeff", " "))

_ANY_CELLS = ".Oo*"


def pieces(text: str, comment_marks: tuple[str, ...] = ("#", "!")) -> list[str]:
    """A line's text between its tags. A comment is kept whole, whatever it holds."""
    if ">" in text:
        text = re.sub(_BREAK, " ", re.sub(_QUOTE, "", text))
    if text.lstrip(SPACES).startswith(comment_marks):
        return [text.strip(SPACES)]
    if not text.isascii() or not text.isprintable():
        text = text.translate(_PLAIN_SPACES)
    parts = re.split(_TAG, text) if any(mark in text for mark in "[<`~") else [text]
    return [part.rstrip() for part in parts]


def is_prose(text: str) -> bool:
    """Whether a line is words, and neither cells nor a pattern format's own remark."""
    text = text.strip()
    return not text.upper().startswith(("#", "!", "[M2]")) and is_title(text, _ANY_CELLS)


def pattern_lines(lines: Lines, signature: str) -> Iterator[Line]:
    """The lines of a pattern, blank ones too, up to a closing tag.

    They start with the regular expression `signature`, if that comes before any row of cells.
    Otherwise they start after the last tag above the cells, and prose there is left out.
    """
    preview = lines.preview(PREVIEW_CHARACTERS)
    found = re.search(rf"(?im)^(?:[^\n#!]*[]>`])?[^\S\n]*{signature}", preview)
    if found and re.search(r"(?m)^[\s>]*\.[.Oo*]*\s*$|^[\s>]*O[.O]*\s*$", preview[: found.start()]):
        found = None
    first_number = preview.count("\n", 0, found.start()) + 1 if found else 1
    comments: list[Line] = []
    has_begun = False
    for number, text in lines.with_blanks():
        parts = pieces(text) if number >= first_number else []
        for index, part in enumerate(parts):
            if index and has_begun:
                return
            if index:
                comments.clear()
            if not has_begun and not found and part.startswith(("#", "!")):
                comments.append(Line(number, part))
            elif not has_begun and part and not is_prose(part):
                has_begun = True
                yield from comments
            if has_begun and (part or len(parts) == 1):
                yield Line(number, part)
    if not has_begun:
        cause = "found only text, and no pattern" if lines.characters_read else "the input is empty"
        raise lines.error(lines.last_number or 1, cause)
