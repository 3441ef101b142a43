"""A seeded sweep over many inputs, for tests that run it under other compiler settings."""

import ctypes
import mmap
from random import Random

from fastaoc.solver.engines import solver_of

from fastaoc import InputError, generate, solve, solve_many
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.runtime.protocol import NEEDS_SCRATCH, NOT_CLEAN, unpack
from fastaoc.runtime.scratch import Scratch
from shapes import HOSTILE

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
    originals = [generate(puzzle, seed=size, size=size) for size in range(1, 20)]
    return [mutated(chance, chance.choice(originals)) for _ in range(count)]


def outcome(text, puzzle=None, **options):
    try:
        return solve(text, puzzle, **options)
    except InputError as error:
        return str(error)


def at_the_edge_of_memory(puzzle, texts, *, at_end):
    """The tuned kernel's raw results, with a page that cannot be read right beside each text."""
    page, solver = mmap.PAGESIZE, solver_of(PUZZLES[puzzle])
    memory, scratch = mmap.mmap(-1, 3 * page), Scratch()
    start = ctypes.addressof(ctypes.c_char.from_buffer(memory))
    for fence in (start, start + 2 * page):
        assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(fence), ctypes.c_size_t(page), 0) == 0
    for text in texts:
        offset = 2 * page - len(text) if at_end else page
        memory[offset : offset + len(text)] = text
        address = ctypes.c_void_p(start + offset)
        while (result := solver.call(address, len(text), scratch.pointer)) == NEEDS_SCRATCH:
            scratch.grow()
        yield result


def check_fuzz(puzzle, count):
    """Returns how many of the inputs the kernel took, and how many it turned down."""
    texts = fuzzed(puzzle, count)
    expected = [outcome(text, puzzle, engine="python") for text in texts]
    assert [outcome(text, puzzle) for text in texts] == expected
    batch = [str(x) if isinstance(x, InputError) else x for x in solve_many(texts, puzzle)]
    assert batch == expected
    for at_end in (False, True):
        results = list(at_the_edge_of_memory(puzzle, texts, at_end=at_end))
        for text, result, answer in zip(texts, results, expected, strict=True):
            assert result == NOT_CLEAN or unpack(result) == answer[1:3], text
    return count - results.count(NOT_CLEAN), results.count(NOT_CLEAN)


def check_everything():
    """Returns how many inputs were compared."""
    compared = 0
    for puzzle in PUZZLES:
        compared += sum(check_fuzz(puzzle, 300))
        texts = [generate(puzzle, seed=size, size=size) for size in (*range(28, 36), 63, 64, 130)]
        for text in texts + [shape(40) for shape in HOSTILE.get(puzzle, ())]:
            assert solve(text) == solve(text, engine="direct", threads=1), text
            compared += 1
    return compared
