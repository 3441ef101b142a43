"""What Python and a tuned kernel agree on.

A kernel is called as `solve(text, size, scratch)`, and returns one integer: both answers packed
together, or a status.
"""

# Statuses. They pass for Numba's own return codes, which take the numbers from -3 to 1.
CRASHED = 1  # Numba's code for an exception, such as a failed bounds check
NOT_CLEAN = -10  # the text needs tidying, or is no valid input
NEEDS_SCRATCH = -11  # call again with more scratch memory than the CURSOR slot says
NEEDS_CREW = -12  # call again with the CREW slot filled in

# A packed answer holds, from its low end: part 1, the puzzle's number, and part 2 + PART2_BIAS.
PUZZLE_SHIFT, PART2_SHIFT = 28, 30
PART1_MASK, PUZZLE_MASK = (1 << PUZZLE_SHIFT) - 1, 0b11
NO_PART2, PART2_BIAS = -1, 2
LEAST_FULL_ANSWER = PART2_BIAS << PART2_SHIFT

# Scratch memory begins with these 64-bit slots. Offsets count from the first of them.
CAPACITY = 0  # its size in bytes
THREADS = 1  # how many the caller offers, if more than one
CREW = 2  # the address of the prange loop that runs them
WANTS_EVIDENCE = 3  # set by a caller who will read all the evidence, which may take extra work
CURSOR = 4  # the offset of the first byte that the kernel has not taken
PEAK = 5  # the furthest that the cursor has been
EXHIBITS = 6  # how many tables the kernel has handed over as evidence
FIRST_EXHIBIT = 8  # from here on, the offsets of each one's start and end
SLOTS = 16

# The table that `jit.dispatch` goes by. First comes a puzzle's number for each byte. Then, by that
# number: the solver's address, the puzzle's name, and whether it is brief.
FIRST_SOLVER, FIRST_NAME, FIRST_BRIEF, NONE = range(256, 269, PUZZLE_MASK + 1)
NO_NOTES, FIRST_OF_INTERPRETER = NONE + 1, NONE + 2
INTERPRETER = (
    *("PyBytes_AsString", "PyBytes_Size", "PyLong_AsVoidPtr", "PyLong_FromLongLong", "Py_IncRef"),
    *("PyTuple_New", "PyTuple_SetItem", "PyList_Size", "PyList_GetItem", "PyList_SetItem"),
    *("PyEval_SaveThread", "PyEval_RestoreThread"),
)
TABLE_LENGTH = FIRST_OF_INTERPRETER + len(INTERPRETER)
OWN_TABLE = 16  # the word of a built-in function's own object that holds the table's address


def unpack(result: int) -> tuple[int, int | None]:
    part2 = (result >> PART2_SHIFT) - PART2_BIAS
    return result & PART1_MASK, None if part2 == NO_PART2 else part2
