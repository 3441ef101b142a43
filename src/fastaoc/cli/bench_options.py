"""The options of `fastaoc bench`."""

import math
import shlex
import shutil
from argparse import ArgumentParser, ArgumentTypeError
from functools import partial

from fastaoc.cli import options
from fastaoc.drawing.canvas import image_format
from fastaoc.puzzles.catalogue import PUZZLES

FORMATS = ("table", "json", "csv", "markdown")
EXAMPLES = """\
examples:
  fastaoc bench
  fastaoc bench my-inputs --against my_solver.py:solve
  fastaoc bench --puzzle 2024/6 --against-command './day06 {}' --startup
  fastaoc bench --sizes --plot growth.png
  fastaoc bench --output before.json
  fastaoc bench --compare before.json --threshold 10

exit status: 0 on success; 1 for a wrong answer, a bad input or a regression; 2 for wrong usage
"""


def configure(parser: ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    add = parser.add_argument_group("what to measure").add_argument
    add("paths", nargs="*", metavar="PATH", help="files or folders (default: generated inputs)")
    add("--puzzle", type=options.puzzle_name, help=f"only one of {', '.join(PUZZLES)}")
    add(
        "--threads", type=options.positive, metavar="N", help="for the threaded rows (default: all)"
    )
    add("--budget", type=amount, metavar="SECONDS", help="for each table (default: 16; --sizes: 4)")
    add("--startup", action="store_true", help="also time the first compile and whole processes")
    add("--sizes", nargs="*", type=sizes, metavar="N,N", help="measure growth with size instead")

    add = parser.add_argument_group("whom to race").add_argument
    add_many = partial(add, action="append", default=[])
    add_many("--against", metavar="MODULE:FUNCTION", help="f(year, day, data) -> (part1, part2)")
    add_many("--against-command", type=command, metavar="'CMD {}'", help="{} is the file")
    add(
        "--timeout",
        type=amount,
        default=60.0,
        metavar="SECONDS",
        help="for a command (default: 60)",
    )

    add = parser.add_argument_group("what to report").add_argument
    add("--format", choices=FORMATS, help="(default: by the extension of --output, or table)")
    add("--output", type=options.output_file, metavar="FILE", help="save the report here")
    add("--plot", type=image_file, metavar="FILE", help="also draw it, as a .png or an .svg")
    add("--compare", metavar="SAVED.json", help="show the change since a saved run")
    add("--threshold", type=percentage, metavar="PERCENT", help="fail if a row is this much slower")


def amount(text: str) -> float:
    number = percentage(text)
    if not number:
        raise ArgumentTypeError("expected a number above 0")
    return number


def percentage(text: str) -> float:
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = math.nan
    if not 0 <= number <= 1e6:
        raise ArgumentTypeError(f"expected a number from 0 to a million, found {text!r}")
    return number


def sizes(text: str) -> list[int]:
    return [options.positive(size.strip()) for size in text.split(",")]


def command(text: str) -> list[str]:
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise ArgumentTypeError(f"cannot split {text!r} into words: {error}") from None
    if not words or not ("{" in words[0] or shutil.which(words[0])):
        raise ArgumentTypeError(f"found no program to run in {text!r}")
    return words


def image_file(text: str) -> str:
    if not image_format(text):
        raise ArgumentTypeError(f"expected a .png or an .svg, found {text!r}")
    return text
