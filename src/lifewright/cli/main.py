"""Choose the subcommand, and turn whatever ends it into one message and an exit status."""

import argparse
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

from lifewright import __version__
from lifewright.cli.console import say
from lifewright.model.errors import InputError, LifeError, LifeWarning, PathError

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
_KILLED_BY_SIGNAL = 128
_HELP_WIDTH = 79

# Each is a module of this package.
_COMMANDS = (
    "run",
    "study",
    "convert",
    "soup",
    "identify",
    "census",
    "view",
    "play",
    "render",
    "plot",
    "classics",
    "compile",
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        # To ask for the terminal's width, argparse imports shutil, which is 4% of a small job.
        super().__init__(prog, width=_HELP_WIDTH)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    # NumPy would otherwise start a thread for every core, for algebra that is never used.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Unwinding, rather than dying on the spot, removes a half-written file.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(_KILLED_BY_SIGNAL + number))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", LifeWarning)
            warnings.showwarning = _show_warning
            words = sys.argv[1:] if argv is None else argv
            arguments = _parser(words).parse_args(words)
            if [] in vars(arguments).values():  # What argparse makes of `-o=--` before Python 3.13.
                raise InputError("`--` cannot be the value of a flag")
            return 0 if _module_of(arguments.command).execute(arguments) else FAILED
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


def _module_of(command: str) -> ModuleType:
    return import_module(f"lifewright.cli.{command}")


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="lifewright",
        description="Conway's Game of Life: exact and fast.",
        formatter_class=_Formatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"lifewright {__version__}")
    commands = parser.add_subparsers(
        dest="command", metavar=f"{{{','.join(_COMMANDS)}}}", required=True
    )
    # A command does not pay for the imports of the others.
    for name in words[:1] if words and words[0] in _COMMANDS else _COMMANDS:
        command = _module_of(name)
        command.add_arguments(
            commands.add_parser(
                name,
                help=command.SUMMARY,
                description=f"{command.SUMMARY.capitalize()}.",
                epilog=command.EXAMPLES,
                formatter_class=_Formatter,
                allow_abbrev=False,
            )
        )
    return parser


def _show_warning(message: Warning | str, *_where: Any, **_options: Any) -> None:
    say(f"warning: {message}")
