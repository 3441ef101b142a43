"""Write the answers CSV so that spreadsheets do not alter it, and read it even if one has."""

import csv
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from typing import Any, NamedTuple

from fastaoc.engine.data import read_file
from fastaoc.files.carried import Carried
from fastaoc.files.labels import STDIN
from fastaoc.files.solved import COLUMNS, Rows
from fastaoc.model import BOTH_PARTS, InputError
from fastaoc.puzzles.catalogue import BY_SPELLING, named
from fastaoc.text.csv_text import as_csv_text
from fastaoc.text.lines import decode

DELIMITERS = ",;\t|"
NO_HEADER = "found no header with the columns file, puzzle, part1 and part2"
# Matches the start of a name that a spreadsheet would read as a formula or a number.
NOT_TEXT = re.compile(r"^(?=[\s=+@'-].|[=+@]|[\d.,:eE-]+$)", re.DOTALL)
GROUPED = r"[0-9]{1,3}(?:([,.' \xa0\u202f])[0-9]{3})(?:\1[0-9]{3})*(?:(?!\1)[.,]0+)?"
MOST_DIGITS = 18
DECIMAL = r"[0-9]{1,18}(?:[.,][0-9]{1,15})?(?:[eE][+]?0?[0-9])?"
# Repairs a name that Excel on Windows saved with backslashes, and accents in a legacy code page.
FROM_WINDOWS = {0xDC00 + code: chr(code) for code in range(0xA0, 0x100)} | {ord("\\"): "/"}
DATE = r"[^\W\d]{3,9}\.?[ /-]\d{2,4}|\d{2,4}[ /-][^\W\d]{3,9}|\d{1,4}[./-]\d\d?[./-]\d{1,4}.*"

Rename = Callable[[Rows], list[str]]


class AnswerRow(NamedTuple):
    """One row. `parts` has the columns that the file has; None is a part without an answer."""

    path: str
    repaired: str  # the path as it may have been before a spreadsheet saved it
    puzzle: str | None
    parts: dict[str, int | None]


def as_csv(
    parts: tuple[str, ...], carried: Carried, rename: Rename, batches: Iterable[Rows]
) -> Iterator[str]:
    fields = ["puzzle", *parts, "notes", "error"]
    yield _lines([["file", *fields, *map(as_csv_text, carried.names)]], bool(carried.names))
    for rows in batches:
        by_field = dict(zip(COLUMNS[1:], rows.columns, strict=True))
        more = [list(map(_as_cell, values)) for values in carried.values_in(rows)]
        names = _as_text_cells(rename(rows))
        cells = zip(names, *(by_field[field] for field in fields), *more, strict=True)
        # A spreadsheet that splits at semicolons would find a new cell inside an unquoted name.
        joined = "".join(names)
        yield _lines(cells, bool(more) or any(sign in joined for sign in ";\t\r"))


def _as_text_cells(names: list[str]) -> list[str]:
    """A leading ./ keeps a name from being taken for a formula or a number, and it still opens."""
    top, slash, _ = min(names, default="").partition("/")
    if slash and max(names).startswith(top + slash) and not NOT_TEXT.match(top + slash):
        return names  # they all begin with one harmless folder
    return [f"./{name}" if NOT_TEXT.match(name) else name for name in names]


def _as_cell(value: object) -> object:
    if isinstance(value, list | dict):
        import json

        return json.dumps(value, ensure_ascii=False)
    return as_csv_text(value) if isinstance(value, str) else value


def _lines(rows: Iterable[Iterable[object]], quote_all: bool) -> str:
    quoting: Any = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    csv.writer(text := io.StringIO(), quoting=quoting, lineterminator="\n").writerows(rows)
    return text.getvalue()


def names_from(start: str) -> Rename:
    """Makes paths relative to the CSV's folder, where `check` will look for them."""
    folder_of = cache(partial(relative_folder, start=start))

    def rename(rows: Rows) -> list[str]:
        if rows.folder is None:
            split = map(os.path.split, rows.names)
            return [
                name if (top, name) == ("", STDIN) else folder_of(top) + name for top, name in split
            ]
        new, old = folder_of(rows.folder), os.path.join(rows.folder, "")
        names = rows.names if new == old else [new + n[len(old) :] or "." for n in rows.names]
        return names if os.sep == "/" else [name.replace(os.sep, "/") for name in names]

    return rename


def relative_folder(folder: str, start: str) -> str:
    """The folder relative to `start`. It stays absolute if it is on another drive of Windows."""
    path = os.path.realpath(folder)
    with suppress(ValueError):
        path = os.path.relpath(path, start)
    return "" if path == "." else path.replace(os.sep, "/").rstrip("/") + "/"


def read_answers(path: str) -> tuple[list[AnswerRow], list[InputError]]:
    """The rows that make sense, and an error for each of the others."""
    try:
        rows = _read_rows(decode(read_file(path), "surrogateescape"))
    except (ValueError, csv.Error) as error:
        raise InputError(str(error), file=path) from None
    if not rows:
        raise InputError("found no rows to check", file=path)
    folder = os.path.dirname(os.path.realpath(path) if os.path.islink(path) else path)
    listed, errors = [], []
    for number, row in rows:
        try:
            listed.append(_parse(row, folder))
        except ValueError as error:
            errors.append(InputError(f"line {number}: {error}", file=path))
    return listed, errors


def _read_rows(text: str) -> list[tuple[int, dict[str, str]]]:
    """Each row with its line number. A title may stand above the header."""
    lines = io.StringIO(text, newline="").readlines()
    rough_rows = (re.split(f"[{DELIMITERS}]", line) for line in lines)
    first = next((number for number, cells in enumerate(rough_rows) if _as_header(cells)), None)
    if first is None:
        raise InputError(NO_HEADER)
    if re.search(rf"[{DELIMITERS}] *[0-9]+ *[{DELIMITERS}] *[0-9]", "".join(lines[:first])):
        raise InputError("found answers above the header, where they would go unchecked")
    delimiter = csv.Sniffer().sniff(lines[first], DELIMITERS).delimiter
    reader = csv.reader(lines[first:], delimiter=delimiter, skipinitialspace=True)
    if not (header := _as_header(next(reader))):
        raise InputError(NO_HEADER)
    if any(header.count(column) > 1 for column in ("file", "puzzle", *BOTH_PARTS)):
        raise InputError("found a column twice in the header, expected each once")
    return [
        (first + reader.line_num, dict(zip(header, row + [""] * len(header), strict=False)))
        for row in reader
        if "".join(row).strip()
    ]


def _as_header(cells: list[str]) -> list[str] | None:
    columns = [re.sub(r'[\s"_-]', "", cell).lower() for cell in cells]
    return columns if "file" in columns and set(BOTH_PARTS) & set(columns) else None


def _parse(row: dict[str, str], folder: str) -> AnswerRow:
    if not row["file"].strip():
        raise ValueError("found no file name")
    parts = {part: _number(row[part].strip(), part) for part in BOTH_PARTS if part in row}
    names = row["file"], row["file"].strip().translate(FROM_WINDOWS)
    path, repaired = (os.path.join(folder, name) for name in names)
    return AnswerRow(path, repaired, _puzzle(row.get("puzzle", "").strip()), parts)


def _puzzle(cell: str) -> str | None:
    """The puzzle's name, or None if it must be recognised from the input.

    That includes a cell with a date, since spreadsheets turn 2024/6 into one such as Jun-24.
    """
    if not cell or (cell not in BY_SPELLING and re.fullmatch(DATE, cell)):
        return None
    return named(cell).name


def _number(cell: str, part: str) -> int | None:
    """Read a whole number as a spreadsheet may have formatted it.

    A point or a comma may group thousands or begin decimals. A cell such as 1.000, which is a whole
    number either way, is refused as ambiguous.
    """
    if cell.isascii() and cell.isdecimal() and len(cell) <= MOST_DIGITS:
        return int(cell)
    readings = set()
    if grouped := re.fullmatch(GROUPED, cell):
        readings.add(int(re.split("[.,]", cell.replace(grouped[1], ""))[0]))
    if re.fullmatch(DECIMAL, cell) and (value := Fraction(cell.replace(",", "."))) % 1 == 0:
        readings.add(int(value))
    if len(readings) > 1:
        either = " or ".join(map(str, sorted(readings)))
        raise ValueError(f"found {cell!r} as {part}, which could mean {either}; write plain digits")
    if cell and not readings:
        raise ValueError(f"found {cell!r} as {part}, expected a whole number or an empty cell")
    return readings.pop() if readings else None
