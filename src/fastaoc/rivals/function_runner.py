"""Call a function in a process that lasts from one input to the next, or for one call only."""

import json
import os
import pickle
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from fastaoc.rivals.failures import Failure, Kind
from fastaoc.rivals.invocation import (
    Channel,
    Form,
    Invocation,
)
from fastaoc.rivals.processes import Process
from fastaoc.rivals.runners import Batch, Output, Runner, not_started
from fastaoc.rivals.usage import Usage, cpu_seconds_below

POLL_SECONDS = 0.02  # between looks at whether a function's process is still there
PICKLE_PROTOCOL = 4  # which Python 3.9 reads too


class Description(NamedTuple):
    """Of the functions that a target has."""

    names: Sequence[str] = ()
    forms: Sequence[str] = ()  # in which they may take the input, the likeliest first
    failure: Failure | None = None
    missing: str = ""  # why there are none


class Served(NamedTuple):
    process: Process
    has_replied: bool
    reply: dict[str, Any]  # which may be unfinished


class FunctionRunner(Runner):
    """The other end is `child.callee`."""

    _process: Process | None = None

    def describe(self, invocation: Invocation, text: bytes, limit: float) -> Description:
        reply, output = self._ask(invocation, None, [text], limit)
        self.stop()  # the function may have been called, and may keep state from that
        if output.failure and output.failure.kind == Kind.CRASHED and not reply.get("loaded", True):
            detail = f"{output.failure.detail}\nit failed as it was imported; mend that"
            output = output._replace(failure=Failure(Kind.CANNOT_RUN, detail))
        return Description(
            reply.get("names", ()), reply.get("forms", ()), output.failure, reply.get("missing", "")
        )

    def run(self, invocation: Invocation, texts: Sequence[bytes], limit: float) -> Batch:
        """A failure stands for all the texts."""
        helped_before = self._helpers_seconds(invocation)
        reply, output = self._ask(invocation, invocation.takes, texts, limit)
        helped = max(self._helpers_seconds(invocation) - helped_before, 0)
        output = output._replace(
            took=output.took if invocation.takes == "nothing" else invocation.takes
        )
        results = reply.get("results") or [(0, {}, "")]
        outputs = [
            (
                index,
                output._replace(stdout=printed, returned={int(p): x for p, x in by_part.items()}),
            )
            for index, by_part, printed in results[-1 if output.failure else 0 :]
        ]
        if output.failure or invocation.takes == "nothing":  # then it reads the file it began with
            self.stop()
        return Batch(outputs, Usage(**reply.get("usage", {})).with_helpers(helped))

    def stop(self) -> None:
        if self._process:
            self._process.stop()
            for end in self._pipe:
                os.close(end)
        self._process = None

    def _helpers_seconds(self, invocation: Invocation) -> float:
        """The processor time of the processes that the function has started."""
        may_have_helpers = invocation.is_metered and invocation.takes != "batch"
        return cpu_seconds_below(self._process.pid) if self._process and may_have_helpers else 0.0

    def _ask(
        self, invocation: Invocation, form: str | None, texts: Sequence[bytes], limit: float
    ) -> tuple[dict[str, Any], Output]:
        if not self._process:
            self._lay_out(invocation, texts[0])  # for a module that reads it as it is imported
        self._message.parent.mkdir(parents=True, exist_ok=True)
        request = self._request(invocation, form, texts)
        self._message.write_bytes(pickle.dumps(request, PICKLE_PROTOCOL))
        try:
            serve = self._serve_once if invocation.calls_once else self._serve
            process, has_replied, reply = serve(invocation, limit)
        except OSError as error:
            return {}, Output(failure=not_started(invocation, error))
        failure = None
        if not has_replied:
            failure = self._failure_of(process, limit)
        elif "error" in reply:
            failure = Failure(Kind.CRASHED, self._tidied(reply["error"]))
        failure = failure and failure._replace(part=reply.get("calling") or None)
        return reply, self._with_events(Output(stderr=process.stderr.text(), failure=failure))

    def _serve(self, invocation: Invocation, limit: float) -> Served:
        if not self._process:
            # We keep the read end open too, so that writing to a dead process raises no SIGPIPE.
            self._pipe = os.pipe()
            self._process = self._start(invocation, self._words(invocation), self._pipe[0])
        if not (has_replied := self._wait_for_reply(self._process, limit)):
            self._process.stop()
        return Served(self._process, has_replied, self._reply())

    def _serve_once(self, invocation: Invocation, limit: float) -> Served:
        """A program of the user's own would not import our server, so that time is taken off."""
        (one_request := self._input.with_name("request")).write_bytes(b".")
        with one_request.open("rb") as stdin:
            words = self._words(invocation)
            process, usage = self._run_to_its_end(invocation, words, stdin.fileno(), limit)
        reply = self._reply()
        reply["usage"] = usage.without(reply.get("own_seconds", 0.0))._asdict()
        return Served(process, "loaded" in reply and not process.expired, reply)

    @property
    def _message(self) -> Path:
        return self._input.with_name("message")

    def _words(self, invocation: Invocation) -> list[str]:
        return [*invocation.words, str(self._message)]

    def _reply(self) -> dict[str, Any]:
        with suppress(OSError, ValueError):  # if it has died, the file may hold our own request
            return dict(json.loads(self._message.read_bytes()))
        return {}

    def _request(
        self, invocation: Invocation, form: str | None, texts: Sequence[bytes]
    ) -> dict[str, Any]:
        return {
            "source": invocation.function,
            "is_library": invocation.form == Form.LIBRARY,
            "form": form,
            "date": (self.puzzle.year, self.puzzle.day),
            "parts": invocation.parts,
            "prints": invocation.channel in (Channel.STDOUT, Channel.STDERR),
            "texts": list(texts),
        }

    def _wait_for_reply(self, process: Process, limit: float) -> bool:
        process.stdout.clear()
        process.stderr.clear()
        with process.limited_to(limit):
            os.write(self._pipe[1], b".")
            while not process.stdout.has_data.wait(POLL_SECONDS):
                if process.status is not None:
                    return False
        return True
