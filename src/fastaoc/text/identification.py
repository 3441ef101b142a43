"""Decide what a text is: an input of one puzzle, a damaged one, or something else."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from fastaoc.model import InputError
from fastaoc.text.faults import first_fault
from fastaoc.text.likeness import Likeness, Rejection, is_like_row, likeness_of, most_resembled
from fastaoc.text.lines import fault_at, lines_from, normalise
from fastaoc.text.placeholders import placeholder_in
from fastaoc.text.rows import BLANK_LINE, blank_line_notes, is_clean, tidy
from fastaoc.text.syntax import Syntax
from fastaoc.text.wrapping import MOST_WRAPPING_LINES, Body, find_body, wrapping_notes, wrong_count

OPENING, MOST_SEARCHED = 256, 1 << 20  # bytes
MOST_DISTINCT_ROWS = 1024  # that a fixed layout allows: one for each seat
TITLE = rb"(?=.{0,80}[A-Za-z]{2}.{0,80} ).*+\n"  # one line of words
SEVERAL = "found a second input{}, expected only one; give each a file of its own"
BINARY = "found binary data (a zero byte), expected text"
# The bytes that may stand beside a row's tiles: blanks, byte order marks, and UTF-16's zeros.
BESIDE_TILES = rb" \t\0\xc2\xa0\xef\xbb\xbf\xfe\xff"


class CleanInput(NamedTuple):
    """Clean text, with notes on what was left out."""

    puzzle: str
    text: bytes
    notes: tuple[str, ...] = ()
    was_wrapped: bool = False  # other lines stood around its rows


class Identifier:
    """Tells apart the inputs of the puzzles whose syntaxes it is given, by their names."""

    def __init__(self, syntaxes: Mapping[str, Syntax]) -> None:
        self.syntaxes = syntaxes
        self.tiles = b"".join(syntax.accepted for syntax in syntaxes.values())

    @cached_property
    def _a_row(self) -> re.Pattern[bytes]:
        """Match a line end and a line of tiles, in any of the forms that are read."""
        tiles = re.escape(self.tiles)
        parts = BESIDE_TILES, tiles, tiles + BESIDE_TILES
        return re.compile(rb"[\r\n][%b]*+[%b][%b]*+(?:[\r\n]|\Z)" % parts)

    def identify(
        self, saved: bytes, named: str | None = None, *, bare: bool = False
    ) -> CleanInput | Rejection:
        """Tidy the text, or say why it is refused. A `bare` input has nothing around its rows."""
        text = normalise(saved)
        opening = text.lstrip(b"\n")[:OPENING]
        fitting = [
            p for p, each in self.syntaxes.items() if not opening.strip(each.accepted + b"\n")
        ]
        obvious = named or (fitting[0] if len(fitting) == 1 else None)
        if obvious and is_clean(text, self.syntaxes[obvious]):
            return CleanInput(obvious, text)
        if placeholder := placeholder_in(saved, text):
            return placeholder
        if isinstance(found := self._read(text, obvious, bare=bare), CleanInput):
            return found
        if named and isinstance(other := self._read(text, None, bare=bare), CleanInput):
            reason = f"found an input of {other.puzzle}, expected one of {named}"
            return Rejection(fault_at(text, 0, reason), Likeness.FOREIGN)
        if (zero := text.find(0)) >= 0:
            return found._replace(error=fault_at(text, zero, BINARY), is_binary=True)
        return found

    def likeness(self, saved: bytes) -> Likeness:
        """Grade a text. One in which no line is a row of tiles is foreign, and costs little."""
        if not self._a_row.search(b"\n" + saved):
            return Likeness.FOREIGN
        found = self.identify(saved)
        return found.likeness if isinstance(found, Rejection) else Likeness.VALID

    def rules_out(self, opening: bytes) -> bool:
        """Return whether a text that begins so is foreign, and could be no input whatever follows.

        That is proved by more lines with strays than may stand around an input's rows.
        """
        whole_lines = normalise(opening).split(b"\n")[:-2]
        with_strays = sum(bool(line.translate(None, self.tiles + b" \t")) for line in whole_lines)
        return with_strays > 2 * MOST_WRAPPING_LINES and self.likeness(opening) == Likeness.FOREIGN

    def _read(self, text: bytes, named: str | None, *, bare: bool) -> CleanInput | Rejection:
        if not (puzzle := named or most_resembled(text, self.syntaxes)):
            return Rejection(self._cannot_tell(text), Likeness.FOREIGN)
        syntax = self.syntaxes[puzzle]
        body = find_body(text, syntax, bare=bare)
        rows = tidy(text, body, syntax)
        fault = wrong_count(text, body) if rows else first_fault(text, body, syntax)
        blank_lines = blank_line_notes(text, body, rows) if rows else []
        if (fault or blank_lines) and (second := self._second_input(text, body, syntax, rows)):
            return Rejection(fault_at(text, second, SEVERAL.format("")), Likeness.LIKELY, puzzle)
        if fault and (several := self._several_cases(text, puzzle)):
            return Rejection(several, Likeness.LIKELY, puzzle)
        if fault:
            return Rejection(fault, likeness_of(text, body, syntax), puzzle)
        notes = (*wrapping_notes(text, body), *blank_lines)
        return CleanInput(puzzle, rows, notes, bool(body.around))

    def _second_input(self, text: bytes, body: Body, syntax: Syntax, rows: bytes) -> int | None:
        """Return a second input's offset, if a blank line separates two blocks that are both valid.

        The blocks count as one input if together they have an official input's form: a square grid,
        or a flight in which the second block does not repeat the first one's seats.
        """
        if not syntax.layout and len(rows) == body.width * (body.width + 1):
            return None
        blocks = _blocks(text, body)
        _, first = next(blocks)
        start, second = next((b for b in blocks if not re.fullmatch(TITLE, b[1])), (0, b""))
        if min(first.count(b"\n"), second.count(b"\n")) < 2:
            return None  # a row by itself: the rows are double-spaced
        if syntax.layout and rows and _is_one_flight(first, second):
            return None
        readings = (self._read(block, None, bare=False) for block in (first, second))
        return start if all(isinstance(each, CleanInput) for each in readings) else None

    def _several_cases(self, text: bytes, puzzle: str) -> InputError | None:
        """Return the error for two inputs with lines such as `===` or `part1=41` between them."""
        syntax = self.syntaxes[puzzle]
        row = rb"[ \t]*+[%b]++[ \t]*+\n" % re.escape(syntax.accepted)
        fewest = 1 if syntax.layout else 2  # a lone row of a grid says too little
        every_run = re.finditer(rb"(?m)^(?:%b){%d,}+" % (row, fewest), text[:MOST_SEARCHED])
        if len(runs := list(islice(every_run, 2))) < 2:
            return None
        between = [line.text for line in lines_from(text[runs[0].end() : runs[1].start()])]
        if not between or any(is_like_row(line, syntax) for line in between):
            return None  # then it is one input with a damaged row
        if not all(isinstance(self._read(run[0], puzzle, bare=True), CleanInput) for run in runs):
            return None
        after = f" after the line {between[0].decode()[:20]!a}"
        return fault_at(text, next(lines_from(text, runs[1].start())).start, SEVERAL.format(after))

    def _cannot_tell(self, text: bytes) -> InputError:
        first = next(lines_from(text))
        opening = first.text[:80].decode(errors="ignore")
        shown = ascii(opening[:20]) + ("..." if len(opening) > 20 else "")
        advice = f"name it with --puzzle or puzzle=, as one of {', '.join(self.syntaxes)}"
        reason = f"cannot tell which puzzle this is (found {shown}); {advice}"
        return fault_at(text, first.start, reason)


def _blocks(text: bytes, body: Body) -> Iterator[tuple[int, bytes]]:
    """Yield the runs of lines between blank ones, each with its start."""
    start = body.start
    while gap := BLANK_LINE.search(text, start, body.end):
        yield start, text[start : gap.end()].rstrip() + b"\n"
        start = next(lines_from(text, gap.end())).start
    yield start, text[start : body.end] + b"\n"


def _is_one_flight(first: bytes, second: bytes) -> bool:
    most = MOST_DISTINCT_ROWS + 1
    passes, others = first.split(None, most)[:most], second.split(None, most)[:most]
    return len(seats := set(passes)) < len(passes) or seats.isdisjoint(others)
