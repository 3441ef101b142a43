"""The ways of running a command, or source in another language. No hook shows what these open."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals import cargo, filenames
from fastaoc.rivals.building import Build, Builder
from fastaoc.rivals.child.redirect import EXAMPLES_TOO, SMALL_FILES, USUAL_FILES
from fastaoc.rivals.detect import FORMS
from fastaoc.rivals.failures import CannotRun
from fastaoc.rivals.invocation import Form, Invocation
from fastaoc.rivals.languages import language_of, sources_of
from fastaoc.rivals.ways import Way, Ways, hook_settings

VOID_MAIN = re.compile(r"\bvoid\s+main\b")
INCLUDED_FILE = re.compile(r"include_(?:str|bytes)!")  # Rust's way to read a file as it compiles
MOST_FOLDERS_SEARCHED = 3


class ProgramWays(Ways):
    def with_names(
        self, base: Invocation, sources: Sequence[Path], folders: Sequence[Path], puzzle: Puzzle
    ) -> Iterator[Way]:
        """The input is put at every name that it may read. A run shows which of them it does."""
        if os.path.isabs(self.overrides.reads or ""):
            raise ValueError("--reads takes a relative path, as your own file must not be replaced")
        if base.reads or base.in_place:
            yield from self.with_arguments(base)
        if base.in_place:
            return
        paths, tried = self._paths(sources, [base.folder, *folders], puzzle), set()
        for level in (USUAL_FILES, SMALL_FILES, EXAMPLES_TOO):
            if (reads := filenames.usable(paths, level)) not in tried:
                tried.add(reads)
                invocation = replace(base, reads=reads, guessing=level)
                yield from self.with_arguments(invocation, every_kind=level == USUAL_FILES)

    def _paths(self, sources: Sequence[Path], folders: list[Path], puzzle: Puzzle) -> list[Path]:
        folders = list(dict.fromkeys(folders))
        paths = filenames.paths_for(filenames.names_in_source(sources, puzzle), folders)
        if self.mirror.is_wide:
            paths += filenames.real_inputs_near(folders[:MOST_FOLDERS_SEARCHED], puzzle)
        for example in filter(os.path.isfile, paths):
            self.mirror.add_file(example)
        return paths


class CommandWays(ProgramWays):
    def all(self, puzzle: Puzzle) -> Iterator[Way]:
        words = self.target.arguments
        files = {word: Path(os.path.abspath(word)) for word in words if self._is_own_file(word)}
        for file in files.values():
            self.mirror.add_folder(file.parent)
            self.mirror.add_file(file)
        moved = {word: str(self.mirror.path_of(file)) for word, file in files.items()}
        # A program in another folder than ours needs its whole path on Windows.
        program = os.path.abspath(words[0]) if os.path.dirname(words[0]) else words[0]
        program = moved.get(words[0], program) if os.path.dirname(words[0]) else program
        base = self.base(
            Form.COMMAND, [program, *(moved.get(w, w) for w in words[1:])], "", hook_settings()
        )
        sources = list(files.values())
        yield from self.with_names(base, sources, [file.parent for file in sources], puzzle)

    def sources(self) -> list[Path]:
        """Any file that it names, or else the program on the PATH."""
        words = self.target.arguments
        files = [Path(word).resolve() for word in words if os.path.isfile(word)]
        return files or [Path(found) for word in words[:1] if (found := shutil.which(word))]

    def _is_own_file(self, word: str) -> bool:
        """Such a file is run from the mirror. A link is not, as a venv's python needs its place."""
        is_near = not os.path.isabs(word) or Path(word).suffix in FORMS
        return not self.in_place and is_near and os.path.isfile(word) and not os.path.islink(word)


class SourceWays(ProgramWays):
    _built: Build | None = None

    def all(self, puzzle: Puzzle) -> Iterator[Way]:
        source = self.target.path
        assert source
        build = self._built = self._built or self._build(source, puzzle)
        tool = build.tool
        if any(INCLUDED_FILE.search(filenames.text_of(each)) for each in build.sources):
            self.rebuild, tool = build.again, f"{tool} for each input, which it includes"
        is_void = source.suffix == ".c" and bool(VOID_MAIN.search(filenames.text_of(source)))
        base = self.base(Form.SOURCE, build.words, tool, {})
        base = replace(base, ignores_status=is_void, build_seconds=build.seconds)
        for folder in self.folders():
            yield from self.with_names(
                replace(base, folder=folder), build.sources, build.folders, puzzle
            )

    def sources(self) -> list[Path]:
        return list(self._built.sources) if self._built else super().sources()

    def _build(self, source: Path, puzzle: Puzzle) -> Build:
        builder = Builder(self.workspace, self.mirror)
        if source.suffix != ".rs":
            return builder.build(source, self.overrides.build)
        names = filenames.names_in_source(sources_of(source, language_of(source)), puzzle)
        for path in filenames.usable(filenames.paths_for(names, [self.home]), USUAL_FILES):
            self.mirror.write(path, b"")  # so that it builds although the file it includes is gone
        if self.overrides.build or not cargo.manifests_above(source):
            return builder.build(source, self.overrides.build)
        try:
            return cargo.build_with_cargo(builder, source)
        except CannotRun as error:
            try:  # the file may build by itself, where the whole project does not
                return builder.build(source, None)
            except CannotRun:
                raise error from None
