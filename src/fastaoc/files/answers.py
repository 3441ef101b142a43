"""Read saved answers: a Parquet file, or a CSV even after a spreadsheet has altered it."""

import csv
import io
import os
import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from fastaoc.engine.data import unreadable
from fastaoc.files.names import STDIN
from fastaoc.model import BOTH_PARTS, NO_PYARROW, CommandError, InputError
from fastaoc.puzzles.catalogue import BY_SPELLING, named
from fastaoc.text.lines import decode

PARQUET_SIGNATURE = b"PAR1"
DELIMITERS = ",;\t|"
LONGEST_CELL = 2**31 - 1  # the most that the csv module takes on every system
NO_HEADER = "found no header with the columns file, puzzle, part1 and part2"
NO_NAMES = (
    "it names no inputs, so there is nothing to check; answers from a single Parquet file "
    "name theirs only if they are saved as a .csv"
)
GROUPED = r"[0-9]{1,3}(?:([,.' \xa0\u202f])[0-9]{3})(?:\1[0-9]{3})*(?:(?!\1)[.,]0+)?"
MOST_DIGITS = 18
DECIMAL = r"[0-9]{1,18}(?:[.,][0-9]{1,15})?(?:[eE][+]?0?[0-9])?"
# Repairs a name that Excel on Windows saved with backslashes, and accents in a legacy code page.
FROM_WINDOWS = {0xDC00 + code: chr(code) for code in range(0xA0, 0x100)} | {ord("\\"): "/"}
ESCAPED_BYTE = r"\\u(dc[89a-f][0-9a-f])"  # as Parquet has a name's byte that is not UTF-8
DATE = r"[^\W\d]{3,9}\.?[ /-]\d{2,4}|\d{2,4}[ /-][^\W\d]{3,9}|\d{1,4}[./-]\d\d?[./-]\d{1,4}.*"

Cells = dict[str, str]  # of one row, by the names of our columns


class AnswerRow(NamedTuple):
    """One row. `parts` has the columns that the file has; None is a part without an answer."""

    path: str
    repaired: str  # the path as it may have been before a spreadsheet saved it
    puzzle: str | None
    parts: dict[str, int | None]


def read_answers(path: str) -> tuple[list[AnswerRow], list[InputError]]:
    """Return the rows that make sense, and an error for each of the others."""
    try:
        with open(path, "rb") as file:
            saved = file.read(len(PARQUET_SIGNATURE))
            saved += b"" if saved == PARQUET_SIGNATURE else file.read()
        is_parquet = saved == PARQUET_SIGNATURE
        rows = _in_parquet(path) if is_parquet else _in_csv(decode(saved, "surrogateescape"))
    except OSError as error:
        raise InputError(unreadable(error).reason, file=path) from None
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
            place = f"row {number}" if is_parquet else f"line {number}"
            errors.append(InputError(f"{place}: {error}", file=path))
    return listed, errors


def _in_parquet(path: str) -> list[tuple[int, Cells]]:
    """Return each row with its number, and its cells as a CSV would have them."""
    try:
        from fastaoc.files.arrow_out import NAMES_NO_INPUTS
        from fastaoc.files.parquet import DAMAGE, opened
    except ImportError:
        raise CommandError(NO_PYARROW) from None
    try:
        with opened(path) as file:
            names, marks = file.schema_arrow.names, file.schema_arrow.metadata or {}
            if not set(BOTH_PARTS) & set(names):
                raise InputError("found no column part1 or part2, expected saved answers")
            if "file" not in names or NAMES_NO_INPUTS.items() <= marks.items():
                raise InputError(NO_NAMES)
            ours = [name for name in ("file", "puzzle", *BOTH_PARTS) if name in names]
            records = file.read(ours).to_pylist()
    except DAMAGE as error:
        raise unreadable(error, "Parquet file") from None
    rows = [{name: "" if x is None else str(x) for name, x in each.items()} for each in records]
    for row in rows:
        row["file"] = re.sub(ESCAPED_BYTE, lambda byte: chr(int(byte[1], 16)), row["file"])
    return list(enumerate(rows, 1))


def _in_csv(text: str) -> list[tuple[int, Cells]]:
    """Return each row with its line number. A title may stand above the header."""
    lines = io.StringIO(text, newline="").readlines()
    rough_rows = (re.split(f"[{DELIMITERS}]", line) for line in lines)
    first = next((number for number, cells in enumerate(rough_rows) if _as_header(cells)), None)
    if first is None:
        raise InputError(NO_HEADER)
    if re.search(rf"[{DELIMITERS}] *[0-9]+ *[{DELIMITERS}] *[0-9]", "".join(lines[:first])):
        raise InputError("found answers above the header, where they would go unchecked")
    for delimiter in DELIMITERS:
        reader = csv_rows(lines[first:], delimiter)
        if header := _as_header(next(reader)):
            break
    else:
        raise InputError(NO_HEADER)
    if any(header.count(column) > 1 for column in ("file", "puzzle", *BOTH_PARTS)):
        raise InputError("found a column twice in the header, expected each once")
    return [
        (first + reader.line_num, dict(zip(header, row + [""] * len(header), strict=False)))
        for row in reader
        if "".join(row).strip()
    ]


def csv_rows(lines: Iterable[str], delimiter: str) -> Any:
    """Return a reader that takes cells of any length. The csv module has one limit for all."""
    csv.field_size_limit(LONGEST_CELL)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _as_header(cells: list[str]) -> list[str] | None:
    columns = [re.sub(r'[\s"_-]', "", cell).lower() for cell in cells]
    return columns if "file" in columns and set(BOTH_PARTS) & set(columns) else None


def _parse(row: Cells, folder: str) -> AnswerRow:
    if not row["file"]:
        raise ValueError("found no file name")
    if row["file"] == STDIN and not os.path.isfile(os.path.join(folder, STDIN)):
        raise ValueError("it names no file, since its input came from standard input")
    parts = {part: _number(row[part].strip(), part) for part in BOTH_PARTS if part in row}
    names = row["file"], row["file"].strip().translate(FROM_WINDOWS)
    path, repaired = (os.path.join(folder, name) for name in names)
    if path == STDIN:  # a file of that name
        path = repaired = os.path.join(os.curdir, STDIN)
    return AnswerRow(path, repaired, _puzzle(row.get("puzzle", "").strip()), parts)


def _puzzle(cell: str) -> str | None:
    """Return the puzzle's name, or None if it must be recognised from the input.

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
