"""What is known of a column's rows besides their text."""

import os
from collections import deque
from collections.abc import Iterable, Iterator

from fastaoc.engine.columns import Texts, read_ahead
from fastaoc.model import Any, InputError

STDIN = "-"
UNNAMED = "(no name)"
TINY = 10  # bytes; a shorter text may be a valid input by chance, such as a lone `//`

Content = bytes | InputError


class Labels:
    """Rows that are `found` in a folder or an archive may be skipped. Named ones never are."""

    def __init__(
        self, names: list[str], folder: str | None, *, found: bool, carried: Any = None
    ) -> None:
        self.names, self.found = names, found
        self.folder = folder  # with which all the names begin, if there is one
        self.carried = carried  # the other columns of a Parquet file, as a record batch


class NoFile(InputError):
    """Stands in for something that has no content, such as a pipe or a dead link."""


def label_of(name: str) -> str:
    return "standard input" if name == STDIN else name


def member_name(archive: str, name: str) -> str | None:
    """As if the archive were a folder, or None for a member of a hidden folder."""
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if any(folder.startswith(".") and folder != ".." for folder in parts[:-1]):
        return None
    return os.sep.join([archive, *(parts or [UNNAMED])])


def labelled(
    files: Iterable[tuple[str, Content]], folder: str | None, engine: str, count: int | None = None
) -> Iterator[Texts]:
    """Columns of files that are read one after another. Those in a `folder` count as found."""
    names: deque[str] = deque()

    def contents() -> Iterator[Content]:
        for name, content in files:
            names.append(name)
            yield content

    for column in read_ahead(contents(), engine, count=count):
        own = [names.popleft() for _ in range(len(column))]
        column.labels = Labels(own, folder, found=folder is not None)
        yield column
