"""`fastaoc solve`."""

import os
import sys
from argparse import ArgumentParser, Namespace
from functools import partial

from fastaoc.cli import formats, options
from fastaoc.cli.summary import Format, Summary
from fastaoc.files.folders import STDIN, Found, find_inputs, is_batch
from fastaoc.files.outcomes import solve_files
from fastaoc.model import BOTH_PARTS, printable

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
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a file, folder or archive; - is standard input")
    options.add_puzzle(parser)
    options.add_engine_and_threads(parser)
    add("--part", choices=("1", "2"), help="only this part; for one input, print the bare number")
    add("--format", choices=FORMATS, help="(default: by the extension of --output, or table)")
    options.add_output(parser, "write the results here, whole or not at all")
    add("--verbose", action="store_true", help="say which files were skipped, and why")


def execute(arguments: Namespace) -> int:
    if arguments.paths.count(STDIN) > 1:
        arguments.usage_error("standard input can be read only once")
    files = find_inputs(arguments.paths)
    form, summary = choose_format(arguments, files), Summary(files, verbose=arguments.verbose)
    part = int(arguments.part) if arguments.part else None
    results = solve_files(files, arguments.puzzle, arguments.engine, arguments.threads, part)
    if arguments.output is None:
        return summary.report(results, form, sys.stdout)
    from fastaoc.files import output

    options.check_output(arguments, arguments.output, arguments.paths)
    with output.spool() as spool:
        status = summary.report(results, form, spool)
        # A run that solved nothing, as after a mistyped path, must not wipe out earlier answers.
        if summary.solved or not os.path.isfile(arguments.output):
            output.save(arguments.output, spool)
    return status


def choose_format(arguments: Namespace, files: list[Found]) -> Format:
    parts = (f"part{arguments.part}",) if arguments.part else BOTH_PARTS
    form = options.format_of(arguments, FORMATS)
    if form == "csv":
        from fastaoc.files.answers_csv import as_csv, names_from

        if arguments.output:
            folder = os.path.dirname(os.path.realpath(arguments.output))
            return partial(as_csv, parts, names_from(folder))
        return partial(as_csv, parts, printable if sys.stdout.isatty() else str)
    if form != "table":
        return partial(formats.as_json if form == "json" else formats.as_json_lines, parts)
    if arguments.part and not is_batch(files):
        return partial(formats.as_number, *parts)
    return partial(formats.as_table, parts, files)
