"""Run a tuned kernel's phases from a test, and look at their tables."""

import numba
import numpy as np

from fastaoc.runtime.protocol import CAPACITY, SLOTS


@numba.njit
def copied(span):
    items = np.empty(len(span), np.int64)
    for index in range(len(span)):
        items[index] = span[index]
    return items


def run_probe(probe, text, *arguments):
    """`probe(address, size, scratch)` is an njit function that returns a tuple of arrays."""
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
