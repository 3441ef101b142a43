"""List the launches of a target that are worth trying, the likeliest first."""

import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals.child.inputs import LEVELS, NO_GUESS, USUAL_FILES
from fastaoc.rivals.discovery import filenames
from fastaoc.rivals.discovery.folders import FORMS
from fastaoc.rivals.discovery.overrides import Overrides
from fastaoc.rivals.discovery.targets import Target
from fastaoc.rivals.launch import ARGUMENT, FIXED_NAME, PROMPT, Form, Launch, Program, shown
from fastaoc.rivals.results import Kind
from fastaoc.rivals.running import projects
from fastaoc.rivals.running.building import Build, Builder, manifests_above
from fastaoc.rivals.running.commands import DAY, FILE, PART, YEAR
from fastaoc.rivals.running.functions import CALLEE
from fastaoc.rivals.running.languages import language_of, sources_of
from fastaoc.rivals.running.projects import text_of
from fastaoc.rivals.running.runner import hook_settings
from fastaoc.rivals.running.workspace import Workspace

ARGUMENTS = ((), (FILE,), (PART,), (FILE, PART), (PART, FILE), (DAY,), (DAY, PART), (YEAR, DAY))
NOTEBOOK = ("-m", "_fastaoc.notebook")
IMPORTED = re.compile(r"^\s*(?:from|import)\s+\.?(\w[\w.]*)", re.MULTILINE)
VOID_MAIN = re.compile(r"\bvoid\s+main\b")
INCLUDED_FILE = re.compile(r"include_(?:str|bytes)!|//go:embed")  # is read as the source is built
MOST_FOLDERS_SEARCHED = 3


class Planner:
    """Owns one target's mirror and build, which serve for every puzzle that it is tried on."""

    def __init__(self, target: Target, overrides: Overrides, workspace: Workspace) -> None:
        self.target, self.overrides, self.workspace = target, overrides, workspace
        self.mirror = workspace.new_mirror()
        self.here = Path.cwd().resolve()
        self.home = target.path.parent if target.path else self.here
        self.folder = self._working_folder()
        # Putting the input at a fixed name in the real folder would replace a file of the user's.
        self.in_place = target.in_place and not overrides.reads
        for folder in () if self.in_place else (self.home, self.folder):
            self.mirror.add_folder(folder)
        if target.path:
            self.mirror.add_file(target.path)

    def launches(self, puzzle: Puzzle) -> Iterator[Launch]:
        """Yield the launches. That of a function leaves open what it takes. Raises CannotRun."""
        raise NotImplementedError

    def is_asked_for(self, launch: Launch) -> bool:
        """Return False for calling the functions of a file that was named as a script."""
        return True

    def sources(self) -> list[Path]:
        """Return the user's files that make up the solver, as far as they are known."""
        return [self.target.path] if self.target.path else []

    def if_unread(self, puzzle: Puzzle) -> tuple[Kind, str]:
        """Return the kind of failure of a solver that has not read the input, and what to do."""
        fixed = "if it opens a file, name that with --reads and a relative path"
        return Kind.UNREAD, f"{fixed}; if it takes one, name it as in 'SOLVER --input {{}}'"

    def _folders(self) -> list[Path]:
        """Return the working folders to try. The user's own is one, once the mirror is wide."""
        if self.overrides.cwd or not self.mirror.is_wide:
            return [self.folder]
        self.mirror.add_folder(self.here)
        return list(dict.fromkeys([self.folder, self.here]))

    def _launch(self, program: Program) -> Launch:
        """Make a launch that has all that the user has said."""
        part, reads = self.target.part or self.overrides.part, self.overrides.reads
        paths = (filenames.joined(self.folder, reads),) if reads else ()
        launch = Launch(program, self.folder, self.in_place, (part,) if part else (1, 2))
        launch = replace(launch, reads=paths, served=self.overrides.served())
        return launch.with_settings(self.target.settings)

    def _levels(self, launch: Launch) -> Sequence[int]:
        """Return the levels of guessing to try. There is none if the user has named the way."""
        return LEVELS if launch.serves(FIXED_NAME) and not launch.reads else (NO_GUESS,)

    def _with_arguments(self, base: Launch, every_kind: bool = True) -> list[Launch]:
        """Vary the arguments. Standard input holds the input, or else the answer to a prompt."""
        choices: Sequence[tuple[str, ...]] = [()]
        if base.program.form not in (Form.COMMAND, Form.NOTEBOOK):
            usual = ARGUMENTS if every_kind else ARGUMENTS[:1]
            choices = [self.target.arguments] if self.target.arguments else usual
        if base.served:
            takes = PROMPT if PROMPT in base.served else ""
            fitting = [each for each in choices if (FILE in each) == (ARGUMENT in base.served)]
            return [replace(base, arguments=each, takes=takes) for each in fitting or choices]
        launches = [replace(base, arguments=each) for each in choices]
        if every_kind:
            launches.insert(2, replace(base, arguments=choices[0], takes=PROMPT))
        return launches

    def _working_folder(self) -> Path:
        """Choose the working folder. With `--reads` it is the user's own, or that of `--cwd`."""
        path = self.target.path
        if self.overrides.cwd:
            return Path(self.overrides.cwd).resolve()
        if not path or self.overrides.reads:
            return self.here
        packages = [manifest.parent for manifest in manifests_above(path)]
        folders = [*packages, self.home, self.here, *projects.folders_up(self.home)]
        return filenames.likeliest_folder(path, folders)


class Module(NamedTuple):
    name: str  # with dots
    top: Path  # the folder from which it is imported


class PythonPlanner(Planner):
    """Plans for a script, a notebook, a function or a shared library, which all need Python."""

    def launches(self, puzzle: Puzzle) -> Iterator[Launch]:
        may_have_functions = self.target.form == Form.SCRIPT and not self.overrides.run_as
        for python in self._interpreters():
            if not self._wants_functions:
                yield from self._as_program(python)
            if self._wants_functions or may_have_functions:
                yield from self._as_function(python)

    def is_asked_for(self, launch: Launch) -> bool:
        return self._wants_functions or not launch.program.is_called

    def sources(self) -> list[Path]:
        found, function = super().sources(), self.target.function
        if not found and isinstance(function, tuple):
            found = _modules([function[0]], [self.here, *map(Path, sys.path)])[:1]
        for path in found:  # which grows by the modules of its own folder that it imports
            names = IMPORTED.findall(text_of(path)) if path.suffix == ".py" else []
            found += [each for each in _modules(names, [path.parent]) if each not in found]
        return found

    @property
    def _wants_functions(self) -> bool:
        if self.target.form != Form.SCRIPT:
            return self.target.form != Form.NOTEBOOK
        return self.overrides.asks_for_functions()

    def _interpreters(self) -> list[str]:
        """Return the interpreters to try. A pickle and a library need none of the user's."""
        is_pickle = self.target.form == Form.FUNCTION and isinstance(self.target.function, bytes)
        if is_pickle and self.overrides.python:
            raise ValueError("python= needs the function's file; name it as 'file.py:function'")
        if is_pickle or self.target.form == Form.LIBRARY:
            return [sys.executable]
        return projects.interpreters(self.home, self.overrides.python)

    def _as_program(self, python: str) -> Iterator[Launch]:
        """Yield launches that take more and more of the files that it opens for the input."""
        script = self._launch(self._script(python))
        for folder in self._folders():
            for level in self._levels(script):
                base = replace(script, folder=folder, guess_level=level)
                yield from self._with_arguments(base, every_kind=level <= USUAL_FILES)

    def _script(self, python: str) -> Program:
        assert self.target.path
        path = str(self.mirror.path_of(self.target.path))
        if self.target.form == Form.NOTEBOOK:
            return self._program(Form.NOTEBOOK, python, *NOTEBOOK, path)
        if module := self._as_module():
            return self._program(Form.MODULE, python, "-m", module.name)
        return self._program(Form.SCRIPT, python, path)

    def _as_function(self, python: str) -> Iterator[Launch]:
        target, function = self.target, self.target.function
        form = Form.LIBRARY if target.form == Form.LIBRARY else Form.FUNCTION
        if target.path and form == Form.FUNCTION:
            module = self._as_module()
            place = module.name if module else str(self.mirror.path_of(target.path))
            function = place, function[1] if isinstance(function, tuple) else ""
        program = replace(self._program(form, python, *CALLEE), function=function)
        levels = self._levels(launch := self._launch(program))
        # Its module may read a small input as it is imported, and only its own example is kept.
        yield from (replace(launch, guess_level=level) for level in levels[1:] or levels)

    def _program(self, form: Form, python: str, *words: str) -> Program:
        """Make a program that can import from the top of its project, and from where we are."""
        above, module = projects.folders_up(self.home), self._as_module()
        folders = [module.top] if module else []
        folders += [self.folder, *above, *(folder / "src" for folder in above), self.here]
        # Libraries open a missing item of the import path as a zip, which looks like reading input.
        import_path = [str(self.mirror.path_of(folder)) for folder in folders if folder.is_dir()]
        if python == sys.executable and self.target.form == Form.FUNCTION:
            import_path += map(os.path.abspath, sys.path)
        settings = hook_settings(list(dict.fromkeys(import_path)))
        return Program(form, self.target.name, (python, *words), settings, shown(Path(python)))

    def _as_module(self) -> Module | None:
        """Return the script as a module, if it has relative imports or the user has said so."""
        path, run_as = self.target.path, self.overrides.run_as
        if not path or path.suffix != ".py" or run_as == Form.SCRIPT:
            return None
        top = projects.package_top(path)
        if not top and run_as == Form.MODULE:
            top = self.folder if path.is_relative_to(self.folder) else path.parent
        if not top:
            return None
        self.mirror.add_folder(top)
        return Module(".".join(path.relative_to(top).with_suffix("").parts), top)


def _modules(names: list[str], folders: list[Path]) -> list[Path]:
    files = (f"{name.replace('.', '/')}{end}.py" for name in names for end in ("", "/__init__"))
    paths = dict.fromkeys(folder / file for file in files for folder in folders)
    return list(filter(os.path.isfile, paths))


class ProgramPlanner(Planner):
    """What commands and source in other languages share. No hook shows what they open."""

    def if_unread(self, puzzle: Puzzle) -> tuple[Kind, str]:
        if not (names := filenames.absolute_names(self.sources(), puzzle)):
            return super().if_unread(puzzle)
        cause = f"it names {names[0]}, and we never replace a file at an absolute path"
        return Kind.CANNOT_RUN, f"{cause}; make it read stdin, or a relative name such as input.txt"

    def _with_names(
        self, base: Launch, sources: Sequence[Path], folders: Sequence[Path], puzzle: Puzzle
    ) -> Iterator[Launch]:
        """Put the input at every name that it may read. A run shows which of them it does."""
        if os.path.isabs(self.overrides.reads or ""):
            raise ValueError("--reads takes a relative path, as your own file must not be replaced")
        if base.in_place or NO_GUESS in self._levels(base):
            yield from self._with_arguments(base)
            return
        paths, tried = self._paths(sources, [base.folder, *folders], puzzle), set()
        for level in LEVELS:
            if (reads := filenames.usable(paths, level)) not in tried:
                tried.add(reads)
                launch = replace(base, reads=reads, guess_level=level)
                yield from self._with_arguments(launch, every_kind=level == USUAL_FILES)

    def _paths(self, sources: Sequence[Path], folders: list[Path], puzzle: Puzzle) -> list[Path]:
        folders = list(dict.fromkeys(folders))
        paths = filenames.paths_for(filenames.names_in_source(sources, puzzle), folders)
        if self.mirror.is_wide:
            paths += filenames.real_inputs_near(folders[:MOST_FOLDERS_SEARCHED], puzzle)
        for example in filter(os.path.isfile, paths):
            self.mirror.add_file(example)
        return paths


class CommandPlanner(ProgramPlanner):
    def launches(self, puzzle: Puzzle) -> Iterator[Launch]:
        first, *rest = words = self.target.arguments
        files = {word: Path(os.path.abspath(word)) for word in words if self._is_own_file(word)}
        for file in files.values():
            self.mirror.add_folder(file.parent)
            self.mirror.add_file(file)
        moved = {word: str(self.mirror.path_of(file)) for word, file in files.items()}
        if os.path.dirname(first):  # on Windows, a program in another folder needs its whole path
            first = moved.get(first, os.path.abspath(first))
        start = (first, *(moved.get(word, word) for word in rest))
        base = self._launch(Program(Form.COMMAND, self.target.name, start, hook_settings()))
        sources = list(files.values())
        yield from self._with_names(base, sources, [file.parent for file in sources], puzzle)

    def sources(self) -> list[Path]:
        words = self.target.arguments
        files = [Path(word).resolve() for word in words if os.path.isfile(word)]
        return files or [Path(found) for word in words[:1] if (found := shutil.which(word))]

    def _is_own_file(self, word: str) -> bool:
        """Tell a file that is run from the mirror. A link is not: a venv's python must stay put."""
        is_near = not os.path.isabs(word) or Path(word).suffix in FORMS
        return not self.in_place and is_near and os.path.isfile(word) and not os.path.islink(word)


class SourcePlanner(ProgramPlanner):
    _built: Build | None = None

    def launches(self, puzzle: Puzzle) -> Iterator[Launch]:
        source = self.target.path
        assert source
        build = self._built = self._built or self._build(source, puzzle)
        includes_input = any(INCLUDED_FILE.search(text_of(each)) for each in build.sources)
        program = Program(
            Form.SOURCE,
            self.target.name,
            build.words,
            tool=build.tool + (" for each input, which it includes" if includes_input else ""),
            ignores_status=source.suffix == ".c" and bool(VOID_MAIN.search(text_of(source))),
            build_seconds=build.seconds,
            rebuild=build.again if includes_input else None,
        )
        for folder in self._folders():
            base = replace(self._launch(program), folder=folder)
            yield from self._with_names(base, build.sources, build.folders, puzzle)

    def sources(self) -> list[Path]:
        return list(self._built.sources) if self._built else super().sources()

    def _build(self, source: Path, puzzle: Puzzle) -> Build:
        sources = sources_of(source, language_of(source))
        if any(INCLUDED_FILE.search(text_of(each)) for each in sources):  # which may be gone
            names = filenames.names_in_source(sources, puzzle)
            for path in filenames.usable(filenames.paths_for(names, [self.home]), USUAL_FILES):
                self.mirror.write(path, b"")
            self.mirror.keep()
        return Builder(self.workspace, self.mirror).build(source, self.overrides.build)


def planner_of(target: Target, overrides: Overrides, workspace: Workspace) -> Planner:
    kinds: dict[Form, type[Planner]] = {Form.COMMAND: CommandPlanner, Form.SOURCE: SourcePlanner}
    return kinds.get(target.form, PythonPlanner)(target, overrides, workspace)
