"""Write a file whole or not at all."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

from lifewright.model.errors import InputError, LifeError, PathError, WriteError, quoted


def path_text(path: Any) -> str:
    """A path that a caller gave as a string or a Path."""
    if not isinstance(path, str | bytes | os.PathLike) or "\0" in os.fsdecode(path):
        raise InputError(f"expected a path, found {quoted(path)}")
    return os.fsdecode(path)


def check_writable(path: str) -> None:
    """Refuse a path that is bound to fail, so that a long run is not wasted on it."""
    if os.path.isdir(path):
        raise PathError(f"{path or repr(path)}: cannot write: it is a folder")
    if is_stream(path):
        return
    folder = os.path.dirname(os.path.realpath(path))
    if not os.path.isdir(folder) or not os.path.basename(path):
        raise PathError(f"{path or repr(path)}: cannot write: there is no such folder")
    if not os.access(folder, os.W_OK) or (os.path.exists(path) and not os.access(path, os.W_OK)):
        raise PathError(f"{path}: cannot write: permission denied")


def same_file(first: str, second: str) -> bool:
    """Whether two paths lead to one regular file."""
    return os.path.isfile(first) and os.path.isfile(second) and os.path.samefile(first, second)


@contextmanager
def whole_file(path: str, *, durable: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only when the block ends without an error.

    A link is followed and permissions are kept. A pipe or a device is written directly. A
    `durable` file is on the disk before it takes the old one's place, and so survives a power cut.
    """
    check_writable(path)
    try:
        with open(path, "ab") if is_stream(path) else _draft_of(os.path.realpath(path)) as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
    except (LifeError, BrokenPipeError):
        raise
    except OSError as error:
        raise WriteError(f"{path}: cannot write: {reason(error)}") from error


def reason(error: Exception) -> str:
    """The cause of a failed read or write, as the end of a sentence."""
    text = getattr(error, "strerror", None) or str(error)
    return text[:1].lower() + text[1:]


def is_stream(path: str) -> bool:
    """Whether a path is a pipe, a device or a descriptor, which cannot be replaced."""
    # /dev/stdout may lead to a regular file, but one that the shell holds open.
    is_descriptor = os.path.abspath(path).startswith(("/dev/std", "/dev/fd/"))
    return os.path.exists(path) and (is_descriptor or not os.path.isfile(path))


@contextmanager
def _draft_of(path: str) -> Iterator[BinaryIO]:
    draft = os.path.join(os.path.dirname(path), f".lifewright-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            with suppress(OSError):  # The file is new, or its file system has no permissions.
                os.chmod(draft, stat.S_IMODE(os.stat(path).st_mode))
            yield file
        os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)
