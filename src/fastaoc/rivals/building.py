"""Run the user's toolchain on the copy in the mirror. Nothing is built in the user's own folder."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from fastaoc.rivals import languages
from fastaoc.rivals.commands import filled, words_of
from fastaoc.rivals.failures import LONGEST_LINE, CannotRun
from fastaoc.rivals.filenames import text_of
from fastaoc.rivals.languages import CPP, JAVA, LANGUAGES, C, Language, find_tool
from fastaoc.rivals.mirror import Mirror
from fastaoc.rivals.projects import folders_up
from fastaoc.rivals.workspace import Workspace

BUILD_SECONDS = 600
FIRST_LINES = 12  # of a build's errors
FIRST_ERROR = re.compile(r"error|undefined reference", re.IGNORECASE)
EXECUTABLE_SUFFIX = ".exe" if sys.platform == "win32" else ""

Blanks = dict[str, list[str]]  # a blank that is a whole word may stand for several


class Build(NamedTuple):
    words: tuple[str, ...]  # that start the program
    tool: str  # for the report
    sources: tuple[Path, ...]  # the user's own
    folders: tuple[Path, ...]  # where it may look for files, besides its working folder
    again: Callable[[], object] | None = None  # builds it once more
    seconds: float | None = None  # that it took


class Builder:
    def __init__(self, workspace: Workspace, mirror: Mirror) -> None:
        self.workspace, self.mirror, self.output = workspace, mirror, workspace.new_folder()
        self.last_seconds = 0.0  # that the last tool ran

    def run(self, words: Sequence[str], folder: Path) -> str:
        """What the tool printed. Raises CannotRun with its first errors."""
        with open(os.devnull, "rb") as nothing:
            process = self.workspace.start(words, self.mirror.path_of(folder), {}, nothing.fileno())
        self.last_seconds = process.finish(BUILD_SECONDS)
        if not process.status:
            return process.stdout.text()
        lines = self.mirror.with_original_paths(process.stderr.text()).splitlines()
        first = next((n for n, line in enumerate(lines) if FIRST_ERROR.search(line)), 0)
        errors = "\n".join(line[:LONGEST_LINE] for line in lines[first : first + FIRST_LINES])
        advice = "mend that, or give the command that builds it with --build"
        raise CannotRun(f"{errors}\n{Path(words[0]).stem} could not build it; {advice}")

    def build(self, source: Path, command: str | None) -> Build:
        """`command` is the user's own, with the blanks {source} and {program}."""
        language = languages.language_of(source)
        sources = tuple(languages.sources_of(source, language))
        self._copy_in(sources, language)
        tool = find_tool(tuple(words_of(command)[:1]) if command else language.tools, language)
        blanks, name = self._blanks(sources) | {"{tool}": tool}, Path(tool[0]).stem
        start = _expand(language.start, blanks)
        if not os.path.isabs(start[0]):
            start[:1] = find_tool((start[0],), language)
        folders = languages.java_folders(source) if language is JAVA else [source.parent]
        build = Build(tuple(start), f"with {name}", sources, tuple(folders))
        usual = {f"{name} {each}": f"{{tool}} {each} {language.files}" for each in language.options}
        return self._first_that_builds(build, {command: command} if command else usual, blanks)

    def _first_that_builds(self, build: Build, commands: dict[str, str], blanks: Blanks) -> Build:
        """The commands are by how they are shown. If all fail, the first one's errors count."""
        errors = []
        for shown, command in commands.items():
            again = partial(self.run, _expand(command, blanks), build.sources[0].parent)
            try:
                again()
            except CannotRun as error:
                errors.append(error)
            else:
                return build._replace(
                    tool=f"built with {shown}", again=again, seconds=self.last_seconds
                )
        if errors:
            raise errors[0]
        return build

    def _copy_in(self, sources: Sequence[Path], language: Language) -> None:
        """A C file may be made a script by a first line, which compilers reject."""
        for each in sources:
            self.mirror.add_file(each)
        if language in (C, CPP) and (text := sources[0].read_bytes()).startswith(b"#!"):
            self.mirror.write(sources[0], b"//" + text)

    def _blanks(self, sources: Sequence[Path]) -> Blanks:
        def copies(*paths: Path) -> list[str]:
            return [str(self.mirror.path_of(path)) for path in dict.fromkeys(paths)]

        source = sources[0]
        included = {
            Path(name).name for each in sources for name in re.findall(C.uses, text_of(each))
        }
        bodies = [
            each for each in sources if each.suffix in LANGUAGES and each.name not in included
        ]
        headers = copies(*(each.parent for each in sources), *folders_up(source.parent))
        classes = [str(self.output), *copies(*languages.java_folders(source))]
        return {
            "{source}": copies(source),
            "{sources}": copies(source, *bodies),
            "{includes}": [word for folder in headers for word in ("-idirafter", folder)],
            "{program}": [str(self.output / f"solver{EXECUTABLE_SUFFIX}")],
            "{output}": [str(self.output)],
            "{classes}": [os.pathsep.join(classes)],
            "{class}": [languages.java_class(source)],
        }


def _expand(command: str, blanks: Blanks) -> list[str]:
    single = {blank: words[0] for blank, words in blanks.items()}
    return [each for word in words_of(command) for each in blanks.get(word, [filled(word, single)])]
