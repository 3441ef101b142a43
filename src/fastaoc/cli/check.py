"""`fastaoc check`."""

from argparse import ArgumentParser, Namespace

from fastaoc.cli import options
from fastaoc.cli.progress import Bar
from fastaoc.cli.terminal import complain, say, show_status
from fastaoc.files.answers import read_answers
from fastaoc.files.checks import check_rows
from fastaoc.model import InputError, printable

EXAMPLES = """\
The file has the columns file, puzzle, part1 and part2. Paths are relative to it, and an empty cell
means that the part has no answer. `fastaoc solve --output answers.csv` writes such a file.

examples:
  fastaoc check inputs/answers.csv
  fastaoc check answers.csv --engine direct

exit status: 0 if every answer matches, 1 if not, 2 for wrong usage
"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("answers", metavar="ANSWERS", help="a CSV or a Parquet file")
    options.add_engine_and_threads(parser)


def execute(arguments: Namespace) -> int:
    chosen = options.engine_options(arguments)
    rows, errors = read_answers(arguments.answers)
    for error in errors:
        complain(error)
    matching = differing = 0
    with Bar(len(rows), "checking") as bar:
        for differences in check_rows(rows, chosen):
            if isinstance(differences, InputError):
                complain(differences)
            elif differences:
                show_status("")
                print(*map(printable, differences), sep="\n", flush=True)
                differing += 1
            else:
                matching += 1
            bar.advance()
    failed = len(errors) + len(rows) - matching - differing
    say(f"{matching:,} match, {differing:,} differ, {failed:,} failed")
    return 1 if differing or failed else 0
