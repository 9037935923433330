"""`lifewright soup`: write a random board."""

import argparse

from lifewright.cli import flags
from lifewright.cli.console import STANDARD_STREAM, emit
from lifewright.formats import catalog
from lifewright.model.errors import InputError
from lifewright.model.grid_names import parse_size
from lifewright.model.overrides import Overrides
from lifewright.soups import random_world
from lifewright.system.limits import Limits
from lifewright.writing import blocks_of

SUMMARY = "write a random board"
EXAMPLES = """examples:
  lifewright soup 40x20 --density 0.37 --seed 1 | lifewright run -g 100
  lifewright soup 40x20 -g 100 -o judge.txt      a board with its header
  lifewright soup 8x6 -g 5 --to study -o PROG1.IN"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's flags."""
    add = parser.add_argument
    add("size", metavar="WxH", help="width and height, such as 40x20")
    add("--density", type=float, default=0.5, metavar="D", help="from 0 to 1 (default: 0.5)")
    add("--seed", metavar="S", help="any number or text; it gives the same board on every machine")
    flags.add_result_flags(
        parser,
        generations="the generations that a board's header or a study asks for; none is run",
        output="write FILE, whole or not at all; its extension picks the format",
    )
    flags.add_board_flags(parser)
    flags.add_format_flags(parser)


def execute(arguments: argparse.Namespace) -> bool:
    """Run the command."""
    output = STANDARD_STREAM if arguments.output is None else arguments.output
    size, overrides = parse_size(arguments.size), Overrides(grid=arguments.grid)
    format = flags.format_of(arguments) or catalog.default_format(overrides.grid_for(*size))
    steps = flags.generations_of(arguments)
    if steps is not None and format not in ("board", "study"):
        raise InputError(f"the {format} format has no place for --generations")
    limits = Limits.chosen(memory=arguments.max_memory)
    options = flags.write_options(arguments, limits, format, output)
    header = arguments.header or (steps is not None and format == "board")
    flags.check_output(output)

    world = random_world(size, arguments.density, arguments.seed, overrides, limits)
    emit(output, blocks_of(world, format, options._replace(header=header, steps=steps)))
    return True
