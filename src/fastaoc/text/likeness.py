"""Guess an untidy text's puzzle, and grade how closely an unsolvable text resembles an input.

A *stray* is a character that is not one of the puzzle's tiles.
"""

import re
from collections.abc import Iterator, Mapping
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

from fastaoc.model import InputError
from fastaoc.text.lines import BLANKS, LINE, SAMPLE_LINES
from fastaoc.text.syntax import Syntax
from fastaoc.text.wrapping import MOST_WRAPPING_LINES, Body

TELLING_LINE = re.compile(rb"\n[ \t]*+(\.*+[^. \t\n].*|\.++[ \t]++[^ \t\n].*)")  # more than dots
LONGEST_VOTE = 1024  # bytes of one line
FEW_LINES = 4  # in a longer text, the dashes that underline a title cannot decide the vote
MOST_OTHER_LINES = 4
MOST_KINDS_OF_STRAY = 2  # damage adds one or two characters, but another day's map has more
MOST_GUARDS = 3
SMALL_MAP = 400  # in a map with fewer cells, the share of obstacles says little
LEAST_SHARE, MOST_SHARE = 0.03, 0.15  # other days' maps of . and # are sparser or denser


class Likeness(IntEnum):
    """How closely a text resembles an input, least first."""

    FOREIGN = 0
    POSSIBLE = 1  # a map that is more like another day's, an empty file, or a placeholder of git's
    SIMILAR = 2  # a map as sparse as ours without exactly one guard, which other days have too
    LIKELY = 3  # the puzzle's rows, with a few strays or other lines
    DAMAGED = 4  # only the puzzle's tiles, but in the wrong shape
    VALID = 5


class Rejection(NamedTuple):
    """Why a text is not solved."""

    error: InputError
    likeness: Likeness
    puzzle: str | None = None  # that it resembles
    is_binary: bool = False


def most_resembled(text: bytes, syntaxes: Mapping[str, Syntax]) -> str | None:
    """Return the puzzle whose tiles are commonest in the first rows. Titles do not count."""
    voters = list(_voters(text, syntaxes))
    is_short = len(list(islice(LINE.finditer(text), FEW_LINES + 1))) <= FEW_LINES
    if is_short and any(_strays(line[:LONGEST_VOTE], b"./\\|-") for line in voters):
        voters = [line for line in voters if line.strip(b"-")]
    scores = {puzzle: _votes(voters, syntax) for puzzle, syntax in syntaxes.items()}
    best, runner_up = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    return best if scores[best] > scores[runner_up] else None


def _voters(text: bytes, syntaxes: Mapping[str, Syntax]) -> Iterator[bytes]:
    """Yield the lines with more than dots, until more are rows than may stand around an input."""
    rows = 0
    for found in islice(TELLING_LINE.finditer(b"\n" + text), SAMPLE_LINES):
        yield (line := found[1].rstrip(BLANKS))
        rows += any(not line.strip(syntax.accepted) for syntax in syntaxes.values())
        if rows > 2 * MOST_WRAPPING_LINES:
            return


def _votes(lines: list[bytes], syntax: Syntax) -> tuple[int, int]:
    """Count the puzzle's unique tiles: in rows without strays, and in rows with a few."""
    in_flawless = in_flawed = 0
    for whole in lines:
        line = (whole.lstrip(b".") if len(whole) > LONGEST_VOTE else whole)[:LONGEST_VOTE]
        strays = len(_strays(line, syntax.accepted))
        unique_tiles = len(line) - len(line.translate(None, syntax.unique_tiles))
        if not strays:
            in_flawless += unique_tiles
        elif 3 * strays <= len(line):
            in_flawed += unique_tiles
    return in_flawless, in_flawed


def _strays(line: bytes, tiles: bytes) -> str:
    return line.translate(None, tiles).decode(errors="ignore")


def likeness_of(text: bytes, body: Body, syntax: Syntax) -> Likeness:
    """Grade the whole body. It is left unread only once the rest cannot make it less foreign."""
    lines = b"\n" + text[body.start : body.end] + b"\n"
    height = LINE.subn(b"", lines)[1]
    tiles = len(lines) - len(lines.translate(None, syntax.accepted))
    strays, others, has_strays_elsewhere = "", 0, False
    for line in _odd_lines(lines, syntax):
        if not is_like_row(line, syntax):
            others += 1
        if len(line.decode()) == body.width:
            strays += _strays(line, syntax.accepted)
        elif _strays(line, syntax.accepted):
            has_strays_elsewhere = True
        if others >= (rows := height - others) and (rows < 2 or others > MOST_OTHER_LINES):
            return Likeness.FOREIGN
        if len(set(strays)) > MOST_KINDS_OF_STRAY or len(strays) > max(2, tiles // 50):
            return Likeness.FOREIGN
    is_flawless = height - others > 1 and not has_strays_elsewhere and len(strays) <= tiles // 1000
    guards = sum(map(lines.count, syntax.unique_tiles[1:])) if syntax.guards else 1
    if guards == 1:
        return Likeness.DAMAGED if is_flawless else Likeness.LIKELY
    if guards > MOST_GUARDS:
        return Likeness.FOREIGN
    missing = abs(body.width * height - tiles - len(strays))  # to make it a rectangle
    is_as_sparse = _is_as_sparse(lines.count(syntax.unique_tiles[0]), tiles, guards)
    if not (is_flawless and is_as_sparse and missing < body.width):
        return Likeness.POSSIBLE
    # Another day's map would be whole. One that is cut short may have lost its guard that way.
    return Likeness.LIKELY if missing else Likeness.SIMILAR


def _is_as_sparse(obstacles: int, tiles: int, guards: int) -> bool:
    """Return whether a map has about as many obstacles as ours do."""
    if tiles < SMALL_MAP:
        return guards > 0 or obstacles <= MOST_SHARE * tiles
    return LEAST_SHARE <= obstacles / tiles <= MOST_SHARE


def _odd_lines(lines: bytes, syntax: Syntax) -> Iterator[bytes]:
    """Yield the lines that have a stray, or not the width that a fixed layout asks for."""
    width = b"{%d}" % len(syntax.layout) if syntax.layout else b"++"
    odd = rb"\n[ \t]*+(?![%b]%b[ \t]*+\n)(.+)" % (re.escape(syntax.accepted), width)
    return (found[1].rstrip(BLANKS) for found in re.finditer(odd, lines))


def is_like_row(line: bytes, syntax: Syntax) -> bool:
    if syntax.layout and not len(syntax.layout) // 2 < len(line) <= 2 * len(syntax.layout):
        return False
    return 3 * len(_strays(line, syntax.accepted)) <= len(line)
