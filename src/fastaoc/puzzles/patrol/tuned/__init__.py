"""The patrol in time linear in the map, because no candidate needs a walk of its own.

kernel    the phases in order
route     her walk, whose cells are the candidates
bumps     every place where she can turn, and where she turns next
laps      how many bumps lead to each
forest    numbers that tell which bumps lead past which cells
outlooks  the numbers as the cells of one row see them
traps     whether a candidate traps her, from the numbers alone
bands     all candidates, row by row
detours   plain walks, for a route too short to be worth all that
"""
