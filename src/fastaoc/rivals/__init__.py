"""Someone else's solver, as a thing that maps an input to answers or to a failure.

Three questions are kept apart. This package settles the first two, and `trial` answers the third.

How is it run?
    detect        what the user named: a script, a function, source, a folder, a command
    commands      the words of a command, and the names of solvers
    projects      its project's folders and interpreter
    languages     the table of how each is built; `building` and `cargo` carry that out
    filenames     the fixed names under which a program may look for its input
    ways          the invocations that are worth trying, with `python_ways` and `program_ways`
    attempts      try them until one reads the input and ends well
    invocation    the record of that, and the options that override it
What did it answer?
    probes        the inputs of the experiment
    sightings     the printed numbers that could be an answer
    placing       choose among them
    locating      add the choice to the invocation
    printout      a place, and the number at it
    answers       from a run to its answers
    guess         which puzzle it solves
Is that right?
    trial         answers against the expected ones

Running it:
    setups        the way in: from the user's words to a rival, through `settle`
    rival         the settled solver, which `verify` and `bench` use
    runners       `program_runner` and `function_runner`, and what they share
    usage         what a run cost
    pickling      send a function to its process
    failures      what can go wrong, as values
    workspace     the temporary folder, and the end of all processes
    mirror        the copy of the user's folders in which it runs
    processes     one process
    child/        what runs inside a Python solver's process
    given         the user's own inputs
"""
