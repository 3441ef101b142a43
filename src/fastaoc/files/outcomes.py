"""Decide each file's outcome, in the same way for every command: solved, failed or skipped."""

from collections.abc import Iterator

from fastaoc.engine.batches import solve_sources
from fastaoc.engine.chunks import SolvedChunk
from fastaoc.engine.data import TooLarge
from fastaoc.engine.single import Options
from fastaoc.engine.sources import NoInput
from fastaoc.files.formats import packing_of
from fastaoc.files.listing import Listing
from fastaoc.model import TINY, Answer, InputError
from fastaoc.puzzles.catalogue import PUZZLES, Puzzle

TOO_SHORT = "too short for an input, and not named like one"


def solve_listing(listing: Listing, options: Options) -> Iterator[SolvedChunk]:
    """Yield the solved chunks in order, as soon as they are known, with the skipped rows noted."""
    for batch in listing.openers:
        for chunk in solve_sources(batch(options), options):
            if chunk.source.may_skip_rows:
                chunk.skipped = _skipped_in(chunk, options.puzzle)
            yield chunk


def _skipped_in(chunk: SolvedChunk, named: Puzzle | None) -> dict[int, str]:
    """Return the reasons by index. The paths of cleanly solved files are seldom looked at."""
    doubtful = chunk.singly_solved
    if _may_have_solved_by_chance(chunk, named):
        doubtful = dict(enumerate(chunk.outcomes()))
    reasons = {
        index: _reason_to_skip_answer(chunk, index, outcome, named)
        if isinstance(outcome, Answer)
        else _reason_to_skip_error(chunk, index, outcome, named)
        for index, outcome in doubtful.items()
    }
    return {index: reason for index, reason in reasons.items() if reason}


def _may_have_solved_by_chance(chunk: SolvedChunk, named: Puzzle | None) -> bool:
    puzzles, parts1, _ = chunk.answer_columns
    if min(filter(None, parts1), default=TINY) < TINY:  # as in every file that is tiny
        return True
    if named or "day" not in (joined := "\n".join(chunk.names()).lower()):
        return False
    from fastaoc.files.paths import spelled_days

    return len(spelled_days(joined) | {PUZZLES[each].day for each in set(puzzles) - {None}}) > 1


def _reason_to_skip_answer(
    chunk: SolvedChunk, index: int, answer: Answer, named: Puzzle | None
) -> str | None:
    """Return why a file that holds a valid input is skipped, if it holds that by chance."""
    from fastaoc.files.paths import naming_of

    naming = naming_of(chunk.name_at(index))
    if not naming.is_data and chunk.source.size_at(chunk.rows[index]) < TINY:
        return TOO_SHORT
    if not naming.is_data and index in chunk.wrapped:
        return "a source file or a document"
    return None if named else naming.another_day([PUZZLES[answer.puzzle]])


def _reason_to_skip_error(
    chunk: SolvedChunk, index: int, error: InputError, named: Puzzle | None
) -> str | None:
    """Return why a file that could not be solved is skipped, or None if it fails."""
    from fastaoc.files.paths import naming_with_year
    from fastaoc.text.likeness import Likeness, Rejection

    if isinstance(error, NoInput):
        return error.reason
    if isinstance(error, TooLarge):
        rejection = Rejection(error, Likeness.LIKELY)
    elif index in chunk.rejections:
        rejection = chunk.rejections[index]
    else:
        return None  # it could not be read, so nobody can tell what it holds
    naming = naming_with_year(name := chunk.name_at(index))
    puzzles = [named] if named else list(PUZZLES.values())
    if rejection.likeness >= naming.failure_threshold(puzzles, rejection.puzzle):
        is_tiny = not naming.is_data and chunk.source.size_at(chunk.rows[index]) < TINY
        return TOO_SHORT if is_tiny else naming.another_day(puzzles)
    if packing_of(name):
        return "an archive or a Parquet file is read only if it is named outright"
    ours = " or ".join(puzzle.name for puzzle in puzzles)
    return "binary" if rejection.is_binary else f"not an input of {ours}"
