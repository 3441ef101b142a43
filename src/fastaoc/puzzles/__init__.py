"""The puzzles, one folder each, and what they share. `catalogue` is the table of them."""
