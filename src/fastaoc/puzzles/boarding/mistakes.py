"""The usual mistakes in solving 2020/5."""

from fastaoc.puzzles.boarding.baseline import free_seats, taken_seats
from fastaoc.puzzles.boarding.puzzle import SEATS
from fastaoc.puzzles.variants import Variant


class Rules(Variant):
    def passes(self) -> list[str]:
        return self.rows

    def taken(self) -> set[int]:
        return taken_seats("\n".join(self.passes()).encode())

    def part1(self) -> int | None:
        return max(self.taken(), default=None)

    def part2(self) -> int | None:
        return min(free_seats(self.taken()), default=None)


class LastPassDroppedWithoutNewline(Rules):
    name = "the last pass is dropped when the file has no final newline"
    advice = "Split with splitlines() or split(), and do not cut off the last piece unseen."

    def passes(self) -> list[str]:
        return self.text.decode().split("\n")[:-1]


class LastPassDropped(Rules):
    name = "the last pass is always dropped"
    advice = "Look for a loop that ends one line early, or a [:-1] on lines that are all passes."

    def passes(self) -> list[str]:
        return self.rows[:-1]


class FirstAbsentSeat(Rules):
    name = "the first absent id is taken, though the seats before it do not exist"
    advice = "The free seat has a taken seat on each side; check both neighbours."
    forms = (0, 1, 8)  # where the search starts

    def part2(self) -> int | None:
        return min(set(range(self.form, SEATS)) - self.taken(), default=None)
