"""Decide what a text is: an input of one puzzle, a damaged one, or something else."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from fastaoc.engine.likeness import is_like_row, likeness_of, most_resembled
from fastaoc.model import FOREIGN, InputError
from fastaoc.puzzles.catalogue import PUZZLES, Puzzle
from fastaoc.text.faults import first_fault
from fastaoc.text.lines import Line, fault_at, lines_from, normalise, sample_of
from fastaoc.text.placeholders import refuse_placeholder
from fastaoc.text.rows import BLANK_LINE, blank_line_notes, is_clean, tidy
from fastaoc.text.wrapping import Body, find_body, wrapping_notes, wrong_count

OPENING, MOST_SEARCHED = 256, 1 << 20  # bytes
MOST_DISTINCT_ROWS = 1024  # that a fixed layout allows: one for each seat
TITLE = rb"(?=.{0,80}[A-Za-z]{2}.{0,80} ).*+\n"  # one line of words
SEVERAL = "found a second input{}, expected only one; give each a file of its own"
BINARY = "found binary data (a zero byte), expected text"


class CleanInput(NamedTuple):
    """Clean text, with notes on what was left out."""

    puzzle: Puzzle
    text: bytes
    notes: tuple[str, ...] = ()


def identify(saved: bytes, named: Puzzle | None = None, *, bare: bool = False) -> CleanInput:
    """Raises InputError. A `bare` input is an array, and has nothing around its rows."""
    text = normalise(saved)
    fitting = [p for p in PUZZLES.values() if not text[:OPENING].strip(p.syntax.accepted + b"\n")]
    obvious = named or (fitting[0] if len(fitting) == 1 else None)
    if obvious and is_clean(text, obvious.syntax):
        return CleanInput(obvious, text)
    refuse_placeholder(saved, text)
    result = _read(text, named, bare=bare)
    if isinstance(result, CleanInput):
        return result
    if named and isinstance(other := _read(text, None, bare=bare), CleanInput):
        reason = f"found an input of {other.puzzle.name}, expected one of {named.name}"
        raise fault_at(text, 0, reason, FOREIGN)
    if (zero := text.find(0)) >= 0:
        raise fault_at(text, zero, BINARY, result._likeness)
    raise result


def _read(text: bytes, named: Puzzle | None, *, bare: bool) -> CleanInput | InputError:
    sample = sample_of(text)
    if not (puzzle := named or most_resembled(text, sample)):
        return _cannot_tell(text, sample[0])
    body = find_body(text, sample, puzzle.syntax, bare=bare)
    rows = tidy(text, body, puzzle.syntax)
    fault = wrong_count(text, body) if rows else first_fault(text, body, puzzle.syntax)
    blank_lines = blank_line_notes(text, body, rows) if rows else []
    if (fault or blank_lines) and (second := _second_input(text, body, puzzle, rows)):
        return fault_at(text, second, SEVERAL.format(""))
    if fault and (several := _several_cases(text, puzzle)):
        return several
    if fault:
        fault._likeness = likeness_of(text, sample, body, puzzle.syntax)
        return fault
    return CleanInput(puzzle, rows, (*wrapping_notes(text, body), *blank_lines))


def _second_input(text: bytes, body: Body, puzzle: Puzzle, rows: bytes) -> int | None:
    """The offset of a second input, if a blank line separates two blocks that are both valid.

    The blocks count as one input if together they have an official input's form: a square grid, or
    a flight in which the second block does not repeat the first one's seats.
    """
    if not puzzle.syntax.layout and len(rows) == body.width * (body.width + 1):
        return None
    blocks = _blocks(text, body)
    _, first = next(blocks)
    start, second = next((each for each in blocks if not re.fullmatch(TITLE, each[1])), (0, b""))
    if min(first.count(b"\n"), second.count(b"\n")) < 2:
        return None  # a row by itself: the rows are double-spaced
    if puzzle.syntax.layout and rows and _is_one_flight(first, second):
        return None
    each_is_one = all(isinstance(_read(b, None, bare=False), CleanInput) for b in (first, second))
    return start if each_is_one else None


def _several_cases(text: bytes, puzzle: Puzzle) -> InputError | None:
    """The error for two inputs with lines such as `===` or `part1=41` between them."""
    row = rb"[ \t]*+[%b]++[ \t]*+\n" % re.escape(puzzle.syntax.accepted)
    fewest = 1 if puzzle.syntax.layout else 2  # a lone row of a grid says too little
    runs = list(islice(re.finditer(rb"(?m)^(?:%b){%d,}+" % (row, fewest), text[:MOST_SEARCHED]), 2))
    if len(runs) < 2:
        return None
    between = [line.text for line in lines_from(text[runs[0].end() : runs[1].start()])]
    if not between or any(is_like_row(line, puzzle.syntax) for line in between):
        return None  # then it is one input with a damaged row
    if not all(isinstance(_read(run[0], puzzle, bare=True), CleanInput) for run in runs):
        return None
    after = f" after the line {between[0].decode()[:20]!a}"
    return fault_at(text, next(lines_from(text, runs[1].start())).start, SEVERAL.format(after))


def _blocks(text: bytes, body: Body) -> Iterator[tuple[int, bytes]]:
    """The runs of lines between blank ones, each with its start."""
    start = body.start
    while gap := BLANK_LINE.search(text, start, body.end):
        yield start, text[start : gap.end()].rstrip() + b"\n"
        start = next(lines_from(text, gap.end())).start
    yield start, text[start : body.end] + b"\n"


def _is_one_flight(first: bytes, second: bytes) -> bool:
    most = MOST_DISTINCT_ROWS + 1
    passes, others = first.split(None, most)[:most], second.split(None, most)[:most]
    return len(set(passes)) < len(passes) or set(passes).isdisjoint(others)


def _cannot_tell(text: bytes, first: Line) -> InputError:
    opening = first.text[:80].decode(errors="ignore")
    shown = ascii(opening[:20]) + ("..." if len(opening) > 20 else "")
    advice = f"name it with --puzzle or puzzle=, as one of {', '.join(PUZZLES)}"
    reason = f"cannot tell which puzzle this is (found {shown}); {advice}"
    return fault_at(text, first.start, reason, FOREIGN)
