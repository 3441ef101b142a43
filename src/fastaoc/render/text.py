"""Write figures, users' names and captions as text."""

import re
from collections.abc import Callable

from fastaoc.model import Answer
from fastaoc.puzzles.catalogue import PUZZLES

MARKDOWN_SIGNS = re.compile(
    r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])"
)  # _ is harmless within a word


def rounded(number: float) -> str:
    """Write three significant digits, which is more than a benchmark can vouch for anyway."""
    value = float(f"{number:.3g}")
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def duration(seconds: float, write: Callable[[float], str] = rounded) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= 0.9995 * size:
            return f"{write(seconds / size)} {unit}"
    return f"{write(seconds * 1e9)} ns"


def as_markdown_text(text: str) -> str:
    entities = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
    return MARKDOWN_SIGNS.sub(lambda sign: entities.get(sign[0], f"\\{sign[0]}"), text)


def caption_of(answer: Answer) -> list[str]:
    """Return the lines above a picture: the puzzle, both answers, and any notes."""
    part2 = "no answer" if answer.part2 is None else answer.part2
    name = f"Advent of Code {answer.puzzle}, {PUZZLES[answer.puzzle].title}"
    notes = [note if len(note) <= 100 else f"{note[:97]}..." for note in answer.notes]
    return [name, f"Part 1: {answer.part1}    Part 2: {part2}", *notes]
