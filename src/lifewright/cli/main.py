"""Run a command, and turn whatever ends it into one message and an exit status."""

import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from lifewright.cli.console import say
from lifewright.cli.parsing import parse
from lifewright.model.errors import InputError, LifeError, LifeWarning, PathError
from lifewright.system.interrupts import unwind_on_signals

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    # NumPy would otherwise start a thread for every core, for algebra that is never used.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    unwind_on_signals()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", LifeWarning)
            warnings.showwarning = _show_warning
            command, arguments = parse(sys.argv[1:] if argv is None else argv)
            return 0 if command.execute(arguments) else FAILED
    except LifeError as error:
        say(f"error: {error}")
        return BAD_INPUT if isinstance(error, InputError | PathError) else FAILED
    except MemoryError:
        say("error: out of memory")
        return FAILED
    except KeyboardInterrupt:
        say("interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        return 0  # The reader has all that it wants, as with `| head`.


def _show_warning(message: Warning | str, *_where: Any, **_options: Any) -> None:
    say(f"warning: {message}")
