"""`fastaoc check`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import groupby

from fastaoc.cli import options
from fastaoc.cli.progress import Bar
from fastaoc.cli.terminal import CommandError, complain, printable, say
from fastaoc.files.answers_csv import Listed, read_answers
from fastaoc.files.folders import Found
from fastaoc.model import Answer, InputError
from fastaoc.solver.batches import solve_many

EXAMPLES = """\
The CSV has the columns file, puzzle, part1 and part2. Paths are relative to it, and an empty cell
means that the part has no answer. `fastaoc solve --output answers.csv` writes such a file.

examples:
  fastaoc check inputs/answers.csv
  fastaoc check answers.csv --engine direct

exit status: 0 if every answer matches, 1 if not, 2 for wrong usage
"""


def configure(parser: ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    parser.add_argument("answers", metavar="ANSWERS.csv")
    options.add_engine(parser)
    options.add_threads(parser)


def execute(arguments: Namespace) -> int:
    rows = read_answers(arguments.answers)
    if not rows:
        raise CommandError(f"{arguments.answers}: found no rows to check")
    listed = [row for row in rows if isinstance(row, Listed)]
    for row in rows:
        if isinstance(row, InputError):
            complain(row)
    matching, differing = compare_all(listed, arguments)
    say(f"{matching:,} match, {differing:,} differ, {len(rows) - matching - differing:,} failed")
    return 0 if matching == len(rows) else 1


def compare_all(listed: list[Listed], arguments: Namespace) -> tuple[int, int]:
    """How many rows match, and how many differ. The others could not be solved."""
    matching = differing = 0
    with Bar(len(listed), "checking") as bar:
        for row, outcome in zip(listed, solve_rows(listed, arguments), strict=True):
            if isinstance(outcome, InputError):
                bar.erase()
                complain(outcome)
            elif lines := differences(row, outcome):
                bar.erase()
                print(*map(printable, lines), sep="\n", flush=True)
                differing += 1
            else:
                matching += 1
            bar.advance()
    return matching, differing


def solve_rows(listed: list[Listed], arguments: Namespace) -> Iterator[Answer | InputError]:
    for puzzle, rows in groupby(listed, key=lambda row: row.puzzle):
        files = (Found(row.path, in_folder=False) for row in rows)
        yield from solve_many(files, puzzle, engine=arguments.engine, threads=arguments.threads)


def differences(row: Listed, answer: Answer) -> list[str]:
    return [
        f"{row.path}: part {part[-1]}: expected {in_words(expected)}, got {in_words(found)}"
        for part, expected in row.parts.items()
        if (found := getattr(answer, part)) != expected
    ]


def in_words(number: int | None) -> str:
    return "no answer" if number is None else str(number)
