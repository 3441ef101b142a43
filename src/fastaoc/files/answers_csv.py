"""The answers CSV: written so that a spreadsheet leaves it alone, and read even if it did not."""

import codecs
import csv
import io
import os
import re
from itertools import islice
from typing import NamedTuple

from fastaoc.cli.terminal import CommandError
from fastaoc.model import InputError
from fastaoc.puzzles import BY_SPELLING, named
from fastaoc.solver.data import read_file
from fastaoc.text.lines import decode

PARTS = ("part1", "part2")
DELIMITERS = ",;\t|"
MOST_ROWS_ABOVE_THE_HEADER = 5  # such as a title, or Excel's sep= line
NOT_TEXT = re.compile(r"[\s=+@'-].|[=+@]|[\d.,:eE-]+$", re.DOTALL)  # to a spreadsheet
NUMBER = r"([0-9]{1,18}|[0-9]{1,3}(?:[,.' \xa0\u202f][0-9]{3})+?)(?:[.,]0{1,2})?"
SCIENTIFIC = r"[0-9](?:[.,][0-9]{1,15})?[eE][+]?0?[0-9]"
DATE = r"[^\W\d]{3,9}\.?[ /-]\d{2,4}|\d{2,4}[ /-][^\W\d]{3,9}|\d{1,4}[./-]\d\d?[./-]\d{1,4}.*"


class Listed(NamedTuple):
    """One row. `parts` has the columns that the file has; None is a part without an answer."""

    path: str
    puzzle: str | None
    parts: dict[str, int | None]


def as_text(name: str) -> str:
    """A leading ./ keeps a name from being taken for a formula or a number, and it still opens."""
    return f"./{name}" if name != "-" and NOT_TEXT.match(name) else name


def line(cells: list[object]) -> str:
    # A spreadsheet that splits at semicolons would find a new cell inside an unquoted name.
    risky = any(mark in str(cells[0]) for mark in ";\t\r")
    text = io.StringIO()
    quoting = csv.QUOTE_ALL if risky else csv.QUOTE_MINIMAL
    csv.writer(text, quoting=quoting, lineterminator="\n").writerow(cells)  # type: ignore[arg-type]
    return text.getvalue()


def read_answers(path: str) -> list[Listed | InputError]:
    """The rows, with an error in place of each that makes no sense."""
    try:
        rows = _read_rows(_read_text(path))
    except (InputError, csv.Error) as error:
        raise CommandError(f"{path}: {error}") from None
    folder = os.path.dirname(os.path.realpath(path) if os.path.islink(path) else path)
    listed: list[Listed | InputError] = []
    for number, row in rows:
        try:
            listed.append(_parse(row, folder))
        except ValueError as error:
            listed.append(InputError(f"line {number}: {error}", file=path))
    return listed


def _read_text(path: str) -> str:
    saved = read_file(path)
    if saved.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
        return decode(saved)
    return saved.decode("utf-8-sig", "surrogateescape")


def _read_rows(text: str) -> list[tuple[int, dict[str, str]]]:
    """Each row with its line number. The delimiter is whichever makes a header of some row."""
    for delimiter in DELIMITERS:
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        rows = ((reader.line_num, cells) for cells in reader if "".join(cells).strip())
        for _, cells in islice(rows, MOST_ROWS_ABOVE_THE_HEADER + 1):
            if header := _as_header(cells):
                padding = [""] * len(header)
                return [(n, dict(zip(header, row + padding, strict=False))) for n, row in rows]
            if sum(bool(re.fullmatch(NUMBER, cell)) for cell in cells) > 1:
                break  # answers above the header would go unchecked
    raise InputError("found no header with the columns file, puzzle, part1 and part2")


def _as_header(cells: list[str]) -> list[str] | None:
    header = [re.sub(r"[\s_-]", "", cell).lower() for cell in cells]
    if "file" not in header or not any(part in header for part in PARTS):
        return None
    if any(header.count(column) > 1 for column in ("file", "puzzle", *PARTS)):
        raise InputError("found a column twice in the header, expected each once")
    return header


def _parse(row: dict[str, str], folder: str) -> Listed:
    if not row["file"].strip():
        raise ValueError("found no file name")
    parts = {part: _number(row[part].strip(), part) for part in PARTS if part in row}
    return Listed(_locate(row["file"], folder), _puzzle(row.get("puzzle", "").strip()), parts)


def _locate(name: str, folder: str) -> str:
    """The name as it stands, or else as a spreadsheet on Windows may have meant it."""
    path = os.path.join(folder, name)
    if os.path.lexists(path):
        return path
    recoded = name.encode("utf-8", "surrogateescape").decode("cp1252", "replace")
    others = (os.path.join(folder, other.strip().replace("\\", "/")) for other in (name, recoded))
    return next((other for other in others if os.path.lexists(other)), path)


def _puzzle(cell: str) -> str | None:
    """Spreadsheets turn 2024/6 into a date such as Jun-24. The content then has to tell."""
    if not cell or (cell not in BY_SPELLING and re.fullmatch(DATE, cell)):
        return None
    return named(cell).name


def _number(cell: str, part: str) -> int | None:
    if not cell:
        return None
    if match := re.fullmatch(NUMBER, cell):
        return int(re.sub("[^0-9]", "", match[1]))
    if re.fullmatch(SCIENTIFIC, cell) and (value := float(cell.replace(",", "."))).is_integer():
        return int(value)
    raise ValueError(f"found {cell!r} as {part}, expected a whole number or an empty cell")
