"""Benchmarks, with measuring kept apart from reporting.

contenders  who races: the engines, and a user's function
processes   the same for whole programs
racing      timing them in turns, and checking their answers
forecast    who would pass the time budget
suites      which races make up a run
figures     medians, spreads and intervals
record      a run as data, and its saved form
comparing   the change since a saved run
reports     tables
charts      plots
"""
