"""Tell a file's format from its extension."""

import os
from collections.abc import Sequence

PLAIN = ("", "txt", "text", "log", "out")  # extensions that promise no format
SYNONYMS = {"md": "markdown", "ndjson": "jsonl"}
IMAGE_FORMATS = ("png", "svg")
CHART_FORMATS = (*IMAGE_FORMATS, "pdf")

ZIP, TAR, PARQUET, GZIP = "zip", "tar", "parquet", "gzip"
TARS = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz", ".tar.zst", ".tzst")
CONTAINERS = {".zip": ZIP, ".parquet": PARQUET, **dict.fromkeys(TARS, TAR)}  # of many inputs
PACKINGS = {**CONTAINERS, ".gz": GZIP}
PACKED_ENDINGS = tuple(PACKINGS)


def packing_of(path: str) -> str | None:
    """Return ZIP, TAR, PARQUET or GZIP if the name says that inputs are packed so, or else None."""
    if not (name := path.rstrip("/" + os.sep).lower()).endswith(PACKED_ENDINGS):
        return None
    return next(form for ending, form in PACKINGS.items() if name.endswith(ending))


def format_of(path: str, choices: Sequence[str]) -> str:
    """Return the choice that the path's extension names, or the first for a plain extension.

    Raises ValueError for any other extension.
    """
    extension = _extension(path)
    form = choices[0] if extension in PLAIN else SYNONYMS.get(extension, extension)
    if form not in choices:
        raise ValueError(f"cannot write a .{extension}; the formats are {', '.join(choices)}")
    return form


def image_format(path: str, choices: Sequence[str] = IMAGE_FORMATS) -> str | None:
    """Return the choice that the path's extension names, or None."""
    return extension if (extension := _extension(path)) in choices else None


def _extension(path: str) -> str:
    return os.path.splitext(path)[1][1:].lower()
