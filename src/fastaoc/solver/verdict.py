"""Which puzzle an input belongs to."""

from fastaoc.model import InputError
from fastaoc.puzzles import PUZZLES
from fastaoc.puzzles.definition import Puzzle
from fastaoc.text.lines import Line, read_lines

BY_TELLTALE = {
    tile: puzzle for puzzle in PUZZLES.values() for tile in puzzle.rules.telltales.encode()
}


def guess(saved: bytes) -> Puzzle | None:
    """The only puzzle that the input can be if it is clean, found without reading all of it."""
    opening = saved[:64].lstrip(b".\r\n")
    if opening:
        return BY_TELLTALE.get(opening[0])
    return next((puzzle for tile, puzzle in BY_TELLTALE.items() if tile in saved), None)


def recognise(saved: bytes) -> Puzzle:
    """The puzzle that an untidy or damaged input most resembles."""
    lines = read_lines(saved)
    scores = {name: _resemblance(lines, puzzle) for name, puzzle in PUZZLES.items()}
    best, runner_up = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    if scores[best] > scores[runner_up]:
        return PUZZLES[best]
    raise _unrecognised(lines[0])


def _resemblance(lines: list[Line], puzzle: Puzzle) -> tuple[int, int]:
    """Telltale tiles in flawless rows, then in rows that are mostly tiles. Titles get no vote."""
    rules = puzzle.rules
    drop_tiles = str.maketrans("", "", rules.accepted)
    drop_telltales = str.maketrans("", "", rules.telltales + rules.stand_ins)
    in_flawless = in_flawed = 0
    for text, _, _ in lines:
        foreign = len(text.translate(drop_tiles))
        telltales = len(text) - len(text.translate(drop_telltales))
        if not foreign:
            in_flawless += telltales
        elif 3 * foreign <= len(text):
            in_flawed += telltales
    return in_flawless, in_flawed


def _unrecognised(first: Line) -> InputError:
    sample = ascii(first.text[:20]) + ("..." if len(first.text) > 20 else "")
    return first.fault(
        0,
        f"cannot tell which puzzle this is (found {sample}); "
        f"name it with --puzzle or puzzle=, as one of {', '.join(PUZZLES)}",
    )
