"""Turn an input into its answer, singly or in a batch."""
