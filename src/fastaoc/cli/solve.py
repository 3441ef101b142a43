"""`fastaoc solve`."""

import os
import sys
from argparse import ArgumentParser, Namespace
from typing import IO

from fastaoc.cli import formats, options
from fastaoc.cli.report import Report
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
    add(
        "paths",
        nargs="+",
        metavar="PATH",
        help="a file, a folder, an archive, or - for standard input",
    )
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
    files = find_inputs(arguments.paths)
    rows = choose_rows(arguments, files)

    def report_to(out: IO[str]) -> tuple[int, int]:
        report = Report(files, rows, out, verbose=arguments.verbose)
        return report.solve(arguments.puzzle, arguments.engine, arguments.threads), report.solved

    if arguments.output is None:
        return report_to(sys.stdout)[0]
    from fastaoc.files import output

    options.check_output(arguments, arguments.output, arguments.paths)
    with output.spool() as spool:
        status, solved = report_to(spool)
        # A run that solved nothing, as after a mistyped path, must not wipe out earlier answers.
        if solved or not os.path.isfile(arguments.output):
            output.save(arguments.output, spool)
    return status


def choose_rows(arguments: Namespace, files: list[Found]) -> formats.Rows:
    parts = (f"part{arguments.part}",) if arguments.part else formats.BOTH_PARTS
    form, output = options.format_of(arguments, FORMATS), arguments.output
    if form == "csv":
        folder = None if output is None else os.path.dirname(os.path.realpath(output))
        return formats.Csv(parts, folder, on_terminal=output is None and sys.stdout.isatty())
    if form in ("json", "jsonl"):
        return formats.Json(parts) if form == "json" else formats.JsonLines(parts)
    bare = arguments.part and not is_batch(files)
    return formats.Rows(parts) if bare else formats.Table(parts, files)
