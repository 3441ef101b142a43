"""All that touches Numba's or llvmlite's insides, so that the puzzles' kernels can be plain loops.

For writing kernels:

    decorators    what makes a function a kernel
    spans         tables in lent memory
    arena         where the tables come from, and how a kernel ends
    vectors       SIMD values
    bits          bit counting
    primitives    how to write one more such operation in LLVM IR
    crew          prange, for whichever kernel has work to share out

For compiling them:

    pipeline      from Python to LLVM IR
    machine_code  from IR to an object file, for a library or for this process
    cache         what this process compiled, kept for the next

And small kernels that belong to no puzzle:

    builtins      take Python's objects, find each input's solver, and return the answers
    processor     ask an x86 processor what it can do
"""
