"""Find the solvers in a folder: the one that it holds, or all those of a class."""

import os
import re
from itertools import islice
from pathlib import Path

from fastaoc.rivals.child.inputs import is_data_name
from fastaoc.rivals.launch import Form, shown
from fastaoc.rivals.results import CannotRun
from fastaoc.rivals.running.languages import LANGUAGES
from fastaoc.rivals.running.mirror import BULKY
from fastaoc.rivals.running.projects import text_of

FORMS = {".py": Form.SCRIPT, ".ipynb": Form.NOTEBOOK, **dict.fromkeys(LANGUAGES, Form.SOURCE)}
LIBRARY = re.compile(r"\.(so(\.\d+)*|dylib|dll)$", re.IGNORECASE)
OTHER_LANGUAGES = re.compile(r"\.(clj|cs|exs?|hs|jl|kt|lua|ml|nim|php|pl|r|scala|sh|swift|zig)")
PART_IN_NAME = re.compile(
    r"(?:part|pt|star|task|(?<![a-z])p)[ _-]?(?:(0?1|one|a)|0?2|two|b)(?![a-z\d])"
    r"|(?:^|\d\d?[_.-]|\d(?=[ab])|\d[_-])(?:(1|a)|2|b)$",
    re.IGNORECASE,
)
MAIN_NAMES = ("main", "__main__", "index", "solution", "solve", "solver", "run", "app")
NO_SOLVER = re.compile(r"^(__init__|conftest|setup|build)$|^tests?(_|$)|[._](test|spec)s?$|Tests?$")
SOURCE_FOLDERS = ("", "src", "src/bin", "src/main/java")


def part_in_name(stem: str) -> int | None:
    """Return the one part that a name such as `day6_part2` speaks of."""
    found = list(PART_IN_NAME.finditer(stem))
    return (1 if found[0][1] or found[0][2] else 2) if len(found) == 1 else None


def solvers_in(folder: str | os.PathLike[str]) -> list[Path]:
    """List each solver file and each subfolder. Raises ValueError if there is none."""
    if not os.path.isdir(folder):
        raise ValueError(f"{os.fspath(folder)} is no folder")
    entries = sorted(Path(folder).iterdir())
    files = [path for path in entries if path.is_file() and _may_be_solver(path)]
    # Source without a `main` is kept, since that may be its author's mistake.
    scripts = {path for path in files if path.suffix in (".py", ".js", ".ts", ".rb")}
    solver_files = {*_without_helpers(files), *(set(files) - scripts)}
    found = [path for path in entries if path in solver_files or _may_hold_solver(path)]
    if not found:
        raise ValueError(f"found no solver in {os.fspath(folder)}")
    return found


def one_solver_in(folder: Path) -> dict[int | None, Path]:
    """Find its main file or its only one, under None, or else a file for each part."""
    files = _programs_in(folder)
    mains = [path for path in files if path.stem.lower() in (*MAIN_NAMES, folder.name.lower())]
    by_part = {part: [x for x in files if part_in_name(x.stem) == part] for part in (1, 2, None)}
    firsts = by_part[1] or by_part[None]  # `day06.py` may go with `day06_part2.py`
    is_pair = len(firsts) == len(by_part[2]) == 1
    if len(files) == 1 or (len(mains) == 1 and not (is_pair and mains == firsts)):
        return {None: (mains or files)[0]}
    if is_pair:
        return {1: firsts[0], 2: by_part[2][0]}
    names = ", ".join(path.name for path in files[:4]) + (", ..." if files[4:] else "")
    several = f"several solvers ({names}); name one, or check them all with --each"
    none = "no solver in a language that fastaoc knows; name its command"
    raise CannotRun(f"{shown(folder)} holds {several if files else none}")


def _programs_in(folder: Path) -> list[Path]:
    """List its solver files. Without any, look deeper, as an unpacked archive needs."""
    paths = [path for name in SOURCE_FOLDERS for path in sorted((folder / name).glob("*"))]
    files = [path for path in paths if path.is_file() and _can_be_run(path)]
    if not files:
        inner = (p for p in folder.glob("*") if not p.is_symlink() and _may_hold_solver(p))
        files = [path for each in inner for path in _programs_in(each)]
    return _without_helpers(files)


def _can_be_run(path: Path) -> bool:
    is_ours = _may_be_solver(path) and not OTHER_LANGUAGES.fullmatch(path.suffix.lower())
    return is_ours and not NO_SOLVER.search(path.stem)


def _may_be_solver(path: Path) -> bool:
    """Tell source code, even in a language that we do not build, so that it gets a verdict."""
    suffix = path.suffix.lower()
    is_code = suffix in FORMS or OTHER_LANGUAGES.fullmatch(suffix) or LIBRARY.search(path.name)
    return bool(is_code) and not path.name.startswith((".", "__init__."))


def _may_hold_solver(path: Path) -> bool:
    """Return whether it is a folder, and not one of inputs, of tools' files or of packages."""
    is_tools = path.name.startswith((".", "__")) or path.name in BULKY
    if not path.is_dir() or is_tools or (path / "pyvenv.cfg").exists():
        return False
    files = (each for each in path.rglob("*") if each.is_file() and not each.name.startswith("."))
    first = list(islice(files, 1000))
    return not (first and all(is_data_name(str(each)) for each in first))


def _without_helpers(files: list[Path]) -> list[Path]:
    """Drop the files that another one imports, or that lack the `main` that a program needs."""
    texts = {path: text_of(path) for path in files}

    def is_program(path: Path) -> bool:
        language = LANGUAGES.get(path.suffix.lower())
        if language and language.main:
            return bool(re.search(language.main, texts[path]))
        name = re.escape(path.stem)
        use = rf"""^\s*(from|import|require_relative)\s+["'.]?{name}\b|["']\./{name}(\.\w+)?["']"""
        is_used = any(re.search(use, texts[each], re.MULTILINE) for each in files if each != path)
        return not is_used or bool(part_in_name(path.stem))

    return list(filter(is_program, files))
