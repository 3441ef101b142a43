"""All Numba policy, so that the puzzles' kernels can be plain loops.

For writing kernels (these import Numba):

    kernels     the decorators
    spans       views of lent memory
    vectors     SIMD values
    bits        bit counting
    calling     the kernel's side of `protocol`
    plain_loops what LLVM may not do to a loop
    batch_loop  many inputs in one native call

For running them (standard library only):

    protocol    what Python and a tuned kernel agree on
    solver      call a tuned kernel
    scratch     the memory that it borrows (`free_memory` bounds it)
    loading     get its machine code, by the quickest way that works
    image       map stored machine code (`linking` makes it)
    cache       the one policy for everything stored (`fingerprint` keys it)
    threads     when prange may run, and fork safety
    notice      the message that compiling has begun
"""
