"""Decide each file's outcome, in the same way for every command: solved, failed or skipped."""

from collections.abc import Iterator

from fastaoc.engine.batches import solve_columns
from fastaoc.engine.chunks import Chunk
from fastaoc.engine.single import Options
from fastaoc.files.labels import TINY, NoFile
from fastaoc.files.listing import CONTAINERS, Listing
from fastaoc.files.solved import Rows
from fastaoc.model import Answer, InputError
from fastaoc.puzzles.catalogue import PUZZLES


def solve_listing(listing: Listing, options: Options) -> Iterator[Rows]:
    """The rows, in order, as soon as they are known."""
    for entry in listing.entries:
        for chunk in solve_columns(entry(options), options):
            yield Rows(chunk, _skipped_in(chunk) if chunk.column.labels.found else {})


def _skipped_in(chunk: Chunk) -> dict[int, str]:
    """By index, the reason. The paths of cleanly solved files are seldom looked at."""
    names = chunk.column.labels.names[chunk.rows.start : chunk.rows.stop]
    doubtful = chunk.others
    if _may_have_solved_by_chance(chunk, names):
        doubtful = dict(enumerate(chunk.outcomes()))
    reasons = {n: _why_skipped(chunk, n, names[n], outcome) for n, outcome in doubtful.items()}
    return {index: reason for index, reason in reasons.items() if reason}


def _may_have_solved_by_chance(chunk: Chunk, names: list[str]) -> bool:
    puzzles, parts1, _ = chunk.lists
    if min(filter(None, parts1), default=TINY) < TINY:  # as in every file that is tiny
        return True
    if chunk.options.puzzle or "day" not in (joined := "\n".join(names).lower()):
        return False
    from fastaoc.files.paths import spelled_days

    return len(spelled_days(joined) | {PUZZLES[each].day for each in set(puzzles) - {None}}) > 1


def _why_skipped(chunk: Chunk, index: int, name: str, outcome: Answer | InputError) -> str | None:
    from fastaoc.files.paths import naming_of
    from fastaoc.text.wrapping import had_wrapping

    if isinstance(outcome, NoFile):
        return outcome.reason
    if isinstance(outcome, InputError) and outcome._likeness is None:
        return None  # nobody can tell what it holds
    naming, named = naming_of(name), chunk.options.puzzle
    if not naming.is_data and chunk.column.size_at(chunk.rows[index]) < TINY:
        return "too short for an input, and not named like one"
    if isinstance(outcome, Answer):
        if not naming.is_data and had_wrapping(outcome.notes):
            return "a source file or a document"
        return None if named else naming.another_day([PUZZLES[outcome.puzzle]])
    puzzles = [named] if named else list(PUZZLES.values())
    if (outcome._likeness or 0) >= naming.failure_threshold(puzzles):
        return naming.another_day(puzzles)
    if name.lower().endswith((*CONTAINERS, ".gz")):
        return "an archive or a Parquet file is read only if it is named outright"
    ours = " or ".join(puzzle.name for puzzle in puzzles)
    return "binary" if "binary" in outcome.reason else f"not an input of {ours}"


def has_solvable_member(archive: str) -> bool:
    solved = solve_listing(Listing([archive]), Options(None, 1, "tuned", 1))
    return any(len(rows.names) > len(rows.failed) for rows in solved)
