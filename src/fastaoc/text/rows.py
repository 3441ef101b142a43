"""Turn the lines of a puzzle into clean text. Every step works on the whole buffer, at C speed."""

import re
from itertools import islice

from fastaoc.text.lines import BLANKS, line_number
from fastaoc.text.syntax import Syntax
from fastaoc.text.wrapping import Body

MOST_LINES_NAMED = 5
BLANK_LINE = re.compile(rb"\n(?=[ \t]*+\n)")
AS_WORDS = bytes(ord(" " if byte in BLANKS + b"\n" else "x") for byte in range(256))


def is_clean(text: bytes, syntax: Syntax) -> bool:
    """Return whether the text is clean.

    Each tile is replaced by the first tile that its column allows. In a clean text that makes all
    rows the same, so one comparison checks them all.
    """
    width = text.find(b"\n")
    row = syntax.first_tiles or syntax.accepted[:1] * width
    height, rest = divmod(len(text), len(row) + 1)
    if width < 1 or rest or text.translate(syntax.to_first_tile) != (row + b"\n") * height:
        return False
    guards = [guard for guard in syntax.guards.encode() if guard in text]
    return not syntax.guards or (len(guards) == 1 and text.count(guards[0]) == 1)


def tidy(text: bytes, body: Body, syntax: Syntax) -> bytes:
    """Return the body without blanks and blank lines, or nothing if that is not clean."""
    lines = text[body.start : body.end] + b"\n"
    to_tiles = bytes.maketrans(syntax.aliases.encode(), syntax.aliases.swapcase().encode())
    rows = lines.translate(to_tiles, BLANKS)
    had_blanks = len(rows) < len(lines)
    while not is_clean(rows, syntax):
        if len(fewer := rows.replace(b"\n\n", b"\n")) == len(rows):
            return b""
        rows = fewer
    # Blanks inside rows were removed too, but are errors. So check that each row was one word.
    word = b"x" * rows.index(b"\n")
    if had_blanks and lines.translate(AS_WORDS).count(word) != len(rows) // (len(word) + 1):
        return b""
    return rows


def blank_line_notes(text: bytes, body: Body, rows: bytes) -> list[str]:
    count = text.count(b"\n", body.start, body.end) + 1 - len(rows) // (body.width + 1)
    if not count:
        return []
    blank_lines = BLANK_LINE.finditer(text, body.start, body.end)
    first_few = islice(blank_lines, min(count, MOST_LINES_NAMED))
    named = ", ".join(f"line {line_number(text, found.end())}" for found in first_few)
    more = f" and {count - MOST_LINES_NAMED} more" if count > MOST_LINES_NAMED else ""
    what = "a blank line" if count == 1 else "blank lines"
    return [f"{named}{more}: ignored {what} between rows"]
