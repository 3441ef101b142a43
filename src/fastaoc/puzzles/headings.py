"""The four headings of the grid puzzles, clockwise, so that a right turn adds one."""

UP, RIGHT, DOWN, LEFT = range(4)
HEADINGS = 4

NAMES = ("up", "right", "down", "left")
ARROWS = "^>v<"

# A step with each heading.
STEPS_DOWN = (-1, 0, 1, 0)
STEPS_ACROSS = (0, 1, 0, -1)


def names_in(bitmask: int) -> list[str]:
    return [name for heading, name in enumerate(NAMES) if bitmask >> heading & 1]


def glyph_of(bitmask: int) -> str:
    """Return an arrow for one heading, and a cross for several."""
    return ARROWS[bitmask.bit_length() - 1] if bitmask.bit_count() == 1 else "+"
