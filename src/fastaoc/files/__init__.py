"""Folders of inputs, the answers CSV, and the files that commands write."""
