"""`python -m fastaoc`."""

from fastaoc.cli import run

if __name__ == "__main__":
    run()
