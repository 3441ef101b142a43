"""Tell a damaged input of ours from the other files in someone's Advent of Code repository."""

from fastaoc.files.paths import naming_of
from fastaoc.puzzles import PUZZLES
from fastaoc.puzzles.definition import Puzzle
from fastaoc.text.lines import decode, failed_download, split_lines
from fastaoc.text.rules import Rules

SAMPLE_BYTES = 1 << 18
MOST_LINES_AROUND = 4
MOST_GUARDS = 3
SMALL_MAP = 400  # cells, too few for their share of obstacles to tell much
GUARDLESS_OBSTACLE_SHARE = (0.03, 0.15)  # other days' maps of . and # are sparser or denser


def why_foreign(path: str, only: str | None = None) -> str | None:
    """Why the file is none of our puzzles, or not the `only` one. None if it is, or may be."""
    naming, names = naming_of(path), [only] if only else list(PUZZLES)
    if naming.is_another_day:
        return f"its path names {naming.year}/{naming.day}"
    if naming.is_full and naming.like_an_input and any(map(naming.allows, names)):
        return None
    return why_unlike(path, names)


def why_unlike(path: str, names: list[str]) -> str | None:
    """The same, going by the content."""
    try:
        with open(path, "rb") as file:
            sample = file.read(SAMPLE_BYTES)
    except OSError:
        return None
    text = decode(sample)
    lines = [line.text for line in split_lines(text)]
    if not lines:
        return "empty"
    whole = len(sample) < SAMPLE_BYTES
    if failed_download(text) or any(_resembles(lines, PUZZLES[n], path, whole) for n in names):
        return None
    return "binary" if "\0" in text else f"not an input of {' or '.join(names)}"


def _resembles(lines: list[str], puzzle: Puzzle, path: str, whole: bool) -> bool:
    rules = puzzle.rules
    drop_tiles = str.maketrans("", "", rules.accepted)
    rows = [line for line in lines if _is_like_row(line, len(line.translate(drop_tiles)), rules)]
    others = len(lines) - len(rows)
    if len(rows) <= others and not (len(rows) > 1 and others <= MOST_LINES_AROUND):
        return False
    widths = set(map(len, rows))
    tiles = "".join(line for line in lines if len(line) in widths)  # the worst rows count too
    foreign = len(tiles.translate(drop_tiles))
    if foreign > max(2, len(tiles) // 50):
        return False
    if not any(tile in tiles for tile in rules.telltales + rules.stand_ins):
        return not whole
    guards = sum(tiles.count(guard) for guard in rules.guards + rules.stand_ins)
    if not rules.guards or 1 <= guards <= MOST_GUARDS:
        return True
    return guards == 0 and (not whole or _has_lost_its_guard(tiles, foreign, puzzle, path))


def _is_like_row(line: str, foreign: int, rules: Rules) -> bool:
    if rules.layout and not len(rules.layout) // 2 < len(line) <= 2 * len(rules.layout):
        return False
    return 3 * foreign <= len(line)


def _has_lost_its_guard(tiles: str, foreign: int, puzzle: Puzzle, path: str) -> bool:
    """Several other days have such maps, so the path decides if it names a day."""
    naming = naming_of(path)
    if naming.day is not None:
        return naming.allows(puzzle.name)
    sparsest, densest = GUARDLESS_OBSTACLE_SHARE
    share = tiles.count(puzzle.rules.telltales[0]) / len(tiles)
    return not foreign and (len(tiles) < SMALL_MAP or share >= sparsest) and share <= densest
