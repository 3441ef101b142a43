"""A run as a picture.

sheet    the whole figure, and which panels it has
ranking  the panel of one race
curves   the panels of growth, of scaling with threads, and of total time
looks    the labels, colours and axes that they share
"""
