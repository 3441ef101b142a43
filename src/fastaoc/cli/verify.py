"""`fastaoc verify`."""

import json
import sys
import time
from argparse import ArgumentParser, Namespace
from functools import partial

from fastaoc.cli import options
from fastaoc.cli.progress import Bar
from fastaoc.cli.terminal import complain, printable, say
from fastaoc.files import output
from fastaoc.files.folders import find_inputs
from fastaoc.rivals.given import read_cases
from fastaoc.rivals.hunt import Terms
from fastaoc.rivals.verification import MOST_ROWS_SHOWN, Verification, hunt
from fastaoc.solver.explanation import examine

EXAMPLES = """\
The solver runs with your rights, in a temporary mirror of its folder. This is no sandbox.

examples:
  fastaoc verify day06.py
  fastaoc verify day06.py my-input.txt --output failing.txt
  fastaoc verify solutions.py:solve --puzzle 2023/16
  fastaoc verify './day06 {} {part}'
  fastaoc verify 'node day05.js' --reads input.txt

exit status: 0 if it is right, 1 if not, 2 for wrong usage
"""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_seconds = partial(add, type=options.amount, metavar="SECONDS")
    add("solver", metavar="SOLVER", help="a script, FILE.py:FUNCTION, a module, or a command")
    add("paths", nargs="*", metavar="INPUT", help="files or folders to try first")
    options.add_puzzle(parser)
    options.add_solver_options(parser)
    add("--strict", action="store_true", help="also try what the puzzle never gives out")
    add_seconds("--budget", default=Terms().budget, help="for the hunt (default: 20)")
    add_seconds("--timeout", help="for one run (default: from 5 up, by the input's size)")
    add("--seed", type=int, default=0, metavar="N", help="of the random inputs (default: 0)")
    add("--format", choices=("text", "json"), default="text")
    options.add_output(parser, "save the failing input here")


def execute(arguments: Namespace) -> int:
    own_files = [*arguments.paths, arguments.solver, arguments.solver.rpartition(":")[0]]
    options.check_output(arguments, arguments.output, own_files)
    given, errors = read_cases(find_inputs(arguments.paths), arguments.puzzle)
    for error in errors:
        complain(error)
    if errors:
        return 1
    terms, began = Terms(*(getattr(arguments, name) for name in Terms._fields)), time.monotonic()
    with Bar(terms.budget) as bar, options.blaming_usage(arguments):

        def progress(label: str) -> None:
            bar.advance(time.monotonic() - began - bar.done, label)

        result = hunt(arguments.solver, given, terms, progress)
    if arguments.format == "json":
        print(json.dumps(dict(result), indent=1))
    else:
        print(*map(printable, result.lines()), sep="\n")
        draw(result)
    if result.counterexample and arguments.output:
        output.save(arguments.output, result.counterexample.input.encode())
        say(f"saved the input as {arguments.output}")
    return 0 if result else 1


def draw(result: Verification) -> None:
    """The right route or beam, of the part that went wrong."""
    example = result.counterexample
    if example and len(example.input.split()) <= MOST_ROWS_SHOWN and result.puzzle != "2020/5":
        from fastaoc.drawing import glyphs

        picture = examine(example.input, result.puzzle)[1].picture()
        panel = picture.panels[min(example.part, len(picture.panels)) - 1]
        glyphs.draw(type(picture)([panel]), [], sys.stdout)
