"""Is a solver right? `rivals` runs it; this package chooses the inputs and draws the conclusions.

checking   the way in: one solver from start to end, by the steps below
each       a whole folder of solvers, and its table

schedule   the inputs, in an order that depends on the seed alone
examiner   run one, within a limit that fits the solver
hunt       try them within the budget
findings   which failures count, and the verdict on each part
shrinking  make a failing input smaller, and confirm it
diagnosis  name the mistake: by its numbers (`theories`), by its error, or by `line_ends`
report     the result, as fields and as text

puzzles/   each puzzle's inputs, plain rules and usual mistakes
"""
