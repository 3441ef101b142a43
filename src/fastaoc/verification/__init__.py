"""Is a solver right? `rivals` runs it; this package chooses the inputs and draws the conclusions.

checking    one solver from start to end
schedule    the inputs, in an order that depends on the seed alone
examiner    run one, within a limit that fits the solver
hunt        try them within the budget
findings    which failures count, and the verdict on each part
shrinking   make a failing input smaller, and confirm it
diagnosis   name a mistake by its numbers or by its error
inquiry     compare its numbers with those of each mistake
line_ends   name a mistake by trying other line ends
shares      how many real-like inputs each mistake spoils
report      the result, as fields and as text
notes       what else the user should know about it
each        a whole folder of solvers
roster      its table
assertion   show the report when an assertion fails under pytest
"""
