"""All that touches Numba's or llvmlite's insides, so that the puzzles' kernels can be plain loops.

For writing kernels:

    decorators    what makes a function a kernel
    spans         tables in lent memory
    arena         where the tables come from, and how a kernel ends
    vectors       SIMD values
    bits          bit counting
    crew          prange, for whichever kernel has work to share out

For compiling them:

    pipeline      from Python to LLVM IR
    machine_code  from IR to an object file, for a library or for this process
    cache         what this process compiled, kept for the next
    notice        the message that compiling has begun

And small kernels that belong to no puzzle:

    dispatch      find an input's solver
    builtins      take and return Python's objects, for one input or for many
    processor     ask an x86 processor what it can do
"""
