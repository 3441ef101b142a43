"""`fastaoc check`."""

from argparse import ArgumentParser, Namespace

from fastaoc.cli import options
from fastaoc.cli.progress import Bar
from fastaoc.cli.terminal import complain, printable, say, show_status
from fastaoc.files.answers_csv import Listed, check_rows, read_answers
from fastaoc.model import CommandError, InputError

EXAMPLES = """\
The CSV has the columns file, puzzle, part1 and part2. Paths are relative to it, and an empty cell
means that the part has no answer. `fastaoc solve --output answers.csv` writes such a file.

examples:
  fastaoc check inputs/answers.csv
  fastaoc check answers.csv --engine direct

exit status: 0 if every answer matches, 1 if not, 2 for wrong usage
"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("answers", metavar="ANSWERS.csv")
    options.add_engine_and_threads(parser)


def execute(arguments: Namespace) -> int:
    rows = read_answers(arguments.answers)
    if not rows:
        raise CommandError(f"{arguments.answers}: found no rows to check")
    listed = [row for row in rows if isinstance(row, Listed)]
    for row in rows:
        if isinstance(row, InputError):
            complain(row)
    matching = differing = 0
    with Bar(len(listed), "checking") as bar:
        for differences in check_rows(listed, arguments.engine, arguments.threads):
            if isinstance(differences, InputError):
                complain(differences)
            elif differences:
                show_status("")
                print(*map(printable, differences), sep="\n", flush=True)
                differing += 1
            else:
                matching += 1
            bar.advance()
    say(f"{matching:,} match, {differing:,} differ, {len(rows) - matching - differing:,} failed")
    return 0 if matching == len(rows) else 1
