"""What the user's paths refer to. Each entry gives the columns of one batch."""

import os
from collections.abc import Callable, Container, Iterator
from functools import partial
from importlib import import_module
from itertools import groupby
from time import perf_counter

from fastaoc.files.folders import Folder
from fastaoc.files.labels import STDIN, Content, labelled
from fastaoc.model import NO_PYARROW, Any, CommandError, InputError
from fastaoc.solver.columns import Column
from fastaoc.solver.data import read_file
from fastaoc.solver.single import Options

TARS = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz", ".tar.zst", ".tzst")
ARCHIVES, PARQUET = (".zip", *TARS), ".parquet"
CONTAINERS = (*ARCHIVES, PARQUET)
MEMBER_NAME_WIDTH = 30  # a guess, since an archive is opened only when its turn comes

Entry = Callable[[Options], Iterator[Column]]


class Listing:
    """Raises ValueError if a Parquet file's `column` of inputs cannot be told."""

    def __init__(self, paths: list[str], column: str | None = None) -> None:
        began = perf_counter()
        self.entries: list[Entry] = []
        self.parquet_files: list[Any] = []
        self.count: int | None = 0  # of the files, if that is known
        self.widest_name = 0
        paths = [each for path in paths for each in _parts_of_dataset(path) or [path]]
        self.is_batch = len(paths) != 1 or not is_plain(paths[0])
        # A batch reads ahead. Standard input gets one of its own, so that waiting for it does not
        # delay the answers for earlier files.
        for are_plain, group in groupby(paths, lambda path: path != STDIN and is_plain(path)):
            for own in [list(group)] if are_plain else ([path] for path in group):
                self._add(own, column)
        self.seconds = perf_counter() - began

    def _add(self, paths: list[str], column: str | None) -> None:
        path, entry = paths[0], partial(named_files, paths)
        count, width = len(paths), max(map(len, paths))
        if path != STDIN and os.path.isdir(path):
            folder = Folder(path)
            entry, count = partial(_only, folder), len(folder)
            width = max(map(len, folder.paths), default=0)
        elif path.lower().endswith(PARQUET):
            self.parquet_files.append(file := open_parquet(path, column))
            entry, count = partial(_in_parquet, file), file.count
            width += len(f"/{file.column}/{count}")
        elif path.lower().endswith(ARCHIVES):
            entry, width, self.count = (
                partial(in_archive, path, None),
                width + MEMBER_NAME_WIDTH,
                None,
            )
        self.entries.append(entry)
        self.count = None if self.count is None else self.count + count
        self.widest_name = max(self.widest_name, width)


def is_plain(path: str) -> bool:
    return path == STDIN or not (path.lower().endswith(CONTAINERS) or os.path.isdir(path))


def _parts_of_dataset(path: str) -> list[str]:
    """Dask and Spark write a folder named like a Parquet file."""
    if not (path.rstrip("/\\").lower().endswith(PARQUET) and os.path.isdir(path)):
        return []
    parts = (each for each in Folder(path).paths if each.lower().endswith(PARQUET))
    return sorted(parts, key=lambda part: (os.path.dirname(part), len(part), part))  # 2 before 10


def open_parquet(path: str, column: str | None) -> Any:
    try:
        from fastaoc.files.parquet import ParquetFile
    except ImportError:
        raise CommandError(NO_PYARROW) from None
    return ParquetFile(path, column)


def read_named(name: str) -> bytes:
    """It may be a pipe, which can be read only once."""
    if name.lower().endswith(CONTAINERS):
        raise InputError("found an archive, expected one input")
    if name.lower().endswith(".gz"):
        from fastaoc.files.gzipped import read_gzip

        return read_gzip(name)
    return read_file(0 if name == STDIN else name)


def _content(name: str) -> Content:
    try:
        return read_named(name)
    except InputError as error:
        return error


def named_files(paths: list[str], options: Options) -> Iterator[Column]:
    files = ((path, _content(path)) for path in paths)
    return labelled(files, None, options.engine, 1 if len(paths) == 1 else None)


def _only(folder: Folder, _: Options) -> Iterator[Column]:
    return iter([folder])


def in_archive(path: str, wanted: Container[str] | None, options: Options) -> Iterator[Column]:
    is_zip = path.lower().endswith(".zip")
    module = import_module("fastaoc.files.zips" if is_zip else "fastaoc.files.tars")
    columns: Iterator[Column] = module.columns_in(path, options.engine, wanted)
    return columns if is_zip else _read_aside(columns, options)


def _in_parquet(file: Any, options: Options) -> Iterator[Column]:
    return _read_aside(file.columns(options.engine), options)


def _read_aside(columns: Iterator[Column], options: Options) -> Iterator[Column]:
    """A stream can only be inflated in order, but another thread may do that one column ahead."""
    from concurrent.futures import ThreadPoolExecutor

    from fastaoc.runtime.interrupts import result_of
    from fastaoc.runtime.machine import cores

    if cores(options.threads) == 1:
        yield from columns
        return
    reader = ThreadPoolExecutor(1, "fastaoc")
    try:
        coming = reader.submit(next, columns, None)
        while (column := result_of(coming)) is not None:
            coming = reader.submit(next, columns, None)
            yield column
    finally:
        reader.shutdown(wait=False)
