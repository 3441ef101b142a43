"""Have Linux refuse a solver's writes outside the workspace, which native code could still make.

Landlock binds the thread that asks for it and the processes which that thread starts. So a solver
is started from a thread of its own, and pays nothing for it.
"""

import ctypes
import os
import struct
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

# From linux/landlock.h and linux/prctl.h. The numbers of the calls are the same on all processors.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
PATH_BENEATH, NO_NEW_PRIVILEGES = 1, 38
CHANGES = 0x7FF2  # the rights to write, truncate, make, remove and move


def start_confined(start: Callable[[], T], workspace: Path) -> T:
    """Call `start` in a thread that may change only the workspace and devices, if Linux can."""
    with ThreadPoolExecutor(1, initializer=_confine_thread, initargs=(workspace,)) as thread:
        return thread.submit(start).result()


def _confine_thread(workspace: Path) -> None:
    if sys.platform != "linux":
        return
    system = ctypes.CDLL(None)
    if (rules := system.syscall(CREATE_RULESET, struct.pack("Q", CHANGES), 8, 0)) < 0:
        return  # before Linux 6.2, or Landlock is switched off
    for folder in (workspace, "/dev"):  # shared memory and semaphores are below /dev too
        descriptor = os.open(folder, os.O_PATH)
        system.syscall(ADD_RULE, rules, PATH_BENEATH, struct.pack("=Qi", CHANGES, descriptor), 0)
        os.close(descriptor)
    system.prctl(NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    system.syscall(RESTRICT_SELF, rules, 0)
    os.close(rules)
