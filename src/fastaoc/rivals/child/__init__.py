"""What runs inside a solver's own Python process, which may be 3.9 and lack fastaoc.

This folder is put on PYTHONPATH, so Python imports `sitecustomize` from it at start-up. That also
happens in the processes that the solver starts, such as the workers of multiprocessing.

sitecustomize  makes this folder the package `_fastaoc`, and installs the hooks
journal        the settings that the parent gives, and the events that it is told
redirect       hand over the input, under whatever name the solver opens
offline        keep the solver away from the puzzle's site
fake_aocd      what it gets for `import aocd`
numba_watch    time its compiling
meter          measure its time and memory
cells          run a notebook
callee         serve calls of a function, and time them
lookup         find that function
arguments      hand the input to it
returns        what it returned, as JSON can hold it

A script's time includes the first four, so they import next to nothing.
"""
