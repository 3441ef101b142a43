"""Races, with measuring kept apart from reporting.

contenders  who races: our engines, as calls and as whole programs, and the user's solvers
suites      which races make up a run
rounds      timing them in turns, and checking their answers
estimates   medians, intervals and ranks
results     a run as data
record      its saved form
changes     the change since a saved run
reports     tables, for a terminal, a file or a notebook
charts      plots
"""
