"""The formats of `fastaoc solve`. Each yields an outcome's text as soon as it gets the outcome."""

from collections.abc import Iterator

from fastaoc.cli.terminal import complain
from fastaoc.files.folders import Found
from fastaoc.model import Answer, CommandError, InputError, printable

Outcomes = Iterator[tuple[Found, Answer | InputError]]

MOST_NAME_WIDTH = 60
MEMBER_NAME_WIDTH = 30  # a guess, since an archive is opened only when its turn comes


def as_number(part: str, outcomes: Outcomes) -> Iterator[str]:
    """Print one part of one input. A missing answer is an error, so that a script notices it."""
    for found, answer in _answers(outcomes):
        number, notes = getattr(answer, part), f"{found.label}: {'; '.join(answer.notes)}"
        if number is None:
            raise CommandError(notes)
        if answer.notes:
            complain(notes)
        yield f"{number}\n"


def as_table(parts: tuple[str, ...], files: list[Found], outcomes: Outcomes) -> Iterator[str]:
    """The header is printed with the first row, so that there is none if nothing is solved."""
    widths = [len(found.name) + MEMBER_NAME_WIDTH * found.is_archive for found in files]
    width = min(max([len("file"), *widths]), MOST_NAME_WIDTH)

    def line(name: str, puzzle: str, numbers: list[object], notes: str = "") -> str:
        cells = " ".join([f"{'-' if number is None else number:>8}" for number in numbers])
        return f"{printable(name):{width}}  {puzzle:7} {cells}  {notes}".rstrip() + "\n"

    for index, (found, answer) in enumerate(_answers(outcomes)):
        if index == 0:
            yield line("file", "puzzle", [f"part {part[-1]}" for part in parts])
        numbers = [getattr(answer, part) for part in parts]
        yield line(found.name, answer.puzzle, numbers, "; ".join(answer.notes))


def as_json_lines(parts: tuple[str, ...], outcomes: Outcomes) -> Iterator[str]:
    import json

    for found, outcome in outcomes:
        if isinstance(outcome, InputError):
            fields = {"error": outcome.detail}
        else:
            fields = {field: getattr(outcome, field) for field in ("puzzle", *parts, "notes")}
        yield json.dumps({"file": found.name, **fields}) + "\n"


def as_json(parts: tuple[str, ...], outcomes: Outcomes) -> Iterator[str]:
    yield "["
    for index, line in enumerate(as_json_lines(parts, outcomes)):
        yield f"{',' if index else ''}\n  {line.rstrip()}"
    yield "\n]\n"


def _answers(outcomes: Outcomes) -> Iterator[tuple[Found, Answer]]:
    """Only the answers, since `Summary` has reported the errors on stderr."""
    return ((found, outcome) for found, outcome in outcomes if isinstance(outcome, Answer))
