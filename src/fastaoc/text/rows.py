"""Turn the bytes of a file, as someone saved it, into clean text."""

from itertools import pairwise

from fastaoc.text.faults import check_rows
from fastaoc.text.lines import Line, read_lines
from fastaoc.text.rules import Rules
from fastaoc.text.wrapping import unwrap

MOST_LINES_NAMED = 5


def tidy(saved: bytes, rules: Rules, *, bare: bool = False) -> tuple[bytes, tuple[str, ...]]:
    """Clean text, and notes on the lines left out. A `bare` input has nothing around its rows."""
    lines = read_lines(saved)
    rows, notes = (lines, []) if bare else unwrap(lines, rules)
    check_rows(rows, rules)
    to_tiles = bytes.maketrans(rules.stand_ins.encode(), rules.stand_ins.swapcase().encode())
    text = "".join([f"{row.text}\n" for row in rows]).encode().translate(to_tiles)
    return text, (*notes, *_blank_line_notes(rows))


def as_clean(saved: bytes, rules: Rules) -> bytes | None:
    """Clean text, if the input needs no more than plain line ends. This is much quicker."""
    text = saved.replace(b"\r\n", b"\n") if b"\r" in saved else saved
    if not text.endswith(b"\n") or text.endswith(b"\n\n"):
        text = text.rstrip(b"\n") + b"\n"
    return text if _is_clean(text, rules) else None


def _is_clean(text: bytes, rules: Rules) -> bool:
    """Whole-text checks only: they run at C speed, so a clean input costs no loop over its rows."""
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


def _blank_line_notes(rows: list[Line]) -> list[str]:
    blank = [n for above, below in pairwise(rows) for n in range(above.number + 1, below.number)]
    if not blank:
        return []
    if len(blank) == 1:
        return [f"line {blank[0]}: ignored a blank line between rows"]
    named = ", ".join(f"line {number}" for number in blank[:MOST_LINES_NAMED])
    more = f" and {len(blank) - MOST_LINES_NAMED} more" if len(blank) > MOST_LINES_NAMED else ""
    return [f"{named}{more}: ignored blank lines between rows"]
