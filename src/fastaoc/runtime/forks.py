"""Keep a forked child process from hanging or crashing in Numba."""

import os
import sys
from _thread import RLock, get_ident
from functools import cache
from types import ModuleType

from fastaoc.model import Any

FORKED_WITHOUT_EXEC = 0x40  # among the flags in /proc/self/stat

# Held while kernels are imported or compiled, so that no child inherits that work half done.
LOADING = RLock()

_held_over_fork: dict[int, list[Any]] = {}  # by thread, since several may fork at once
_forked = False


def usable_threads(wanted: int | None) -> int:
    """Return how many threads prange may use.

    A forked child gets one, since OpenMP's prange would kill it.
    """
    from fastaoc.runtime.machine import cores

    return 1 if wanted == 1 or _forked or _forked_before_import() else cores(wanted)


def import_submodule(name: str, *, needs_numba: bool = True) -> ModuleType:
    """Import a module of the package under a lock, so that a fork waits for the import to end."""
    from importlib import import_module

    if needs_numba:
        _expect_numba()
    with LOADING:
        return import_module(f"fastaoc.{name}")


@cache
def _forked_before_import() -> bool:
    """Return whether this process is a fork that imported fastaoc only afterwards.

    The fork hooks cannot have run in such a process, but Linux keeps a flag for it.
    """
    try:
        with open("/proc/self/stat", "rb") as status:
            return bool(int(status.read().rpartition(b")")[2].split()[6]) & FORKED_WITHOUT_EXEC)
    except OSError:
        return False


def _before_fork() -> None:
    LOADING.acquire()
    held = _held_over_fork.setdefault(get_ident(), [])
    held.append(LOADING)
    compiler = getattr(sys.modules.get("numba.core.compiler_lock"), "global_compiler_lock", None)
    if compiler is not None:
        compiler.acquire()
        held.append(compiler)


def _after_fork() -> None:
    for lock in reversed(_held_over_fork.pop(get_ident(), [])):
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
def _expect_numba() -> None:
    """Avoid a deadlock between a fork and a thread that is compiling.

    The fork hook of `logging` takes a lock that Numba needs in order to finish compiling. Hooks run
    in reverse order of registration. Registering ours again after importing `logging` therefore
    makes a fork wait for Numba before it takes that lock.
    """
    import logging

    _hook_into_forks()
    logging.getLogger("numba")  # takes that lock, so it waits for a fork that is under way


_hook_into_forks()
