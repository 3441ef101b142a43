"""A solved chunk of files as columns, which is how the writers take it."""

from collections.abc import Iterator

from fastaoc.engine.chunks import Chunk
from fastaoc.files.labels import Labels
from fastaoc.model import Answer, Any, InputError

COLUMNS = ("file", "puzzle", "part1", "part2", "notes", "error")


class Rows:
    """Skipped files get no row."""

    def __init__(self, chunk: Chunk, why_skipped: dict[int, str]) -> None:
        labels: Labels = chunk.column.labels
        names, others = labels.names[chunk.rows.start : chunk.rows.stop], chunk.others
        self.chunk, self.folder = chunk, labels.folder
        self.carried = labels.carried
        if self.carried is not None:
            self.carried = self.carried.slice(chunk.rows.start, len(names))
        self.skipped = [(names[index], why) for index, why in why_skipped.items()]
        self.failed = [
            (names[index], outcome)
            for index, outcome in others.items()
            if isinstance(outcome, InputError) and index not in why_skipped
        ]
        self._why_skipped = why_skipped
        self.names = self._kept(names)

    def _kept(self, cells: list[Any]) -> list[Any]:
        if not self._why_skipped:
            return cells
        return [cell for index, cell in enumerate(cells) if index not in self._why_skipped]

    @property
    def columns(self) -> list[list[Any]]:
        """All COLUMNS but the first."""
        return list(map(self._kept, columns_in(self.chunk)))

    def outcomes(self) -> Iterator[tuple[str, Answer | InputError]]:
        return zip(self.names, self._kept(self.chunk.outcomes()), strict=True)

    def text_at(self, index: int) -> bytes:
        """It is read again."""
        return self.chunk.column.text_at(self._kept(list(self.chunk.rows))[index])


def columns_in(chunk: Chunk) -> list[list[Any]]:
    """All COLUMNS but the first."""
    columns = [*chunk.lists, [""] * len(chunk.rows), [None] * len(chunk.rows)]
    for index, outcome in chunk.others.items():
        for column, cell in zip(columns, cells_of(outcome), strict=True):
            column[index] = cell
    return columns


def cells_of(outcome: Answer | InputError) -> tuple[Any, ...]:
    if isinstance(outcome, InputError):
        return None, None, None, "", as_text(outcome.detail)
    return outcome.puzzle, outcome.part1, outcome.part2, "; ".join(outcome.notes), None


def as_text(name: str) -> str:
    """Arrow takes valid UTF-8 only, which a file's name need not be."""
    return name if name.isascii() else name.encode(errors="backslashreplace").decode()
