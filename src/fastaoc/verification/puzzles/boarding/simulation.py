"""The rules of 2020/5 in small steps, each of which a mistake can bend."""

from functools import cache, lru_cache

from fastaoc.puzzles.boarding.baseline import free_seats, taken_seats
from fastaoc.verification.puzzles.variants import KEPT_TEXTS, Variant


@cache
def seat_of(boarding_pass: str) -> int:
    return max(taken_seats(boarding_pass.encode()))


@lru_cache(KEPT_TEXTS)
def _seats_of(passes: tuple[str, ...]) -> set[int]:
    return set(map(seat_of, passes))


class Rules(Variant):
    def passes(self) -> tuple[str, ...]:
        return self.rows

    def taken(self) -> set[int]:
        return _seats_of(self.passes())

    def part1(self) -> int | None:
        return max(self.taken(), default=None)

    def part2(self) -> int | None:
        return min(free_seats(self.taken()), default=None)

    def may_answer(self, part: int, number: object) -> bool | None:
        """Accept any free seat for part 2 if there are several.

        Losing a pass frees a seat, and solvers differ in which one they take.
        """
        if part == 2 and number not in (taken := self.taken()) and taken:
            flight = range(min(taken), max(taken) + 1)
            if number in flight and len(flight) - len(taken) > 1:
                return True
        return super().may_answer(part, number)
