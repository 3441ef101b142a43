"""The way from an input to its answer, for one input and for a batch."""
