"""`lifewright run`: advance a board, a matrix or a study file, and write the result."""

import argparse
from contextlib import ExitStack

from lifewright.cli import flags
from lifewright.cli.console import STANDARD_STREAM, emit, input_lines
from lifewright.cli.progress import ProgressBar
from lifewright.cli.reports import write_report
from lifewright.formats import catalog
from lifewright.formats.compare import board_difference
from lifewright.formats.options import Symbols, WriteOptions
from lifewright.model.errors import InputError
from lifewright.model.numbers import digits
from lifewright.pattern import Pattern
from lifewright.universe import Universe

SUMMARY = "advance a board, a matrix or a study file and print the result"
EXAMPLES = """examples:
  lifewright run board.txt                     the steps that the file asks for
  lifewright run board.txt -g 10^18 --stats    figures in place of cells
  lifewright run board.txt --expect mine.txt   check your own program's output
  lifewright run matrix.json --grid torus -o next.csv"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's flags."""
    add = parser.add_argument
    add("file", nargs="?", default=STANDARD_STREAM, metavar="FILE", help="default: standard input")
    flags.add_board_flags(
        parser,
        generations="such as 1000, 1e12 or 2^100 (default: the file's own, else 1)",
        output="write FILE, whole or not at all; its extension picks the format",
    )
    add("--from", dest="format", metavar="F", help="the input format (default: detected)")
    flags.add_format_flags(parser)
    add("--stats", action="store_true", help="print figures as JSON in place of the cells")
    flags.add_run_flags(parser)


def execute(arguments: argparse.Namespace) -> bool:
    """Run the command. False if the result is not what `--expect` has."""
    output = STANDARD_STREAM if arguments.output is None else arguments.output
    job, chosen_format = flags.Job(arguments, arguments.file, output), flags.format_of(arguments)
    with input_lines(job.source, job.read_options) as lines:
        own_format, content = catalog.read(lines, job.read_options, arguments.format)

    if isinstance(content, list):
        _refuse_for_report(arguments, "to", "stats", "header")
        return write_report(job, content)
    if chosen_format == "study":
        _refuse_for_report(arguments, "stats", "header")
        return write_report(job, [content])

    format, options = chosen_format or own_format, WriteOptions(job.symbols, arguments.header)
    if own_format == "board" and format != "board":
        options = options._replace(symbols=Symbols())  # They were meant for the input.
    catalog.check_write(format, options)
    generations = content.steps if job.generations is None else job.generations
    universe = job.universe(content.world)
    del content  # Once the engine has loaded the cells, a large board is not held twice.

    with ExitStack() as stack:
        expected = job.open_expected(stack)
        with ProgressBar(generations) as progress:
            universe.advance(generations, progress=progress)
        result = universe.pattern
        if job.output != STANDARD_STREAM or not arguments.stats:
            emit(job.output, catalog.write(result._world, format, options))
        if arguments.stats:
            emit(STANDARD_STREAM, [_statistics(result, universe).encode()])
        if expected is None:
            return True
        return job.judge(board_difference(result._world.rows(), expected, job.read_options))


def _refuse_for_report(arguments: argparse.Namespace, *names: str) -> None:
    for name in names:
        if getattr(arguments, name):
            raise InputError(f"--{name} does not apply to a study, whose result is its report")


def _statistics(result: Pattern, universe: Universe) -> str:
    import json

    rest = {
        "population": result.population,
        "bbox": result.bbox,
        "rule": result.rule,
        "grid": result.grid,
        "engine": universe.engine,
        "seconds": round(universe.seconds, 6),
    }
    # The json module cannot print an integer past Python's limit on digits.
    return f'{{"generation": {digits(result.generation)}, {json.dumps(rest)[1:]}\n'
