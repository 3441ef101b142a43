"""Write generated inputs: to a folder, a zip or a Parquet file."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from fastaoc.files import output
from fastaoc.files.formats import PARQUET, packing_of
from fastaoc.model import NO_PYARROW, CommandError
from fastaoc.runtime.signals import tidying_up_first

TABLE_BYTES = 1 << 20


class Generated(NamedTuple):
    name: str
    seed: int
    text: bytes


def to_folder(folder: str, inputs: Iterable[Generated]) -> None:
    """Write each file whole or not at all. Unlike `output.save`, do not wait for the disk."""
    path = temporary = os.path.join(folder, f".fastaoc-{os.urandom(8).hex()}")
    with tidying_up_first(interrupt=True):
        try:
            for each in inputs:
                with open(temporary, "xb") as file:
                    file.write(each.text)
                os.replace(temporary, path := os.path.join(folder, each.name))
        except OSError as error:
            raise output.refusal(path, error.strerror) from None
        finally:
            with suppress(OSError):
                os.remove(temporary)


def to_bundle(path: str, inputs: Iterable[Generated]) -> None:
    with output.spool() as spool:
        (_to_parquet if packing_of(path) == PARQUET else _to_zip)(spool.buffer, inputs)
        output.save(path, spool)


def _to_zip(file: Any, inputs: Iterable[Generated]) -> None:
    """Write a zip whose members have no date, so that the same seeds give the same archive."""
    import zipfile

    with zipfile.ZipFile(file, "w") as archive:
        for each in inputs:
            (member := zipfile.ZipInfo(each.name)).external_attr = 0o644 << 16
            archive.writestr(member, each.text, zipfile.ZIP_DEFLATED, compresslevel=1)


def _to_parquet(file: Any, inputs: Iterable[Generated]) -> None:
    try:
        import pyarrow as pa

        from fastaoc.files.arrow_out import write_tables
    except ImportError:
        raise CommandError(NO_PYARROW) from None
    schema = pa.schema({"seed": pa.int64(), "text": pa.string()})
    try:
        tables = (pa.table(columns, schema=schema) for columns in _in_columns(iter(inputs)))
        write_tables(file, schema, tables, use_dictionary=False, write_statistics=["seed"])
    except OverflowError:
        raise CommandError("a Parquet file holds seeds of up to 64 bits") from None


def _in_columns(inputs: Iterator[Generated]) -> Iterator[list[list[Any]]]:
    """Yield the seeds and texts of some inputs at a time, since making a table takes long."""
    for first in inputs:
        rows = [first, *islice(inputs, TABLE_BYTES // len(first.text))]
        yield [[each.seed for each in rows], [each.text for each in rows]]
