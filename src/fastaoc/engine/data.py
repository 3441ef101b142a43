"""Get the bytes of an input in any accepted form, and add the input's origin to its errors."""

import io
import os
import sys
from collections.abc import Callable
from functools import cache

from fastaoc.model import MAX_INPUT_BYTES, TYPE_CHECKING, Any, Data, InputError, printable
from fastaoc.puzzles.catalogue import PUZZLES, Puzzle

if TYPE_CHECKING:
    from fastaoc.text.identification import CleanInput, Identifier

BLOCK = 1 << 16
OUT_OF_MEMORY = "there is not enough memory to solve this input"
# A file name ends in an extension or in a slash and a word, or is "input", as on the puzzles' site.
FILE_NAME = r"\w\.[A-Za-z]\w{0,7}$|[/\\]\w+$|^input\w*$"
PATH_HINT = "; a str is taken as the content, so to read a file, pass a pathlib.Path"


class TooLarge(InputError):
    """An input over the size limit, which is not read."""


def load(data: Data) -> bytes:
    """Return the input as saved. A mutable buffer is copied, or it might change under a kernel."""
    if isinstance(data, os.PathLike):
        return read_file(os.fspath(data))
    if isinstance(data, str):
        refuse_if_large(len(data))
        data = data.encode("utf-8", "surrogatepass")
    if type(data) is bytes:
        refuse_if_large(len(data))
        return data
    return _array_bytes(data) if is_tile_array(data) else _buffer_bytes(data)


@cache
def identifier() -> "Identifier":
    """Return what identifies and tidies our puzzles' texts. A clean input never imports it."""
    from fastaoc.text.identification import Identifier

    return Identifier({name: puzzle.syntax for name, puzzle in PUZZLES.items()})


def clean_input(saved: bytes, named: Puzzle | None = None, *, bare: bool = False) -> "CleanInput":
    """Identify and tidy the text, or raise InputError. A `bare` one has nothing around its rows."""
    from fastaoc.text.likeness import Rejection

    found = identifier().identify(saved, named.name if named else None, bare=bare)
    if isinstance(found, Rejection):
        raise found.error
    return found


def as_input_error(error: InputError | MemoryError, data: object) -> InputError:
    """Add the file's name to the error, or a hint if a file's name was passed as content."""
    if isinstance(error, MemoryError):
        error = InputError(OUT_OF_MEMORY)
    if isinstance(data, os.PathLike):
        error.file = os.fsdecode(data)
    elif isinstance(data, str) and _looks_like_file_name(data):
        return InputError(error.reason + PATH_HINT, error.line, error.column)
    return error


def _looks_like_file_name(text: str) -> bool:
    import re

    if len(text) > 1024 or "\n" in text:
        return False
    return re.search(FILE_NAME, text) is not None or os.path.isfile(text)


def refuse_if_large(size: int) -> None:
    if size > MAX_INPUT_BYTES:
        raise TooLarge(f"the input is larger than the limit of {MAX_INPUT_BYTES >> 20} MiB")


def read_file(file: str | int) -> bytes:
    """Read a path, or a file descriptor, which is left open."""
    try:
        with io.FileIO(file, closefd=not isinstance(file, int)) as opened:
            number = opened.fileno()
            return read_to_end(lambda size: os.read(number, size), os.fstat(number).st_size)
    except (OSError, ValueError) as error:
        raise unreadable(error) from None


def read_to_end(read: Callable[[int], bytes], expected: int = 0) -> bytes:
    """Read all, checking the size limit after each block, since a pipe has no size in advance.

    The size that an archive declares for a member cannot be trusted either.
    """
    refuse_if_large(expected)
    blocks, total = [], 0
    try:
        while block := read(max(expected - total, BLOCK)):
            blocks.append(block)
            total += len(block)
            refuse_if_large(total)
        return b"".join(blocks)
    except MemoryError:
        blocks.clear()  # the error's traceback would keep them
        raise InputError(OUT_OF_MEMORY) from None


def unreadable(error: BaseException, what: str = "file") -> InputError:
    """Word an error of the system or of a library in one line."""
    if isinstance(error, InputError):
        return error
    cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
    cause = printable(" ".join(cause.split()))
    if not cause[1:2].isupper():  # as in CRC
        cause = cause[:1].lower() + cause[1:]
    return InputError(f"cannot read the {what}: {cause}")


def is_tile_array(data: object) -> bool:
    # Whoever passes an array has imported NumPy already; nobody else should pay for it.
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(data, numpy.ndarray) and data.ndim != 1


def _buffer_bytes(data: Any) -> bytes:
    try:
        view = memoryview(data)
    except (TypeError, ValueError):
        wanted = "bytes, a str of content, a Path or a 2-D uint8 array"
        raise TypeError(f"data must be {wanted}, not {type(data).__name__}") from None
    if view.itemsize != 1 or view.ndim != 1:
        raise InputError("found a buffer of other items, expected a flat buffer of bytes")
    refuse_if_large(view.nbytes)
    return view.tobytes()


def _array_bytes(tiles: Any) -> bytes:
    import numpy as np

    if tiles.ndim != 2 or tiles.dtype != np.uint8:
        found = f"a {tiles.ndim}-D array of {tiles.dtype}"
        raise InputError(f"found {found}, expected a 2-D array of uint8")
    refuse_if_large(tiles.size)
    # In text these codes would be tidied away as blanks or line ends, and change the grid's shape.
    strays = (tiles <= ord(" ")) | (tiles > ord("~"))
    if strays.any():
        row, column = divmod(int(strays.argmax()), tiles.shape[1])
        reason = f"found the value {tiles[row, column]}, expected the character code of a tile"
        raise InputError(reason, row + 1, column + 1)
    return np.pad(tiles, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes()
