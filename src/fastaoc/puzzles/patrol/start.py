"""Where the guard starts, for the compiled engines' callers. The baseline finds her by itself."""

from fastaoc.puzzles.headings import ARROWS


def find_start(text: bytes) -> tuple[int, int]:
    """Her cell in reading order, and her heading. The text is clean."""
    place, heading = max((text.find(arrow), n) for n, arrow in enumerate(ARROWS.encode()))
    return place - place // (text.index(b"\n") + 1), heading
