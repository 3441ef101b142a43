"""Tell a file's format from its extension."""

import os
from collections.abc import Sequence

PLAIN = ("", "txt", "text", "log", "out")  # extensions that promise no format
SYNONYMS = {"md": "markdown", "ndjson": "jsonl"}


def format_of(path: str, choices: Sequence[str]) -> str:
    """Return the choice that the path's extension names, or the first for a plain extension.

    Raises ValueError for any other extension.
    """
    extension = os.path.splitext(path)[1][1:].lower()
    form = choices[0] if extension in PLAIN else SYNONYMS.get(extension, extension)
    if form not in choices:
        raise ValueError(f"cannot write a .{extension}; the formats are {', '.join(choices)}")
    return form
