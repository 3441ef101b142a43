"""Print rows as soon as they are solved, in the formats of `files.writers` or for people."""

from collections.abc import Callable, Iterable, Iterator

from fastaoc.cli.terminal import complain, show_status
from fastaoc.engine.chunks import SolvedChunk
from fastaoc.files.names import label_of
from fastaoc.model import Answer, Any, CommandError, printable

Chunks = Iterable[SolvedChunk]
Format = Callable[[Chunks], Iterator[str]]

MOST_NAME_WIDTH = 60


def write(form: Format, out: Any, chunks: Chunks) -> None:
    on_terminal = out.isatty()
    for text in form(chunks):
        if on_terminal:
            show_status("")
        out.write(text)
        out.flush()


def as_number(part: str, chunks: Chunks) -> Iterator[str]:
    """Yield one part of one input. A missing answer is an error, so that a script notices it."""
    for name, answer in (each for chunk in chunks for each in _answers(chunk)):
        number, notes = getattr(answer, part), f"{label_of(name)}: {'; '.join(answer.notes)}"
        if number is None:
            raise CommandError(notes)
        if answer.notes:
            complain(notes)
        yield f"{number}\n"


def as_table(parts: tuple[str, ...], widest_name: int, chunks: Chunks) -> Iterator[str]:
    """Yield a table. Its header comes with the first row, so there is none if nothing is solved."""
    width = min(max(len("file"), widest_name), MOST_NAME_WIDTH)
    line = f"%-{width}s  %-7s{' %8s' * len(parts)}  %s"
    header = (
        line % ("file", "puzzle", *(f"part {part[-1]}" for part in parts), "")
    ).rstrip() + "\n"
    for chunk in chunks:
        columns = chunk.columns()
        numbers = (["-" if each is None else each for each in columns[part]] for part in parts)
        names = map(printable, chunk.names())
        rows = zip(names, columns["puzzle"], *numbers, columns["notes"], strict=True)
        # A row without a puzzle is an error, which `BatchRun` has reported on stderr.
        if lines := [(line % row).rstrip() for row in rows if row[1]]:
            yield header + "\n".join(lines) + "\n"
            header = ""


def _answers(chunk: SolvedChunk) -> Iterator[tuple[str, Answer]]:
    """Yield only the answers, since `BatchRun` has reported the errors on stderr."""
    rows = zip(chunk.names(), chunk.outcomes(), strict=True)
    return ((name, outcome) for name, outcome in rows if isinstance(outcome, Answer))
