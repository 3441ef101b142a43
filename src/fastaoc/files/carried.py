"""The other columns of Parquet inputs, which the answers carry along."""

from fastaoc.files.solved import COLUMNS, Rows
from fastaoc.model import Any, CommandError

PREFIX = "input_"


class Carried:
    """Raises ValueError if two files give a column types that no one type can hold."""

    def __init__(self, parquet_files: list[Any], taken: tuple[str, ...] = COLUMNS) -> None:
        """A column whose name is `taken`, however it is spelled, gets a prefix."""
        self.types = _common_types(parquet_files) if parquet_files else {}  # by the input's names
        self.names: list[str] = []  # in the output
        for name in self.types:
            if "".join(filter(str.isalnum, name)).lower() in taken:
                name = PREFIX + name
                while name in self.types:
                    name = PREFIX + name
            self.names.append(name)

    def arrays_in(self, rows: Rows) -> list[Any]:
        """A column that these rows lack is all nulls."""
        return [self._converted(rows, name, lambda array: array) for name in self.types]

    def values_in(self, rows: Rows) -> list[list[object]]:
        """As JSON can hold them."""
        return [self._converted(rows, name, _values_of) for name in self.types]

    def _converted(self, rows: Rows, name: str, convert: Any) -> Any:
        import pyarrow as pa

        if rows.carried is None or name not in rows.carried.schema.names:
            return convert(pa.nulls(len(rows.names), self.types[name]))
        try:
            array = rows.carried[name]
            return convert(
                array if array.type == self.types[name] else array.cast(self.types[name])
            )
        except (pa.ArrowException, ArithmeticError, ValueError) as error:
            raise CommandError(
                f"cannot carry the column {name} into this format: {error}"
            ) from None


def _common_types(parquet_files: list[Any]) -> dict[str, Any]:
    import pyarrow as pa

    schema = pa.schema([])
    for file in parquet_files:
        try:
            schema = pa.unify_schemas([schema, file.others], promote_options="permissive")
        except pa.ArrowException as error:
            raise ValueError(f"{file.path} does not fit the files before it: {error}") from None
    return {field.name: field.type for field in schema}


def _values_of(array: Any) -> list[object]:
    """Python's dates end with the year 9999, so Arrow writes them out."""
    import pyarrow as pa

    if pa.types.is_timestamp(array.type) or pa.types.is_date(array.type):
        array = array.cast(pa.string())
    return list(map(_plain, array.to_pylist()))


def _plain(value: object) -> object:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    is_finite = isinstance(value, float) and value - value == 0
    return value if is_finite or value is None or isinstance(value, int | str) else str(value)
