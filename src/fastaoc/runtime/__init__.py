"""What running a compiled kernel takes, with the standard library only."""
