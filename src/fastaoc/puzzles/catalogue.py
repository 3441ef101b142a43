"""The table of puzzles. It imports none of their folders until one is needed."""

from functools import cache

from fastaoc.model import MAX_INPUT_BYTES, TYPE_CHECKING, Any, whole_number
from fastaoc.runtime import forks
from fastaoc.runtime.library import Library, find_library
from fastaoc.text.syntax import Syntax

if TYPE_CHECKING:
    from fastaoc.puzzles.interfaces import Baseline, Direct, Evidence, Generator, Shared


class Puzzle:
    """A puzzle's name and syntax, and its modules, each of which is imported on first use."""

    def __init__(
        self,
        name: str,
        title: str,
        folder: str,
        syntax: Syntax,
        official_size: int,
        *,
        brief: bool = False,
    ) -> None:
        self.name, self.title, self.folder, self.syntax = name, title, folder, syntax
        self.year, self.day = map(int, name.split("/"))
        self.official_size = official_size  # a grid's side, or the number of passes
        self.is_grid = not syntax.layout  # or else it is a list, whose rows have a fixed layout
        self.brief = brief  # solved in about a microsecond, too quickly for threads to help
        self.export = f"puzzles.{folder}.tuned.kernel:solve"

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the puzzle by its name, since puzzles are told apart by identity."""
        return named, (self.name,)

    def text_size(self, size: int) -> int:
        """Return how many bytes a generated input of that size has."""
        return size * ((len(self.syntax.layout) or size) + 1)

    @property
    def baseline(self) -> "Baseline":
        module: Baseline = _imported(self.folder, "baseline")
        return module

    @property
    def direct(self) -> "Direct":
        module: Direct = _imported(self.folder, "direct")
        return module

    @property
    def generator(self) -> "Generator":
        module: Generator = _imported(self.folder, "generator")
        return module

    @property
    def evidence(self) -> "Evidence":
        module: Evidence = _imported(self.folder, "evidence")
        return module

    @property
    def shared(self) -> "Shared":
        module: Shared = _imported(self.folder, "puzzle")
        return module


@cache
def _imported(folder: str, name: str) -> Any:
    return forks.import_submodule(f"puzzles.{folder}.{name}", needs_numba=name == "direct")


@cache
def address_of(export: str) -> int:
    """Return the address of a kernel's code, from the library or else from the JIT."""
    if isinstance(library := find_library(), Library):
        return library.address_of(export)
    return int(forks.import_submodule("jit.machine_code").load(export))


PASSES = Syntax("pass", "FBLR", aliases="fblr", layout=("FB",) * 7 + ("LR",) * 3)
MAPS = Syntax("row", ".#^>v<", aliases="V", guards="^>v<")

BOARDING = Puzzle("2020/5", "boarding passes", "boarding", PASSES, 864, brief=True)
BEAMS = Puzzle("2023/16", "beams", "beams", Syntax("row", "./\\|-"), 110)
PATROL = Puzzle("2024/6", "guard patrol", "patrol", MAPS, 130)
# The kernels of the patrol's generator.
LAY_ROUTE, DRAW_MAP = "puzzles.patrol.plan:lay_route", "puzzles.patrol.plan:draw_map"

PUZZLES = {puzzle.name: puzzle for puzzle in (BOARDING, BEAMS, PATROL)}
BY_SPELLING = {
    f"{puzzle.year}{mark}{puzzle.day:0{digits}}": puzzle
    for puzzle in PUZZLES.values()
    for mark in "/-"
    for digits in (1, 2)
}


def named(name: str) -> Puzzle:
    """Return the puzzle of that name, in any of its spellings."""
    if not isinstance(name, str) or name not in BY_SPELLING:
        raise ValueError(f"unknown puzzle {name!r}; choose from {', '.join(PUZZLES)}")
    return BY_SPELLING[name]


def check_size(puzzle: Puzzle, size: int | None) -> int:
    size = puzzle.official_size if size is None else whole_number("size", size, least=1)
    if puzzle.text_size(size) > MAX_INPUT_BYTES:
        raise ValueError(f"size {size} would pass the input limit of {MAX_INPUT_BYTES >> 20} MiB")
    return size
