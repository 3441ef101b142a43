"""Solve the files that an answers CSV lists, and compare."""

import os
import re
from collections.abc import Callable, Iterator
from functools import cache

from fastaoc.engine.batches import solve_columns
from fastaoc.engine.chunks import Chunk
from fastaoc.engine.columns import Column
from fastaoc.engine.single import Options, solve
from fastaoc.files.answers_csv import AnswerRow
from fastaoc.files.labels import member_name
from fastaoc.files.listing import CONTAINERS, PARQUET, in_archive, named_files, open_parquet
from fastaoc.model import Answer, InputError

EXTENSIONS = "|".join(map(re.escape, CONTAINERS))
CONTAINER_END = re.compile(rf"(?:{EXTENSIONS})(?![^/\\])", re.IGNORECASE)

Verdict = list[str] | InputError  # how a file's answers differ from its row, or why there are none


def check_rows(rows: list[AnswerRow], options: Options) -> Iterator[Verdict]:
    """An archive is read once, when its first row comes, whatever the order of the rest."""
    containers: dict[tuple[str, str], Container] = {}
    is_file, homes = cache(os.path.isfile), list[Container | None]()
    for number, row in enumerate(rows := list(rows)):
        if place := _container_of(row.path, is_file) or _container_of(row.repaired, is_file):
            if place not in containers:
                containers[place] = Container(*place, options)
            containers[place].add(number, row)
        elif row.path != row.repaired and not os.path.lexists(row.path):
            rows[number] = row._replace(path=row.repaired)
        homes.append(containers[place] if place else None)
    plain = _check_files([row for row, home in zip(rows, homes, strict=True) if not home], options)
    for number, (row, home) in enumerate(zip(rows, homes, strict=True)):
        verdict = home.verdict_on(number) if home else next(plain)
        yield (
            InputError(verdict.detail, file=row.path)
            if isinstance(verdict, InputError)
            else verdict
        )


def _container_of(path: str, is_file: Callable[[str], bool]) -> tuple[str, str] | None:
    """The file that the path leads into, and the column if that is a Parquet file."""
    for found in CONTAINER_END.finditer(path):
        if is_file(file := path[: found.end()]):
            is_parquet = file.lower().endswith(PARQUET)
            return file, path[found.end() + 1 :].rpartition("/")[0] if is_parquet else ""
    return None


class Container:
    """The rows that lead into one archive, or into one column of a Parquet file."""

    def __init__(self, path: str, column: str, options: Options) -> None:
        self.path, self.column, self.options = path, column, options
        # By a member's name: the rows that may mean it, and whether only after a repair.
        self.wanted: dict[str, list[tuple[int, AnswerRow, bool]]] = {}
        self.verdicts: dict[tuple[int, bool], Verdict] = {}
        self.missing: InputError | None = None  # the verdict on any other row, once it is read

    def add(self, number: int, row: AnswerRow) -> None:
        for path in {row.path, row.repaired} - {self.path}:
            inner = path.removeprefix(self.path)
            if inner != path and (name := member_name(self.path, inner[1:].replace(os.sep, "/"))):
                self.wanted.setdefault(name, []).append((number, row, path != row.path))

    def verdict_on(self, number: int) -> Verdict:
        if not self.missing:
            self.missing = self._read()
        return self.verdicts.get((number, False), self.verdicts.get((number, True), self.missing))

    def _read(self) -> InputError:
        """Of several members with one name, any that matches will do."""
        damage = InputError("not found in the archive")
        try:
            for name, outcome, chunk, at in _solved(self._columns(), self.options):
                if name == self.path and isinstance(outcome, InputError):
                    damage = outcome
                for number, row, is_repaired in self.wanted.get(name, ()):
                    if self.verdicts.get((number, is_repaired)) != []:
                        self.verdicts[number, is_repaired] = _verdict(row, outcome, chunk, at)
        except ValueError as error:  # a Parquet file has no such column
            return InputError(str(error))
        return damage

    def _columns(self) -> Iterator[Column]:
        if not self.path.lower().endswith(PARQUET):
            return in_archive(self.path, self.wanted, self.options)
        columns: Iterator[Column] = open_parquet(self.path, self.column or None).columns(
            self.options.engine
        )
        return columns


def _check_files(rows: list[AnswerRow], options: Options) -> Iterator[Verdict]:
    solved = _solved(named_files([row.path for row in rows], options), options)
    return (_verdict(row, *each[1:]) for row, each in zip(rows, solved, strict=True))


def _solved(
    columns: Iterator[Column], options: Options
) -> Iterator[tuple[str, Answer | InputError, Chunk, int]]:
    """Each input's name and outcome, and where its text is."""
    for chunk in solve_columns(columns, options):
        for at, outcome in zip(chunk.rows, chunk.outcomes(), strict=True):
            yield chunk.column.labels.names[at], outcome, chunk, at


def _verdict(row: AnswerRow, outcome: Answer | InputError, chunk: Chunk, at: int) -> Verdict:
    """The puzzle was recognised from the content. If the row names another, that is tried."""
    if row.puzzle and (isinstance(outcome, InputError) or outcome.puzzle != row.puzzle):
        try:
            outcome = solve(
                chunk.column.text_at(at), row.puzzle, engine=chunk.options.engine, threads=1
            )
        except InputError as error:
            return error
    if isinstance(outcome, InputError):
        return outcome
    return [
        f"{row.path}: part {part[-1]}: expected {_in_words(expected)}, got {_in_words(found)}"
        for part, expected in row.parts.items()
        if (found := getattr(outcome, part)) != expected
    ]


def _in_words(number: int | None) -> str:
    return "no answer" if number is None else str(number)
