"""`fastaoc solve`."""

import os
import sys
import time
from argparse import ArgumentParser, Namespace

from fastaoc.cli import formats as rows
from fastaoc.cli import options
from fastaoc.cli.running import Run
from fastaoc.files.folders import STDIN, Found, find_inputs, is_batch

FORMATS = ("table", "json", "jsonl", "csv")
EXAMPLES = """\
examples:
  fastaoc solve input.txt
  fastaoc solve - --part 2 < input.txt
  fastaoc solve ~/advent-of-code --verbose
  fastaoc solve inputs --output answers.csv

exit status: 0 on success, 1 if an input failed or none was found, 2 for wrong usage
"""


def configure(parser: ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a file, a folder, or - for standard input")
    options.add_puzzle(parser)
    options.add_engine(parser)
    options.add_threads(parser)
    add("--part", choices=("1", "2"), help="print only this part; for one input, the bare number")
    add("--format", choices=FORMATS, help="(default: by the extension of --output, or table)")
    add(
        "--output",
        type=options.output_file,
        metavar="FILE",
        help="write the results here, whole or not at all",
    )
    add("--verbose", action="store_true", help="say which files were skipped, and why")


def execute(arguments: Namespace) -> int:
    if arguments.paths.count(STDIN) > 1:
        arguments.usage_error("standard input can be read only once")
    began, found = time.perf_counter(), find_inputs(arguments.paths)
    if arguments.output is None:
        return Run(arguments, found, choose_rows(arguments, found), sys.stdout).finish(began)
    from fastaoc.files import output as saving

    saving.check_target(arguments, arguments.output, arguments.paths)
    with saving.spool() as spool:
        run = Run(arguments, found, choose_rows(arguments, found), spool)
        status = run.finish(began)
        # A run that solved nothing, as after a mistyped path, must not wipe out earlier answers.
        if run.solved or not os.path.isfile(arguments.output):
            saving.save_spool(arguments.output, spool)
    return status


def choose_rows(arguments: Namespace, found: list[Found]) -> rows.Rows:
    parts = (f"part{arguments.part}",) if arguments.part else ("part1", "part2")
    form, output = (
        arguments.format or options.format_of(arguments.output, FORMATS),
        arguments.output,
    )
    if form == "csv":
        folder = None if output is None else os.path.dirname(os.path.realpath(output))
        return rows.Csv(parts, folder, on_terminal=output is None and sys.stdout.isatty())
    if form in ("json", "jsonl"):
        return rows.Json(parts) if form == "json" else rows.JsonLines(parts)
    if arguments.part and not is_batch(found):
        return rows.Rows(parts)
    return rows.Table(parts, [each.name for each in found])
