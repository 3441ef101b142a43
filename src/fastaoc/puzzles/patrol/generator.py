"""A map with a long route, which a map of random obstacles almost never has.

The route is laid first. Each straight ends at a new obstacle, put on a cell that the guard has
not crossed, so she never repeats a turn. She is kept within a window of the official size, which
moves over a larger map like a lawn mower. More obstacles are then scattered off the route.
"""

from fastaoc.puzzles.catalogue import PATROL
from fastaoc.puzzles.dice import Dice, as_text
from fastaoc.puzzles.headings import HEADINGS, UP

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
AN_UNUSED, A_CROSSED, AN_OBSTACLE = (bytes([tile]) for tile in (UNUSED, CROSSED, OBSTACLE))


class Plan:
    """The map while the route is laid. A frame of obstacles ends every view at its edge."""

    def __init__(self, size: int, row: int, column: int) -> None:
        self.size, self.stride = size, size + 1
        frame = AN_OBSTACLE * (size + 2)
        self.cells = bytearray(frame + (bytes(size) + AN_OBSTACLE) * size + frame)
        self.steps = (-self.stride, 1, self.stride, -1)  # by heading
        self.place, self.heading = self.start_of(row) + column, UP
        self.cells[self.place], self.crossed = START, 1
        # Each straight has where the guard stood, its cells, and those cells as they were.
        self.straights: list[tuple[int, slice, bytearray]] = []

    def start_of(self, row: int) -> int:
        return (row + 1) * self.stride + 1

    def room(self, top: int, right: int, bottom: int, left: int) -> int:
        """Count the cells between the guard and the side of a rectangle that she faces."""
        row, column = divmod(self.place - self.start_of(0), self.stride)
        return (row - top, right - column, bottom - row, column - left)[self.heading]

    def room_to_the_edge(self) -> int:
        return self.room(0, self.size - 1, self.size - 1, 0)

    def view(self, place: int, step: int, reach: int) -> bytearray:
        """Return the cells ahead, up to the first obstacle."""
        stop = place + (reach + 1) * step
        return self.cells[place + step : stop if stop > 0 else 0 : step].partition(AN_OBSTACLE)[0]

    def can_go_on(self, place: int, step: int) -> bool:
        """Return whether a later straight could end within six cells.

        Mostly, the first two tell.
        """
        if self.cells[place + step] == OBSTACLE:
            return False
        return (
            self.cells[place + 2 * step] == UNUSED or self.view(place, step, 6).find(UNUSED, 1) > 0
        )

    def walk(self, view: bytearray, steps: int, end: bytes) -> None:
        """Cross so many cells of her view, put `end` on the next, and turn."""
        place, step, count = self.place, self.steps[self.heading], steps + len(end)
        line = slice(place + step, place + (count + 1) * step, step)
        self.straights.append((place, line, view[:count]))
        self.crossed += view.count(UNUSED, 0, steps)
        self.cells[line] = view[:steps].replace(AN_UNUSED, A_CROSSED) + end
        self.place, self.heading = place + steps * step, (self.heading + 1) % HEADINGS

    def take_back(self) -> None:
        self.place, line, before = self.straights.pop()
        self.cells[line], self.heading = before, (self.heading - 1) % HEADINGS
        self.crossed -= before.count(UNUSED) - 1

    def without_frame(self) -> bytes:
        starts = range(self.start_of(0), self.start_of(self.size), self.stride)
        return b"".join([self.cells[start : start + self.size] for start in starts])


def window(plan: Plan) -> tuple[int, int, int, int]:
    """Return the top, right, bottom and left of where the guard should be by now.

    That depends on how much of the map she has covered.
    """
    size, side = plan.size, min(plan.size, PATROL.official_size)
    lanes = -(-size // side)
    lane, along = divmod(min(plan.crossed / (COVERED * size * size), 0.999999) * lanes, 1)
    top = int(lane) * (size - side) // max(1, lanes - 1)
    middle = int((1 - along if lane % 2 else along) * size)
    left = min(max(middle - side // 2, 0), size - side)
    return top, left + side - 1, top + side - 1, left


def walk_a_straight(plan: Plan, dice: Dice) -> bool:
    """Try to walk to a new obstacle that is no dead end, and return whether one was found."""
    place, step, turned = plan.place, plan.steps[plan.heading], plan.steps[plan.heading - 3]
    reach = plan.size if plan.size <= PATROL.official_size else max(plan.room(*window(plan)), 4)
    view = plan.view(place, step, reach)
    for _ in range(TRIES if len(view) > 1 else 0):
        steps = dice.roll(1, len(view) - 1)
        if view[steps] == UNUSED and plan.can_go_on(place + steps * step, turned):
            plan.walk(view, steps, AN_OBSTACLE)
            return True
    return False


def way_out(plan: Plan) -> bytearray | None:
    room = plan.room_to_the_edge()
    view = plan.view(plan.place, plan.steps[plan.heading], room)
    return view if len(view) == room else None


def lay_route(plan: Plan, dice: Dice) -> None:
    """Lay straights until the route is long enough and can leave the map.

    When the guard is stuck, undo some: the longer she has made no progress, the more.
    """
    wanted, tries_left = COVERED * plan.size**2, FEWEST_TRIES_LEFT + plan.size**2 // 10
    longest = setbacks = 0
    while (plan.crossed < wanted and tries_left > 0) or (last := way_out(plan)) is None:
        tries_left -= 1
        if tries_left > 0 and walk_a_straight(plan, dice):
            continue
        setbacks = 1 if len(plan.straights) > longest else setbacks + 1
        longest = max(longest, len(plan.straights))
        for _ in range(min(dice.roll(1, setbacks), len(plan.straights))):
            plan.take_back()
    plan.walk(last, len(last), b"")


def generate(dice: Dice, size: int) -> bytes:
    side = min(size, PATROL.official_size)
    row, column = (dice.roll(side // 3, side * 2 // 3) for _ in range(2))
    plan = Plan(size, row, column)
    lay_route(plan, dice)
    scattered = dice.scatter(size * size, {bytes([SCATTERED]): SCATTERED_SHARE}, bytes([UNUSED]))
    both = int.from_bytes(plan.without_frame()) | int.from_bytes(scattered)
    return as_text(both.to_bytes(size * size).translate(AS_TILES), size)
