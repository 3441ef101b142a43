"""Find out how a solver is run. The modules are listed in the order in which they are used.

solver     the way in: `Discovery` takes the user's words, and gives a `Rival`
overrides  the options by which the user makes a choice for us
targets    what kind of thing the user named; `folders` finds the solvers in a folder
planning   list the launches that are worth trying; `filenames` has the names that they may read
probes     the inputs to try them on
search     try them until one reads the input and ends well
settling   search on further inputs if need be, and have `answers` find where those are
"""
