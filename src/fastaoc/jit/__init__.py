"""All code that uses Numba's or llvmlite's internals, so that the kernels can be plain loops.

For writing kernels:

    decorators    what makes a function a kernel
    spans         tables in the scratch buffer
    arena         where the tables come from, and how a kernel ends
    vectors       SIMD values
    bits          bit counting
    primitives    how to write one more such operation in LLVM IR
    parallel      run a kernel's tasks on several threads, with prange

For compiling them:

    pipeline      from Python to LLVM IR
    machine_code  from IR to an object file, for a library or for this process
    cache         what this process compiled, kept for the next

And small kernels that belong to no puzzle:

    builtins      take Python's objects, find each input's solver, and return the answers
    native_loops  read a batch's files, or call someone else's library
    processor     ask an x86 processor what it can do
"""
