"""No kernel strays outside its memory, and none depends on this processor."""

import pytest
from fastaoc.solver.engines import solver_of

from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.runtime.protocol import CAPACITY, unpack
from fastaoc.runtime.scratch import Scratch
from support import python
from trials import check_fuzz, fuzzed, outcome

SWEEP = "import trials; print(trials.check_everything())"


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_mutated_inputs_get_the_baselines_answer_or_its_error(puzzle):
    taken, turned_down = check_fuzz(puzzle, 2000)
    assert min(taken, turned_down) > 200


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_every_engine_recognises_and_refuses_alike(puzzle):
    for text in fuzzed(puzzle, 500):
        assert outcome(text) == outcome(text, engine="direct") == outcome(text, engine="python")


def test_with_bounds_checks():
    assert int(python(SWEEP, env={"NUMBA_BOUNDSCHECK": 1})) > 900


def test_bounds_checks_cover_spans():
    code = """
        import numpy as np
        from fastaoc.jit.decorators import entry
        from fastaoc.jit.spans import span_at

        read = entry(lambda address, index: span_at(address, np.uint8, 4)[index])
        memory = np.zeros(8, np.uint8)
        try:
            read(memory.ctypes.data, 4)
        except IndexError:
            print("caught")
    """
    assert python(code, env={"NUMBA_BOUNDSCHECK": 1}) == "caught"


def test_compiled_for_a_generic_processor():
    assert int(python(SWEEP, env={"NUMBA_CPU_NAME": "generic"})) > 900


def test_a_short_route_needs_no_memory_for_the_forest():
    row, scratch = b"^" + b"." * 2**21, Scratch()
    assert unpack(solver_of(PUZZLES["2024/6"]).run(row, scratch, 2)) == (1, 0)
    assert scratch.slots[CAPACITY] < 2 * len(row)
