"""A map with a long route, which a map of random obstacles almost never has.

The route is laid first. Each straight ends at a new obstacle, put on a cell that the guard has
not crossed, so she never repeats a turn. She is kept within a window of the official size, which
moves over a larger map like a lawn mower. More obstacles are then scattered off the route.
"""

from typing import NamedTuple

from fastaoc.puzzles.catalogue import PATROL
from fastaoc.puzzles.dice import Dice, as_text
from fastaoc.puzzles.headings import HEADINGS, STEPS_ACROSS, STEPS_DOWN, UP

COVERED = 0.3
SCATTERED_SHARE = 14  # in 256, of the cells off the route
TRIES = 12  # to find a good end for one straight
FEWEST_TRIES_LEFT = 2000

# The tiles of the plan are bits, so that the scattered obstacles can be laid over it in one step.
UNUSED, CROSSED, OBSTACLE, START, SCATTERED = 0, 1, 2, 4, 8
AS_TILES = bytes(
    ord("^" if bits & START else "#" if bits & OBSTACLE or bits == SCATTERED else ".")
    for bits in range(256)
)


class Guard(NamedTuple):
    row: int
    column: int
    heading: int

    def ahead(self, steps: int) -> "Guard":
        down, across = STEPS_DOWN[self.heading], STEPS_ACROSS[self.heading]
        return Guard(self.row + steps * down, self.column + steps * across, self.heading)

    def turned(self) -> "Guard":
        return Guard(self.row, self.column, (self.heading + 1) % HEADINGS)


class Plan:
    """The map while the route is laid."""

    def __init__(self, size: int, start: Guard) -> None:
        self.size = size
        self.cells = bytearray(size * size)
        self.cells[start.row * size + start.column] = START
        self.crossed = 1
        self.guard = start
        self.straights: list[tuple[Guard, bytearray]] = []  # each with the cells as they were

    def room(self, guard: Guard) -> int:
        """How many cells lie between her and the edge."""
        row, column, heading = guard
        return (row, self.size - 1 - column, self.size - 1 - row, column)[heading]

    def _line(self, guard: Guard, length: int) -> slice:
        step = STEPS_DOWN[guard.heading] * self.size + STEPS_ACROSS[guard.heading]
        first = guard.row * self.size + guard.column + step
        stop = first + length * step
        return slice(first, stop if stop >= 0 else None, step) if length else slice(0)

    def view(self, guard: Guard, reach: int) -> bytearray:
        """The cells ahead of her, up to the first obstacle."""
        cells = self.cells[self._line(guard, min(reach, self.room(guard)))]
        return cells.partition(bytes([OBSTACLE]))[0]

    def walk(self, steps: int, *, then_turn: bool) -> None:
        line = self._line(self.guard, steps + then_turn)
        before = self.cells[line]
        self.straights.append((self.guard, before))
        self.crossed += before.count(UNUSED, 0, steps)
        crossed = before[:steps].replace(bytes([UNUSED]), bytes([CROSSED]))
        self.cells[line] = crossed + bytes([OBSTACLE]) * then_turn
        self.guard = self.guard.ahead(steps).turned()

    def take_back(self) -> None:
        self.guard, before = self.straights.pop()
        self.cells[self._line(self.guard, len(before))] = before
        self.crossed -= before.count(UNUSED) - 1


def window(plan: Plan) -> tuple[int, int, int, int]:
    """The top, right, bottom and left of where she should be, for how much she has covered."""
    size, side = plan.size, min(plan.size, PATROL.official_size)
    lanes = -(-size // side)
    lane, along = divmod(min(plan.crossed / (COVERED * size * size), 0.999999) * lanes, 1)
    top = int(lane) * (size - side) // max(1, lanes - 1)
    middle = int((1 - along if lane % 2 else along) * size)
    left = min(max(middle - side // 2, 0), size - side)
    return top, left + side - 1, top + side - 1, left


def choose_straight(plan: Plan, dice: Dice) -> int | None:
    """How far to walk to a new obstacle that is no dead end, or None if no try finds one."""
    guard = plan.guard
    edge = window(plan)[guard.heading]
    to_edge = (guard.row - edge, edge - guard.column, edge - guard.row, guard.column - edge)
    view = plan.view(guard, max(to_edge[guard.heading], 4))
    for _ in range(TRIES if len(view) > 1 else 0):
        steps = dice.roll(1, len(view) - 1)
        if view[steps] == UNUSED and UNUSED in plan.view(guard.ahead(steps).turned(), 6)[1:]:
            return steps
    return None


def can_leave(plan: Plan) -> bool:
    room = plan.room(plan.guard)
    return len(plan.view(plan.guard, room)) == room


def lay_route(plan: Plan, dice: Dice) -> None:
    """When she is stuck, undo some straights: the more, the longer she has made no progress."""
    wanted, tries_left = COVERED * plan.size**2, FEWEST_TRIES_LEFT + plan.size**2 // 10
    longest = setbacks = 0
    while not ((plan.crossed >= wanted or tries_left <= 0) and can_leave(plan)):
        tries_left -= 1
        steps = choose_straight(plan, dice) if tries_left > 0 else None
        if steps is not None:
            plan.walk(steps, then_turn=True)
            continue
        setbacks = 1 if len(plan.straights) > longest else setbacks + 1
        longest = max(longest, len(plan.straights))
        for _ in range(min(dice.roll(1, setbacks), len(plan.straights))):
            plan.take_back()
    plan.walk(plan.room(plan.guard), then_turn=False)


def generate(dice: Dice, size: int) -> bytes:
    side = min(size, PATROL.official_size)
    row, column = (dice.roll(side // 3, side * 2 // 3) for _ in range(2))
    plan = Plan(size, Guard(row, column, UP))
    lay_route(plan, dice)
    scattered = dice.scatter(size * size, {bytes([SCATTERED]): SCATTERED_SHARE}, bytes([UNUSED]))
    both = int.from_bytes(plan.cells) | int.from_bytes(scattered)
    return as_text(both.to_bytes(size * size).translate(AS_TILES), size)
