"""Someone else's solver: run it as it is written, and find out where it is wrong.

forms         from what a user calls a solver to the way of running it that works
adapters      every form of solver as one kind of object
trial         what it made of one input, and whether that is right
printout      the answers in what it printed
workshop      the copy of the user's folders in which it runs
children      its processes
host, callee  the part of all that which runs inside a Python solver's process
hunt          look for an input that it fails on, and shrink that
diagnosis     name the mistake
verification  the result of a hunt
"""
