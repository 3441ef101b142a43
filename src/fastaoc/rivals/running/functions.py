"""Call a function in a process of its own, whose other end is `child.callee`."""

import io
import json
import marshal
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, NamedTuple

from fastaoc.files.given import Case
from fastaoc.rivals.launch import BATCH, NOTHING, Form, Launch
from fastaoc.rivals.results import Failure, Kind, RunResult, Usage
from fastaoc.rivals.running.runner import Runner, Site
from fastaoc.rivals.running.workspace import Process

CALLEE = ("-m", "_fastaoc.callee")
POLL_SECONDS = 0.02  # between looks at whether a function's process is still there
MARSHAL_VERSION = 4  # which Python 3.9 reads too, without importing anything

Reply = dict[str, Any]  # only a finished one has the key "loaded"


class Description(NamedTuple):
    """The functions that a file or a module has."""

    names: Sequence[str] = ()
    forms: Sequence[str] = ()  # in which they may take the input, the likeliest first
    failure: Failure | None = None
    missing: str = ""  # why there are none


class FunctionRunner(Runner):
    """Keeps the function's process from one input to the next."""

    is_whole_process = False
    _process: Process | None = None
    _helped = 0.0  # the seconds of its helpers at the last reply

    def __init__(self, launch: Launch, site: Site) -> None:
        super().__init__(launch, site)
        self.reads_once = self.is_whole_process or launch.takes == NOTHING

    def describe(self, case: Case, limit: float) -> Description:
        """Load the functions, and ask what they may take."""
        reply, result = self._ask(None, [case], limit)
        self.stop()  # the function may have been called, and may keep state from that
        failure = result.failure
        if failure and failure.kind == Kind.CRASHED and not reply.get("loaded", True):
            detail = f"{failure.detail}\nit failed as it was imported; mend that"
            failure = Failure(Kind.CANNOT_RUN, detail)
        names, forms = reply.get("names", ()), reply.get("forms", ())
        return Description(names, forms, failure, reply.get("missing", ""))

    def run(self, cases: Sequence[Case], limit: float) -> list[RunResult]:
        takes, helped_before = self.launch.takes, self._helped if self._process else 0.0
        reply, whole = self._ask(takes, cases, limit)
        if self._process and self.site.is_metered and takes != BATCH:  # ours start no helpers
            has_children = reply.get("has_children", False)
            self._helped = self._process.helpers_seconds(has_children=has_children)
            self.usage = self.usage.with_helpers(max(self._helped - helped_before, 0))
        if takes != NOTHING:
            whole = whole._replace(read_via=takes)
        if whole.failure or self.reads_once:
            self.stop()
        calls = reply.get("results") or [(0, (), "")]
        return [
            whole._replace(case=cases[index], stdout=printed, returned=dict(returned))
            for index, returned, printed in (calls[-1:] if whole.failure else calls)
        ]

    def stop(self) -> None:
        if self._process:
            self._process.stop()
            for end in self._pipe:
                os.close(end)
        self._process = self.pid = None

    def _ask(
        self, form: str | None, cases: Sequence[Case], limit: float
    ) -> tuple[Reply, RunResult]:
        """Send a request. Return the reply, and what the results of all its calls share."""
        if not self._process:
            self._lay_out(cases[0].text)  # for a module that reads it as it is imported
        (message := self._files / "message").parent.mkdir(parents=True, exist_ok=True)
        message.unlink(missing_ok=True)  # ext4 writes a file to the disk at once if it is truncated
        message.write_bytes(marshal.dumps(self._request(form, cases), MARSHAL_VERSION))
        try:
            process, reply = self._serve([*self.launch.program.words, str(message)], limit)
        except OSError as error:
            return {}, RunResult(cases[0], failure=self._not_started(error))
        failure = None
        if "loaded" not in reply or process.expired:
            failure = self._failure_of(process, limit)
        elif "error" in reply:
            failure = self._crash(reply["error"])
        failure = failure and failure._replace(part=reply.get("calling") or None)
        result = RunResult(cases[0], stderr=process.stderr.text(), failure=failure)
        return reply, self._as_observed(result)

    def _request(self, form: str | None, cases: Sequence[Case]) -> dict[str, Any]:
        program, puzzle = self.launch.program, self.site.puzzle
        return {
            "source": program.function,
            "is_library": program.form == Form.LIBRARY,
            "form": form,
            "date": (puzzle.year, puzzle.day),
            "parts": self.launch.parts,
            "prints": self.launch.prints,
            "texts": [case.text for case in cases],
        }

    def _serve(self, words: list[str], limit: float) -> tuple[Process, Reply]:
        if not self._process:
            # We keep the read end open too, so that writing to a dead process raises no SIGPIPE.
            self._pipe = os.pipe()
            self._process = self._start(words, self._pipe[0])
            self.pid = self._process.pid
        process = self._process
        process.stdout.clear()
        process.stderr.clear()
        with process.limited_to(limit):
            os.write(self._pipe[1], b".")
            while not process.stdout.has_data.wait(POLL_SECONDS):
                if process.status is not None:
                    process.stop()
                    break
        reply = self._reply()
        self.usage = Usage(**reply.get("usage", {}))
        return process, reply

    def _reply(self) -> Reply:
        with suppress(OSError, ValueError):  # if it has died, the file may hold our own request
            return dict(json.loads((self._files / "message").read_bytes()))
        return {}


class SingleCallRunner(FunctionRunner):
    """Starts a process for each call, and times that from its start to its exit."""

    is_whole_process = True

    def _serve(self, words: list[str], limit: float) -> tuple[Process, Reply]:
        (one_request := self._files / "request").write_bytes(b".")
        with one_request.open("rb") as stdin:
            process = self._run_to_its_end(words, stdin.fileno(), limit)
        reply = self._reply()
        # A program of the user's own would not import our server, so that time is taken off.
        self.usage = self.usage.without(reply.get("own_seconds", 0.0))
        return process, reply


def pickle_function(function: Any) -> bytes:
    """Pickle a function with what it uses from its module, which its process may not find."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        """cloudpickle alone would send a function that has a cache by its name."""

        def reducer_override(self, item: Any) -> Any:
            if isinstance(item, type(cache(len))):
                return lru_cache(**item.cache_parameters()), (item.__wrapped__,)
            return super().reducer_override(item)

    name = getattr(function, "__module__", None) or getattr(function, "__name__", "")
    module = None if name.startswith("fastaoc") else sys.modules.get(name)
    by_value = module and name not in cloudpickle.list_registry_pickle_by_value()
    try:
        if by_value:
            cloudpickle.register_pickle_by_value(module)
        Pickler(pickled := io.BytesIO()).dump(function)
    except Exception as error:
        reason = f"cannot send the function to a process of its own ({error})"
        raise ValueError(f"{reason}; name it as 'file.py:function'") from None
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(module)
    return pickled.getvalue()
