"""What Python and a tuned kernel agree on.

A kernel is called as `solve(text, size, scratch)`, and returns a status. All else that the two tell
each other is in the 64-bit *slots* with which the scratch memory begins.
"""

# Statuses. They pass for Numba's own return codes, which take the numbers from -3 to 1. Any other
# means an exception, such as a failed bounds check.
SOLVED = 0
NOT_CLEAN = -10  # the text needs tidying, or is no valid input
NEEDS_SCRATCH = -11  # call again with more scratch memory than the CURSOR slot says
NEEDS_PRANGE_LOOP = -12  # call again with the PRANGE_LOOP slot filled in

# The slots that the caller fills in.
CAPACITY = 0  # the scratch's size in bytes
THREADS = 1  # how many the caller offers, if more than one
PRANGE_LOOP = 2  # the address of the prange loop that runs them
WANTS_EVIDENCE = 3  # set by a caller who will read all the evidence, which may take extra work
QUERY = 4  # unless 0, what the puzzle's `evidence` asks in place of the answers

# And those that the call fills in. Offsets count from the first slot.
STATUS, PUZZLE, PART1, PART2 = range(5, 9)
CURSOR = 9  # the offset of the first byte that the kernel has not taken
PEAK = 10  # the furthest that the cursor has been
EVIDENCE_COUNT = 11  # how many tables the kernel has handed over as evidence
EVIDENCE_OFFSETS = 12  # from here on, the offsets of each one's start and end
SLOTS = 24

NO_PART2 = -1
