"""What `verify` knows about each puzzle. Each folder has the same three modules.

cases       the inputs to try, which of them are fair, and how they shrink
simulation  the plain rules, in steps that a mistake can override
mistakes    a subclass of those rules for each mistake that can be named

`catalogue` finds them for a puzzle. `grids` and `variants` have what the folders share.
"""
