"""Draw a `Picture`: as `glyphs` for a terminal or as an `image`, from one `palette`."""
