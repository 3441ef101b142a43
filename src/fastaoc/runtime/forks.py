"""When prange may run, and what keeps a fork from hanging.

Under OpenMP, a parallel call in a forked child kills it. Under the workqueue layer, two threads
in parallel kernels abort the process. In both cases the serial kernel runs instead.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

FORKED_WITHOUT_EXEC = 0x40  # among the flags in /proc/self/stat

# Held while kernels are imported or compiled, so that no child inherits that work half done.
LOADING = threading.RLock()

_in_prange = threading.Lock()
_held_over_fork: dict[int, list[Any]] = {}  # by thread, since several may fork at once
_forked = False


def available() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def usable(wanted: int) -> int:
    """How many of the wanted threads prange can have in this process."""
    return 1 if wanted == 1 or _forked or _forked_before_import() else min(wanted, available())


@contextmanager
def claim(wanted: int) -> Iterator[int]:
    """Yield how many threads prange has for this block. On 1, run the serial kernel."""
    wanted = usable(wanted)
    if wanted == 1 or not _in_prange.acquire(blocking=False):
        yield 1
        return
    try:
        with _numba_threads(wanted) as granted:
            yield granted
    finally:
        _in_prange.release()


@contextmanager
def _numba_threads(wanted: int) -> Iterator[int]:
    expect_numba()
    with LOADING:
        numba: Any = __import__("numba")
        before = numba.get_num_threads()
    granted = min(wanted, numba.config.NUMBA_NUM_THREADS)
    numba.set_num_threads(granted)
    try:
        yield granted
    finally:
        numba.set_num_threads(before)


@cache
def _forked_before_import() -> bool:
    """A worker that imports this package late missed the fork hooks; Linux still knows."""
    try:
        with open("/proc/self/stat", "rb") as status:
            return bool(int(status.read().rpartition(b")")[2].split()[6]) & FORKED_WITHOUT_EXEC)
    except OSError:
        return False


def _before_fork() -> None:
    LOADING.acquire()
    held = _held_over_fork.setdefault(threading.get_ident(), [])
    held.append(LOADING)
    compiler = getattr(sys.modules.get("numba.core.compiler_lock"), "global_compiler_lock", None)
    if compiler is not None:
        compiler.acquire()
        held.append(compiler)


def _after_fork() -> None:
    for lock in reversed(_held_over_fork.pop(threading.get_ident(), [])):
        lock.release()


def _after_fork_in_child() -> None:
    global _forked
    _forked = True
    _after_fork()


def _hook_into_forks() -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(
            before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork_in_child
        )


@cache
def expect_numba() -> None:
    """Call this before taking LOADING for anything that imports Numba.

    A fork also takes the lock of `logging`, which Numba needs in order to finish. Later hooks run
    first, so hooking in again behind that module makes a fork wait for Numba before it does that.
    """
    import logging

    _hook_into_forks()
    logging.getLogger("numba")  # takes that lock, so it waits for a fork that is under way


_hook_into_forks()
