"""Run a solver without changing the user's files or leaving anything behind.

runner       what `programs` and `functions` share, which run the two kinds of launch
workspace    the temporary folder of one command, and its processes
mirror       the copy of the user's folders in which a solver runs
confinement  what keeps native code from writing anywhere else
building     build source with the user's toolchain, by the table in `languages`
projects     the folders and the interpreter of a solver's project
commands     the words of a command
"""
