r"""Beams with one bit for each edge entry, and only for the entries that could be the best.

A *strand* is a beam's way through mirrors and lengthwise through splitters, until it meets a flat
side or leaves the grid. A strand is lit whole or not at all, and at each of its two ends it lights
the strand through the splitter there:

    ..-..\..      One strand comes in from the left, passes the - and turns down.
    ..|../..      It turns left, and ends at the |, whose own strand it lights.

The grid is thus a graph with two edges out of each strand. Every entry is the end of a strand.

    kernel      the phases in order
    pieces      one sweep, which finds the strands in *pieces*
    strands     the pieces joined, and the two strands that each lights
    graph       the same with each cycle taken as one *component*
    bounds      the most that each entry can light
    search      which entries are worth counting
    lanes       many entries at once: a bit each, spread down the graph and over the tiles
    tally       how often each of those bits is set
    footprints  one beam, tile by tile, where it does not get far
    backtrack   the many entries of a thin grid, each from the footprints of another
"""
