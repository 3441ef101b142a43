"""Run the user's toolchain on the copy in the mirror. Nothing is built in the user's own folder."""

import json
import os
import re
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from fastaoc.rivals.limits import Limits
from fastaoc.rivals.results import LONGEST_LINE, CannotRun
from fastaoc.rivals.running import languages
from fastaoc.rivals.running.commands import filled, words_of
from fastaoc.rivals.running.languages import JAVA, LANGUAGES, RUST, C, find_tool
from fastaoc.rivals.running.mirror import Mirror
from fastaoc.rivals.running.projects import folders_up, text_of
from fastaoc.rivals.running.workspace import Workspace

MANIFEST = "Cargo.toml"
SHARED_RUST_FILES = ("src/lib.rs", "src/util.rs", "src/utils.rs")  # which may hold the input's name
FIRST_LINES = 12  # of a build's errors
FIRST_ERROR = re.compile(r"error|undefined reference", re.IGNORECASE)
JAVAP_MAIN = r"[^{]*?\b(?:class|interface) ([\w.$]+)[^}]* void main\("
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

    def _run(self, words: Sequence[str], folder: Path) -> str:
        """Run a tool, and return what it printed. Raises CannotRun with its first errors."""
        with open(os.devnull, "rb") as nothing:
            process = self.workspace.start(words, self.mirror.path_of(folder), {}, nothing.fileno())
        self.last_seconds = process.finish(Limits.BUILD)
        self.mirror.keep()  # for what it has built beside the source
        if not process.status:
            return process.stdout.text()
        said = self.mirror.with_original_paths(process.stderr.text())
        lines = list(filter(str.strip, said.splitlines()))
        first = next((n for n, line in enumerate(lines) if FIRST_ERROR.search(line)), 0)
        errors = "\n".join(line[:LONGEST_LINE] for line in lines[first : first + FIRST_LINES])
        advice = "mend that, or give the command that builds it with --build"
        raise CannotRun(f"{errors}\n{Path(words[0]).stem} could not build it; {advice}")

    def build(self, source: Path, command: str | None) -> Build:
        """Build the source. `command` is the user's own, with the blanks {source} and {program}."""
        if command or not manifests_above(source):
            return self._build_alone(source, command)
        try:
            return self._build_with_cargo(source)
        except CannotRun as error:
            try:  # the file may build by itself, where the whole project does not
                return self._build_alone(source, None)
            except CannotRun:
                raise error from None

    def _build_with_cargo(self, source: Path) -> Build:
        manifests, cargo = manifests_above(source), find_tool(("cargo",), RUST)
        package, mirror = manifests[0].parent, self.mirror
        for manifest in manifests:
            mirror.add_folder(manifest.parent)
        listed = self._run([*cargo, "metadata", "--no-deps", "--format-version=1"], package)
        manifest, packages = mirror.path_of(manifests[0]), json.loads(listed)["packages"]
        own = (each for each in packages if Path(each["manifest_path"]) == manifest)
        target = _cargo_target_of(mirror.path_of(source), [t for p in own for t in p["targets"]])
        choice = ["--example" if "example" in target["kind"] else "--bin", target["name"]]
        words = [*cargo, "build", "--release", *choice, "--target-dir", str(self.output)]
        again = partial(self._run, [*words, "--message-format=json-render-diagnostics"], package)
        messages = [json.loads(line) for line in again().splitlines() if line.startswith("{")]
        program = [each["executable"] for each in messages if each.get("executable")][-1]
        main = mirror.original_of(Path(target["src_path"]))
        shared = filter(os.path.isfile, (package / name for name in SHARED_RUST_FILES))
        sources = tuple(dict.fromkeys([*languages.sources_of(source, RUST), main, *shared]))
        tool = f"built with cargo build --release {' '.join(choice)}"
        return Build((program,), tool, sources, (source.parent, package), again, self.last_seconds)

    def _build_alone(self, source: Path, command: str | None) -> Build:
        language = languages.language_of(source)
        sources = tuple(languages.sources_of(source, language))
        for each in sources:
            self.mirror.add_file(each)
        blanks, makes_program = self._blanks(sources), "{program}" in (command or "")
        if not makes_program and not language.tools:
            raise CannotRun("--build must write {program}; or name the command that runs the file")
        folders = languages.java_folders(source) if language is JAVA else [source.parent]
        build = Build((), "", sources, tuple(folders))
        if not command or not (makes_program or language.options):
            blanks["{tool}"] = find_tool(language.tools, language)
            build = build._replace(tool=f"with {(name := Path(blanks['{tool}'][0]).stem)}")
        if command:
            find_tool(tuple(words_of(command)[:1]), language)
            build = self._first_that_builds(build, {command: command}, blanks)
        elif language.options:
            usual = {f"{name} {x}": f"{{tool}} {x} {language.files}" for x in language.options}
            build = self._first_that_builds(build, usual, blanks)
        if language is JAVA and not makes_program:
            blanks["{class}"] = [self._java_class(source)]
        start = _expand("{program}" if makes_program else language.start, blanks)
        first = start[:1] if os.path.isabs(start[0]) else find_tool((start[0],), language)
        return build._replace(words=(*first, *start[1:]))

    def _first_that_builds(self, build: Build, commands: dict[str, str], blanks: Blanks) -> Build:
        """Try the commands, which are keyed by how they are shown. The first one's errors count."""
        errors = []
        for shown, command in commands.items():
            again = partial(self._run, _expand(command, blanks), build.sources[0].parent)
            try:
                again()
            except CannotRun as error:
                errors.append(error)
            else:
                tool = f"built with {shown}"
                return build._replace(tool=tool, again=again, seconds=self.last_seconds)
        raise errors[0]

    def _java_class(self, source: Path) -> str:
        """Ask javap which class of the source has `main`."""
        beside = self.mirror.path_of(source.parent).glob("*.class")
        classes = [*self.output.rglob("*.class"), *beside]
        listed = self._run([*find_tool(("javap",), JAVA), "-p", *map(str, classes)], source.parent)
        for shown in listed.split(f'Compiled from "{source.name}"')[1:]:
            if found := re.match(JAVAP_MAIN, shown):
                return found[1]
        raise CannotRun(f"no class in {source.name} has `main`; add one, or name another file")

    def _blanks(self, sources: Sequence[Path]) -> Blanks:
        def copies(*paths: Path) -> list[str]:
            return [str(self.mirror.path_of(path)) for path in dict.fromkeys(paths)]

        source = sources[0]
        included = {Path(name).name for x in sources for name in re.findall(C.uses, text_of(x))}
        bodies = [x for x in sources if x.suffix in LANGUAGES and x.name not in included]
        headers = copies(*(each.parent for each in sources), *folders_up(source.parent))
        classes = [str(self.output), *copies(*languages.java_folders(source))]
        return {
            "{source}": copies(source),
            "{sources}": copies(source, *bodies),
            "{includes}": [word for folder in headers for word in ("-idirafter", folder)],
            "{program}": [str(self.output / f"solver{EXECUTABLE_SUFFIX}")],
            "{output}": [str(self.output)],
            "{classes}": [os.pathsep.join(classes)],
        }


def _expand(command: str, blanks: Blanks) -> list[str]:
    single = {blank: words[0] for blank, words in blanks.items()}
    return [each for word in words_of(command) for each in blanks.get(word, [filled(word, single)])]


def manifests_above(source: Path) -> list[Path]:
    """Return the manifest of a Rust file's package, and then that of its Cargo workspace."""
    folders = folders_up(source.parent) if source.suffix == ".rs" else []
    return [folder / MANIFEST for folder in folders if (folder / MANIFEST).is_file()]


def _cargo_target_of(source: Path, targets: list[Any]) -> Any:
    """Choose the program that begins in this file, or else the package's main one."""
    programs = [each for each in targets if {"bin", "example"} & set(each["kind"])]
    own = [each for each in programs if Path(os.path.normpath(each["src_path"])) == source]
    main = [each for each in programs if Path(each["src_path"]).parts[-2:] == ("src", "main.rs")]
    if chosen := own or main or (programs if len(programs) == 1 else []):
        return chosen[0]
    raise CannotRun("no program of its Cargo project begins in it; name the file with `fn main`")
