"""Ctrl-C, and the end of the interpreter, while a kernel runs."""

import gc
import sys
import threading
import weakref

import pytest

from fastaoc import generate, solve, solve_table
from fastaoc.engine import kernels
from fastaoc.runtime import protocol
from fastaoc.runtime.callables import NAME, RECORD, DispatchTable
from fastaoc.runtime.scratch import FREE_BUFFER, Scratch
from shapes import weave
from support import PASSES, PATROL, needs_posix, python, python_in_turn

PRELUDE = """
import os, signal, threading, fastaoc, shapes
from fastaoc.engine import kernels
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts by ignoring it
long, short = (shapes.thin(b"|/.\\n.-|\\n/\\\\-\\n/--", length) for length in (3_000_000, 30_000))
weave = shapes.weave(3000)
for engine in ("tuned", "direct"):
    fastaoc.solve(b"/", engine=engine), fastaoc.solve(shapes.weave(40), engine=engine)
"""
INTERRUPTED = """
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {}
except KeyboardInterrupt:
    for thread in threading.enumerate():
        if thread.name.startswith("fastaoc"):
            thread.join()
    print("ended", fastaoc.solve(b"/").part1)
"""
# Each of these would run for far longer than the test waits before it calls that a hang.
ENDLESS = [
    "kernels.gather_evidence(kernels.NUMBERED[2], long)",
    "fastaoc.solve_table([short] * 100_000, threads=1)",
    "fastaoc.solve_table([weave] * 9000, threads=2)",
    "fastaoc.solve_table([weave] * 4, engine='direct')",
]


@pytest.fixture(scope="module")
def printed(warm_cache):
    return python_in_turn({call: INTERRUPTED.format(call) for call in ENDLESS}, PRELUDE)


@needs_posix
@pytest.mark.xdist_group("ctrl-c")
@pytest.mark.parametrize("call", ENDLESS)
def test_ctrl_c_ends_the_call_and_its_threads(call, printed):
    assert printed[call] == "ended 1"


def test_a_kernel_with_much_to_do_is_run_again_in_the_background(monkeypatch):
    text, threads, run = weave(300), set(), kernels.Call._run
    expected = solve(text)

    def impatiently(self, settings):
        threads.add(threading.current_thread().name)
        return run(self, {protocol.PATIENCE: -protocol.USUAL_EFFORT} | settings)

    monkeypatch.setattr(kernels.Call, "_run", impatiently)
    assert solve(bytearray(text)) == expected
    assert threads == {threading.current_thread().name, "fastaoc"}


def test_a_large_input_gives_the_same_in_the_background():
    text = generate("2020/5") * 500
    assert len(text) > kernels.LEAST_FOR_PATIENCE
    assert solve(text) == solve(text[: len(text) // 500])
    assert solve_table([text, text + b"x"])["part1"] == [solve(text).part1, None]


def test_an_interrupt_at_any_line_leaks_no_buffer():
    buffers, lines = weakref.WeakSet(), 0

    def trace(frame, event, _):
        nonlocal lines
        if event == "line" and frame.f_globals["__name__"] == Scratch.__module__:
            buffers.update([FREE_BUFFER.address.memory] if FREE_BUFFER.address else [])
            if (lines := lines - 1) == 0:
                raise KeyboardInterrupt
        return trace

    interrupted = 0
    for line in range(1, 40):
        solve(bytearray(PASSES))
        lines = line
        sys.settrace(trace)
        try:
            solve(bytearray(PASSES))
        except KeyboardInterrupt:
            interrupted += 1
        finally:
            sys.settrace(None)
    gc.collect()
    assert (solve(PASSES).part2, interrupted > 5, len(buffers)) == (358, True, 1)


def test_a_solve_inside_another_gets_its_own_buffer():
    expected = solve(PATROL)
    with Scratch() as outer:
        outer.slots[protocol.PART1] = -5
        assert (solve(PATROL)[:3], outer.slots[protocol.PART1]) == (expected[:3], -5)


@pytest.mark.parametrize("run", range(6))
def test_the_interpreter_may_end_while_a_daemon_thread_solves(run):
    code = """
        import threading, time, fastaoc
        text = fastaoc.generate("2023/16", size=300)
        def loop():
            while True:
                fastaoc.solve(text)
        threading.Thread(target=loop, daemon=True).start()
        time.sleep(0.05)
        print("ended")
    """
    assert python(code) == "ended"


def test_the_dispatch_table_has_room_for_every_puzzle():
    table, names = DispatchTable(9), [f"puzzle {number}" for number in range(10)]
    before = table._words[: NAME - 1]
    for number in range(1, 10):
        table.register(number, [names[number]], b"", False, number)
    assert table._words[NAME + RECORD :: RECORD] == list(map(id, names[1:]))
    assert table._words[: NAME - 1] == before
