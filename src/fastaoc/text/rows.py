"""Turn the lines of a puzzle into clean text. Every step works on the whole buffer, at C speed."""

import re
from itertools import islice

from fastaoc.text.lines import BLANKS, line_number
from fastaoc.text.rules import Rules
from fastaoc.text.wrapping import Body

MOST_LINES_NAMED = 5
BLANK_LINE = re.compile(rb"\n(?=[ \t]*+\n)")
AS_WORDS = bytes(ord(" " if byte in BLANKS + b"\n" else "x") for byte in range(256))


def is_clean(text: bytes, rules: Rules) -> bool:
    width = text.find(b"\n")
    stride = width + 1
    if width < 1 or len(text) % stride or width != (len(rules.layout) or width):
        return False
    line_ends = b"\n" * (len(text) // stride)
    if text[width::stride] != line_ends or text.translate(None, rules.tiles.encode()) != line_ends:
        return False
    if any(text[at::stride].translate(None, ok.encode()) for at, ok in enumerate(rules.layout)):
        return False
    guards = [guard for guard in rules.guards.encode() if guard in text]
    return not rules.guards or (len(guards) == 1 and text.count(guards[0]) == 1)


def tidy(text: bytes, body: Body, rules: Rules) -> bytes | None:
    """The body without blanks and blank lines, if that is clean."""
    lines = text[body.start : body.end] + b"\n"
    to_tiles = bytes.maketrans(rules.stand_ins.encode(), rules.stand_ins.swapcase().encode())
    rows = lines.translate(to_tiles, BLANKS)
    had_blanks = len(rows) < len(lines)
    while b"\n\n" in rows:
        rows = rows.replace(b"\n\n", b"\n")
    # A blank inside a row would have vanished too, so there must be one word for each row.
    if had_blanks and lines.translate(AS_WORDS).count(b"x ") != rows.count(b"\n"):
        return None
    return rows if is_clean(rows, rules) else None


def blank_line_notes(text: bytes, body: Body, height: int) -> list[str]:
    count = text.count(b"\n", body.start, body.end) + 1 - height
    if not count:
        return []
    first_few = islice(
        BLANK_LINE.finditer(text, body.start, body.end), min(count, MOST_LINES_NAMED)
    )
    named = ", ".join(f"line {line_number(text, found.end())}" for found in first_few)
    more = f" and {count - MOST_LINES_NAMED} more" if count > MOST_LINES_NAMED else ""
    return [
        f"{named}{more}: ignored {'a blank line' if count == 1 else 'blank lines'} between rows"
    ]
