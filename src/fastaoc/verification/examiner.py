"""Run a solver on one input at a time, within a limit that follows from its runs so far."""

from collections.abc import Callable

from fastaoc.files.given import Case
from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals import Limits, Rival, Trial
from fastaoc.verification.schedule import is_full_size

FAILURES_TO_REPEAT = 5  # in a fresh process, before a function is trusted to keep no state


class Examiner:
    """Runs one rival, and learns how long its runs take."""

    def __init__(
        self, rival: Rival, puzzle: Puzzle, limits: Limits, progress: Callable[[str], None]
    ) -> None:
        self.rival, self.puzzle, self.limits, self.progress = rival, puzzle, limits, progress
        self._slowest: dict[int, float] = {}  # by the input's size, of the runs that ended
        self._has_ended_at_full_size = False
        self._failures_repeated = 0

    def limit(self, case: Case) -> float:
        """Return the seconds after which a run on this input has timed out."""
        limits = self.limits
        is_first = is_full_size(self.puzzle, case) and not self._has_ended_at_full_size
        least = limits.FIRST_FULL_SIZE_RUN if is_first and self.puzzle.is_grid else limits.LEAST_RUN
        return limits.timeout or max(least, self._expected(case, limits.SLOWING))

    def hasty_limit(self, case: Case) -> float:
        """Return the seconds after which a run is given up, when a hang would be no news."""
        expected = self._expected(case, self.limits.HASTY_SLOWING)
        return min(self.limit(case), max(self.limits.LEAST_HASTY_RUN, expected))

    def run(self, case: Case, limit: float) -> Trial:
        """Run it on one input."""
        (trial,) = self.rival.run([case], limit)
        was_cut_short = trial.has_timed_out and limit < self.limit(case)
        may_be_state = not self.rival.was_fresh and self._failures_repeated < FAILURES_TO_REPEAT
        if not trial.is_right and may_be_state and not was_cut_short:
            trial = self._in_fresh_process(trial, limit)
        if not trial.has_timed_out:
            size, seconds = len(case.text), self.rival.usage.seconds
            self._slowest[size] = max(seconds, self._slowest.get(size, 0))
            self._has_ended_at_full_size |= is_full_size(self.puzzle, case)
        return trial

    def _in_fresh_process(self, failure: Trial, limit: float) -> Trial:
        """Run a failure again. If that differs, the function keeps state, and is isolated."""
        self.rival.restart()
        (trial,) = self.rival.run([failure.case], limit)
        if (trial.verdict, trial.got) == (failure.verdict, failure.got):
            self._failures_repeated += 1
        else:
            self.rival.isolate()
        return trial

    def _expected(self, case: Case, slowing: float) -> float:
        """Estimate a slow run: brute force takes the square of the size, and a process starts."""
        size = len(case.text)
        smaller = [each for each in self._slowest if each <= size] or list(self._slowest)
        seconds = max(map(self._slowest.__getitem__, smaller), default=0.0)
        growth = max(1, size / max(smaller, default=size)) ** 2
        return slowing * seconds * growth + 3 * self.rival.start_seconds
