"""The calling convention between Python and a tuned kernel.

A kernel is called as `solve(text, size, scratch)`, and returns a status. All other arguments and
results are passed in *slots*, which are the first 64-bit words of the scratch buffer.
"""

# Statuses. A kernel returns them in place of Numba's own return codes, so the failures avoid
# Numba's numbers, -3 to 1. Any status not listed here means an exception, such as a failed bounds
# check.
SOLVED = 0
NOT_CLEAN = -10  # the text needs tidying, or is no valid input
NEEDS_SCRATCH = -11  # call again with more scratch memory than the CURSOR slot says
NEEDS_PRANGE_LOOP = -12  # call again with the PRANGE_LOOP slot filled in

# The slots that the caller fills in.
CAPACITY = 0  # the scratch's size in bytes
THREADS = 1  # how many the caller offers, if more than one
PRANGE_LOOP = 2  # the address of the prange loop that runs them
WANTS_EVIDENCE = 3  # set by a caller who will read all the evidence, which may take extra work
QUERY = 4  # if not 0, a request from the puzzle's `evidence`, such as one beam to trace

# The slots that the kernel fills in. Offsets are in bytes from the start of the scratch buffer.
STATUS, PUZZLE, PART1, PART2 = range(5, 9)
CURSOR = 9  # the offset of the first byte that the kernel has not taken
PEAK = 10  # the furthest that the cursor has been
EVIDENCE_COUNT = 11  # how many tables the kernel has added to the evidence
EVIDENCE_OFFSETS = 12  # from this slot on, the start and the end of each of those tables
SLOTS = 24

NO_PART2 = -1
