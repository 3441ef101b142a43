"""Solve the inputs that a file of answers lists, and compare."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from fastaoc.engine.batches import solve_sources
from fastaoc.engine.data import identifier, read_file
from fastaoc.engine.single import Options, solve
from fastaoc.engine.sources import Source
from fastaoc.files.answers import AnswerRow
from fastaoc.files.formats import CONTAINERS, PARQUET, packing_of
from fastaoc.files.listing import in_archive, named_files, open_parquet
from fastaoc.files.names import member_name
from fastaoc.model import Answer, InputError
from fastaoc.text.likeness import Likeness

EXTENSIONS = "|".join(map(re.escape, CONTAINERS))
CONTAINER_END = re.compile(rf"(?:{EXTENSIONS})(?![^/\\])", re.IGNORECASE)

Verdict = list[str] | InputError  # how a file's answers differ from its row, or why there are none
Place = tuple[str, str | None]  # a container, and the column if it is a Parquet file


def check_rows(rows: list[AnswerRow], options: Options) -> Iterator[Verdict]:
    """Yield each row's verdict. An archive is read once, whatever the order of its rows."""
    containers: dict[Place, Container] = {}
    is_file, homes = cache(os.path.isfile), list[Container | None]()
    for number, row in enumerate(rows := list(rows)):
        place = _container_of(row.path, is_file)
        if not place and row.path != row.repaired and not os.path.lexists(row.path):
            place, row = _container_of(row.repaired, is_file), row._replace(path=row.repaired)
            rows[number] = row
        if place:
            if place not in containers:
                containers[place] = Container(*place, options)
            containers[place].add(number, row)
        homes.append(containers[place] if place else None)
    plain = _check_files([row for row, home in zip(rows, homes, strict=True) if not home], options)
    for number, (row, home) in enumerate(zip(rows, homes, strict=True)):
        verdict = home.verdict_on(number) if home else next(plain)
        if isinstance(verdict, InputError):
            verdict = InputError(verdict.detail, file=row.path)
        yield verdict


def _container_of(path: str, is_file: Callable[[str], bool]) -> Place | None:
    """Return the file that the path leads into, or that it names if that is no input itself."""
    for found in CONTAINER_END.finditer(path):
        if is_file(file := path[: found.end()]):
            if file == path:
                return None if _is_an_input(file) else (file, None)
            is_parquet = packing_of(file) == PARQUET
            return file, path[found.end() + 1 :].rpartition("/")[0] if is_parquet else None
    return None


def _is_an_input(path: str) -> bool:
    """Return whether a file is an input despite its name, as one that `solve` found in a folder."""
    try:
        return identifier().likeness(read_file(path)) == Likeness.VALID
    except InputError:
        return False


class Container:
    """The rows that lead into one archive, or into one column of a Parquet file."""

    def __init__(self, path: str, column: str | None, options: Options) -> None:
        self.path, self.column, self.options = path, column, options
        self.is_parquet = packing_of(path) == PARQUET
        # By a member's name: the rows that may mean it, and whether only after a repair.
        self.wanted: dict[str, list[tuple[int, AnswerRow, bool]]] = {}
        self.verdicts: dict[tuple[int, bool], Verdict] = {}
        self.missing: InputError | None = None  # the verdict on any other row, once it is read

    def add(self, number: int, row: AnswerRow) -> None:
        for path in {row.path, row.repaired} - {self.path}:
            if path.startswith(self.path) and (name := self._name_of(path[len(self.path) + 1 :])):
                self.wanted.setdefault(name, []).append((number, row, path != row.path))

    def _name_of(self, inner: str) -> str | None:
        """Return the name that the container's source gives to that path inside it."""
        if self.is_parquet:
            return os.sep.join([self.path, *inner.rsplit("/", 1)])
        return member_name(self.path, inner.replace(os.sep, "/"))

    def verdict_on(self, number: int) -> Verdict:
        if not self.missing:
            self.missing = self._read()
        return self.verdicts.get((number, False), self.verdicts.get((number, True), self.missing))

    def _read(self) -> InputError:
        """Judge the wanted rows, and return the error for any that was not found.

        Of several members with one name, any that matches will do.
        """
        damage = InputError("not found in the archive")
        try:
            for name, outcome, source, at in _solved(self._sources(), self.options):
                if name == self.path and isinstance(outcome, InputError):
                    damage = outcome
                for number, row, is_repaired in self.wanted.get(name, ()):
                    if self.verdicts.get((number, is_repaired)) != []:
                        verdict = _verdict(row, outcome, source, at, self.options)
                        self.verdicts[number, is_repaired] = verdict
        except ValueError as error:  # a Parquet file has no such column
            return InputError(str(error))
        return damage

    def _sources(self) -> Iterable[Source]:
        if self.is_parquet:
            return open_parquet(self.path, self.column)[0].sources(self.options)
        return in_archive(self.path, self.wanted, self.options)


def _check_files(rows: list[AnswerRow], options: Options) -> Iterator[Verdict]:
    solved = _solved(named_files([row.path for row in rows], options), options)
    return (_verdict(row, *each[1:], options) for row, each in zip(rows, solved, strict=True))


def _solved(
    sources: Iterable[Source], options: Options
) -> Iterator[tuple[str, Answer | InputError, Source, int]]:
    """Yield each input's name and outcome, and where its text is."""
    for chunk in solve_sources(sources, options):
        for name, outcome, at in zip(chunk.names(), chunk.outcomes(), chunk.rows, strict=True):
            yield name, outcome, chunk.source, at


def _verdict(
    row: AnswerRow, outcome: Answer | InputError, source: Source, at: int, options: Options
) -> Verdict:
    """Compare the outcome with the row. If that names another puzzle, the input is solved as it."""
    if row.puzzle and (isinstance(outcome, InputError) or outcome.puzzle != row.puzzle):
        try:
            outcome = solve(source.text_at(at), row.puzzle, engine=options.engine, threads=1)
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
