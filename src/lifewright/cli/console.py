"""The command's files and standard streams."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from lifewright.formats.options import ReadOptions
from lifewright.formats.source import Source, file_source, named_source
from lifewright.formats.streams import fit_for, write_blocks
from lifewright.model.errors import PathError, WriteError
from lifewright.model.text import inert
from lifewright.system.files import reason

STANDARD_STREAM = "-"


def is_terminal(stream: IO[Any] | None) -> bool:
    """Whether a person is at the other end of a standard stream, which may have been closed."""
    return stream is not None and stream.isatty()


def say(message: str) -> None:
    """Tell the user something, apart from the result."""
    if sys.stderr is not None:
        with suppress(OSError):
            print(f"lifewright: {inert(message)}", file=sys.stderr, flush=True)


@contextmanager
def input_source(path: str, options: ReadOptions, *, or_name: bool = True) -> Iterator[Source]:
    """A file or standard input; if `or_name`, also an apgcode or a classic."""
    if path != STANDARD_STREAM:
        with (named_source if or_name else file_source)(path, options) as source:
            yield source
        return
    if sys.stdin is None:
        raise PathError("standard input is closed; name a file")
    if is_terminal(sys.stdin):
        end = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        say(f"type or paste the input, then press {end} on an empty line")
    yield Source(sys.stdin.buffer, "<stdin>", options)


def emit(path: str, blocks: Iterable[bytes]) -> None:
    """Write a result to a file, whole or not at all, or to standard output."""
    if path != STANDARD_STREAM:
        write_blocks(path, blocks)
        return
    if sys.stdout is None:
        raise WriteError("standard output is closed; name a file with -o")
    try:
        sys.stdout.buffer.writelines(fit_for(sys.stdout.buffer, blocks))
        sys.stdout.buffer.flush()
    except OSError as error:
        # What is still in the buffer would fail again, noisily, when Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise
        raise WriteError(f"cannot write to standard output: {reason(error)}") from error


@contextmanager
def dask_silenced() -> Iterator[None]:
    """Dask logs every retry with a traceback. What matters of it reaches the user as an error."""
    import logging

    logging.disable(logging.CRITICAL)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
