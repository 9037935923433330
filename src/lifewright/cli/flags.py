"""The flags that several commands share, and the job that they describe."""

import argparse
import sys
from contextlib import ExitStack

from lifewright.cli.console import STANDARD_STREAM, input_source, is_terminal, say
from lifewright.engines.kinds import AUTO, ENGINE_NAMES
from lifewright.engines.runner import check_board
from lifewright.formats import catalog
from lifewright.formats.options import ReadOptions, Symbols, WriteOptions
from lifewright.formats.source import Source
from lifewright.model.errors import InputError
from lifewright.model.numbers import as_count
from lifewright.model.overrides import Overrides
from lifewright.model.world import World
from lifewright.pattern import Pattern
from lifewright.system.files import check_writable, same_file
from lifewright.system.limits import Limits
from lifewright.universe import Universe

FILE_HELP = "a file, an apgcode such as xq4_153, or a name that `lifewright classics` lists"
_GRID_HELP = "infinite, box or torus (default: the input's own); box:WxH and torus:WxH set a size"


def add_result_flags(parser: argparse.ArgumentParser, *, generations: str, output: str) -> None:
    """`-g` and `-o`, with the help that suits a command."""
    add = parser.add_argument
    add("-g", "--generations", metavar="N", help=generations)
    add("-o", "--output", metavar="FILE", help=output)


def add_board_flags(parser: argparse.ArgumentParser) -> None:
    """The flags of every command that makes or reads a board."""
    add = parser.add_argument
    add("--grid", metavar="G", help=_GRID_HELP)
    add("--alive", metavar="C", help="the character of a live cell")
    add("--dead", metavar="C", help="the character of a dead cell")
    add("--max-memory", metavar="SIZE", help="such as 512M or 2G (default: half of what is usable)")


def add_input_flag(parser: argparse.ArgumentParser) -> None:
    """The flag of a command that detects the format of its input."""
    parser.add_argument(
        "--from", dest="format", metavar="F", help="the input format (default: detected)"
    )


def add_rule_flag(parser: argparse.ArgumentParser) -> None:
    """The flag of a command that runs or records a rule."""
    examples = "B36/S23, HighLife or B2-a/S12:T100,50"
    parser.add_argument(
        "--rule", metavar="R", help=f"such as {examples} (default: the input's own)"
    )


def add_engine_flag(parser: argparse.ArgumentParser) -> None:
    """The flag of a command that can run on any engine."""
    add = parser.add_argument
    add("--engine", metavar="E", choices=ENGINE_NAMES, default=AUTO, help=", ".join(ENGINE_NAMES))


def add_format_flags(parser: argparse.ArgumentParser) -> None:
    """The flags of a command that writes one board."""
    add = parser.add_argument
    add("--to", metavar="F", help=f"the output format: {', '.join(catalog.FORMATS)}")
    add("--header", action="store_true", help="start a board with its 'rows cols steps' line")


def add_run_flags(parser: argparse.ArgumentParser) -> None:
    """The flags of a command that advances a board."""
    add = parser.add_argument
    add_rule_flag(parser)
    add("--expect", metavar="FILE", help="compare the result with FILE; exit with 1 if they differ")
    add_engine_flag(parser)
    add("--threads", metavar="N", help="at most this many (default: the usable cores)")
    add("--verbose", action="store_true", help="say which engine runs, and why")


def generations_of(arguments: argparse.Namespace) -> int | None:
    """The value of `-g`, if it was given."""
    text = arguments.generations
    return None if text is None else as_count(text, "--generations")


def format_of(arguments: argparse.Namespace, own_format: str | None = None) -> str | None:
    """The output format that `--to` or the extension of `-o` asks for."""
    if arguments.to is not None:
        catalog.check_name(arguments.to)
        return str(arguments.to)
    return catalog.format_of_path(arguments.output or "", own_format)


def write_options(
    arguments: argparse.Namespace,
    limits: Limits,
    format: str,
    output: str | None,
    own_format: str | None = None,
) -> WriteOptions:
    """The checked options for writing a format. `output` is None if no cells will be written."""
    symbols = Symbols(arguments.alive, arguments.dead)
    if own_format == "board" and format != "board":
        symbols = Symbols()  # They were meant for the input.
    options = WriteOptions(limits, symbols, arguments.header)
    catalog.check_write(format, options)
    if output == STANDARD_STREAM and catalog.FORMATS[format].is_binary and is_terminal(sys.stdout):
        raise InputError(f"the {format} format is not text; name a file with -o, or add --to rle")
    return options


def check_output(path: str) -> None:
    """Refuse an output that is bound to fail, before the work is done."""
    if path != STANDARD_STREAM:
        check_writable(path)


class Job:
    """The flags of `run` and `study`, checked before any input is read."""

    def __init__(self, arguments: argparse.Namespace, source: str, output: str) -> None:
        self.source, self.output = source, output
        self.generations = generations_of(arguments)
        self.overrides = Overrides(arguments.rule, arguments.grid)
        self.symbols = Symbols(arguments.alive, arguments.dead)
        self.limits = Limits.chosen(arguments.threads, arguments.max_memory)
        self.engine: str = arguments.engine
        self._is_verbose: bool = arguments.verbose
        self.expect: str | None = arguments.expect
        self.read_options = ReadOptions(self.limits, self._admit, self.symbols, self.overrides)
        check_output(output)
        if self.expect == source == STANDARD_STREAM:
            raise InputError("the input and --expect cannot both be standard input")
        if self.expect is not None and same_file(self.expect, output):
            raise InputError(f"{output}: the result would overwrite the file that --expect checks")

    def _admit(self, width: int, height: int) -> None:
        grid = self.overrides.grid_for(width, height).or_box(width, height)
        check_board(self.engine, self.overrides.rule_or(), grid, self.limits)

    def universe(self, world: World) -> Universe:
        """A world under its final rule and grid, ready to run as the flags say."""
        (threads, memory), explain = self.limits, say if self._is_verbose else None
        if explain and self.engine != AUTO:
            explain(f"{self.engine}, as --engine says")
        return Universe(
            Pattern(world), engine=self.engine, threads=threads, max_memory=memory, explain=explain
        )

    def open_expected(self, stack: ExitStack) -> Source | None:
        """The file of `--expect`, if any. Open it first, so that a wrong name costs no run."""
        if self.expect is None:
            return None
        return stack.enter_context(input_source(self.expect, self.read_options))

    def judge(self, difference: str | None) -> bool:
        """Say how `--expect` came out, and return whether the file agrees with the result."""
        say(
            f"{self.expect} matches the result" if difference is None else f"mismatch: {difference}"
        )
        return difference is None
