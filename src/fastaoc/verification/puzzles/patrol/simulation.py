"""The rules of 2024/6 in small steps, each of which a mistake can bend.

She moves a straight at a time, so that a full-size map takes about a second.
"""

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import pairwise

from fastaoc.puzzles.patrol.baseline import Cell, Guard, find_guard
from fastaoc.verification.puzzles.variants import Endless, Variant

UP, RIGHT, DOWN, LEFT = STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))
Straight = tuple[Guard, Guard, bool]  # the guard at both ends, and whether she turns at the last


def ahead(guard: Guard) -> Cell:
    return guard[0] + guard[2], guard[1] + guard[3]


def turned(guard: Guard) -> Guard:
    return guard[0], guard[1], guard[3], -guard[2]


def steps_to(guard: Guard, cell: Cell | Guard) -> int:
    return (cell[0] - guard[0]) * guard[2] + (cell[1] - guard[1]) * guard[3]


def entered_in(walk: Iterable[Guard]) -> Iterator[Cell]:
    return (now[:2] for before, now in pairwise(walk) if before[:2] != now[:2])


def repeats(states: Iterable[Hashable]) -> bool:
    seen: set[Hashable] = set()
    for state in states:
        if state in seen:
            return True
        seen.add(state)
    return False


class Rules(Variant):
    @cached_property
    def start(self) -> Guard:
        return find_guard(list(map(list, self.rows)))

    @cached_property
    def obstacles(self) -> set[Cell]:
        return self.find_obstacles()

    def find_obstacles(self) -> set[Cell]:
        return {(r, c) for r, row in enumerate(self.rows) for c, x in enumerate(row) if x == "#"}

    def is_inside(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.height and 0 <= cell[1] < self.width

    def blocked_by(self, obstruction: Cell) -> list[Cell]:
        return [obstruction]

    def after_turn(self, guard: Guard) -> Guard | None:
        return turned(guard)

    @cached_property
    def _ends(self) -> dict[Guard, tuple[Guard, bool]]:
        return {}

    def _end_of(self, guard: Guard) -> tuple[Guard, bool]:
        """Return where the guard stops without an obstruction, and whether an obstacle is there."""
        if guard not in self._ends:
            (row, column, down, across), obstacles = guard, self.obstacles
            while (cell := (row + down, column + across)) not in obstacles and self.is_inside(cell):
                row, column = cell
            self._ends[guard] = (row, column, down, across), cell in obstacles
        return self._ends[guard]

    def straights(self, guard: Guard | None, obstruction: Cell | None = None) -> Iterator[Straight]:
        """Yield the guard's straights until she leaves, or for ever."""
        blocked = self.blocked_by(obstruction) if obstruction else []
        while guard:
            end, turns = self._end_of(guard)
            for cell in blocked:
                is_in_line = cell[1] == guard[1] if guard[2] else cell[0] == guard[0]
                if is_in_line and 0 < steps_to(guard, cell) <= steps_to(guard, end) + 1:
                    end, turns = (cell[0] - guard[2], cell[1] - guard[3], *guard[2:]), True
            yield guard, end, turns
            guard = self.after_turn(end) if turns else None

    def turns(self, guard: Guard, obstruction: Cell | None = None) -> Iterator[Guard]:
        """Yield the guard each time that she is about to turn."""
        return (end for _, end, turns in self.straights(guard, obstruction) if turns)

    def walk(self, guard: Guard, obstruction: Cell | None = None) -> Iterator[Guard]:
        """Yield the guard after each step and each turn."""
        for first, end, _ in self.straights(guard, obstruction):
            row, column, down, across = first
            for steps in range(steps_to(first, end) + 1):
                yield row + steps * down, column + steps * across, down, across

    @cached_property
    def turns_of_route(self) -> list[Guard]:
        if repeats(self.turns(self.start)):
            raise Endless
        return list(self.turns(self.start))

    @cached_property
    def route(self) -> list[Guard]:
        if repeats(self.turns(self.start)):
            raise Endless
        return list(self.walk(self.start))

    @cached_property
    def moves(self) -> list[tuple[Cell, Guard]]:
        """List each cell that the guard enters, except her start, with how she stood before."""
        pairs, start = pairwise(self.route), self.start[:2]
        return [(now[:2], before) for before, now in pairs if now[:2] not in (before[:2], start)]

    def candidates(self) -> list[tuple[Cell, Guard]]:
        """List each cell that may get the obstruction, with the guard who tries it."""
        return list(dict.fromkeys((cell for cell, _ in self.moves), self.start).items())

    def traps(self, cell: Cell, guard: Guard) -> bool:
        return repeats(self.turns(guard, cell))

    def part1(self) -> int | None:
        return len({guard[:2] for guard in self.route})

    def part2(self) -> int | None:
        return len({cell for cell, guard in self.candidates() if self.traps(cell, guard)})
