"""Every form of solver as one kind of object, which `verify` and `bench` both run."""

import json
import os
import pickle
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals.children import Child
from fastaoc.rivals.printout import Reading, readings_of
from fastaoc.rivals.trial import CRASHED, DECLINED, TIMED_OUT, Case, Reply, Trial, judge
from fastaoc.rivals.workshop import Workshop

HOST = (sys.executable, str(Path(__file__).with_name("host.py")))
FILE, PART = "{}", "{part}"
LAST_LINES = 8
UNREAD = "it never read the input; give it {} or --reads PATH, unless it reads standard input"


class Setting(NamedTuple):
    workshop: Workshop
    puzzle: Puzzle
    part: int | None = None  # the only one that is asked for
    reads: str | None = None


class Rival:
    """One way to run a solver. If `in_place`, that is in the user's folder, not in the mirror."""

    whole_process = one_at_a_time = True
    is_told_the_day = False

    def __init__(self, setting: Setting, in_place: bool) -> None:
        self.setting, self.workshop = setting, setting.workshop
        self.folder = Path.cwd() if in_place else self.workshop.copy_of(Path.cwd())
        self.input = Path(tempfile.mkdtemp(dir=self.workshop.root), "input.txt")
        self.parts: tuple[int, ...] = (setting.part,) if setting.part else (1, 2)
        self.slowest = 0.0  # of the runs that ended, in seconds and with any start-up
        self.seconds = self.aside = 0.0  # of the last run: in all, and spent by further threads

    def run(self, cases: Sequence[Case], limit: float) -> list[tuple[Case, Reply]]:
        """Each case with its reply. Repeats may be left out, and a crash may stand for them all."""
        raise NotImplementedError

    def attempt(self, cases: Sequence[Case], limit: float) -> list[Trial]:
        return [judge(case, reply, self.parts) for case, reply in self.run(cases, limit)]

    def forget(self) -> None:
        """Make the next run a first one."""

    def _failure(self, child: Child, limit: float) -> Reply:
        if child.expired:
            return Reply([], f"timed out after {limit:.3g} s", TIMED_OUT)
        if child.flooded:
            return Reply([], "it printed without end")
        status = child.process.returncode
        ending = f"exit status {status}" if status >= 0 else f"ended by signal {-status}"
        return Reply([], self._end_of(f"{child.errors.text().strip()}\n({ending})"), CRASHED)

    def _end_of(self, text: str) -> str:
        lines = self.workshop.without_mirror(text).strip().splitlines()[-LAST_LINES:]
        return "\n".join(line[:200] for line in lines)

    def _read(self, printed: str) -> Reply:
        return Reply(readings_of(printed), self._end_of(printed))


class Command(Rival):
    """A whole program."""

    def __init__(self, setting: Setting, words: Sequence[str], *, in_place: bool = False) -> None:
        in_place = in_place and not setting.reads  # which would replace a file of the user's
        super().__init__(setting, in_place)
        settings, self.words = split_settings(words)
        self.environment = self.workshop.environment | settings
        self.must_read = not in_place and _notes_reads(self.input)

    def run(self, cases: Sequence[Case], limit: float) -> list[tuple[Case, Reply]]:
        self.seconds = 0.0
        return [(case, self._run_parts(case.text, limit)) for case in cases]

    def _run_parts(self, text: bytes, limit: float) -> Reply:
        if not any(PART in word for word in (*self.words, *self.environment.values())):
            return self._run_once(text, 0, limit)
        found: Reading = {}
        for part in self.parts:
            reply = self._run_once(text, part, limit)
            if not reply.readings:
                return reply
            reading = reply.readings[0]
            found[part] = reading[part if part in reading else max(reading)]  # or its only number
        return Reply([found], reply.detail)

    def _run_once(self, text: bytes, part: int, limit: float) -> Reply:
        path = self.input
        if self.setting.reads:
            wanted = os.path.normpath(Path.cwd().resolve() / self.setting.reads)
            path = self.workshop.make_room(Path(wanted))
        _write_unread(path, text)
        with path.open("rb", buffering=0) as stdin:
            child = self._start(path, part, stdin)
            self.seconds += child.finish(limit)
            was_read = stdin.tell() or not path.exists() or path.stat().st_atime
        if child.expired or child.flooded or child.process.returncode:
            return self._failure(child, limit)
        if self.must_read and not was_read:
            return Reply([], UNREAD)
        return self._read(child.output.text() or child.errors.text())

    def _start(self, path: Path, part: int, stdin: Any) -> Child:
        puzzle = self.setting.puzzle
        blanks = {FILE: path, PART: part, "{year}": puzzle.year, "{day}": puzzle.day}

        def filled(word: str) -> str:
            return re.sub(r"\{\w*\}", lambda blank: str(blanks.get(blank[0], blank[0])), word)

        words = list(map(filled, self.words))
        environment = {k: v.replace(PART, str(part)) for k, v in self.environment.items()}
        try:
            return Child(words, self.folder, environment, stdin)
        except OSError as error:
            raise ValueError(f"cannot run {words[0]}: {error.strerror}") from None


def _write_unread(path: Path, text: bytes) -> None:
    """With an access time of 0, which reading it will change."""
    path.write_bytes(text)
    os.utime(path, (0, path.stat().st_mtime))


def _notes_reads(probe: Path) -> bool:
    """Whether this file system notes when a file was last read."""
    _write_unread(probe, b".")
    return bool(probe.read_bytes() and probe.stat().st_atime)


class Script(Command):
    """A Python script, which finds the input on stdin, as its argument, or under any usual name."""

    def __init__(self, setting: Setting, script: str, arguments: Sequence[str]) -> None:
        words = [*HOST, FILE, setting.reads or "", script, *arguments]
        super().__init__(setting._replace(reads=None), words)
        self.must_read = True  # the host notes it, even where the file system does not


def split_settings(words: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """NAME=value in front of a command, as in a shell."""
    count = next((n for n, word in enumerate(words) if not re.match(r"\w+=", word)), len(words))
    return dict(word.split("=", 1) for word in words[:count]), list(words[count:])


class Function(Rival):
    """A function in a process of its own, which lasts from call to call. `callee` has the ways."""

    whole_process = one_at_a_time = False

    def __init__(self, setting: Setting, solver: bytes | tuple[str, str], way: str | None) -> None:
        super().__init__(setting, in_place=way == "batch")  # as our own engines are called
        self.solver, self.way = solver, way
        self.child: Child | None = None

    def forget(self) -> None:
        if self.child:
            self.child.stop()
        self.child = None

    def run(self, cases: Sequence[Case], limit: float) -> list[tuple[Case, Reply]]:
        if self.one_at_a_time:
            self.forget()
        child = self.child = self.child or self._start(cases[0].text)
        reply = self._ask(child, self._job(cases), limit)
        if "missing" in reply:
            raise ValueError(reply["missing"])
        if "results" not in reply:
            self.forget()
            raised = Reply([], self._end_of(reply.get("error", "")), CRASHED)
            return [(cases[0], raised if reply else self._failure(child, limit))]
        self.seconds, self.aside = reply["seconds"], reply["aside"]
        self.one_at_a_time |= reply["way"] == "nothing"  # so it reads the file that it started with
        self.is_told_the_day = reply["way"].startswith("aocd")
        return [(cases[n], self._interpret(got, reply["printed"])) for n, got in reply["results"]]

    def _job(self, cases: Sequence[Case]) -> SimpleNamespace:
        return SimpleNamespace(
            solver=self.solver,
            import_path=[os.path.abspath(folder) for folder in sys.path],
            way=self.way,
            date=(self.setting.puzzle.year, self.setting.puzzle.day),
            parts=self.parts,
            folder=str(self.input.parent),
            texts=[case.text for case in cases],
        )

    def _start(self, text: bytes) -> Child:
        """The text is there for a module that reads its input as it is imported."""
        self.input.write_bytes(text)
        words = [*HOST, str(self.input), self.setting.reads or ""]
        return Child(words, self.folder, self.workshop.environment, subprocess.PIPE)

    def _ask(self, child: Child, job: SimpleNamespace, limit: float) -> dict[str, Any]:
        """The reply, which is empty if the process has ended."""
        letter = Path(f"{self.input}.letter")
        letter.write_bytes(pickle.dumps(job))
        child.output.forget()
        child.errors.forget()
        with child.limited_to(limit):
            child.nudge()
            while not child.output.news.wait(0.02):
                if child.process.poll() is not None:
                    return {}
        reply: dict[str, Any] = json.loads(letter.read_bytes())
        return reply

    def _interpret(self, results: dict[str, Any], printed: str) -> Reply:
        """What is not returned as a number may be returned as text, or printed."""
        whole = results.get("0")
        if whole == [None, None]:
            return Reply([], DECLINED)
        if all(result is None for result in results.values()):
            return self._read(printed)
        if isinstance(whole, str):
            return self._read(whole)
        if isinstance(whole, list) and len(whole) == 1:
            return Reply([], f"it returned {whole[0]}, and not one answer or two")
        by_part = dict(enumerate(whole, 1)) if isinstance(whole, list) else results
        return Reply([{int(part): _as_number(result) for part, result in by_part.items()}])


def _as_number(result: Any) -> object:
    """A list holds the repr of something that is no answer; see `callee.plain`."""
    readings = readings_of(result) if isinstance(result, str) else []
    if readings and len(readings[0]) == 1:
        return next(iter(readings[0].values()))
    return result[0] if isinstance(result, list) else result
