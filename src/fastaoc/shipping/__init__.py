"""Compile the tuned kernels ahead of time, into the shared library that a wheel carries."""
