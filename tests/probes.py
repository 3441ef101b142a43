"""Run a tuned kernel's phases from a test, and look at their tables."""

import inspect
from pathlib import Path

import numba
import numpy as np

from fastaoc.jit.decorators import CachedNjit
from fastaoc.runtime.protocol import CAPACITY, SLOTS


@numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True)
def copied(span):
    items = np.empty(len(span), np.int64)
    for index in range(len(span)):
        items[index] = span[index]
    return items


def cached_probe(function):
    """Compile a probe on first use, and keep it until its file, this one or a kernel changes.

    Assign to its arrays one item at a time: a whole row takes Numba seconds to compile.
    """
    files = (inspect.getfile(function), __file__)
    return CachedNjit(function, source="".join(Path(file).read_text("utf-8") for file in files))


def run_probe(probe, text, *arguments):
    """Call `probe(address, size, scratch)`, and return its tuple of arrays as lists."""
    tiles, scratch = np.frombuffer(text, np.uint8), np.full(1 << 19, 0x5A5A5A5A5A5A5A5A)
    scratch[:SLOTS], scratch[CAPACITY] = 0, scratch.nbytes
    tables = probe(tiles.ctypes.data, len(text), scratch.ctypes.data, *arguments)
    return [table.tolist() for table in tables]


def partition(labels):
    """The groups of keys that have the same label."""
    return {frozenset(key for key in labels if labels[key] == label) for label in labels.values()}


def reachable(start, onward):
    found, waiting = {start}, [start]
    while waiting:
        fresh = set(onward(waiting.pop())) - found
        found |= fresh
        waiting += fresh
    return found
