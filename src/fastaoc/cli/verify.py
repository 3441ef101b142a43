"""`fastaoc verify`."""

import json
import sys
import time
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial

from fastaoc.cli import options, solver_options
from fastaoc.cli.progress import Bar
from fastaoc.cli.terminal import complain, say
from fastaoc.engine.explanation import examine
from fastaoc.files import output
from fastaoc.files.given import read_inputs
from fastaoc.model import printable
from fastaoc.puzzles.catalogue import named
from fastaoc.rivals import Limits, solvers_in
from fastaoc.verification import each
from fastaoc.verification.checking import Check
from fastaoc.verification.report import MOST_ROWS_SHOWN, Verification

EXAMPLES = """\
The solver runs with your rights, in a temporary copy of its folder. This is no sandbox.

examples:
  fastaoc verify day06.py
  fastaoc verify day06.py my-input.txt --output failing.txt
  fastaoc verify solutions.py:solve --puzzle 2023/16
  fastaoc verify src/bin/day06.rs
  fastaoc verify './day06 {} {part}'
  fastaoc verify --each submissions --puzzle 2024/6 --output marks.csv

exit status: 0 if it is right, or with --each if all are; 1 if not; 2 for wrong usage
"""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_seconds = partial(add, type=float, metavar="SECONDS")
    add("solver", nargs="?", metavar="SOLVER", help="a file, FILE:FUNCTION, a folder or a command")
    add("paths", nargs="*", metavar="INPUT", help="files or folders to try as well")
    add("--each", metavar="FOLDER", help="check every solver in it, in place of SOLVER")
    options.add_puzzle(parser)
    add("--strict", action="store_true", help="also try what the puzzle never gives out")
    add_seconds("--budget", default=Limits.budget, help="for the hunt (default: 20)")
    add_seconds("--timeout", help="for one run (default: from 5 up, by the input's size)")
    add("--seed", type=int, default=0, metavar="N", help="of the random inputs (default: 0)")
    add(
        "--format",
        choices=("text", *each.FORMATS),
        help="text or json; with --each, the others too",
    )
    options.add_output(parser, "save the failing input here; with --each, the table")
    parser.add_argument("--part", type=int, choices=(1, 2), help="the only part that it solves")
    solver_options.add_to(parser)


def execute(arguments: Namespace) -> int:
    with options.blaming_usage(arguments):
        check_arguments(arguments)
        limits = Limits(arguments.timeout, arguments.budget)
        overrides = solver_options.overrides_in(arguments)
        given, errors, _ = read_inputs(arguments.paths, arguments.puzzle)
    for error in errors:
        complain(error)
    if errors:
        return 1
    check = Check(arguments.puzzle, given, arguments.strict, arguments.seed, limits, overrides)
    return (verify_each if arguments.each else verify_one)(arguments, check)


def check_arguments(arguments: Namespace) -> None:
    words = [word for word in (arguments.solver, *arguments.paths) if word is not None]
    if arguments.each:
        arguments.paths = words
        own_files = [*words, *map(str, solvers_in(arguments.each))]
        arguments.format = options.format_of(arguments, each.FORMATS)
    elif not words:
        arguments.usage_error("name a SOLVER, or a folder of them with --each")
    elif arguments.format not in (None, "text", "json"):
        arguments.usage_error(f"--format {arguments.format} needs --each")
    else:
        arguments.solver, *arguments.paths = words
        own_files = [*words, arguments.solver.rpartition(":")[0]]
    options.check_output(arguments, arguments.output, own_files)


def verify_one(arguments: Namespace, check: Check) -> int:
    began = time.monotonic()
    with Bar(check.limits.budget) as bar, options.blaming_usage(arguments):

        def progress(label: str) -> None:
            bar.advance(time.monotonic() - began - bar.done, label)

        result = replace(check, progress=progress).verify(arguments.solver)
    if arguments.format == "json":
        print(json.dumps(result, indent=1))
    else:
        print(*map(printable, result.lines()), sep="\n")
        draw(result)
    if result.counterexample and arguments.output:
        output.save(arguments.output, result.counterexample.input.encode(errors="surrogateescape"))
        say(f"saved the input as {arguments.output}")
    return 0 if result else 1


def verify_each(arguments: Namespace, check: Check) -> int:
    """Verify a folder of solvers. With --output, the table is still shown."""
    with Bar(1, at_once=True) as bar, options.blaming_usage(arguments):
        reports = each.verify_each(arguments.each, check, bar.advance)
    shown = "table" if arguments.output else arguments.format
    print(each.as_text(reports, shown), end="", flush=True)
    if arguments.output:
        text = each.as_text(reports, arguments.format)
        output.save(arguments.output, text.encode(errors="backslashreplace"))
    return 0 if all(reports) else 1


def draw(result: Verification) -> None:
    """Draw the right route or beam on the failing grid, for the part that went wrong."""
    example = result.counterexample
    if example and len(example.input.split()) <= MOST_ROWS_SHOWN and named(result.puzzle).is_grid:
        from fastaoc.render import glyphs

        _, findings = examine(example.input.encode(errors="surrogateescape"), result.puzzle)
        picture = findings.picture()
        panel = picture.panels[min(example.part or 1, len(picture.panels)) - 1]
        glyphs.draw(type(picture)([panel]), [], sys.stdout)
