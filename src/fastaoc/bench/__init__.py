"""Races, with measuring kept apart from reporting.

plan         what the user has asked for, checked, and the inputs for it
contenders   our engines and the user's solvers, as calls and as whole programs
calls        what is timed in the process of an engine or of a shared library
history      a solver's source, now and at an earlier git revision
schedule     the tables that make up a run
turns        one table's race, in rounds of short turns
control      how fast and how busy the machine was
remembering  whether a function answers from a cache
statistics   ratios from pairs of turns, and the ranks and gains that follow
results      a run as data
saved        opening a saved run of any release
compare      the change since a revision or a saved run, and the gate
report       tables for a terminal, a file or a notebook
charts       pictures
export       the files of a run, and what `fastaoc.race` returns
"""
