"""Files as streams of text blocks and byte blocks, whatever their encoding or compression."""

import codecs
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO, Any, BinaryIO

from lifewright.model.errors import InputError, PathError
from lifewright.system.files import reason, whole_file

# Small enough to stay in the L2 cache while it is decoded, checked and packed. From 128 KiB
# up, malloc maps fresh pages for every block, which measured 40% slower.
_READ_SIZE = 1 << 16

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_GZIP_SIGNATURE = b"\x1f\x8b"
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SIGNATURE_BYTES = 4


def _as_latin_1(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("latin-1"), error.end


# Bytes that are not UTF-8 are nearly always a title saved in an old code page.
codecs.register_error("lifewright-latin-1", _as_latin_1)


@contextmanager
def opened(path: str) -> Iterator[BinaryIO]:
    """A file opened for reading."""
    try:
        file = open(path, "rb")  # noqa: SIM115
    except OSError as error:
        raise PathError(f"{path or repr(path)}: cannot read: {reason(error)}") from error
    with file:
        yield file


def text_blocks(file: IO[Any], name: str) -> Iterator[str]:
    """The text of a binary or text file, with no byte-order mark and every line ending in LF."""
    try:
        yield from _with_plain_line_ends(_decoded(file, name))
    except InputError:
        raise
    except (OSError, EOFError, ValueError) as error:  # The last: closed, or wrongly decoded.
        raise InputError(f"{name}: cannot read: {reason(error)}") from error


def _with_plain_line_ends(blocks: Iterator[str]) -> Iterator[str]:
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for block in chain([next(blocks, "").lstrip("\ufeff")], blocks):
        yield newlines.decode(block)
    yield newlines.decode("", final=True)


def _decoded(file: IO[Any], name: str) -> Iterator[str]:
    head = file.read(_SIGNATURE_BYTES)
    blocks: Iterator[Any] = chain([head], iter(lambda: file.read(_READ_SIZE), head[:0]))
    if isinstance(head, str):
        return blocks
    if head.startswith(_GZIP_SIGNATURE):
        blocks = _gunzipped(blocks)
    first = b""
    while len(first) <= _SIGNATURE_BYTES and (block := next(blocks, None)) is not None:
        first += block
    encoding = _encoding_of(first, name)
    errors = "lifewright-latin-1" if encoding == "utf-8" else "replace"
    return codecs.iterdecode(chain([first], blocks), encoding, errors)


def _encoding_of(start: bytes, name: str) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if start.startswith(mark):
            return encoding
    if start.startswith(_WORKBOOK_SIGNATURES):
        raise InputError(f"{name}: this is a workbook or an archive; save the sheet as CSV")
    sample = start[:64]
    if b"\0" not in sample:
        return "utf-8"
    for encoding, high_bytes in ("utf-16-le", sample[1::2]), ("utf-16-be", sample[::2]):
        if not any(high_bytes):
            return encoding
    raise InputError(f"{name}: this is not a text file")


def _gunzipped(blocks: Iterator[bytes]) -> Iterator[bytes]:
    import zlib

    member = None
    try:
        for block in blocks:
            while block:
                if member is None or member.eof:
                    member = zlib.decompressobj(wbits=16 + zlib.MAX_WBITS)
                yield member.decompress(block, _READ_SIZE)
                block = member.unconsumed_tail or member.unused_data
    except zlib.error as error:
        raise OSError("the compressed data is damaged") from error
    if member and not member.eof:
        raise EOFError("the compressed data is cut short")


def write_blocks(path: str, blocks: Iterable[bytes]) -> None:
    """Write a file whole or not at all, compressed if its name ends in `.gz`."""
    with whole_file(path) as file:
        if not path.lower().endswith(".gz"):
            file.writelines(blocks)
            return
        import gzip

        # Level 1 is several times as fast as the default on cells, and not a third larger.
        with gzip.GzipFile("", "wb", compresslevel=1, fileobj=file, mtime=0) as compressed:
            compressed.writelines(blocks)
