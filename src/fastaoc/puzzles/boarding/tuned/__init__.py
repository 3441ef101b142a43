"""Boarding passes, five at a time. All of it is in `kernel`."""
