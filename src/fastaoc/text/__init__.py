"""Turn the user's bytes into clean rows, or into an error that says what is wrong and where.

Clean text is equally long rows of tiles, each ended by one LF. Every engine accepts and refuses
inputs through this package, so they all do so in the same words.
"""
