"""Draw a puzzle's `Picture`: `text` for a terminal, `image` for a file, both from one `palette`."""
