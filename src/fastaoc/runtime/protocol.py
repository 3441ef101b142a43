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
NEEDS_PATIENCE = -13  # call again with more in the PATIENCE slot

# The slots that the caller fills in.
CAPACITY = 0  # the scratch's size in bytes
THREADS = 1  # how many the caller offers; 0 counts as 1
PRANGE_LOOP = 2  # the address of the prange loop that runs them
WANTS_EVIDENCE = 3  # set by a caller who will read all the evidence, which may take extra work
QUERY = 4  # if not 0, a request from the puzzle's `evidence`, such as one beam to trace
PATIENCE = 5  # how much more than the usual EFFORT the kernel may spend

# The slots that the built-in functions of `jit.builtins` set at the start of a call.
PART1_ONLY = 6
EFFORT = 7  # the work so far, of the kind that grows faster than the input
USUAL_EFFORT = 1 << 26  # a few tenths of a second, for which Ctrl-C may have to wait

# The slots that the kernel fills in. Offsets are in bytes from the start of the scratch buffer.
STATUS, PUZZLE, PART1, PART2 = range(8, 12)
CURSOR = 12  # the offset of the first byte that the kernel has not taken
PEAK = 13  # the furthest that the cursor has been
EVIDENCE_COUNT = 14  # how many tables the kernel has added to the evidence
EVIDENCE_OFFSETS = 15  # from this slot on, the start and the end of each of those tables
SLOTS = 24

# Below this many bytes of text, threads cost as much as they save.
LEAST_FOR_THREADS = 1 << 18

NO_PART2 = -1

# A batch is a table with three words for each text. The first two begin as its address and size.
# They end as its puzzle's number and part 1, with part 2 in the third.
ROW, ROW_BYTES = 3, 24
UNANSWERED = -1  # in place of part 1
MOST_BYTES_A_CALL = 1 << 25  # further texts stay unanswered, so that Ctrl-C need not wait for them

# The words that `jit.native_loops.read_each` is given: C functions, and where the files go.
OPEN, OPEN_FLAGS, READ, CLOSE, ROOM, ROOM_SIZE, LARGEST_FILE, READER_WORDS = range(8)

FOREIGN_ROW = 4  # words for each call that `jit.native_loops.call_each` makes
