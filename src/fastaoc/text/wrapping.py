"""Tell the lines around the data (titles, row counts, fences, answers) from damaged rows.

Dropping a damaged row would give a wrong answer, so any line in doubt counts as a row.
"""

import re
from collections import Counter
from enum import Enum
from itertools import islice
from typing import NamedTuple

from fastaoc.model import InputError
from fastaoc.text.lines import (
    BLANKS,
    SAMPLE_LINES,
    Line,
    fault_at,
    line_number,
    lines_backward,
    lines_from,
)
from fastaoc.text.syntax import Syntax

MOST_WRAPPING_LINES = 4  # on each side

FENCE = r"(```++|~~~++) ?[\w+-]*+"
COUNT = r"([0-9]{1,9})(?: *+[ x,]? *+(?<=[ x,])([0-9]{1,9}))?"
MARKED_ANSWER = r">>> *+([0-9]{1,9}|-)"
ANSWER_PAIR = rb"[0-9]{1,9} ([0-9]{1,9}|-)|- [0-9]{1,9}"
LABELLED_NUMBER = r"\W{0,2}[A-Za-z]\w*+[=:][0-9]++"  # such as #part1=41
PUZZLE_NAME = r"20\d\d[/-]\d\d?"
DECORATION = r"^(#{1,6}|//|[-=*]{2,}+)\s++|(?<=\S)\s++[-=*#]{2,}+$"


class Kind(Enum):
    """What a line around the rows is. The value has the words for a note."""

    FENCE = "a Markdown fence"
    TITLE = "a title"
    ROW_COUNT = "a row count"
    ANSWER = "an answer"


class Body(NamedTuple):
    """Where the rows are: from the first tile of the first row to the end of the last row."""

    start: int
    end: int
    width: int  # the commonest, so that a damaged first row is blamed and not the second
    around: list[tuple[Line, Kind]]  # each line that is left out, and what it is


def find_body(text: bytes, syntax: Syntax, *, bare: bool) -> Body:
    """Find the rows, of which there is at least one. A `bare` input has nothing around them."""
    width, most = len(syntax.layout) or _width(text, syntax), 0 if bare else MOST_WRAPPING_LINES
    first_lines = list(islice(lines_from(text), most + 1))
    above = _wrapping(first_lines[:-1], syntax, width)
    start = first_lines[len(above)].start
    last_lines = [line for line in islice(lines_backward(text), most + 1) if line.start >= start]
    below = _answer_pair(last_lines[:-1], syntax, width)
    below += _wrapping(last_lines[len(below) : -1], syntax, width)
    return Body(start, last_lines[len(below)].end, width, above + below[::-1])


def _width(text: bytes, syntax: Syntax) -> int:
    """Return the commonest width of the first rows."""
    lines = [line.text for line in islice(lines_from(text), SAMPLE_LINES)]
    rows = [line for line in lines if not line.strip(syntax.accepted)] or lines
    return Counter(map(len, rows)).most_common(1)[0][0]


def wrapping_notes(text: bytes, body: Body) -> list[str]:
    places = ((line_number(text, line.start), kind) for line, kind in body.around)
    return [f"line {number}: ignored {kind.value}" for number, kind in places]


def wrong_count(text: bytes, body: Body) -> InputError | None:
    """Return the error for a row count that disagrees: rows are lost, or it is a damaged row."""
    for line in (line for line, kind in body.around if kind is Kind.ROW_COUNT):
        numbers = sorted(map(int, re.findall(rb"\d+", line.text)))
        height = len(text[body.start : body.end].translate(None, BLANKS + b"\n")) // body.width
        if numbers not in ([height], sorted([height, body.width])):
            hint = "; to mark an answer, write >>> before it" if line.start > body.start else ""
            expected = f"a row or the row count, {height}{hint}"
            return fault_at(text, line.start, f"found {line.text.decode()}, expected {expected}")
    return None


def _answer_pair(bottom_up: list[Line], syntax: Syntax, width: int) -> list[tuple[Line, Kind]]:
    """Return the last two lines, if both are answers. One number alone might be a damaged row."""
    pair = bottom_up[:2]
    if len(pair) < 2 or not re.fullmatch(ANSWER_PAIR, pair[1].text + b" " + pair[0].text):
        return []
    is_row = width == 1 and pair[1].text in syntax.accepted
    return [] if is_row else [(line, Kind.ANSWER) for line in pair]


def _wrapping(outside_in: list[Line], syntax: Syntax, width: int) -> list[tuple[Line, Kind]]:
    found = []
    for line in outside_in:
        if not (kind := _kind(line.text.decode(), syntax, width)):
            break
        found.append((line, kind))
    return found


def _kind(text: str, syntax: Syntax, width: int) -> Kind | None:
    """Return what kind of line this is, or None if it counts as a row."""
    if not text.strip(syntax.accepted.decode()):
        return None
    if re.fullmatch(FENCE, text) and not _holds_row(text, syntax, width):
        return Kind.FENCE
    if re.fullmatch(COUNT, text):
        return Kind.ROW_COUNT
    if re.fullmatch(MARKED_ANSWER, text):
        return Kind.ANSWER
    return Kind.TITLE if _is_title(text, syntax, width) else None


def _is_title(text: str, syntax: Syntax, width: int) -> bool:
    words = re.sub(DECORATION, "", text)
    if re.fullmatch(PUZZLE_NAME, words):
        return True
    if _holds_row(words, syntax, width) or sum(map(str.isalpha, set(words))) < 2:
        return False
    is_shaped_like_a_row = len(text) == width or not text[:2].strip(syntax.tiles)
    if is_shaped_like_a_row and " " not in text and not re.fullmatch(LABELLED_NUMBER, text):
        return False
    encoded = words.encode()
    tiles = len(encoded) - len(encoded.translate(None, syntax.accepted))
    return 2 * tiles < len(words) - words.count(" ")


def _holds_row(text: str, syntax: Syntax, width: int) -> bool:
    """Return whether a run of tiles is long enough to be a row with words stuck to it."""
    run = max(2, min(width, 5))
    return re.search(f"[{re.escape(syntax.accepted.decode())}]{{{run}}}", text) is not None
