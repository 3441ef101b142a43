"""The other columns of Parquet inputs, which the answers carry along."""

from fastaoc.files.solved import COLUMNS, Rows
from fastaoc.model import Any

PREFIX = "input_"


class Carried:
    """Raises ValueError if two files give a column different types."""

    def __init__(self, parquet_files: list[Any], taken: tuple[str, ...] = COLUMNS) -> None:
        """A column whose name is `taken`, however it is spelled, gets a prefix."""
        self.types: dict[str, Any] = {}  # by the name in the input
        for field in (field for file in parquet_files for field in file.others):
            if self.types.setdefault(field.name, field.type) != field.type:
                raise ValueError(f"the column {field.name} has different types in two files")
        self.names: list[str] = []  # in the output
        for name in self.types:
            if "".join(filter(str.isalnum, name)).lower() in taken:
                name = PREFIX + name
                while name in self.types:
                    name = PREFIX + name
            self.names.append(name)

    def arrays_in(self, rows: Rows) -> list[Any]:
        """None for a column that these rows lack."""
        own = () if rows.carried is None else rows.carried.schema.names
        return [rows.carried[name] if name in own else None for name in self.types]

    def values_in(self, rows: Rows) -> list[list[object]]:
        """As a CSV or JSON can hold them."""
        nothing = [None] * len(rows.names)
        lists = (nothing if array is None else array.to_pylist() for array in self.arrays_in(rows))
        return [list(map(_plain, values)) for values in lists]


def _plain(value: object) -> object:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    is_finite = isinstance(value, float) and value - value == 0
    return value if is_finite or value is None or isinstance(value, int | str) else str(value)
