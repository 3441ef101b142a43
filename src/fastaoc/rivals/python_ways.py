"""The ways of running a script, a notebook, a function or a shared library: all need a Python."""

import os
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals import projects
from fastaoc.rivals.child.redirect import EXAMPLES_TOO, NO_GUESS, SMALL_FILES, USUAL_FILES
from fastaoc.rivals.filenames import text_of
from fastaoc.rivals.invocation import TAKEN_BY_PROGRAMS, Form, Invocation, shown
from fastaoc.rivals.ways import Way, Ways, hook_settings

CALLEE, CELLS = ("-m", "_fastaoc.callee"), ("-m", "_fastaoc.cells")
IMPORTED = re.compile(r"^\s*(?:from|import)\s+\.?(\w[\w.]*)", re.MULTILINE)


class Module(NamedTuple):
    name: str  # with dots
    top: Path  # the folder from which it is imported


class PythonWays(Ways):
    def all(self, puzzle: Puzzle) -> Iterator[Way]:
        form, overrides = self.target.form, self.overrides
        takes_argument = overrides.takes not in (None, *TAKEN_BY_PROGRAMS)
        wants_functions = form == Form.SCRIPT and (
            overrides.run_as == Form.FUNCTION or takes_argument
        )
        for python in self._interpreters():
            if wants_functions or form in (Form.FUNCTION, Form.LIBRARY):
                yield Way(self._function(python))
                continue
            yield from self._as_program(python)
            if form == Form.SCRIPT and not overrides.run_as:
                yield Way(self._function(python), is_asked_for=False)

    def sources(self) -> list[Path]:
        """With the modules of its own folder that it imports."""
        found, function = super().sources(), self.target.function
        if not found and isinstance(function, tuple):
            found = _modules([function[0]], [self.here, *map(Path, sys.path)])[:1]
        for path in found:
            names = IMPORTED.findall(text_of(path)) if path.suffix == ".py" else []
            found += [each for each in _modules(names, [path.parent]) if each not in found]
        return found

    def _interpreters(self) -> list[str]:
        """A pickle and a library need no interpreter of the user's."""
        is_pickle = self.target.form == Form.FUNCTION and isinstance(self.target.function, bytes)
        if is_pickle and self.overrides.python:
            raise ValueError("python= needs the function's file; name it as 'file.py:function'")
        if is_pickle or self.target.form == Form.LIBRARY:
            return [sys.executable]
        return projects.interpreters(self.home, self.overrides.python)

    def _as_program(self, python: str) -> Iterator[Way]:
        """More and more of the files that it opens are taken for the input."""
        script = self._script(python)
        levels = (NO_GUESS, USUAL_FILES, SMALL_FILES, EXAMPLES_TOO)[0 if script.reads else 1 :]
        for folder in self.folders():
            for level in levels:
                base = replace(script, folder=folder, guessing=level)
                yield from self.with_arguments(base, every_kind=level <= USUAL_FILES)

    def _script(self, python: str) -> Invocation:
        assert self.target.path
        path = str(self.mirror.path_of(self.target.path))
        if self.target.form == Form.NOTEBOOK:
            return self._invocation(Form.NOTEBOOK, python, *CELLS, path)
        if module := self._as_module():
            return self._invocation(Form.MODULE, python, "-m", module.name)
        return self._invocation(Form.SCRIPT, python, path)

    def _function(self, python: str) -> Invocation:
        target, function = self.target, self.target.function
        if target.form == Form.LIBRARY:
            return replace(self._invocation(Form.LIBRARY, python, *CALLEE), function=function)
        if target.path:
            module = self._as_module()
            place = module.name if module else str(self.mirror.path_of(target.path))
            function = place, function[1] if isinstance(function, tuple) else ""
        invocation = self._invocation(Form.FUNCTION, python, *CALLEE)
        return replace(invocation, function=function, guessing=SMALL_FILES)

    def _invocation(self, form: Form, python: str, *words: str) -> Invocation:
        """A solver may import its helpers from the top of its project, or from where we are."""
        above, module = projects.folders_up(self.home), self._as_module()
        folders = [module.top] if module else []
        folders += [self.folder, *above, *(folder / "src" for folder in above), self.here]
        # Libraries open a missing item of the import path as a zip, which looks like reading input.
        import_path = [str(self.mirror.path_of(folder)) for folder in folders if folder.is_dir()]
        if python == sys.executable and self.target.form == Form.FUNCTION:
            import_path += map(os.path.abspath, sys.path)
        settings = hook_settings(list(dict.fromkeys(import_path)))
        return self.base(form, [python, *words], shown(Path(python)), settings)

    def _as_module(self) -> Module | None:
        """If it has relative imports, or if the user has said so."""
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
