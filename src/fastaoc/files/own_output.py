"""Recognise the files that fastaoc itself wrote, which are the only ones that it replaces.

A file's start can only show that it is not ours. One that begins like ours is then read to its end,
since it may carry inputs, or somebody may have added one.
"""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO

from fastaoc.engine.chunks import COLUMNS
from fastaoc.engine.data import identifier
from fastaoc.files.answers import PARQUET_SIGNATURE, csv_rows
from fastaoc.model import MAX_INPUT_BYTES, TINY
from fastaoc.text.likeness import Likeness

OPENING = 1 << 14  # bytes
ANSWERS_CSV = rb'"?file"?,"?puzzle"?,(?:"?part[12]"?,)+"?notes"?,"?error"?(,|\r?\n)'
ANSWERS_JSON = rb'(?:\[\s+)?\{"file": ".*?", "(?:puzzle|error)": '
# How each of our other texts begins, in this release and in every earlier one.
REPORTS = (
    rb"\d+\r?\n\Z|\[\s*\]\s*\Z",  # solve: a bare number, and JSON without rows
    rb"file +puzzle +part [12]",  # solve: the table
    rb'Advent of Code 20\d\d/\d+, .*\nPart 1: |\{\s*"puzzle": "20\d\d/\d+",\s*"part1": ',  # show
    rb'\{\s*"format": "fastaoc-bench"|"?kind"?,"?puzzle"?,',  # bench: JSON and CSV
    rb"(?:\*\*)?20\d\d/\d+ [a-z ]+, .*: .*input",  # bench: the table and Markdown
    rb'"?solver"?,"?puzzle"?,"?verdict"?,',  # verify --each: CSV
    rb"[| ]*solver[| ]+(?:puzzle|verdict)[| ]",  # verify --each: the table and Markdown
    rb'\[\s*\{\s*"(?:solver|verdict)": ',  # verify --each: JSON
)
# matplotlib's pictures, without the date and the creator that it writes for anybody else.
PICTURES = (
    rb"(?s)\x89PNG\r\n\x1a\n.{29}pHYs\0\0\x18\x9b\0\0\x18\x9b",  # no text, and 160 dots an inch
    rb"(?s)<\?xml.{,900}<cc:Work>(?:\s*<dc:(?:type|format)[^\n]*)+\s*</cc:Work>",
    rb"(?s)%PDF-1\.4\n%\xac\xdc \xab\xba\n",
)
PDF_OF_OURS = rb"<< /Producer \(Matplotlib pdf backend [^)]*\) >>"  # at its end


def why_not_ours(path: str) -> str | None:
    """Return what the file would lose if it were replaced, or None if that is only our results."""
    try:
        with open(path, "rb") as file:
            if (texts := _users_texts(path, file)) is None:
                return "holds something other than fastaoc's own results"
            if any(len(x) >= TINY and identifier().likeness(x) >= Likeness.SIMILAR for x in texts):
                return "holds a puzzle input"
    except (OSError, ValueError, ImportError):
        return "cannot be read as fastaoc's own results"
    return None


def _users_texts(path: str, file: IO[bytes]) -> Iterable[bytes] | None:
    """Return every text in a file of ours that could be an input, or None for any other file."""
    opening = file.read(OPENING)
    file.seek(0)
    if opening.startswith(PARQUET_SIGNATURE):
        return _in_parquet(path)
    if header := re.match(ANSWERS_CSV, opening):
        return _in_csv(path) if header[1] == b"," else _whole(file)
    if re.match(ANSWERS_JSON, opening):
        return _in_json(file)
    if not opening or any(re.match(start, opening) for start in REPORTS):
        return _whole(file)
    if opening.startswith(b"%PDF") and not re.search(PDF_OF_OURS, file.read(MAX_INPUT_BYTES)):
        return None
    return () if any(re.match(start, opening) for start in PICTURES) else None


def _whole(file: IO[bytes]) -> list[bytes]:
    return [file.read()] if os.fstat(file.fileno()).st_size <= MAX_INPUT_BYTES else []


def _in_csv(path: str) -> Iterator[bytes]:
    with open(path, encoding="utf-8", errors="replace", newline="") as file:
        rows = csv_rows(file, ",")
        first_carried = next(rows).index("error") + 1
        for cell in (cell for row in rows for cell in row[first_carried:] or row):
            value = cell.removeprefix("'")
            if cell.startswith(("[", "{")):
                with suppress(ValueError):
                    value = json.loads(cell)
            yield from _strings_in(value)


def _in_json(file: IO[bytes]) -> Iterator[bytes]:
    """Yield the carried strings. Raises ValueError unless each line is a row, as we write it."""
    for line in file:
        row = line.strip().removesuffix(b",")
        is_bare = row.endswith(b'"notes": []}')  # carried columns would come after the notes
        if not is_bare and row not in (b"[", b"]", b""):
            if not isinstance(fields := json.loads(row), dict):
                raise ValueError
            yield from _strings_in([fields[name] for name in fields if name not in COLUMNS])


def _strings_in(value: object) -> Iterator[bytes]:
    if isinstance(value, str):
        yield value.encode(errors="replace")
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings_in(each)


def _in_parquet(path: str) -> Iterator[bytes] | None:
    from fastaoc.files import parquet

    names = parquet.ParquetFile(path, {}).schema.names
    if not (
        ours := re.search(r"(?:^|\0)(puzzle(?:\0part[12])+\0notes\0error)\Z", "\0".join(names))
    ):
        return None

    def texts() -> Iterator[bytes]:
        try:
            with parquet.opened(path) as file:
                for name in names[: -len(ours[1].split("\0"))]:
                    yield from parquet.texts_in(file, name)
        except parquet.DAMAGE as error:
            raise ValueError from error

    return texts()
