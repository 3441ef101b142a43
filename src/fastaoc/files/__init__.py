"""From the user's paths to rows of answers, and the files that commands write.

formats      what a file's extension means
listing      what the paths refer to, as sources of inputs
folders, zips, tars, parquet    those sources
names        how rows are named, in messages and in a saved file
outcomes     solved, failed or skipped; `paths` has what a path says about that
table        `solve_table` and `solve_arrow`
given        the inputs that the user gives to `verify` and `bench`
writers      answers as CSV and JSON; `arrow_out` as Arrow and Parquet
carried      the other columns of Parquet inputs
answers      read saved answers; `checks` compares them with those of today
input_sets   write generated inputs
output       write a file whole or not at all; `own_output` says which files may be replaced
"""
