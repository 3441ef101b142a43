"""The types and limits that every layer uses: answers, input errors and the size limit."""

from collections import namedtuple
from os import PathLike

# Importing `typing` takes a sixth of a whole run, so the modules that every run loads avoid it.
# They import the names for their annotations from here instead.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any as Any
    from typing import NamedTuple, TypeAlias

    import numpy as np
    from numpy.typing import NDArray

    Data: TypeAlias = bytes | bytearray | memoryview | str | PathLike[str] | NDArray[np.uint8]

    class AnswerFields(NamedTuple):
        puzzle: str
        part1: int
        part2: int | None
        notes: tuple[str, ...] = ()
else:
    Any, Data = object, bytes | bytearray | memoryview | str | PathLike
    AnswerFields = namedtuple("AnswerFields", "puzzle part1 part2 notes", defaults=[()])
    AnswerFields.__annotations__ = {
        "puzzle": str,
        "part1": int,
        "part2": int | None,
        "notes": tuple[str, ...],
    }

# What an engine returns: part 1, part 2, and notes on why part 2 has no answer.
Parts = tuple[int, int | None, tuple[str, ...]]

# The kernels number each pair of a cell and a heading in 32 bits, which limits the input's size.
MAX_INPUT_BYTES = 128 * 2**20

TINY = 10  # bytes; a shorter text may be a valid input by chance, such as a lone `//`
LARGEST_AMOUNT = 1e6  # of seconds or of percent in an argument

ENGINES = ("python", "direct", "tuned")
BOTH_PARTS = ("part1", "part2")  # the names of an answer's fields, and of their columns

NO_PYARROW = (
    "Arrow and Parquet need pyarrow: run `pip install pyarrow`, "
    'or `pip install ".[arrow]"` in the fastaoc folder'
)


class Answer(AnswerFields):
    """Both answers to one input. `part2` is None when it has no answer; `notes` then says why."""

    __slots__ = ()


class InputError(ValueError):
    """An input that cannot be solved.

    `line` and `column` count from 1, as an editor does. They are None when the fault has no
    single place, and `file` is None when the input did not come from one.
    """

    def __init__(
        self,
        reason: str,
        line: int | None = None,
        column: int | None = None,
        file: str | None = None,
    ) -> None:
        super().__init__(reason)
        self.reason = reason
        self.line = line
        self.column = column
        self.file = file

    @property
    def detail(self) -> str:
        """The place and the reason, without the file's name."""
        if self.line is None:
            return self.reason
        return f"line {self.line}, column {self.column}: {self.reason}"

    def __str__(self) -> str:
        return self.detail if self.file is None else f"{self.file}: {self.detail}"


class LazyModule:
    """Stands for a module in annotations, and imports it when `typing.get_type_hints` asks."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> object:
        from importlib import import_module

        if attribute.startswith("_"):  # `inspect` and `copy` probe for such names
            raise AttributeError(attribute)
        return getattr(import_module(self._name), attribute)


class CommandError(Exception):
    """Ends a command with one line on stderr, and the exit status 1."""


def whole_number(name: str, value: object, least: int | None = None) -> int:
    """Check an argument. NumPy's integers pass; floats and booleans do not."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    number: int = value.__index__()
    if least is not None and number < least:
        raise ValueError(f"{name} must be at least {least}, not {number}")
    return number


def seconds(name: str, value: float) -> float:
    """Check an argument that is a length of time."""
    if isinstance(value, str) or not 0 < value <= LARGEST_AMOUNT:
        raise ValueError(f"{name} must be a number of seconds above 0, not {value!r}")
    return value


def percent(name: str, value: float) -> float:
    """Check an argument that is a percentage."""
    if isinstance(value, str) or not 0 <= value <= LARGEST_AMOUNT:
        raise ValueError(f"{name} must be a percentage from 0 up, not {value!r}")
    return value


def printable(text: str) -> str:
    """Escape control characters, so that a file name cannot send commands to the terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
