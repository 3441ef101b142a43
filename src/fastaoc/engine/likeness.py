"""Guess an untidy text's puzzle, and grade how closely an unsolvable text resembles an input.

A *stray* is a character that is not one of the puzzle's tiles. The grades are:

DAMAGED   only the puzzle's tiles, but in the wrong shape
LIKELY    its rows with a few strays or other lines, or a sparse map without exactly one guard
POSSIBLE  a map that could be another day's, an empty file, or what git has left in an input's place
FOREIGN   anything else
"""

from fastaoc.model import DAMAGED, FOREIGN, LIKELY, POSSIBLE
from fastaoc.puzzles.catalogue import PUZZLES, Puzzle
from fastaoc.text.lines import Line
from fastaoc.text.syntax import Syntax
from fastaoc.text.wrapping import Body

LONGEST_VOTE = 1024  # bytes of one line
FEW_LINES = 4  # in a longer text, the dashes that underline a title cannot decide the vote
MOST_OTHER_LINES = 4
MOST_KINDS_OF_STRAY = 2  # damage adds one or two characters, but another day's map has more
MOST_GUARDS = 3
SMALL_MAP = 400  # in a map with fewer cells, the share of obstacles says little
LEAST_SHARE, MOST_SHARE = 0.03, 0.15  # other days' maps of . and # are sparser or denser


def most_resembled(text: bytes, sample: list[Line]) -> Puzzle | None:
    """The puzzle whose tiles are commonest in the rows. Titles and underlines do not count."""
    voters = [line.text for line in sample]
    if len(voters) <= FEW_LINES and any(_strays(v[:LONGEST_VOTE], b"./\\|-") for v in voters):
        voters = [line for line in voters if line.strip(b"-")]
    scores = {puzzle: _votes(voters, puzzle.syntax) for puzzle in PUZZLES.values()}
    if not any(map(any, scores.values())):  # the sampled rows of a large map may all be empty
        rest = text[sample[-1].end :].translate(None, b". \t\n")[:LONGEST_VOTE]
        scores = {puzzle: _votes([rest], puzzle.syntax) for puzzle in PUZZLES.values()}
    best, runner_up = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    return best if scores[best] > scores[runner_up] else None


def _votes(lines: list[bytes], syntax: Syntax) -> tuple[int, int]:
    """Count the puzzle's unique tiles: in rows without strays, and in rows with a few."""
    in_flawless = in_flawed = 0
    for whole in lines:
        line = (whole.lstrip(b".") if len(whole) > LONGEST_VOTE else whole)[:LONGEST_VOTE]
        strays = len(_strays(line, syntax.accepted))
        unique_tiles = len(line) - len(line.translate(None, syntax.unique_tiles))
        in_flawless += unique_tiles * (strays == 0)
        in_flawed += unique_tiles * (0 < 3 * strays <= len(line))
    return in_flawless, in_flawed


def _strays(line: bytes, tiles: bytes) -> str:
    return line.translate(None, tiles).decode(errors="ignore")


def likeness_of(text: bytes, sample: list[Line], body: Body, syntax: Syntax) -> int:
    lines = [line.text for line in sample if body.start <= line.start < body.end]
    rows = [line for line in lines if is_like_row(line, syntax)]
    others = len(lines) - len(rows)
    if others >= len(rows) and (len(rows) < 2 or others > MOST_OTHER_LINES):
        return FOREIGN
    usual = b"".join(line for line in lines if len(line.decode()) == body.width) or b"".join(rows)
    strays, all_strays = _strays(usual, syntax.accepted), _strays(b"".join(lines), syntax.accepted)
    if len(set(strays)) > MOST_KINDS_OF_STRAY or len(strays) > max(2, len(usual) // 50):
        return FOREIGN
    flawless = len(rows) > 1 and len(all_strays) == len(strays) <= len(usual) // 1000
    guards = sum(text.count(guard, body.start, body.end) for guard in syntax.unique_tiles[1:])
    if not syntax.guards or guards == 1:
        return DAMAGED if flawless else LIKELY
    if guards > MOST_GUARDS:
        return FOREIGN
    share = usual.count(syntax.unique_tiles[0]) / len(usual)
    if len(usual) < SMALL_MAP:
        plausible = guards > 0 or share <= MOST_SHARE
    else:
        plausible = LEAST_SHARE <= share <= MOST_SHARE
    return LIKELY if flawless and plausible else POSSIBLE


def is_like_row(line: bytes, syntax: Syntax) -> bool:
    if syntax.layout and not len(syntax.layout) // 2 < len(line) <= 2 * len(syntax.layout):
        return False
    return 3 * len(_strays(line, syntax.accepted)) <= len(line)
