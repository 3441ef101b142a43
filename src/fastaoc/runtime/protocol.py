"""What Python and a tuned kernel agree on.

A kernel is called as `solve(text, size, scratch)`. It allocates nothing and raises nothing, and
returns one integer: both answers packed together, or a status.
"""

# Statuses. Zero is what Numba's C wrapper returns after an exception, so it is never an answer.
CRASHED = 0
NOT_CLEAN = -1  # the text needs tidying, or is no valid input
NEEDS_SCRATCH = -2  # call again with as much scratch memory as the NEEDED slot says
NEEDS_THREADS = -3  # the rest is worth sharing out: call the puzzle's threaded kernel to finish

# A packed answer has part 1 in its low half, and part 2 + PART2_BIAS in its high half.
HALF = 32
LOW_HALF = (1 << HALF) - 1
NO_PART2 = -1
PART2_BIAS = 2
LEAST_FULL_ANSWER = PART2_BIAS << HALF

# Scratch memory begins with these 64-bit slots.
CAPACITY = 0  # its size in bytes
NEEDED = 1
WANTS_EVIDENCE = 2  # set by a caller who will read the evidence, which may take extra work
EVIDENCE_START = 3  # where the kernel left its evidence, in bytes from the start of the scratch
EVIDENCE_END = 4
THREADS = 5  # set by a caller who has more than one to offer
MEMO = 6  # this slot and the next mean what the puzzle likes
TICKET = 8  # a counter by which threads share out work
SLOTS = 16

SMALLEST_SCRATCH = 1 << 18  # a kernel may count on this much without asking
LEAST_SIZE_FOR_THREADS = 1 << 18  # bytes of text; below this, threads cost what they save


def unpack(result: int) -> tuple[int, int | None]:
    part2 = (result >> HALF) - PART2_BIAS
    return result & LOW_HALF, None if part2 == NO_PART2 else part2
