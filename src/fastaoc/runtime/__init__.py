"""Support for running a compiled kernel. It uses the standard library only."""
