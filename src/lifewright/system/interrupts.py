"""Signals that end a job: unwind on them, but never between two halves of one change."""

import _signal  # type: ignore[import-not-found]  # `signal` without its enums, which are slow.
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# `kill`, a terminal that closes, and Windows's Ctrl-Break.
_ENDINGS = [
    getattr(_signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(_signal, name)
]
_KILLED_BY_SIGNAL = 128


def unwind_on_signals() -> None:
    """Exit by an exception, which removes a half-written file and saves a checkpoint."""
    for number in _ENDINGS:
        if _signal.getsignal(number) != _signal.SIG_IGN:  # As under `nohup`.
            _signal.signal(number, lambda number, _frame: sys.exit(_KILLED_BY_SIGNAL + number))


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Deliver a signal that arrives inside the block once the block ends. Keep blocks short."""
    import threading

    if threading.current_thread() is not threading.main_thread():
        yield  # Python runs signal handlers on the main thread alone.
        return
    handlers = {number: _signal.getsignal(number) for number in (_signal.SIGINT, *_ENDINGS)}
    replaced = {number: handler for number, handler in handlers.items() if callable(handler)}
    held = []
    try:
        for number in replaced:
            _signal.signal(number, lambda *arrival: held.append(arrival))
        yield
    finally:
        for number, handler in replaced.items():
            _signal.signal(number, handler)
        if held:
            replaced[held[0][0]](*held[0])
