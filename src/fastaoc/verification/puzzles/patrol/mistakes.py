"""The usual mistakes in solving 2024/6."""

from collections import Counter
from itertools import chain, islice, product

from fastaoc.puzzles.patrol.baseline import Cell, Guard
from fastaoc.verification.puzzles.patrol.simulation import (
    DOWN,
    LEFT,
    RIGHT,
    STEPS,
    UP,
    Rules,
    ahead,
    entered_in,
    repeats,
    turned,
)
from fastaoc.verification.puzzles.variants import RECURSION_ERRORS, USUAL_RECURSION_LIMIT, Endless

__all__ = ["Rules"]  # whose subclasses are the mistakes below

# The edges that a slip in the bounds may touch, each by the step that leads over it.
EDGES = (*((step,) for step in STEPS), (DOWN, RIGHT), (UP, LEFT), STEPS)


class StepsCounted(Rules):
    name = "steps are counted, not distinct cells"
    advice = "A cell that she crosses twice counts once; keep a set of cells, without headings."
    forms = tuple(product((False, True), (1, 0)))  # whether turns count, and whether the start does

    def part1(self) -> int:
        turns_count, start_counts = self.form_of(StepsCounted)
        steps = self.route[1:] if turns_count else list(entered_in(self.route))
        return len(steps) + int(start_counts)


class StartLeftOut(Rules):
    name = "the start is left out of part 1"
    advice = "The cell where she starts is visited too; add it before the first step."
    forms = ("unless she enters it", "unless she turns there")

    def part1(self) -> int:
        cells = set(entered_in(self.route))
        if self.form_of(StartLeftOut) == "unless she turns there":
            cells |= {guard[:2] for guard in self.turns_of_route}
        return len(cells)


class OneCellShort(Rules):
    name = "the start is left out of part 1, or else her last cell is"
    advice = "It is always one short. Both her first cell and the one at the edge are visited."
    is_vague = True

    def part1(self) -> int:
        return (super().part1() or 0) - 1


class OneCellTooMany(Rules):
    name = "one cell too many is counted: her start twice, or the cell outside the map"
    advice = "It is always one over. Count her start once, and stop before she steps off the map."
    is_vague = True

    def part1(self) -> int:
        return (super().part1() or 0) + 1


class StartCountedTwice(Rules):
    name = "her start is counted twice when she crosses it"
    advice = "Mark the starting cell as visited, in place of adding one for it."

    def part1(self) -> int:
        return len(set(entered_in(self.route))) + 1


class LeavesEarly(Rules):
    name = "the map's bounds are off by one, so she leaves early"
    advice = "The first and last rows and columns are part of the map; check each < and <=."
    forms = tuple(product(EDGES, (True, False)))  # and whether she sees the obstacles out there

    def is_inside(self, cell: Cell) -> bool:
        edges, _ = self.form_of(LeavesEarly)
        beyond = [(cell[0] + down, cell[1] + across) for down, across in edges]
        return all(map(super().is_inside, [cell, *beyond]))

    def find_obstacles(self) -> set[Cell]:
        _, sees_them = self.form_of(LeavesEarly)
        return {cell for cell in super().find_obstacles() if sees_them or self.is_inside(cell)}


class CellOutsideCounted(Rules):
    name = "the map's bounds are off by one, so a cell outside is counted"
    advice = "Check each < and <=, and that a line's newline is not counted in the width."
    forms = EDGES

    def is_inside(self, cell: Cell) -> bool:
        within = [
            (cell[0] - down, cell[1] - across) for down, across in self.form_of(CellOutsideCounted)
        ]
        return any(map(super().is_inside, [cell, *within]))


class OneTurnAStep(Rules):
    name = "only one turn a step, so she walks into the second obstacle of a corner"
    advice = "After a turn, look ahead again before she moves: `while`, not `if`."

    def after_turn(self, guard: Guard) -> Guard | None:
        after = turned(guard)
        return (*ahead(after), *after[2:]) if self.is_inside(ahead(after)) else None


class ObstructionOnStart(Rules):
    name = "an obstruction is tried on her start"
    advice = "She would notice one there; leave her starting cell out of the candidates."

    def candidates(self) -> list[tuple[Cell, Guard]]:
        return [*super().candidates(), (self.start[:2], self.start)]


class FirstStepNotTried(Rules):
    name = "no obstruction is tried on the cell just ahead of her start"
    advice = "Only her starting cell itself is ruled out."

    def candidates(self) -> list[tuple[Cell, Guard]]:
        return [each for each in super().candidates() if each[0] != ahead(self.start)]


class LastCellNotTried(Rules):
    name = "no obstruction is tried on her last cell, at the edge of the map"
    advice = "The cell from which she leaves is on her route too; look for a loop that ends early."
    forms = EDGES
    is_vague = True

    def candidates(self) -> list[tuple[Cell, Guard]]:
        last = self.route[-1]
        is_left_out = last[2:] in self.form_of(LastCellNotTried)
        return [each for each in super().candidates() if each[0] != last[:2] or not is_left_out]


class ObstructionOnWalkedCell(Rules):
    name = "an obstruction is put on a cell that she has already walked through"
    advice = "It would have stopped her earlier; try each cell at her first visit only."
    forms = (False, True)  # whether her start is such a cell too

    def candidates(self) -> list[tuple[Cell, Guard]]:
        into_start = [(ahead(g), g) for g in self.route if ahead(g) == self.start[:2]]
        return self.moves + into_start if self.form_of(ObstructionOnWalkedCell) else self.moves


class CountedTwice(Rules):
    name = "the same obstruction is counted twice"
    advice = "She passes some cells more than once; count distinct cells, not steps of the route."
    forms = ("from the start", "from there", "at turns too")

    def part2(self) -> int:
        form, tries = self.form_of(CountedTwice), self.moves
        if form == "at turns too":
            tries = [(g[:2], g) for g in self.route if g[:2] != self.start[:2]]
        return sum(self.traps(c, g if form == "from there" else self.start) for c, g in tries)


class AnyRevisitIsALoop(Rules):
    name = "any revisit is taken for a loop, whatever the heading"
    advice = "Crossing her track is no loop; she must be in the same cell with the same heading."
    forms = ("cells entered", "cells stood on", "turning places", "obstacles")

    def traps(self, cell: Cell, guard: Guard) -> bool:
        form = self.form_of(AnyRevisitIsALoop)
        if super().traps(cell, guard):
            return True
        if form in ("cells entered", "cells stood on"):
            first = [guard[:2]] if form == "cells stood on" else []
            return repeats(chain(first, entered_in(self.walk(guard, cell))))
        return repeats(ahead(t) if form == "obstacles" else t[:2] for t in self.turns(guard, cell))


class OnlyTheLatestHeadingKept(Rules):
    name = "only the latest heading is kept for a cell"
    advice = "A loop may pass each of its cells both ways; keep every heading seen in a cell."
    forms = (False, True)  # whether it gives up on a long walk

    def traps(self, cell: Cell, guard: Guard) -> bool:
        if not super().traps(cell, guard):
            return False
        latest: dict[Cell, Cell] = {}
        for now in islice(self.walk(guard, cell), 8 * len(self.text)):
            if latest.get(now[:2]) == now[2:]:
                return True
            latest[now[:2]] = now[2:]
        if not self.form_of(OnlyTheLatestHeadingKept):
            raise Endless
        return False


class FourTurns(Rules):
    name = "a loop is assumed to have four turns"
    advice = "A loop can have any shape; walk on until a cell and heading repeat, or she leaves."
    forms = (False, True)  # whether the obstruction must be one of the four

    def traps(self, cell: Cell, guard: Guard) -> bool:
        seen: dict[Guard, int] = {}
        for count, turn in enumerate(self.turns(guard, cell)):
            if turn in seen:
                lap = list(seen)[seen[turn] :]
                return count - seen[turn] == 4 and (
                    not self.form_of(FourTurns) or cell in map(ahead, lap)
                )
            seen[turn] = count
        return False


class OnlyCrossingsTried(Rules):
    name = "only crossings of her route are tried"
    advice = "A turn can lead her over new ground into a loop; try every cell of the route."
    forms = ("turn joins her route", "beside a crossing", "on a crossing")

    def candidates(self) -> list[tuple[Cell, Guard]]:
        form, times = self.form_of(OnlyCrossingsTried), {g: n for n, g in enumerate(self.route)}
        entered = Counter([self.start[:2], *(cell for cell, _ in self.moves)])

        def is_tried(cell: Cell, guard: Guard) -> bool:
            if form == "turn joins her route":
                return times.get(turned(guard), len(times)) < times[guard]
            return entered[cell if form == "on a crossing" else guard[:2]] > 1

        return [(cell, self.start) for cell, guard in self.moves if is_tried(cell, guard)]


class ObstructionActsOnce(Rules):
    name = "the new obstruction turns her once, and is walked through later"
    advice = "It stays for the whole walk, and she can meet it again from any side."
    forms = ("forgets", "remembers the turn", "remembers her route")

    def candidates(self) -> list[tuple[Cell, Guard]]:
        first_visits = dict(reversed(self.moves))
        tries = super().candidates()
        return [(c, first_visits.get(c, g) if g == self.start else g) for c, g in tries]

    def traps(self, cell: Cell, guard: Guard) -> bool:
        """Return whether the guard is trapped by an obstruction that turns her only once.

        If she comes back to where she stood, she goes on as her route does, and leaves.
        """
        form = self.form_of(ObstructionActsOnce)
        if repeats(self.turns(turned(guard))):
            return True
        if form == "forgets" or guard not in self.route:
            return False
        so_far = (
            self.route[: self.route.index(guard) + 1] if form == "remembers her route" else [guard]
        )
        return not set(so_far).isdisjoint(self.walk(turned(guard)))


class NegativeIndexWraps(Rules):
    name = "a negative index wraps round the top or left edge"
    advice = "grid[-1] raises no IndexError; check that row and column are at least 0."
    forms = ("walks on", "marks the grid", "only peeks")

    def copies(self, cell: Cell) -> list[Cell]:
        row, column = cell[0] % self.height, cell[1] % self.width
        return list(product((row, row - self.height), (column, column - self.width)))

    def find_obstacles(self) -> set[Cell]:
        return {copy for cell in super().find_obstacles() for copy in self.copies(cell)}

    def is_inside(self, cell: Cell) -> bool:
        if self.form_of(NegativeIndexWraps) == "only peeks":
            return super().is_inside(cell)
        return -self.height <= cell[0] < self.height and -self.width <= cell[1] < self.width

    def blocked_by(self, obstruction: Cell) -> list[Cell]:
        return self.copies(obstruction)

    def candidates(self) -> list[tuple[Cell, Guard]]:
        return [
            (self.copies(cell)[0], guard)
            for cell, guard in super().candidates()
            if cell == self.start[:2] or self.copies(cell)[0] != self.start[:2]
        ]

    def part1(self) -> int | None:
        if self.form_of(NegativeIndexWraps) == "marks the grid":
            return len({self.copies(guard[:2])[0] for guard in self.route})
        return super().part1()


class LoopNotNoticed(Rules):
    name = "a loop is not noticed, so the recursion never ends"
    advice = "Stop the walk when she is in the same cell with the same heading again."
    symptom = RECURSION_ERRORS
    is_endless = True

    def part2(self) -> int | None:
        return None if any(self.traps(*each) for each in self.candidates()) else 0


class RecursionTooDeep(Rules):
    name = "the recursion is too deep"
    advice = "Her route has thousands of steps; follow it with a loop."
    symptom = RECURSION_ERRORS

    def part1(self) -> int | None:
        return None if len(self.route) > USUAL_RECURSION_LIMIT else super().part1()

    def part2(self) -> int | None:
        return None if len(self.route) > USUAL_RECURSION_LIMIT else super().part2()
