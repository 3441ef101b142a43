"""Races, with measuring kept apart from reporting.

plan         what the user has asked for, and the inputs for it
suites       which races make up a run
contenders   our engines, as calls and as whole programs
engine_calls the calls that their processes time
entrants     the user's solvers, as calls and as whole programs
native_loop  the calls of a shared library
provenance   which source a solver had
rounds       timing them in turns
stopwatch    timing one of them, and checking its answers
control      the fixed work that shows how fast the machine was
compiling    what is paid once, and when that has paid off
estimates    medians, intervals and ranks
series       a contender's rows over sizes, or over counts of threads
results      a run as data
record       its saved form
changes      the change since a saved run, and the gate
layout       the headings and cells of the tables
reports      those tables for a terminal, a file or a notebook
standings    what `fastaoc.race` returns
charts/      plots
"""
