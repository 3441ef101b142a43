"""What runs inside a solver's own Python process, which may be 3.9 and lack fastaoc.

This folder is put on PYTHONPATH, so Python imports `sitecustomize` from it at start-up. That also
happens in the processes that the solver starts, such as the workers of multiprocessing.

sitecustomize  makes this folder the package `_fastaoc`, and installs the hooks
journal        the settings that the parent gives, and the events that it is told
hooks          replace Python's functions that take a path, and those that reach the site
overlay        send every change of a file to its copy in the mirror
inputs         hand over the input, under whatever name the solver opens
aocd           what the solver gets for `import aocd`
meter          measure its time and its memory
numba_watch    time its compiling
notebook       run a notebook
callee         serve calls of a function, and time them
lookup         find that function
arguments      hand the input to it

A script's time includes the first five, so they import next to nothing.
"""
