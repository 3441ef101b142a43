"""The formats of `fastaoc solve`. Each turns one outcome at a time into text."""

import os

from fastaoc.cli.terminal import printable
from fastaoc.files.folders import Found
from fastaoc.model import Answer, InputError

BOTH_PARTS = ("part1", "part2")
MOST_NAME_WIDTH = 60
MEMBER_NAME_WIDTH = 30  # a guess, since an archive is opened only when its turn comes


class Rows:
    """The bare number of one part, which is also the base of the other formats."""

    def __init__(self, parts: tuple[str, ...]) -> None:
        self.parts = parts

    def head(self) -> str:
        return ""

    def row(self, name: str, outcome: Answer | InputError) -> str:
        number = getattr(outcome, self.parts[0], None)
        return "" if number is None else f"{number}\n"

    def foot(self) -> str:
        return ""


class Table(Rows):
    """Errors go to stderr only. The head waits for the first row, so that it never stands alone."""

    def __init__(self, parts: tuple[str, ...], files: list[Found]) -> None:
        super().__init__(parts)
        widths = [len(found.name) + MEMBER_NAME_WIDTH * found.is_archive for found in files]
        self.width = min(max([len("file"), *widths]), MOST_NAME_WIDTH)
        self.unwritten_head = self._line(
            "file", "puzzle", [f"part {part[-1]}" for part in parts], ""
        )

    def row(self, name: str, outcome: Answer | InputError) -> str:
        if isinstance(outcome, InputError):
            return ""
        head, self.unwritten_head = self.unwritten_head, ""
        numbers = [getattr(outcome, part) for part in self.parts]
        cells = ["-" if number is None else str(number) for number in numbers]
        return head + self._line(printable(name), outcome.puzzle, cells, "; ".join(outcome.notes))

    def _line(self, name: str, puzzle: str, cells: list[str], notes: str) -> str:
        numbers = " ".join([cell.rjust(8) for cell in cells])
        return f"{name:{self.width}}  {puzzle:7} {numbers}  {notes}".rstrip() + "\n"


class JsonLines(Rows):
    def __init__(self, parts: tuple[str, ...]) -> None:
        import json

        super().__init__(parts)
        self.dumps = json.dumps

    def row(self, name: str, outcome: Answer | InputError) -> str:
        if isinstance(outcome, InputError):
            return self.dumps({"file": name, "error": outcome.detail}) + "\n"
        fields = {field: getattr(outcome, field) for field in ("puzzle", *self.parts, "notes")}
        return self.dumps({"file": name, **fields}) + "\n"


class Json(JsonLines):
    separator = ""

    def head(self) -> str:
        return "["

    def row(self, name: str, outcome: Answer | InputError) -> str:
        separator, self.separator = self.separator, ","
        return f"{separator}\n  {super().row(name, outcome).rstrip()}"

    def foot(self) -> str:
        return "\n]\n"


class Csv(Rows):
    """With a `folder`, files are named relative to it, which is how `check` looks for them."""

    def __init__(self, parts: tuple[str, ...], folder: str | None, *, on_terminal: bool) -> None:
        from fastaoc.files import answers_csv

        super().__init__(parts)
        self.format, self.folder, self.on_terminal = answers_csv, folder, on_terminal
        self.relative_folders: dict[str, str] = {}

    def head(self) -> str:
        return self.format.line(["file", "puzzle", *self.parts, "notes", "error"])

    def row(self, name: str, outcome: Answer | InputError) -> str:
        name = printable(name) if self.on_terminal else self._relative(name)
        if isinstance(outcome, InputError):
            cells = ["", *("" for _ in self.parts), "", outcome.detail]
        else:
            numbers = [getattr(outcome, part) for part in self.parts]
            cells = [outcome.puzzle, *numbers, "; ".join(outcome.notes), ""]
        return self.format.line([self.format.as_text(name), *cells])

    def _relative(self, name: str) -> str:
        if self.folder is None or name == "-":
            return name
        folder, file = os.path.split(name)
        if folder not in self.relative_folders:
            self.relative_folders[folder] = self.format.relative_folder(folder, self.folder)
        return self.relative_folders[folder] + file
