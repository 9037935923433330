"""`lifewright run`: advance a board, a pattern or a study file, and write the result."""

import argparse
from contextlib import ExitStack

from lifewright.cli import flags
from lifewright.cli.console import STANDARD_STREAM, emit, input_source
from lifewright.cli.progress import ProgressBar
from lifewright.formats import catalog
from lifewright.formats.document import Document
from lifewright.model.errors import InputError
from lifewright.model.grid import PLANE
from lifewright.model.numbers import digits
from lifewright.model.rules.rule import LIFE
from lifewright.pattern import Pattern
from lifewright.universe import Universe
from lifewright.writing import blocks_of

SUMMARY = "advance a board, a pattern or a study file and print the result"
EXAMPLES = """examples:
  lifewright run board.txt                     the steps that the file asks for
  lifewright run board.txt -g 10^18 --stats    figures in place of cells
  lifewright run board.txt --expect mine.txt   check your own program's output
  lifewright run gun.rle -g 1000 -o later.mc
  lifewright run glider -g 40 --grid torus:20x20 --to board"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's flags."""
    add = parser.add_argument
    about_file = f"{flags.FILE_HELP} (default: standard input)"
    add("file", nargs="?", default=STANDARD_STREAM, metavar="FILE", help=about_file)
    flags.add_result_flags(
        parser,
        generations="such as 1000, 1e12 or 2^100 (default: a board's own steps, else 1)",
        output="write FILE, whole or not at all; its extension picks the format",
    )
    flags.add_board_flags(parser)
    flags.add_input_flag(parser)
    flags.add_format_flags(parser)
    add("--stats", action="store_true", help="print figures as JSON in place of the cells")
    flags.add_run_flags(parser)


def execute(arguments: argparse.Namespace) -> bool:
    """Run the command. False if the result is not what `--expect` has."""
    output = STANDARD_STREAM if arguments.output is None else arguments.output
    job, chosen_format = flags.Job(arguments, arguments.file, output), flags.format_of(arguments)
    with input_source(job.source, job.read_options) as source:
        own_format, content = catalog.read(source, arguments.format)

    if isinstance(content, list) or chosen_format == "study":
        from lifewright.cli.reports import write_report

        _refuse_for_report(arguments, "stats", "header", *["to"] * isinstance(content, list))
        return write_report(job, [content] if isinstance(content, Document) else content)

    format = flags.format_of(arguments, own_format) or own_format
    writes_cells = output != STANDARD_STREAM or not arguments.stats
    options = flags.write_options(
        arguments, job.limits, format, output if writes_cells else None, own_format
    )
    # Whoever names a rule or a grid and asks for a plain board knows that it holds neither.
    own_laws = content.world.rule, content.world.grid
    brings_laws = catalog.FORMATS[own_format].has_rule and own_laws != (LIFE, PLANE)
    options = options._replace(warns=brings_laws or format not in catalog.TASK_FORMATS)
    generations = content.steps if job.generations is None else job.generations
    universe = job.universe(content.world, content.written)
    del content, source  # Once the engine has loaded the cells, a large board is not held twice.

    with ExitStack() as stack:
        expected = job.open_expected(stack)
        with ProgressBar(generations) as progress:
            universe.advance(generations, progress=progress)
        result = universe.pattern
        if writes_cells:
            emit(output, blocks_of(result._world, format, options))
        if arguments.stats:
            emit(STANDARD_STREAM, [_statistics(result, universe).encode()])
        if expected is None:
            return True
        from lifewright.formats.compare import difference

        return job.judge(difference(result._world, expected))


def _refuse_for_report(arguments: argparse.Namespace, *names: str) -> None:
    for name in names:
        if getattr(arguments, name):
            raise InputError(f"--{name} does not apply to a study, whose result is its report")


def _statistics(result: Pattern, universe: Universe) -> str:
    # The json module cannot print an integer past Python's limit on digits. No text needs escaping.
    fields = {
        "generation": digits(result.generation),
        "population": digits(result.population),
        "bbox": f"[{', '.join(map(digits, result.bbox))}]" if result.bbox else "null",
        "rule": f'"{result.rule}"',
        "grid": f'"{result.grid}"',
        "engine": f'"{universe.engine}"',
        "seconds": repr(round(universe.seconds, 6)),
    }
    return "{" + ", ".join(f'"{key}": {value}' for key, value in fields.items()) + "}\n"
