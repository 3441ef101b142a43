"""Foresee who would pass the time budget on a large input, since a call cannot be cut short."""

import math
from collections.abc import Iterator

from fastaoc import generate, solve
from fastaoc.bench.contenders import Case, Contender
from fastaoc.bench.rounds import timed
from fastaoc.puzzles.catalogue import Puzzle

SURE_GROWTH = 1.0  # time as a power of the input's size: nobody does better,
WORST_GROWTH = 2.0  # and a plain search for each candidate does no worse
TOO_SHORT_TO_TELL = 0.005  # seconds


class Forecast:
    """Times one contender on generated inputs of doubling size, as far as it has to."""

    def __init__(self, puzzle: Puzzle, contender: Contender) -> None:
        self.contender = contender
        self.rungs = _ladder(puzzle)
        self.next_rung = next(self.rungs)
        self.times: list[tuple[int, float]] = []  # bytes and seconds

    def seconds_for(self, size: int, budget: float) -> float:
        """About how long an input of that many bytes takes. It stops trying once over budget."""
        while self._extrapolate(size) > budget and len(self.next_rung.text) < size:
            if self.times and self._extrapolate(len(self.next_rung.text)) > budget:
                break
            try:
                self._climb()
            except (Exception, SystemExit):
                return 0.0  # the race itself will show what is wrong
        return self._extrapolate(size) if self.times else 0.0

    def _climb(self) -> None:
        arguments = [self.contender.prepare(self.next_rung)]
        seconds = timed(self.contender, arguments)[0]
        if self.contender.compiled:
            seconds = min(seconds, timed(self.contender, arguments)[0])
        self.times.append((len(self.next_rung.text), seconds))
        self.next_rung = next(self.rungs)

    def _extrapolate(self, size: int) -> float:
        if not self.times:
            return math.inf
        (last_size, last), growth = self.times[-1], WORST_GROWTH
        if len(self.times) > 1 and last > TOO_SHORT_TO_TELL:
            earlier_size, earlier = self.times[-2]
            growth = math.log(last / earlier) / math.log(last_size / earlier_size)
        return float(last * (size / last_size) ** min(max(growth, SURE_GROWTH), WORST_GROWTH))


def _ladder(puzzle: Puzzle) -> Iterator[Case]:
    size = puzzle.official_size // 8
    while True:
        text = generate(puzzle.name, size=size)
        yield Case(text, solve(text, puzzle.name))
        size *= 2
