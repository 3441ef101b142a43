"""Every time limit on a solver, in seconds, and the clock that they are measured by."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from fastaoc import model


class Deadline:
    """A moment on a clock, so many seconds from now."""

    def __init__(self, clock: Callable[[], float], seconds: float) -> None:
        self._clock, self._end = clock, clock() + seconds

    @property
    def left(self) -> float:
        """The seconds until then, which are negative once it has passed."""
        return self._end - self._clock()

    @property
    def has_passed(self) -> bool:
        return self.left <= 0

    def extend(self, seconds: float) -> None:
        self._end += seconds


@dataclass
class Limits:
    """The user's two settings, and the limits that follow from them or apply without them."""

    timeout: float | None = None  # for one run; it replaces our own limits on a run
    budget: float = 20.0  # for the hunt of `verify`
    clock: Callable[[], float] = time.monotonic

    # Tools, and our own engines.
    BUILD = 600.0
    QUESTION = 60.0  # for an interpreter or git to answer one
    ENGINE = 3600.0

    # Finding out how it is run.
    SMALL_PROBE = 10.0
    LEAST_LATER_PROBE = 3.0  # once a probe has ended well

    # One run in the hunt may take so many times as long as the runs before it lead us to expect.
    SLOWING, LEAST_RUN = 30, 5.0
    # Once a solver is known to hang, waiting that long again tells nothing new.
    HASTY_SLOWING, LEAST_HASTY_RUN = 5, 0.4
    FIRST_FULL_SIZE_RUN = 120.0  # which may surprise, whatever the small grids took
    GIVEN_RUN = 120.0
    GRACE = 1.0  # past the budget, for a full-size run that is under way

    # Naming the mistake.
    QUESTIONING = 5.0
    TRYING_LINE_ENDS = 30.0

    # Timing a solver of a folder, after it has been verified.
    TIMING = 1.0

    # Racing.
    TABLE, GROWTH_TABLE = 16.0, 4.0  # the budgets, unless the user names one
    REPEATED_RUN = 10.0  # while we find out whether a function remembers its inputs

    def __post_init__(self) -> None:
        model.seconds("budget", budget := self.budget)
        if self.timeout is not None:
            model.seconds("timeout", self.timeout)
        self.guessing_run = min(self.probe(is_large=False), self.SMALL_PROBE)  # for its puzzle
        self.full_size_run = max(budget, 2.0)  # the hunt's first
        self.overtime = 3 * budget  # for a question that the budget has left open
        self.decisive_run = max(self.overtime, 15.0)  # on which the verdict hangs
        # A slow solver of lists may pass the budget so far, unless the user has shortened it.
        self.reaching_enough_lists = 2 * Limits.budget if budget >= Limits.budget else 0.0
        self.shrinking = max(budget, 20.0)
        self.trying_pairs = max(self.QUESTIONING, budget / 2)  # of mistakes
        self.confirming_at_full_size = budget / 4  # a mistake that fits the small inputs

    def deadline(self, seconds: float) -> Deadline:
        return Deadline(self.clock, seconds)

    def probe(self, *, is_large: bool) -> float:
        """Return the limit on a run while we find out how the solver is run."""
        return self.timeout or (self.decisive_run if is_large else self.SMALL_PROBE)

    def later_probe(self, limit: float, seconds: float) -> float:
        """Return the limit on further probes, after one has ended well in so many seconds."""
        return min(limit, max(self.LEAST_LATER_PROBE, self.SLOWING * seconds))

    @staticmethod
    def loop(limit: float, seconds: float) -> float:
        """Return the limit on a loop of calls, if all but the first should take so many seconds."""
        return limit + 4 * seconds
