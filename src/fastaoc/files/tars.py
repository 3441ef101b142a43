"""Read the members of a tar in place, one after another.

A compressed tar can only be read forward: each step back would inflate it again from its start.
"""

import io
import os
import tarfile
from collections.abc import Container, Iterator
from contextlib import ExitStack, contextmanager, suppress
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from fastaoc.engine.data import read_to_end, refuse_if_large, unreadable
from fastaoc.engine.sources import Content, NoInput, Source, sources_of_files
from fastaoc.files.names import member_name
from fastaoc.model import InputError

BLOCK = 1 << 20
XZ_SIGNATURE = b"\xfd7zXZ\0"
EXTRA_HEADERS = (b"x", b"g", b"X", b"L", b"K")  # which tarfile reads whole, such as a long name
MOST_LINKED_IN_MEMORY = 1 << 26  # bytes


def sources_in(path: str, engine: str, wanted: Container[str] | None) -> Iterator[Source]:
    return sources_of_files(_members(path, wanted), os.path.dirname(path), engine)


def _members(path: str, wanted: Container[str] | None) -> Iterator[tuple[str, Content]]:
    """Yield each member. If the archive is damaged, the last item is its own error."""
    try:
        with _opened(path) as archive, SpooledTemporaryFile(MOST_LINKED_IN_MEMORY) as store:
            links = None
            for member in archive:
                name = None if member.isdir() else member_name(path, member.name)
                if not name or (wanted is not None and name not in wanted):
                    continue
                if member.islnk():
                    links = links or HardLinks(path, store)
                    yield name, links.content_of(member)
                else:
                    yield name, _content(archive, member)
            _read_padding(archive)
    except Exception as error:  # each method of compression has errors of its own
        yield path, unreadable(error, "archive")


@contextmanager
def _opened(path: str) -> Iterator[tarfile.TarFile]:
    with ExitStack() as stack:
        # Each call of the system gives up the GIL, so the buffer is large.
        file = stack.enter_context(open(path, "rb", BLOCK))
        is_xz = file.read(len(XZ_SIGNATURE)) == XZ_SIGNATURE
        file.seek(0)
        stream: Any = XzStreams(file) if is_xz else file
        mode: Any = "r:" if is_xz else "r"
        yield stack.enter_context(tarfile.open(None, mode, stream, tarinfo=StrictHeader))


class StrictHeader(tarfile.TarInfo):
    """Raises on a truncated or garbled header, which tarfile would treat as the archive's end."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise tarfile.ReadError(f"it is damaged or cut short ({error})") from None

    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        """Refuse a header that would fill the memory. This is tarfile's hook for subclasses."""
        if self.type in EXTRA_HEADERS and self.size > BLOCK:
            raise tarfile.ReadError(f"it is damaged, and has a header of {self.size:,} bytes")
        return super()._proc_member(archive)  # type: ignore[misc]


class XzStreams:
    """Reads an xz file forward. Unlike `lzma.open`, it allows zeros after each stream."""

    def __init__(self, file: IO[bytes]) -> None:
        self._blocks, self._block, self._position = self._inflate(file), io.BytesIO(), 0

    @staticmethod
    def _inflate(file: IO[bytes]) -> Iterator[bytes]:
        import lzma

        data = b""
        while data or (data := file.read(BLOCK)):
            if not (data := data.lstrip(b"\0")):
                continue
            stream = lzma.LZMADecompressor(lzma.FORMAT_XZ)
            while not stream.eof:
                if stream.needs_input and not (data := data or file.read(BLOCK)):
                    raise EOFError("it is cut short")
                yield stream.decompress(data, io.DEFAULT_BUFFER_SIZE)
                data = b""
            data = stream.unused_data

    def read(self, size: int) -> bytes:
        pieces = [self._block.read(size)]
        while (size := size - len(pieces[-1])) and (block := next(self._blocks, None)) is not None:
            self._block = io.BytesIO(block)
            pieces.append(self._block.read(size))
        self._position += len(data := b"".join(pieces))
        return data

    def seek(self, position: int) -> None:
        if position < self._position:
            raise tarfile.ReadError("it is damaged, and leads back into itself")
        while self.read(min(position - self._position, BLOCK)):
            pass

    def tell(self) -> int:
        return self._position


class HardLinks:
    """The contents of an archive's hard links, from two more passes over it.

    The first finds the names that are linked to, and the second copies those members to `store`.
    Damage ends a pass quietly, since the main one comes to it and reports it.
    """

    def __init__(self, path: str, store: IO[bytes]) -> None:
        self._store = store
        self._places: dict[int, tuple[int, int] | InputError | None] = {}  # by the link's offset
        targets = set()
        with suppress(Exception), _opened(path) as archive:
            for member in archive:
                if member.islnk():
                    targets.add(os.path.normpath(member.linkname))
        with suppress(Exception), _opened(path) as archive:
            self._copy(archive, targets)

    def _copy(self, archive: tarfile.TarFile, targets: set[str]) -> None:
        latest: dict[str, tuple[int, int] | InputError | None] = {}
        for member in archive:
            name = os.path.normpath(member.name)
            if member.islnk():
                target = latest.get(os.path.normpath(member.linkname))
                latest[name] = self._places[member.offset] = target
            elif name in targets and isinstance(text := _content(archive, member), bytes):
                latest[name] = self._store.tell(), self._store.write(text)
            elif name in targets and isinstance(text, InputError):
                latest[name] = text

    def content_of(self, link: tarfile.TarInfo) -> Content:
        place = self._places.get(link.offset)
        if not isinstance(place, tuple):
            return place or InputError("cannot read the archive's member: its target is missing")
        self._store.seek(place[0])
        return self._store.read(place[1])


def _read_padding(archive: tarfile.TarFile) -> None:
    """Read to the end, so that any checksum is verified. tarfile stops at a block of zeros."""
    while padding := archive.fileobj.read(BLOCK):
        if padding.strip(b"\0"):
            raise tarfile.ReadError("data follows its end, so it is damaged or two are joined")


def _content(archive: tarfile.TarFile, member: tarfile.TarInfo) -> Content:
    if not member.isfile():
        return NoInput("not a regular file")
    try:
        refuse_if_large(member.size)
        if member.issparse() and (file := archive.extractfile(member)):
            return read_to_end(file.read)
        archive.fileobj.seek(member.offset_data)  # `extractfile` would take longer than solving
        if len(text := archive.fileobj.read(member.size)) < member.size:
            raise EOFError("it is cut short")
        return text
    except Exception as error:
        return unreadable(error, "archive's member")
