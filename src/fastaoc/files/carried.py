"""Carry the other columns of Parquet inputs along with their answers."""

from fastaoc.engine.chunks import COLUMNS, SolvedChunk
from fastaoc.model import Any, CommandError

PREFIX = "input_"


class Carried:
    """The columns that the files have besides their inputs, and their names in the output."""

    def __init__(self, parquet_files: list[Any], taken: tuple[str, ...] = COLUMNS) -> None:
        """Name the columns. One whose name is `taken`, however it is spelled, gets a prefix.

        Raises ValueError if two files give a column types that no one type can hold.
        """
        self.types = _common_types(parquet_files) if parquet_files else {}  # by the input's names
        self.names: list[str] = []  # in the output
        for name in self.types:
            if "".join(filter(str.isalnum, name)).lower() in taken:
                name = PREFIX + name
                while name in self.types:
                    name = PREFIX + name
            self.names.append(name)

    def arrays_in(self, chunk: SolvedChunk) -> list[Any]:
        """Return each column as an Arrow array. One that the chunk's file lacks is all nulls."""
        return [self._converted(chunk, name, lambda array: array) for name in self.types]

    def values_in(self, chunk: SolvedChunk) -> list[list[object]]:
        """Return each column as values that JSON can hold."""
        return [self._converted(chunk, name, _values_of) for name in self.types]

    def _converted(self, chunk: SolvedChunk, name: str, convert: Any) -> Any:
        import pyarrow as pa

        if (table := chunk.source.carried) is None or name not in table.schema.names:
            return convert(pa.nulls(len(chunk.names()), self.types[name]))
        try:
            array = table[name][chunk.rows.start : chunk.rows.stop].combine_chunks()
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
            schema = pa.unify_schemas([schema, file.carried_schema()], promote_options="permissive")
        except pa.ArrowException as error:
            raise ValueError(f"{file.path} does not fit the files before it: {error}") from None
    return {field.name: field.type for field in schema}


def _values_of(array: Any) -> list[object]:
    """Return the array's values. Arrow writes out its dates, since Python's end with 9999."""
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
