"""Find a solver's answers in what it prints or returns.

places      where an answer stands in a text, and the number there
candidates  the printed numbers that could be an answer
locating    choose among them, from a few runs
judging     read a run's answers from those places, and set them against the expected ones
"""
