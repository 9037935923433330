"""Hold Ctrl-C and SIGTERM back briefly, so that neither lands between two halves of one change."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Deliver a signal that arrives inside the block once the block ends. Keep blocks short."""
    import threading

    if threading.current_thread() is not threading.main_thread():
        yield  # Python runs signal handlers on the main thread alone.
        return
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    replaced = {number: handler for number, handler in handlers.items() if callable(handler)}
    held = []
    try:
        for number in replaced:
            signal.signal(number, lambda *arrival: held.append(arrival))
        yield
    finally:
        for number, handler in replaced.items():
            signal.signal(number, handler)
        if held:
            replaced[signal.Signals(held[0][0])](*held[0])
