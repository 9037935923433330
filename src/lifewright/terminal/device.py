"""What the screen needs from a system's terminal."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

# The alternate screen, with no cursor and no wrapping; and the reverse, in plain colours.
ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l"
LEAVE = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l"


class Device(ABC):
    """The terminal at standard output, with its keyboard."""

    # Set when something else may have written on the screen.
    is_stale = False

    @abstractmethod
    def taken(self) -> AbstractContextManager[None]:
        """The whole screen and single keys inside the block, and all as it was after it."""

    @abstractmethod
    def write(self, text: str) -> None:
        """Send text, at once."""

    @abstractmethod
    def keys(self, seconds: float) -> list[str]:
        """The keys that have been pressed, after waiting up to so long for the first."""

    def checking(self, check: Callable[[], None]) -> AbstractContextManager[None]:
        """Interrupt a long block now and then to call a function, if the system can."""
        return nullcontext()
