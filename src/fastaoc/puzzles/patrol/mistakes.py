"""The usual mistakes in solving 2024/6."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import chain, islice, pairwise, product

from fastaoc.puzzles.patrol.baseline import Cell, Guard, find_guard
from fastaoc.puzzles.variants import Endless, Variant

OUTSIDE = ""


def ahead(guard: Guard) -> Cell:
    return guard[0] + guard[2], guard[1] + guard[3]


def turned(guard: Guard) -> Guard:
    return guard[0], guard[1], guard[3], -guard[2]


def turns_in(walk: Iterable[Guard]) -> list[Guard]:
    """The guard as she is about to turn."""
    return [before for before, now in pairwise(walk) if before[:2] == now[:2]]


def entered_in(walk: Iterable[Guard]) -> list[Cell]:
    return [now[:2] for before, now in pairwise(walk) if before[:2] != now[:2]]


class Rules(Variant):
    @cached_property
    def start(self) -> Guard:
        return find_guard(list(map(list, self.rows)))

    def tile(self, row: int, column: int) -> str:
        inside = 0 <= row < self.height and 0 <= column < self.width
        return self.rows[row][column] if inside else OUTSIDE

    def step(self, guard: Guard, obstruction: Cell | None) -> Guard | None:
        """A turn or a move, or None as she leaves."""
        if (tile := self.tile(*ahead(guard))) == "#" or ahead(guard) == obstruction:
            return turned(guard)
        return (*ahead(guard), *guard[2:]) if tile else None

    def walk(self, guard: Guard | None, obstruction: Cell | None = None) -> Iterator[Guard]:
        """Until she leaves, or for ever."""
        while guard:
            yield guard
            guard = self.step(guard, obstruction)

    @cached_property
    def route(self) -> list[Guard]:
        if repeats(self.walk(self.start)):
            raise Endless
        return list(self.walk(self.start))

    @cached_property
    def moves(self) -> list[tuple[Cell, Guard]]:
        """Each cell as she enters it, but for her start, and how she stood just before."""
        pairs, start = pairwise(self.route), self.start[:2]
        return [(now[:2], before) for before, now in pairs if now[:2] not in (before[:2], start)]

    def candidates(self) -> list[tuple[Cell, Guard]]:
        """Each with the guard who tries it."""
        return list(dict.fromkeys((cell for cell, _ in self.moves), self.start).items())

    def traps(self, cell: Cell, guard: Guard) -> bool:
        return repeats(self.walk(guard, cell))

    def part1(self) -> int:
        return len({guard[:2] for guard in self.route})

    def part2(self) -> int:
        return len({cell for cell, guard in self.candidates() if self.traps(cell, guard)})


def repeats(states: Iterable[Hashable]) -> bool:
    seen: set[Hashable] = set()
    return any(state in seen or seen.add(state) for state in states)  # type: ignore[func-returns-value]


class StepsCounted(Rules):
    name = "steps are counted, not distinct cells"
    advice = "A cell that she crosses twice counts once; keep a set of cells, without headings."
    forms = tuple(product((False, True), (1, 0)))  # whether turns count, and whether the start does

    def part1(self) -> int:
        turns_count, start_counts = self.form
        steps = self.route[1:] if turns_count else entered_in(self.route)
        return len(steps) + int(start_counts)


class StartLeftOut(Rules):
    name = "the start is left out of part 1"
    advice = "The cell where she starts is visited too; add it before the first step."
    forms = ("always", "unless she enters it", "unless she turns there")

    def part1(self) -> int:
        cells = set(entered_in(self.route))
        if self.form == "unless she turns there":
            cells |= {guard[:2] for guard in turns_in(self.route)}
        return len(cells - {self.start[:2]} if self.form == "always" else cells)


class OneTurnAStep(Rules):
    name = "only one turn a step, so she walks into the second obstacle of a corner"
    advice = "After a turn, look ahead again before she moves: `while`, not `if`."

    def step(self, guard: Guard, obstruction: Cell | None) -> Guard | None:
        if (after := super().step(guard, obstruction)) != turned(guard):
            return after
        return (*ahead(after), *after[2:]) if self.tile(*ahead(after)) else None


class ObstructionOnStart(Rules):
    name = "an obstruction is tried on her start"
    advice = "She would notice one there; leave her starting cell out of the candidates."

    def candidates(self) -> list[tuple[Cell, Guard]]:
        return [*super().candidates(), (self.start[:2], self.start)]


class ObstructionOnWalkedCell(Rules):
    name = "an obstruction is put on a cell that she has already walked through"
    advice = "It would have stopped her earlier; try each cell at her first visit only."
    forms = (False, True)  # whether her start is such a cell too

    def candidates(self) -> list[tuple[Cell, Guard]]:
        into_start = [(ahead(g), g) for g in self.route if ahead(g) == self.start[:2]]
        return self.moves + into_start if self.form else self.moves


class CountedTwice(Rules):
    name = "the same obstruction is counted twice"
    advice = "She passes some cells more than once; count distinct cells, not steps of the route."
    forms = ("from the start", "from there", "at turns too")

    def part2(self) -> int:
        tries = self.moves
        if self.form == "at turns too":
            tries = [(g[:2], g) for g in self.route if g[:2] != self.start[:2]]
        return sum(self.traps(c, g if self.form == "from there" else self.start) for c, g in tries)


class AnyRevisitIsALoop(Rules):
    name = "any revisit is taken for a loop, whatever the heading"
    advice = "Crossing her track is no loop; she must be in the same cell with the same heading."
    forms = ("cells entered", "cells stood on", "turning places", "obstacles")

    def traps(self, cell: Cell, guard: Guard) -> bool:
        if super().traps(cell, guard):
            return True
        walk = list(self.walk(guard, cell))
        if self.form in ("cells entered", "cells stood on"):
            first = [guard[:2]] if self.form == "cells stood on" else []
            return repeats(first + entered_in(walk))
        return repeats(ahead(t) if self.form == "obstacles" else t[:2] for t in turns_in(walk))


class OnlyTheLatestHeadingKept(Rules):
    name = "only the latest heading is kept for a cell"
    advice = "A loop may pass each of its cells both ways; keep every heading seen in a cell."
    forms = (False, True)  # whether it gives up on a long walk

    def traps(self, cell: Cell, guard: Guard) -> bool:
        latest: dict[Cell, Cell] = {}
        for now in islice(self.walk(guard, cell), 8 * len(self.text)):
            if latest.get(now[:2]) == now[2:]:
                return True
            latest[now[:2]] = now[2:]
        if not self.form and super().traps(cell, guard):
            raise Endless
        return False


class FourTurns(Rules):
    name = "a loop is assumed to have four turns"
    advice = "A loop can have any shape; walk on until a cell and heading repeat, or she leaves."
    forms = (False, True)  # whether the obstruction must be one of the four

    def traps(self, cell: Cell, guard: Guard) -> bool:
        turns = turns_in(islice(self.walk(guard, cell), 4 * len(self.text)))
        laps = zip(turns, turns[4:], strict=False)
        return any(one == two and (not self.form or ahead(one) == cell) for one, two in laps)


class OnlyCrossingsTried(Rules):
    name = "only crossings of her route are tried"
    advice = "A turn can lead her over new ground into a loop; try every cell of the route."
    forms = ("turn joins her route", "beside a crossing", "on a crossing")

    def candidates(self) -> list[tuple[Cell, Guard]]:
        entered = Counter([self.start[:2], *(cell for cell, _ in self.moves)])

        def is_tried(cell: Cell, guard: Guard) -> bool:
            if self.form == "turn joins her route":
                return turned(guard) in self.route[: self.route.index(guard)]
            return entered[cell if self.form == "on a crossing" else guard[:2]] > 1

        return [(cell, self.start) for cell, guard in self.moves if is_tried(cell, guard)]


class ObstructionActsOnce(Rules):
    name = "the new obstruction turns her once, and is walked through later"
    advice = "It stays for the whole walk, and she can meet it again from any side."
    forms = ("forgets", "remembers the turn", "remembers her route")

    def traps(self, cell: Cell, guard: Guard) -> bool:
        before = next(guard for entered, guard in self.moves if entered == cell)
        so_far = self.route[: self.route.index(before) + 1]
        memory = {"forgets": [], "remembers the turn": [before], "remembers her route": so_far}
        return repeats(chain(memory[self.form], self.walk(turned(before))))


class NegativeIndexWraps(Rules):
    name = "a negative index wraps round the top or left edge"
    advice = "grid[-1] raises no IndexError; check that row and column are at least 0."
    forms = ("walks on", "marks the grid", "only peeks")

    def tile(self, row: int, column: int) -> str:
        inside = -self.height <= row < self.height and -self.width <= column < self.width
        tile = self.rows[row][column] if inside else OUTSIDE
        leaves = self.form == "only peeks" and min(row, column) < 0 and tile != "#"
        return OUTSIDE if leaves else tile

    def step(self, guard: Guard, obstruction: Cell | None) -> Guard | None:
        meets = self.tile(*ahead(guard)) or (self.form == "only peeks" and min(ahead(guard)) < 0)
        wrapped = self.wrapped(ahead(guard)) == obstruction and meets
        return turned(guard) if wrapped else super().step(guard, None)

    def wrapped(self, cell: Cell) -> Cell:
        return cell[0] % self.height, cell[1] % self.width

    def candidates(self) -> list[tuple[Cell, Guard]]:
        cells = {self.wrapped(cell) for cell, _ in self.moves} - {self.start[:2]}
        return [(cell, self.start) for cell in cells]

    def part1(self) -> int:
        cells = {guard[:2] for guard in self.route}
        return len(set(map(self.wrapped, cells)) if self.form == "marks the grid" else cells)
