"""How source in each language is built and started, and which other files it needs."""

import os
import platform
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from fastaoc.rivals.results import CannotRun
from fastaoc.rivals.running.projects import folders_up, text_of

NATIVE = " -march=native" if platform.machine().lower() in ("x86_64", "amd64") else ""
HEADER_FOLDERS = ("", "include", "src", "lib")


class Language(NamedTuple):
    """One row of the table. `building` fills in the blanks of its commands."""

    name: str
    tools: tuple[str, ...]  # the first that is installed is used; $NAME is an environment variable
    options: tuple[str, ...] = ()  # each is tried if those before it fail
    files: str = ""  # the rest of the build command
    start: str = "{program}"
    main: str = ""  # a pattern that only a whole program has
    uses: str = r"(?!)"  # a pattern for the name of another source file that it needs


C = Language(
    "C",
    tools=("$CC", "cc", "gcc", "clang"),
    options=(f"-O2{NATIVE}", f"-O2{NATIVE} -std=gnu11"),
    files="{sources} {includes} -o {program} -lm -pthread",
    main=r"\bmain\s*\(",
    uses=r'#\s*include\s*["<]([^">]+)',
)
CPP = C._replace(
    name="C++",
    tools=("$CXX", "c++", "g++", "clang++"),
    options=(f"-O2{NATIVE} -std=gnu++2b", f"-O2{NATIVE} -std=gnu++17"),
)
RUST = Language(
    "Rust",
    tools=("rustc",),
    options=tuple(f"-C opt-level=3 -C target-cpu=native --edition {n}" for n in (2021, 2024, 2015)),
    files="--crate-name solver {source} -o {program}",
    main=r"\bfn\s+main\b",
    uses=r"\bmod\s+(\w+);",
)
JAVA = Language(
    "Java",
    tools=("javac",),
    options=("-encoding UTF-8",),
    files="-sourcepath {classes} -d {output} {source}",
    start="java -Djava.io.tmpdir={output} -cp {classes} {class}",
    main=r"\bvoid\s+main\s*\(",
    uses=r"\b([A-Z]\w+)\b",
)
JAVASCRIPT = Language(
    "JavaScript",
    tools=("node",),
    start="{tool} {source}",
    uses=r"""["'](\.{1,2}/[^"']+)["']""",
)
TYPESCRIPT = JAVASCRIPT._replace(name="TypeScript", tools=("bun", "tsx", "ts-node", "node"))
RUBY = JAVASCRIPT._replace(name="Ruby", tools=("ruby",), uses=r"""require_relative\W+([\w./-]+)""")
GO = Language(
    "Go",
    tools=("go",),
    options=("build -o {program} {source}", "build -o {program} ."),  # the file, or its package
    main=r"\bfunc\s+main\b",
)
OTHER = Language("this language", tools=())  # for source that the user's own command builds
LANGUAGES = {
    ".go": GO,
    ".rb": RUBY,
    ".ts": TYPESCRIPT,
    ".c": C,
    ".rs": RUST,
    ".java": JAVA,
    **dict.fromkeys((".cpp", ".cc", ".cxx", ".c++"), CPP),
    **dict.fromkeys((".js", ".mjs", ".cjs"), JAVASCRIPT),
}


def language_of(source: Path) -> Language:
    return LANGUAGES.get(source.suffix.lower(), OTHER)


def find_tool(names: tuple[str, ...], language: Language) -> list[str]:
    for name in names:
        words = os.environ.get(name[1:], "").split() if name.startswith("$") else [name]
        if words and (program := shutil.which(words[0])):
            return [os.path.abspath(program), *words[1:]]
    wanted = " or ".join(name for name in names if not name.startswith("$"))
    raise CannotRun(f"{language.name} needs {wanted}, which is not on the PATH; install it")


def sources_of(source: Path, language: Language) -> list[Path]:
    """Return the source and the project's files that it needs, directly or not."""
    found = [source]
    for current in found:
        found += [x for x in dict.fromkeys(_used_by(current, source, language)) if x not in found]
    return found


def _used_by(current: Path, source: Path, language: Language) -> Iterator[Path]:
    """Yield the files that `current` names, and with a header the file of its functions."""
    is_c, folders = language in (C, CPP), [current.parent]
    if is_c:
        folders += [top / name for top in folders_up(source.parent) for name in HEADER_FOLDERS]
    for name in dict.fromkeys(re.findall(language.uses, text_of(current))):
        choices = (folder / f"{name}{end}" for folder in folders for end in ("", source.suffix))
        if not (used := next(filter(os.path.isfile, choices), None)):
            continue
        yield (used := Path(os.path.normpath(used)))
        bodies = (folder / f"{used.stem}{source.suffix}" for folder in (used.parent, *folders))
        body = next(filter(os.path.isfile, bodies), None) if is_c else None
        if body and not re.search(language.main, text_of(body)):
            yield body


def _java_package(source: Path) -> list[str]:
    found = re.search(r"^\s*package\s+([\w.]+)", text_of(source), re.MULTILINE)
    return found[1].split(".") if found else []


def java_folders(source: Path) -> list[Path]:
    """Return the class path: the top of the package, and Maven's resources beside that."""
    top = source.parents[min(len(_java_package(source)), len(source.parents) - 1)]
    return list(dict.fromkeys([top, source.parent, top.parent / "resources"]))
