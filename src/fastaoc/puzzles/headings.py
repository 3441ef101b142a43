"""The four headings of the grid puzzles, clockwise, so that a right turn adds one."""

UP, RIGHT, DOWN, LEFT = range(4)
HEADINGS = 4

NAMES = ("up", "right", "down", "left")
ARROWS = "^>v<"

# A kernel's steps, by heading.
STEPS_DOWN = (-1, 0, 1, 0)
STEPS_ACROSS = (0, 1, 0, -1)
