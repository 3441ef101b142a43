"""Run a solver on one input at a time, within a limit that follows from its runs so far."""

from collections.abc import Callable

from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals.rival import Rival
from fastaoc.rivals.trial import RIGHT, Case, Trial
from fastaoc.verification.schedule import is_full_size

# Without --timeout, a run may take so many times as long as the runs before it lead us to expect.
SLOWING, LEAST_LIMIT = 30, 5.0
FIRST_FULL_SIZE_LIMIT = 120.0  # a grid's first such run may surprise, whatever the small ones took
# Once it is known to hang, waiting that long again tells nothing new.
HASTY_SLOWING, LEAST_HASTY_LIMIT = 5, 0.4
FAILURES_TO_REPEAT = 5  # in a fresh process, before a function is trusted to keep no state


class Examiner:
    def __init__(
        self, rival: Rival, puzzle: Puzzle, timeout: float | None, progress: Callable[[str], None]
    ) -> None:
        self.rival, self.puzzle, self.progress = rival, puzzle, progress
        self._timeout = timeout
        self._slowest: dict[int, float] = {}  # by the input's size, of the runs that ended
        self._has_ended_at_full_size = False
        self._failures_repeated = 0

    def limit(self, case: Case) -> float:
        """A run that takes longer has timed out."""
        is_first = is_full_size(self.puzzle, case) and not self._has_ended_at_full_size
        least = FIRST_FULL_SIZE_LIMIT if is_first and self.puzzle.is_grid else LEAST_LIMIT
        return self._timeout or max(least, self._expected(case, SLOWING))

    def hasty_limit(self, case: Case) -> float:
        return min(self.limit(case), max(LEAST_HASTY_LIMIT, self._expected(case, HASTY_SLOWING)))

    def run(self, case: Case, limit: float) -> Trial:
        (trial,) = self.rival.attempt([case], limit)
        was_cut_short = trial.has_timed_out and limit < self.limit(case)
        may_be_state = not self.rival.was_fresh and self._failures_repeated < FAILURES_TO_REPEAT
        if trial.verdict != RIGHT and may_be_state and not was_cut_short:
            trial = self._in_fresh_process(trial, limit)
        if not trial.has_timed_out:
            size, seconds = len(case.text), self.rival.usage.seconds
            self._slowest[size] = max(seconds, self._slowest.get(size, 0))
            self._has_ended_at_full_size |= is_full_size(self.puzzle, case)
        return trial

    def _in_fresh_process(self, failure: Trial, limit: float) -> Trial:
        """A function may be written to see one input only. If so, each gets a fresh process."""
        self.rival.restart()
        (trial,) = self.rival.attempt([failure.case], limit)
        if (trial.verdict, trial.got) == (failure.verdict, failure.got):
            self._failures_repeated += 1
        else:
            self.rival.isolate()
        return trial

    def _expected(self, case: Case, slowing: float) -> float:
        """Brute force takes the square of the size. Each run may also have to start a process."""
        size = len(case.text)
        smaller = [each for each in self._slowest if each <= size] or list(self._slowest)
        seconds = max(map(self._slowest.__getitem__, smaller), default=0.0)
        growth = max(1, size / max(smaller, default=size)) ** 2
        return slowing * seconds * growth + 3 * self.rival.start_seconds
