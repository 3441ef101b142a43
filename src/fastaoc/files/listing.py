"""What the user's paths refer to. Each entry gives the columns of one batch."""

import os
from collections.abc import Callable, Container, Iterator
from functools import partial
from importlib import import_module
from itertools import groupby
from time import perf_counter

from fastaoc.engine.columns import Column
from fastaoc.engine.data import read_file
from fastaoc.engine.single import Options
from fastaoc.files.folders import Folder
from fastaoc.files.labels import STDIN, Content, labelled
from fastaoc.model import NO_PYARROW, Any, CommandError, InputError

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
        self.is_batch = len(paths) != 1 or not is_plain(paths[0])
        # A batch reads ahead. Standard input gets one of its own, so that waiting for it does not
        # delay the answers for earlier files.
        for are_plain, group in groupby(paths, lambda path: path != STDIN and is_plain(path)):
            for own in [list(group)] if are_plain else ([path] for path in group):
                self._add(own, column)
        self.seconds = perf_counter() - began

    def _add(self, paths: list[str], column: str | None) -> None:
        path = paths[0]
        if path != STDIN and os.path.isdir(path):
            folder = Folder(path)
            if is_parquet(path):
                self._add_parts(folder, path, column)
            width = max(map(len, folder.paths), default=0)
            self._enter(partial(_only, folder), len(folder), width)
        elif is_parquet(path):
            self._add_parquet(open_parquet(path, column))
        elif path.lower().endswith(ARCHIVES):
            self._enter(partial(in_archive, path, None), None, len(path) + MEMBER_NAME_WIDTH)
        else:
            self._enter(partial(named_files, paths), len(paths), max(map(len, paths)))

    def _add_parts(self, folder: Folder, top: str, column: str | None) -> None:
        """They leave the folder, whose other files have the usual outcomes."""
        from fastaoc.files.datasets import parts_among

        parts = parts_among(list(filter(is_parquet, folder.paths)), top)
        folder.paths[:] = [path for path in folder.paths if path not in parts]
        for path, partition in parts.items():
            self._add_parquet(file := open_parquet(path, column, partition))
            column = file.column or None  # the first part's choice holds for them all

    def _add_parquet(self, file: Any) -> None:
        self.parquet_files.append(file)
        last_name = f"{file.path}/{file.column}/{file.count}"
        self._enter(partial(_in_parquet, file), file.count, len(last_name))

    def _enter(self, entry: Entry, count: int | None, width: int) -> None:
        self.entries.append(entry)
        self.count = None if self.count is None or count is None else self.count + count
        self.widest_name = max(self.widest_name, width)


def is_plain(path: str) -> bool:
    return path == STDIN or not (path.lower().endswith(CONTAINERS) or os.path.isdir(path))


def is_parquet(path: str) -> bool:
    return path.rstrip("/\\").lower().endswith(PARQUET)


def open_parquet(path: str, column: str | None, partition: Any = ()) -> Any:
    try:
        from fastaoc.files.parquet import ParquetFile
    except ImportError:
        raise CommandError(NO_PYARROW) from None
    return ParquetFile(path, column, dict(partition))


def read_named(name: str) -> bytes:
    """It may be a pipe, which can be read only once."""
    if name.lower().endswith(CONTAINERS) and os.path.exists(name):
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
