"""`fastaoc solve`."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from fastaoc.cli import options, rows, terminal
from fastaoc.cli.batch_run import BatchRun, Write
from fastaoc.engine.chunks import COLUMNS, SolvedChunk
from fastaoc.files.carried import Carried
from fastaoc.files.formats import PARQUET, packing_of
from fastaoc.files.listing import Listing
from fastaoc.files.names import STDIN, Rename, names_from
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
    add("--part", type=int, metavar="{1,2}", help="only this part; for one input, the bare number")
    add("--column", metavar="NAME", help="the column of a Parquet file that holds the inputs")
    add("--format", choices=FORMATS, help="(default: by the extension of --output, or table)")
    options.add_output(parser, "write the results here, whole or not at all")
    add("--verbose", action="store_true", help="say why files were skipped, and where time went")


def execute(arguments: Namespace) -> int:
    form = options.format_of(arguments, FORMATS)
    if form == PARQUET and not arguments.output:
        arguments.usage_error("--format parquet needs --output")
    chosen = options.engine_options(arguments, arguments.puzzle, arguments.part)
    if arguments.output is None:
        batch = BatchRun(listing := listing_of(arguments), verbose=arguments.verbose)
        batch.solve(chosen, writer_of(arguments, form, listing, sys.stdout))
        return batch.finish()
    from fastaoc.files import output

    with output.spool() as spool:
        with saying_at_ctrl_c(f"interrupted; nothing was written to {arguments.output}"):
            batch = BatchRun(listing := listing_of(arguments), verbose=arguments.verbose)
            inputs = [*arguments.paths, *(file.path for file in listing.parquet_files)]
            options.check_output(arguments, arguments.output, inputs)
            refuse_output_in_dataset(arguments)
            batch.solve(chosen, writer_of(arguments, form, listing, spool))
        # A run that solved nothing, as after a mistyped path, must not wipe out earlier answers.
        if batch.solved or not os.path.isfile(arguments.output):
            output.save(arguments.output, spool)
    return batch.finish()


@contextmanager
def saying_at_ctrl_c(message: str) -> Iterator[None]:
    """Print the message if Ctrl-C ends the program within the block."""
    import signal

    def say_and_end(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        start = terminal.ERASE_LINE if terminal.status else ""
        line = f"{start}fastaoc: {printable(message)}\n"
        try:
            os.write(2, line.encode())  # `print` fails if it interrupts another `print`
        finally:
            signal.raise_signal(number)

    if signal.getsignal(signal.SIGINT) != signal.SIG_DFL:  # a caller of `main` has its own handler
        yield
        return
    signal.signal(signal.SIGINT, say_and_end)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)


def refuse_output_in_dataset(arguments: Namespace) -> None:
    """Refuse to write Parquet into a dataset, whose every later reader would take it for a part."""
    output = os.path.realpath(arguments.output)
    for path in arguments.paths:
        is_inside = output.startswith(os.path.join(os.path.realpath(path), ""))
        if is_inside and packing_of(path) == packing_of(output) == PARQUET:
            arguments.usage_error(f"{arguments.output} would become a part of {path}")


def listing_of(arguments: Namespace) -> Listing:
    if arguments.paths.count(STDIN) > 1:
        arguments.usage_error("standard input can be read only once")
    with options.blaming_usage(arguments):
        listing = Listing(arguments.paths, arguments.column)
    if arguments.column and not listing.parquet_files:
        arguments.usage_error("--column is for Parquet files, and none is named")
    for file in listing.parquet_files[:1]:
        if file.was_chosen_by_content:
            terminal.say(f"{file.path}: took the column {file.column}, the only one with inputs")
    return listing


def writer_of(arguments: Namespace, form: str, listing: Listing, out: Any) -> Write:
    parts = (f"part{arguments.part}",) if arguments.part else BOTH_PARTS
    if form == "table" and arguments.part and not listing.has_many_inputs:
        return partial(rows.write, partial(rows.as_number, *parts), out)
    if form == "table":
        return partial(rows.write, partial(rows.as_table, parts, listing.widest_name), out)
    # From one Parquet file to another, the rows stay in step and need no names.
    has_names = form != PARQUET or not len(listing.openers) == len(listing.parquet_files) == 1
    with options.blaming_usage(arguments):
        carried = Carried(listing.parquet_files, COLUMNS if has_names else COLUMNS[1:])
    if form == PARQUET:
        try:
            from fastaoc.files.arrow_out import write_answers
        except ImportError:
            raise CommandError(NO_PYARROW) from None
        rename = renaming(arguments.output) if has_names else None
        return partial(write_answers, parts, carried, rename, out.buffer)
    from fastaoc.files import writers

    if form == "csv":
        as_csv = partial(writers.as_csv, parts, carried, renaming(arguments.output))
        return partial(rows.write, as_csv, out)
    as_json = writers.as_json if form == "json" else writers.as_json_lines
    return partial(rows.write, partial(as_json, parts, carried), out)


def renaming(output: str | None) -> Rename:
    """Return what names the rows: relative to a saved file, or else as they were given."""
    if output:
        return names_from(os.path.dirname(os.path.realpath(output)))
    if sys.stdout.isatty():
        return lambda chunk: list(map(printable, chunk.names()))
    return SolvedChunk.names
