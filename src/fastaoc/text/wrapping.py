"""Tell the lines around the data (titles, row counts, fences) from damaged rows.

Dropping a damaged row would give a wrong answer, so any line in doubt counts as a row.
"""

import re
from collections import Counter

from fastaoc.text.lines import Line
from fastaoc.text.rules import Rules

MOST_WRAPPING_LINES = 4  # on each side

FENCE = r"(```+|~~~+) ?[\w+-]*"
COUNT = r"([0-9]{1,9})(?: *[ x,] *([0-9]{1,9}))?"
PUZZLE_NAME = r"20\d\d[/-]\d\d?"
DECORATION = r"^(#{1,6}|//|[-=*]{2,})\s+|\s+[-=*#]{2,}$"


def unwrap(lines: list[Line], rules: Rules) -> tuple[list[Line], list[str]]:
    """The rows without what stands around them, and a note for each line left out."""
    width = _usual_width(lines, rules)
    above = _wrapping(lines[: min(MOST_WRAPPING_LINES, len(lines) - 1)], rules, width)
    rest = lines[len(above) :]
    below = _wrapping(rest[:0:-1][:MOST_WRAPPING_LINES], rules, width)
    rows = rest[: len(rest) - len(below)]
    dropped = above + below[::-1]
    for line, kind in dropped:
        if kind == "row count":
            _check_count(line, len(rows), width)
    return rows, [f"line {line.number}: ignored a {kind}" for line, kind in dropped]


def _usual_width(lines: list[Line], rules: Rules) -> int:
    widths = Counter(len(line.text) for line in lines if not line.text.strip(rules.accepted))
    return len(rules.layout) or max(widths, key=widths.__getitem__, default=0)


def _wrapping(outside_in: list[Line], rules: Rules, width: int) -> list[tuple[Line, str]]:
    found = []
    for line in outside_in:
        kind = _kind(line.text, rules, width)
        if kind is None:
            break
        found.append((line, kind))
    return found


def _kind(text: str, rules: Rules, width: int) -> str | None:
    if re.fullmatch(FENCE, text) and not _holds_row(text, rules, width):
        return "Markdown fence"
    if re.fullmatch(COUNT, text):
        return "row count"
    return "title" if _is_title(text, rules, width) else None


def _is_title(text: str, rules: Rules, width: int) -> bool:
    words = re.sub(DECORATION, "", text)
    if re.fullmatch(PUZZLE_NAME, words):
        return True
    letters = {character for character in words if character.isalpha()}
    if len(letters) < 2 or _holds_row(words, rules, width):
        return False
    if " " not in text and (len(text) == width or not text[:2].strip(rules.tiles)):
        return False
    tiles = sum(character in rules.accepted for character in words)
    return 2 * tiles < len(words.replace(" ", ""))


def _holds_row(text: str, rules: Rules, width: int) -> bool:
    """Whether a run of tiles is long enough to be a row with words stuck to it."""
    run = max(2, min(width, 5))
    return re.search(f"[{re.escape(rules.accepted)}]{{{run}}}", text) is not None


def _check_count(line: Line, height: int, width: int) -> None:
    """A count that disagrees means lost rows, or a damaged row that looks like a count."""
    numbers = sorted(int(number) for number in re.findall("[0-9]+", line.text))
    if numbers not in ([height], sorted([height, width])):
        raise line.fault(0, f"found the count {line.text}, expected the number of rows, {height}")
