"""From whatever the user has to clean rows, or to an error that says where and why.

Clean text is equally long rows of tiles, each ended by one LF. Every engine accepts and refuses
inputs through this package, so they all do so in the same words.
"""
