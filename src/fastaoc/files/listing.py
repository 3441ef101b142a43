"""Find what the user's paths refer to, and open each as the sources of one batch."""

import io
import os
from collections.abc import Callable, Container, Iterable, Iterator
from functools import partial
from itertools import groupby
from time import perf_counter

from fastaoc.engine.batches import read_aside
from fastaoc.engine.data import read_file, read_to_end, unreadable
from fastaoc.engine.single import Options
from fastaoc.engine.sources import Content, Source, sources_of_files
from fastaoc.files.folders import Folder
from fastaoc.files.formats import GZIP, PARQUET, TAR, ZIP, packing_of
from fastaoc.files.names import STDIN
from fastaoc.model import NO_PYARROW, TYPE_CHECKING, CommandError, InputError

if TYPE_CHECKING:
    from fastaoc.files.parquet import ParquetFile

MEMBER_NAME_WIDTH = 30  # a guess, since an archive is opened only when its turn comes
GZIP_SIGNATURE = b"\x1f\x8b"


class Listing:
    """The batches that the paths refer to.

    Folders and Parquet files are listed at once, and an archive is opened when its turn comes.
    Raises ValueError if a Parquet file's `column` of inputs cannot be told.
    """

    def __init__(self, paths: list[str], column: str | None = None) -> None:
        began = perf_counter()
        self.openers: list[Callable[[Options], Iterable[Source]]] = []
        self.parquet_files: list[ParquetFile] = []
        self.count: int | None = 0  # of the files, if that is known
        self.widest_name = 0
        self.has_many_inputs = len(paths) != 1 or not is_plain(paths[0])
        # A batch reads ahead. Standard input gets one of its own, so that waiting for it does not
        # delay the answers for earlier files.
        for are_plain, group in groupby(paths, lambda path: path != STDIN and is_plain(path)):
            for own in [list(group)] if are_plain else ([path] for path in group):
                self._add(own, column)
        self.seconds = perf_counter() - began

    def _add(self, paths: list[str], column: str | None) -> None:
        path, packing = paths[0], packing_of(paths[0])
        if path != STDIN and os.path.isdir(path):
            folder = Folder(path)
            if packing == PARQUET:
                self._add_parquet(open_parquet(path, column, folder.names))
                folder.leave_out({file.path for file in self.parquet_files})
            self._enter(lambda _: [folder], len(folder), max(map(len, folder.names), default=0))
        elif packing == PARQUET:
            self._add_parquet(open_parquet(path, column))
        elif packing in (ZIP, TAR):
            self._enter(partial(in_archive, path, None), None, len(path) + MEMBER_NAME_WIDTH)
        else:
            self._enter(partial(named_files, paths), len(paths), max(map(len, paths)))

    def _add_parquet(self, files: "list[ParquetFile]") -> None:
        self.parquet_files += files
        for file in files:
            self._enter(file.sources, file.count, len(f"{file.path}/{file.column}/{file.count}"))

    def _enter(
        self, batch: Callable[[Options], Iterable[Source]], count: int | None, width: int
    ) -> None:
        self.openers.append(batch)
        self.count = None if self.count is None or count is None else self.count + count
        self.widest_name = max(self.widest_name, width)


def is_plain(path: str) -> bool:
    """Return whether the path stands for one input."""
    return path == STDIN or (packing_of(path) in (None, GZIP) and not os.path.isdir(path))


def open_parquet(
    path: str, column: str | None, files_in_it: list[str] | None = None
) -> "list[ParquetFile]":
    """Open one Parquet file, or the parts of a folder with those files in it."""
    try:
        from fastaoc.files import parquet
    except ImportError:
        raise CommandError(NO_PYARROW) from None
    parts = {path: {}} if files_in_it is None else parquet.parts_among(files_in_it, path)
    return parquet.open_table(path, parts, column)


def read_named(name: str) -> bytes:
    """Read one input from standard input or a file, which may be a pipe or compressed with gzip."""
    saved = read_file(0 if name == STDIN else name)
    if not (saved.startswith(GZIP_SIGNATURE) and packing_of(name) == GZIP):
        return saved
    import gzip
    import zlib

    try:
        return read_to_end(gzip.open(io.BytesIO(saved)).read)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise unreadable(error, "compressed file") from None


def _content(name: str) -> Content:
    try:
        return read_named(name)
    except InputError as error:
        return error


def named_files(paths: list[str], options: Options) -> Iterator[Source]:
    files = ((path, _content(path)) for path in paths)
    return sources_of_files(files, None, options.engine, 1 if len(paths) == 1 else None)


def in_archive(path: str, wanted: Container[str] | None, options: Options) -> Iterator[Source]:
    """Yield the archive's members, or only those with the `wanted` names."""
    if packing_of(path) == ZIP:
        from fastaoc.files import zips

        return zips.sources_in(path, options.engine, wanted)
    from fastaoc.files import tars

    return read_aside(tars.sources_in(path, options.engine, wanted), options)
