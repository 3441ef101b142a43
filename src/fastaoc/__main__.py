"""`python -m fastaoc`."""

from fastaoc.cli.main import run

if __name__ == "__main__":
    run()
