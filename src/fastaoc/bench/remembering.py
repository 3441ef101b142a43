"""Tell whether a function answers from a cache of the inputs that it has seen."""

from collections.abc import Sequence
from functools import cache

from fastaoc.engine.generation import generate
from fastaoc.engine.single import solve
from fastaoc.files.given import Case
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.rivals import Limits, Rival

QUICKER = 20  # times, on a repeat; warm caches and branch predictors gain far less
LEAST_SECONDS = 2e-4  # a shorter run is mostly the cost of waking the process
SLOWEST_LOOKUP = 0.05  # seconds; a slower function is not tried
ENOUGH_SECONDS, MOST_AT_ONCE = 0.01, 8
FIRST_SEED, SMALLEST = 1_000_003, 8


def remembers(rival: Rival, like: Case, call_seconds: float) -> bool:
    """Time it on new inputs, and again. Two such trials must agree, since one may be noise."""
    if call_seconds > SLOWEST_LOOKUP or rival.one_at_a_time:
        return False
    first, *rest = _unseen(like.answer.puzzle, len(like.clean))
    if not (seconds := _seconds(rival, [first])):  # it may have to compile for this one
        return False
    count = min(int(ENOUGH_SECONDS / seconds) + 1, MOST_AT_ONCE)
    return all(_is_quicker_again(rival, rest[start : start + count]) for start in (0, count))


def _is_quicker_again(rival: Rival, cases: Sequence[Case]) -> bool:
    new, again = _seconds(rival, cases), _seconds(rival, cases)
    return new > max(QUICKER * again, LEAST_SECONDS) and again > 0


def _seconds(rival: Rival, cases: Sequence[Case]) -> float:
    """Time a run, or return 0 if it fails. Nobody asked for these inputs, so that is no verdict."""
    is_right = all(trial.is_right for trial in rival.run(cases, Limits.REPEATED_RUN))
    return rival.usage.seconds if is_right else 0.0


@cache
def _unseen(name: str, length: int) -> list[Case]:
    """Generate inputs of the official size, or of about that many bytes if that is less."""
    puzzle = PUZZLES[name]
    sizes = () if not puzzle.is_grid else range(SMALLEST, puzzle.official_size)
    size = next((n for n in sizes if puzzle.text_size(n) >= length), puzzle.official_size)
    seeds = range(FIRST_SEED, FIRST_SEED + 1 + 2 * MOST_AT_ONCE)
    texts = (generate(name, seed=seed, size=size) for seed in seeds)
    return [Case(text, solve(text, name)) for text in texts]
