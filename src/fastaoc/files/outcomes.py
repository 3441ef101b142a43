"""Decide each file's outcome, in the same way for every command: solved, failed or skipped."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import groupby

from fastaoc.files.folders import STDIN, Found
from fastaoc.model import DAMAGED, LIKELY, Answer, InputError
from fastaoc.puzzles.catalogue import PUZZLES, named
from fastaoc.solver.batches import solve_chunks
from fastaoc.solver.single import Options

Outcome = Answer | InputError | None  # None for a file that is skipped

TINY = 10  # bytes; a shorter file may be a valid input by chance, such as a lone `//`
OPENING = 1 << 18  # bytes that tell whether a larger file is worth reading whole


def solve_files(
    files: Iterable[Found],
    puzzle: str | None = None,
    engine: str = "tuned",
    threads: int | None = None,
    part: int | None = None,
) -> Iterator[tuple[Found, Outcome, bytes]]:
    """Yield each file with its outcome and content, in order, as soon as the outcome is known.

    The outcome of a skipped file is None, and its `why_skipped` has the reason.
    """
    options = Options(puzzle, part, engine, threads)
    alone = isinstance(files, list) and len(files) == 1 and not files[0].is_archive
    # A batch reads ahead. Standard input gets a batch of its own, so that waiting for it does not
    # delay the answers for earlier files.
    for _, group in groupby(_with_members(files), key=lambda found: found.name == STDIN):
        pending: deque[Found] = deque()
        texts = _read_all(group, pending, puzzle)
        for chunk in solve_chunks(list(texts) if alone else texts, options):
            for outcome, saved in zip(chunk.outcomes(), chunk.texts, strict=True):
                found = pending.popleft()
                yield found, _unless_skipped(found, outcome, puzzle), saved


def likeness_of_file(path: str, puzzle: str | None = None) -> int:
    """How closely the file resembles an input, judged by its first OPENING bytes."""
    from fastaoc.solver.identification import identify

    try:
        with open(path, "rb") as file:
            opening = file.read(OPENING)
        # The start of a large map may be only . and #, with its guard or mirrors further on.
        # Identifying that part alone would fail, so it counts as an input.
        if len(opening) < OPENING or opening.strip(b".#\r\n"):
            identify(opening, named(puzzle) if puzzle else None)
    except OSError:
        return LIKELY
    except InputError as error:
        return error._likeness
    return DAMAGED


def _with_members(files: Iterable[Found]) -> Iterator[Found]:
    for found in files:
        if found.is_archive:
            from fastaoc.files.archives import members_of

            yield from members_of(found.name)
        else:
            yield found


def _read_all(
    files: Iterable[Found], pending: deque[Found], puzzle: str | None
) -> Iterator[bytes | InputError]:
    """Yield each file's content, or an error if it is unreadable or skipped.

    Most files are simply read. Their paths are examined later, and only if solving fails or leaves
    a note.
    """
    for found in files:
        pending.append(found)
        if found.by_search and not found.why_skipped:
            found.why_skipped = _why_not_tried(found, puzzle)
        try:
            yield InputError(found.why_skipped) if found.why_skipped else found.read()
        except InputError as error:
            yield error


def _why_not_tried(found: Found, puzzle: str | None) -> str | None:
    if TINY <= found.size <= 4 * OPENING and "day" not in found.name.lower():
        return None
    from fastaoc.files.paths import naming_of

    naming = naming_of(found.name)
    if naming.spells_another_day:
        return f"its path names {naming.year}/{min(naming.days)}"
    if found.size < TINY and not naming.is_data:
        return "too short for an input, and not named like one"
    large = found.size > 4 * OPENING and found.content is None
    if large and not naming.says_input and not likeness_of_file(found.name, puzzle):
        return _not_ours(puzzle)
    return None


def _unless_skipped(found: Found, outcome: Answer | InputError, puzzle: str | None) -> Outcome:
    if found.by_search and not found.why_skipped and (type(outcome) is not Answer or outcome.notes):
        from fastaoc.files.paths import naming_of

        naming, puzzles = naming_of(found.name), [named(puzzle)] if puzzle else PUZZLES.values()
        if isinstance(outcome, Answer):
            wrapped = any("ignored a" in note and "blank" not in note for note in outcome.notes)
            if wrapped and not naming.is_data:
                found.why_skipped = "a source file or a document"
        elif outcome._likeness < naming.failure_threshold(puzzles):
            found.why_skipped = "binary" if "binary" in outcome.reason else _not_ours(puzzle)
    return None if found.why_skipped else outcome


def _not_ours(puzzle: str | None) -> str:
    return f"not an input of {' or '.join([puzzle] if puzzle else PUZZLES)}"
