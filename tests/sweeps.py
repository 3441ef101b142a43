"""A seeded sweep over many inputs, for tests that run it under other compiler settings."""

import ctypes
import hashlib
import mmap
import sys
from functools import cache
from random import Random

from fastaoc import InputError, explain, generate, solve, solve_many
from fastaoc.engine import kernels
from fastaoc.puzzles.catalogue import PUZZLES, address_of
from fastaoc.runtime.library import code_in_use
from fastaoc.runtime.protocol import NEEDS_SCRATCH, NO_PART2, NOT_CLEAN, PART1, PART2
from fastaoc.runtime.scratch import Scratch
from shapes import HOSTILE

SOLVER = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * 3)
STRAYS = b".#^>v</\\|-FBLRfV \t\r\n\n\x00\xff0x"


def mutated(chance, text):
    text = bytearray(text.replace(b"\n", b"\r\n") if chance.random() < 0.25 else text)
    for _ in range(chance.choice((0, 1, 1, 2, 5))):
        at = chance.randrange(len(text) + 1)
        removed = chance.choice((0, 1, 1, 1, 2, len(text)))
        text[at : at + removed] = chance.choices(STRAYS, k=chance.choice((0, 1, 1)))
    return bytes(text)


def fuzzed(puzzle, count):
    chance = Random(puzzle)
    sizes = range(1, 20 if PUZZLES[puzzle].is_grid else 50)  # the widest loop takes 20 passes
    originals = [generate(puzzle, seed=size, size=size) for size in sizes]
    return [mutated(chance, chance.choice(originals)) for _ in range(count)]


def outcome(text, puzzle=None, **options):
    try:
        return solve(text, puzzle, **options)
    except InputError as error:
        return str(error)


def forbid_access(address, size):
    if sys.platform == "win32":
        no_access, before = 1, ctypes.byref(ctypes.c_ulong())
        assert ctypes.windll.kernel32.VirtualProtect(address, size, no_access, before)
    else:
        assert ctypes.CDLL(None).mprotect(address, size, 0) == 0


def at_the_edge_of_memory(puzzle, texts, *, at_end):
    """The tuned kernel's parts or status, with an unreadable page right beside each text."""
    page = mmap.PAGESIZE
    call = SOLVER(address_of(PUZZLES[puzzle].export))
    memory, scratch = mmap.mmap(-1, 3 * page), Scratch()
    start = ctypes.addressof(ctypes.c_char.from_buffer(memory))
    for fence in (start, start + 2 * page):
        forbid_access(ctypes.c_void_p(fence), ctypes.c_size_t(page))
    for text in texts:
        offset = 2 * page - len(text) if at_end else page
        memory[offset : offset + len(text)] = text
        address = ctypes.c_void_p(start + offset)
        while (status := call(address, len(text), scratch.address)) == NEEDS_SCRATCH:
            scratch.grow(len(text))
        part2 = scratch.slots[PART2]
        yield status or (scratch.slots[PART1], None if part2 == NO_PART2 else part2)


def check_fuzz(puzzle, count):
    """Returns how many of the inputs the kernel took, and how many it turned down."""
    texts = fuzzed(puzzle, count)
    expected = [outcome(text, puzzle, engine="python") for text in texts]
    assert [outcome(text, puzzle) for text in texts] == expected
    as_str = [text.decode("latin-1") for text in texts[:100] if b"\n" in text]
    assert [outcome(text) for text in as_str] == [outcome(text.encode()) for text in as_str]
    batch = [str(x) if isinstance(x, InputError) else x for x in solve_many(texts, puzzle)]
    assert batch == expected
    for at_end in (False, True):
        results = list(at_the_edge_of_memory(puzzle, texts, at_end=at_end))
        for text, result, answer in zip(texts, results, expected, strict=True):
            assert result == NOT_CLEAN or result == answer[1:3], text
    return count - results.count(NOT_CLEAN), results.count(NOT_CLEAN)


def larger_inputs(puzzle):
    texts = [generate(puzzle, seed=size, size=size) for size in (*range(28, 36), 63, 64, 130)]
    return texts + [shape(side) for shape in HOSTILE.get(puzzle, ()) for side in (40, 130)]


def print_digest(threads):
    """Print a hash of many answers with their evidence. The fuzzed inputs are checked too."""
    kernels.LEAST_FOR_THREADS = 0
    found = []
    for puzzle in PUZZLES:
        found.append(check_fuzz(puzzle, 300))
        for text in larger_inputs(puzzle):
            (answer,) = {solve(text), solve(bytearray(text), threads=threads)}  # the long way
            found += [answer, explain(text).evidence]
    print(hashlib.sha256(repr(found).encode()).hexdigest(), code_in_use())


@cache
def swept(threads=1, **env):
    """Sweep in a fresh process with those settings. Returns its digest, and the code in use."""
    from support import python  # here, so that the fresh process need not import pytest

    return python(f"import sweeps; sweeps.print_digest({threads})", env=env).split(" ", 1)
