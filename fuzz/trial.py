"""Try one input under caps on memory and CPU time. Wall-clock time never counts."""

import resource
import signal
import time
from types import FrameType

from fuzz.targets.target import Target

_MEMORY_BYTES = 3 << 30
_SLOW_SECONDS = 2
# Compiled code cannot be interrupted, so after this long the process is killed.
_STUCK_SECONDS = 30


class TooSlow(BaseException):
    """No `except Exception` on the way may swallow it."""


def _interrupt(_number: int, _frame: FrameType | None) -> None:
    raise TooSlow


def _lower(limit: int, value: int) -> None:
    resource.setrlimit(limit, (value, resource.getrlimit(limit)[1]))


def failure_of(target: Target, data: bytes) -> BaseException | None:
    """What an input raised, if it is a finding."""
    _lower(resource.RLIMIT_AS, _MEMORY_BYTES)
    _lower(resource.RLIMIT_CPU, int(time.process_time()) + _STUCK_SECONDS)
    signal.signal(signal.SIGPROF, _interrupt)
    try:
        try:
            signal.setitimer(signal.ITIMER_PROF, _SLOW_SECONDS)
            target.check(data)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except (Exception, TooSlow) as error:
        return error
    return None
