"""The rules of 2020/5 in small steps, each of which a mistake can bend."""

from functools import cache

from fastaoc.puzzles.boarding.baseline import free_seats, taken_seats
from fastaoc.verification.puzzles.variants import Variant


@cache
def seat_of(boarding_pass: str) -> int:
    return max(taken_seats(boarding_pass.encode()))


class Rules(Variant):
    def passes(self) -> list[str]:
        return self.rows

    def taken(self) -> set[int]:
        return set(map(seat_of, self.passes()))

    def part1(self) -> int | None:
        return max(self.taken(), default=None)

    def part2(self) -> int | None:
        return min(free_seats(self.taken()), default=None)

    def may_answer(self, part: int, number: object) -> bool | None:
        """Accept any free seat for part 2 if there are several.

        Losing a pass frees a seat, and solvers differ in which one they take.
        """
        taken = self.taken()
        free = set(range(min(taken, default=0), max(taken, default=0))) - taken
        if part == 2 and len(free) > 1 and number in free:
            return True
        return super().may_answer(part, number)
