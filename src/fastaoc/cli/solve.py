"""`fastaoc solve`."""

import os
import sys
from argparse import ArgumentParser, Namespace
from functools import partial

from fastaoc.cli import formats, options
from fastaoc.cli.summary import Summary, Write
from fastaoc.cli.terminal import say
from fastaoc.engine.single import Options
from fastaoc.files.carried import Carried
from fastaoc.files.labels import STDIN
from fastaoc.files.listing import Listing, is_parquet
from fastaoc.files.solved import COLUMNS
from fastaoc.model import BOTH_PARTS, NO_PYARROW, Any, CommandError, printable

FORMATS = ("table", "json", "jsonl", "csv", "parquet")
EXAMPLES = """\
examples:
  fastaoc solve input.txt
  fastaoc solve - --part 2 < input.txt
  fastaoc solve ~/advent-of-code --verbose
  fastaoc solve inputs --output answers.csv
  fastaoc solve inputs.parquet --output answers.parquet

exit status: 0 on success, 1 if an input failed or none was found, 2 for wrong usage
"""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a file, folder, archive or Parquet file, or -")
    options.add_puzzle(parser)
    options.add_engine_and_threads(parser)
    add("--part", choices=("1", "2"), help="only this part; for one input, print the bare number")
    add("--column", metavar="NAME", help="the column of a Parquet file that holds the inputs")
    add("--format", choices=FORMATS, help="(default: by the extension of --output, or table)")
    options.add_output(parser, "write the results here, whole or not at all")
    add("--verbose", action="store_true", help="say why files were skipped, and where time went")


def execute(arguments: Namespace) -> int:
    form = options.format_of(arguments, FORMATS)
    if form == "parquet" and not arguments.output:
        arguments.usage_error("--format parquet needs --output")
    listing = listing_of(arguments)
    part = int(arguments.part) if arguments.part else None
    chosen = Options(arguments.puzzle, part, arguments.engine, arguments.threads)
    summary = Summary(listing, verbose=arguments.verbose)
    if arguments.output is None:
        summary.solve(chosen, writer_of(arguments, form, listing, sys.stdout))
        return summary.finish()
    from fastaoc.files import output

    inputs = [*arguments.paths, *(file.path for file in listing.parquet_files)]
    options.check_output(arguments, arguments.output, inputs)
    refuse_output_in_dataset(arguments)
    with output.spool() as spool:
        summary.solve(chosen, writer_of(arguments, form, listing, spool))
        # A run that solved nothing, as after a mistyped path, must not wipe out earlier answers.
        if summary.solved or not os.path.isfile(arguments.output):
            output.save(arguments.output, spool)
    return summary.finish()


def refuse_output_in_dataset(arguments: Namespace) -> None:
    """Every later reader would take the answers for one more part."""
    output = os.path.realpath(arguments.output)
    for path in filter(is_parquet, arguments.paths if is_parquet(output) else ()):
        if output.startswith(os.path.join(os.path.realpath(path), "")):
            arguments.usage_error(f"{arguments.output} would become a part of {path}")


def listing_of(arguments: Namespace) -> Listing:
    if arguments.paths.count(STDIN) > 1:
        arguments.usage_error("standard input can be read only once")
    with options.blaming_usage(arguments):
        listing = Listing(arguments.paths, arguments.column)
    if arguments.column and not listing.parquet_files:
        arguments.usage_error("--column is for Parquet files, and none is named")
    for news in filter(None, (file.news for file in listing.parquet_files[:1])):
        say(news)
    return listing


def writer_of(arguments: Namespace, form: str, listing: Listing, out: Any) -> Write:
    parts = (f"part{arguments.part}",) if arguments.part else BOTH_PARTS
    # From one Parquet file to another, the rows stay in step and need no names.
    has_names = form != "parquet" or not len(listing.entries) == len(listing.parquet_files) == 1
    carrying = [] if form == "table" else listing.parquet_files
    with options.blaming_usage(arguments):
        carried = Carried(carrying, COLUMNS[0 if has_names else 1 :])
    if form == "parquet":
        try:
            from fastaoc.files.parquet_out import write_answers
        except ImportError:
            raise CommandError(NO_PYARROW) from None
        rename = renaming(arguments.output) if has_names else None
        return partial(write_answers, parts, carried, rename, out.buffer)
    if form == "csv":
        from fastaoc.files.answers_csv import as_csv

        text: formats.Format = partial(as_csv, parts, carried, renaming(arguments.output))
    elif form != "table":
        text = partial(formats.as_json if form == "json" else formats.as_json_lines, parts, carried)
    elif arguments.part and not listing.is_batch:
        text = partial(formats.as_number, *parts)
    else:
        text = partial(formats.as_table, parts, listing.widest_name)
    return partial(formats.write, text, out)


def renaming(output: str | None) -> Any:
    from fastaoc.files.answers_csv import names_from

    if output:
        return names_from(os.path.dirname(os.path.realpath(output)))
    on_terminal = sys.stdout.isatty()
    return lambda rows: list(map(printable, rows.names)) if on_terminal else rows.names
