"""Read an input that is compressed with gzip."""

import gzip
import zlib

from fastaoc.engine.data import read_to_end, unreadable


def read_gzip(path: str) -> bytes:
    try:
        with gzip.open(path) as file:
            return read_to_end(file.read)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise unreadable(error, "compressed file") from None
