"""The usual mistakes in solving 2020/5."""

from fastaoc.puzzles.boarding.puzzle import SEATS
from fastaoc.verification.puzzles.boarding.cases import HIGHEST, LOWEST, PASSES
from fastaoc.verification.puzzles.boarding.simulation import Rules
from fastaoc.verification.puzzles.variants import Endless

__all__ = ["Rules"]  # whose subclasses are the mistakes below


class LastPassDroppedWithoutNewline(Rules):
    """A misread pass may give the same answers as a dropped one, so the name says both."""

    name = "the last line is dropped or misread when the file has no final newline"
    advice = "Do not count on a newline after the last line, to keep that line or to cut it off."

    def passes(self) -> tuple[str, ...]:
        return self.rows if self.text.endswith(b"\n") else self.rows[:-1]


class LastPassDropped(Rules):
    name = "the last pass is always dropped"
    advice = "Look for a loop that ends one line early, or a [:-1] on lines that are all passes."

    def passes(self) -> tuple[str, ...]:
        return self.rows[:-1]


class FirstPassDropped(Rules):
    name = "the first pass is dropped"
    advice = "Look for a loop that starts at 1, or a line that is read before the loop."

    def passes(self) -> tuple[str, ...]:
        return self.rows[1:]


class FixedCount(Rules):
    name = "the number of passes is fixed"
    advice = "Each player's list has its own length; read to the end of the file."
    forms = tuple(PASSES)

    def passes(self) -> tuple[str, ...]:
        return self.rows[: self.form_of(FixedCount)]

    def may_answer(self, part: int, number: object) -> bool | None:
        """Give no verdict on a short list, since languages differ on the missing passes."""
        is_short = len(self.rows) < self.form_of(FixedCount)
        return None if is_short else super().may_answer(part, number)


class FirstAbsentSeat(Rules):
    name = "the first absent id is taken, though the seats before it do not exist"
    advice = "The free seat has a taken seat on each side; check both neighbours."
    forms = tuple(range(LOWEST.stop))  # where the search starts

    def part2(self) -> int | None:
        return min(set(range(self.form_of(FirstAbsentSeat), SEATS)) - self.taken(), default=None)


class LastAbsentSeat(Rules):
    name = "the last absent id is taken, though the seats after it do not exist"
    advice = FirstAbsentSeat.advice
    forms = tuple(range(HIGHEST.start, SEATS))  # where the search ends

    def part2(self) -> int | None:
        return max(set(range(self.form_of(LastAbsentSeat) + 1)) - self.taken(), default=None)


class SeatOutsideTheFlight(Rules):
    name = "an absent id is taken that lies outside the flight"
    advice = "The free seat has a taken seat on each side; check both, and assume no range of ids."
    is_loose = True

    def may_be_part2(self, wrong: object) -> bool:
        return wrong in range(SEATS) and wrong not in self.taken()


class FixedLowestSeat(Rules):
    name = "the lowest id is assumed, and not taken from the list"
    advice = "Each player's flight begins at another seat; take the lowest from the passes."
    forms = tuple(LOWEST)

    def part2(self) -> int | None:
        """Find the free seat as the sum of all the ids, less those that are taken."""
        if not (taken := self.taken()):
            raise Endless
        return sum(range(self.form_of(FixedLowestSeat), max(taken) + 1)) - sum(taken)


class LettersSwapped(Rules):
    name = "the letters for the two halves are swapped"
    advice = "F and L take the lower half, so they are the binary digit 0."
    forms = (("FB", "BF"), ("LR", "RL"), ("FBLR", "BFRL"))

    def passes(self) -> tuple[str, ...]:
        table = str.maketrans(*self.form_of(LettersSwapped))
        return tuple(each.translate(table) for each in super().passes())
