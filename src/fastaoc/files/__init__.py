"""From the user's paths to rows of answers, and the files that commands write.

listing      what the paths refer to; each entry gives columns of inputs
folders      a folder's files          zips, tars, parquet, gzipped   what other files hold
datasets     which files of a folder are the parts of one Parquet table
labels       the names of a column's rows
outcomes     solved, failed or skipped; `paths` has what a name says about that
solved       a solved chunk, as the writers take it
table        `solve_table` and `solve_arrow`; `arrow_table` builds the latter's result
answers_csv  write and read the CSV; `checks` compares it with the answers of today
parquet_out  write Parquet; `carried` has the inputs' other columns
input_sets   write generated inputs
output       write a file whole or not at all
"""
