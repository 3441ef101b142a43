"""What the user named, going by the kind of file alone. Nothing is run here."""

import os
import re
import shutil
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from fastaoc.rivals.child.redirect import is_data_name
from fastaoc.rivals.commands import (
    InPlace,
    Solver,
    is_command,
    shell_operators_in,
    split_settings,
    words_of,
)
from fastaoc.rivals.failures import CannotRun
from fastaoc.rivals.filenames import text_of
from fastaoc.rivals.invocation import Form, shown
from fastaoc.rivals.languages import LANGUAGES
from fastaoc.rivals.mirror import BULKY

DOTTED = r"[^\W\d][\w.]*"
FORMS = {".py": Form.SCRIPT, ".ipynb": Form.NOTEBOOK, **dict.fromkeys(LANGUAGES, Form.SOURCE)}
LIBRARY = re.compile(r"\.(so(\.\d+)*|dylib|dll)$", re.IGNORECASE)
PART_IN_NAME = re.compile(
    r"(?:part|pt|star|task|(?<![a-z])p)[ _-]?(?:(0?1|one|a)|0?2|two|b)(?![a-z\d])"
    r"|(?:^|\d\d?[_.-]|\d(?=[ab])|\d[_-])(?:(1|a)|2|b)$",
    re.IGNORECASE,
)
OTHER_LANGUAGES = re.compile(
    r"\.(clj|cs|exs?|go|hs|jl|kt|lua|ml|nim|php|pl|r|rb|scala|sh|swift|ts|zig)"
)
MAIN_NAMES = ("main", "__main__", "index", "solution", "solve", "solver", "run", "app")
NO_SOLVER = re.compile(r"^(__init__|conftest|setup|build)$|^tests?(_|$)|[._](test|spec)s?$|Tests?$")
SOURCE_FOLDERS = ("", "src", "src/bin", "src/main/java")
NO_SHELL = "no shell runs the command, so `{}` means nothing; put it in sh -c '...'"


class Target(NamedTuple):
    form: Form
    name: str
    path: Path | None = None
    arguments: tuple[str, ...] = ()  # of a command, all its words
    settings: tuple[tuple[str, str], ...] = ()
    function: bytes | tuple[str, str] = b""
    part: int | None = None  # if it is one of a pair
    in_place: bool = False
    advice: str = ""  # for when it does not start

    @property
    def hint(self) -> int | None:
        """The part that its name speaks of."""
        if self.form == Form.COMMAND or not self.path:
            names = [Path(word).stem for word in re.split(r"[\s:]", self.name)]
        else:
            function = self.function[1] if isinstance(self.function, tuple) else ""
            names = [self.path.parent.name, self.path.stem, function]
        return next(filter(None, map(part_in_name, reversed(names))), None)


def part_in_name(stem: str) -> int | None:
    found = list(PART_IN_NAME.finditer(stem))
    return (1 if found[0][1] or found[0][2] else 2) if len(found) == 1 else None


def targets_of(solver: Solver, run_as: str | None) -> list[Target]:
    """One, or one for each part. Raises ValueError if there is no such solver, or CannotRun."""
    if not isinstance(solver, str | os.PathLike):
        from fastaoc.rivals.pickling import pickle_function

        name = getattr(solver, "__name__", type(solver).__name__)
        return [Target(Form.FUNCTION, name, function=pickle_function(solver))]
    text, in_place = os.fspath(solver), isinstance(solver, InPlace)
    if in_place or run_as == Form.COMMAND:
        return [_command(text, in_place)]
    if os.path.isdir(text):
        return _in_folder(Path(text).resolve())
    return [_file(text) or _function(text) or _file_with_arguments(text) or _command(text, False)]


def is_solver_file(path: Path) -> bool:
    is_ours = path.suffix.lower() in FORMS or LIBRARY.search(path.name)
    return bool(is_ours) and not path.name.startswith(".") and not NO_SOLVER.search(path.stem)


def may_be_solver(path: Path) -> bool:
    """Also in a language that we do not build, so that it gets a verdict and is not passed over."""
    suffix = path.suffix.lower()
    is_code = suffix in FORMS or OTHER_LANGUAGES.fullmatch(suffix) or LIBRARY.search(path.name)
    return bool(is_code) and not path.name.startswith((".", "__init__."))


def may_hold_solver(folder: Path) -> bool:
    """Folders of inputs, of tools' files and of installed packages do not."""
    is_tools = (
        folder.name.startswith((".", "__"))
        or folder.name in BULKY
        or (folder / "pyvenv.cfg").exists()
    )
    files = (path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("."))
    first = list(islice(files, 1000))
    return not is_tools and not (first and all(is_data_name(str(path)) for path in first))


def _file(text: str) -> Target | None:
    path = Path(text)
    if not os.path.isfile(text):
        return None
    if not os.access(path, os.R_OK):
        raise CannotRun(f"cannot read {text}: permission denied")
    if LIBRARY.search(text):
        return _function(f"{text}:solve")
    form = FORMS.get(path.suffix.lower())
    return Target(form, text, path.resolve()) if form else None


def _function(text: str) -> Target | None:
    place, name = text.rsplit(":", 1) if re.search(rf".:{DOTTED}$", text) else (text, "")
    if os.path.isfile(place) and name:
        path = Path(place).resolve()
        if not LIBRARY.search(place) and path.suffix != ".py":
            raise CannotRun(
                f"{place} is neither Python nor a shared library; name it without :{name}"
            )
        form = Form.FUNCTION if path.suffix == ".py" else Form.LIBRARY
        return Target(form, text, path, function=(str(path), name))
    is_file_name = Path(place).suffix in FORMS or LIBRARY.search(place) or os.path.isfile(place)
    if re.fullmatch(DOTTED, place) and not is_file_name and (name or not is_command(text)):
        return Target(Form.FUNCTION, text, function=(place, name))
    return None


def _file_with_arguments(text: str) -> Target | None:
    """As in `day06.py --input {}`. A file that can be executed is a command, as in a shell."""
    settings, words = split_settings(words_of(text))
    if not words or is_command(text) or shell_operators_in(text) or not (target := _file(words[0])):
        return None
    return target._replace(arguments=tuple(words[1:]), settings=tuple(settings.items()))


def _command(text: str, in_place: bool) -> Target:
    settings, words = split_settings(words_of(text))
    operators = sorted(shell_operators_in(text), key=lambda operator: operator != "|")
    advice = NO_SHELL.format(operators[0]) if operators else ""
    if "|" in operators or (operators and not is_command(text)):
        raise CannotRun(advice)
    if not is_command(text):
        raise _why_no_command(text, words)
    return Target(
        Form.COMMAND,
        text,
        None,
        tuple(words),
        tuple(settings.items()),
        in_place=in_place,
        advice=advice,
    )


def _why_no_command(text: str, words: list[str]) -> Exception:
    if words and os.path.isfile(words[0]):
        if shutil.which(os.path.join(".", words[0])):
            return CannotRun(f"{words[0]} is not on the PATH; write ./{words[0]}")
        advice = f"make it executable, or name the command that runs it, as in 'ruby {words[0]}'"
        return CannotRun(
            f"{words[0]} is no program, and not in a language that fastaoc builds; {advice}"
        )
    if any(map(os.path.isfile, words[1:])):
        return CannotRun(f"{words[0]} is not on the PATH; install it, or give its whole path")
    return ValueError(f"found no script, function or program to run in {text!r}")


def _in_folder(folder: Path) -> list[Target]:
    """Its main file, or its only one, or one for each part."""
    files = programs_in(folder)
    mains = [path for path in files if path.stem.lower() in (*MAIN_NAMES, folder.name.lower())]
    by_part = {
        part: [path for path in files if part_in_name(path.stem) == part] for part in (1, 2, None)
    }
    firsts = by_part[1] or by_part[None]  # `day06.py` may go with `day06_part2.py`
    is_pair = len(firsts) == len(by_part[2]) == 1
    if len(files) == 1 or (len(mains) == 1 and not (is_pair and mains == firsts)):
        return [_found((mains or files)[0])]
    if is_pair:
        return [
            _found(path)._replace(part=part) for part, path in enumerate(firsts + by_part[2], 1)
        ]
    if not files:
        raise CannotRun(
            f"{shown(folder)} holds no solver in a language that fastaoc knows; name its command"
        )
    names = ", ".join(path.name for path in files[:4]) + ", ..." * (len(files) > 4)
    raise CannotRun(
        f"{shown(folder)} holds several solvers ({names}); name one, or check them all with --each"
    )


def programs_in(folder: Path) -> list[Path]:
    """Its solver files, without those that only serve another one."""
    files = [path for name in SOURCE_FOLDERS for path in sorted((folder / name).glob("*"))]
    files = _or_deeper(folder, [path for path in files if path.is_file() and is_solver_file(path)])
    return without_helpers(files)


def without_helpers(files: list[Path]) -> list[Path]:
    """A helper is imported by another of the files, or has no `main` where a program needs one."""
    texts = {path: text_of(path) for path in files}

    def is_program(path: Path) -> bool:
        language = LANGUAGES.get(path.suffix.lower())
        if language and language.main:
            return bool(re.search(language.main, texts[path]))
        name = re.escape(path.stem)
        use = rf"""^\s*(from|import)\s+\.?{name}\b|["']\./{name}(\.\w+)?["']"""
        is_used = any(re.search(use, texts[each], re.MULTILINE) for each in files if each != path)
        return not is_used or bool(part_in_name(path.stem))

    return list(filter(is_program, files))


def _or_deeper(folder: Path, files: list[Path]) -> list[Path]:
    """The solver may lie in a further folder, as it does in an unpacked archive."""
    inner = [
        p for p in folder.glob("*") if p.is_dir() and not p.is_symlink() and may_hold_solver(p)
    ]
    found = [] if files else list(filter(None, map(programs_in, inner)))
    return files or [path for paths in found for path in paths]


def _found(path: Path) -> Target:
    target = _file(shown(path))
    assert target
    return target
