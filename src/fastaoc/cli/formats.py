"""The text formats of `fastaoc solve`. Each yields a chunk's text as soon as it gets its rows."""

from collections.abc import Callable, Iterable, Iterator

from fastaoc.cli.terminal import complain, show_status
from fastaoc.files.labels import label_of
from fastaoc.files.solved import Rows
from fastaoc.model import Answer, Any, CommandError, InputError, printable

Format = Callable[[Iterable[Rows]], Iterator[str]]

MOST_NAME_WIDTH = 60


def write(form: Format, out: Any, solved: Iterable[Rows]) -> None:
    on_terminal = out.isatty()
    for text in form(solved):
        if on_terminal:
            show_status("")
        out.write(text)
        out.flush()


def as_number(part: str, solved: Iterable[Rows]) -> Iterator[str]:
    """Print one part of one input. A missing answer is an error, so that a script notices it."""
    for name, answer in (each for rows in solved for each in _answers(rows)):
        number, notes = getattr(answer, part), f"{label_of(name)}: {'; '.join(answer.notes)}"
        if number is None:
            raise CommandError(notes)
        if answer.notes:
            complain(notes)
        yield f"{number}\n"


def as_table(parts: tuple[str, ...], widest_name: int, solved: Iterable[Rows]) -> Iterator[str]:
    """The header is printed with the first row, so that there is none if nothing is solved."""
    width = min(max(len("file"), widest_name), MOST_NAME_WIDTH)

    def line(name: str, puzzle: str, numbers: list[object], notes: Iterable[str] = ()) -> str:
        cells = " ".join([f"{'-' if number is None else number:>8}" for number in numbers])
        return f"{printable(name):{width}}  {puzzle:7} {cells}  {'; '.join(notes)}".rstrip() + "\n"

    header = line("file", "puzzle", [f"part {part[-1]}" for part in parts])
    for rows in solved:
        if lines := [
            line(name, answer.puzzle, [getattr(answer, part) for part in parts], answer.notes)
            for name, answer in _answers(rows)
        ]:
            yield header + "".join(lines)
            header = ""


def as_json_lines(parts: tuple[str, ...], carried: Any, solved: Iterable[Rows]) -> Iterator[str]:
    for rows in solved:
        yield "".join([f"{line}\n" for line in _json_lines(parts, carried, rows)])


def as_json(parts: tuple[str, ...], carried: Any, solved: Iterable[Rows]) -> Iterator[str]:
    yield "["
    comma = ""
    for rows in solved:
        if lines := list(_json_lines(parts, carried, rows)):
            yield f"{comma}\n  " + ",\n  ".join(lines)
            comma = ","
    yield "\n]\n"


def _json_lines(parts: tuple[str, ...], carried: Any, rows: Rows) -> Iterator[str]:
    import json

    for (name, outcome), *values in zip(rows.outcomes(), *carried.values_in(rows), strict=True):
        if isinstance(outcome, InputError):
            fields = {"error": outcome.detail}
        else:
            fields = {field: getattr(outcome, field) for field in ("puzzle", *parts, "notes")}
        yield json.dumps({"file": name, **fields, **dict(zip(carried.names, values, strict=True))})


def _answers(rows: Rows) -> Iterator[tuple[str, Answer]]:
    """Only the answers, since `Summary` has reported the errors on stderr."""
    return ((name, outcome) for name, outcome in rows.outcomes() if isinstance(outcome, Answer))
