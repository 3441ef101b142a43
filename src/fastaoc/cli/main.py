"""The program's entry point. Start-up is most of a short run, so it imports little."""

import _signal as signal  # type: ignore[import-not-found]  # `signal` is slow to import
import gc
import io
import os
import sys
from functools import partial

from fastaoc.cli.batch_run import BatchRun
from fastaoc.cli.rows import as_table, write
from fastaoc.cli.terminal import complain
from fastaoc.engine.single import Options
from fastaoc.files.listing import Listing, is_plain
from fastaoc.model import BOTH_PARTS, CommandError, InputError


def main(argv: list[str]) -> int:
    """Run one command line, and return its exit status."""
    try:
        if len(argv) == 2 and argv[0] == "solve" and argv[1][:1] != "-" and is_plain(argv[1]):
            # The commonest command has no options, and argparse would take a fifth of its time.
            batch = BatchRun(listing := Listing([argv[1]]))
            form = partial(as_table, BOTH_PARTS, listing.widest_name)
            batch.solve(Options(None, None, "tuned", None), partial(write, form, sys.stdout))
            return batch.finish()
        from fastaoc.cli.parser import parse

        arguments = parse(argv)
        return int(arguments.execute(arguments))
    except (CommandError, InputError) as error:
        complain(error)
    except MemoryError:
        complain("there is not enough memory")
    return 1


def run() -> None:
    # Python's own handlers would wait for a running kernel, and then print a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    _prepare_streams()
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:  # from a command that caught Ctrl-C in order to clean up
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
    except OSError as error:  # such as a full disk
        complain(error if error.filename else f"cannot go on: {error.strerror or error}")
        os._exit(1)  # an ordinary exit would try the same write again
    gc.freeze()  # skips the garbage collection at exit, which only takes time
    sys.exit(status)


def _prepare_streams() -> None:
    """Reopen closed standard streams, so that no later file gets their descriptors.

    stdout is reopened read-only, so that printing fails instead of silently losing the results.
    """
    for name, access in (("stdin", os.O_RDONLY), ("stdout", os.O_RDONLY), ("stderr", os.O_WRONLY)):
        if getattr(sys, name) is None:
            stream = open(os.open(os.devnull, access), "r" if name == "stdin" else "w")  # noqa: SIM115
            setattr(sys, name, stream)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file's name need not be valid in the output's encoding.
        utf8 = sys.stdout.encoding.lower() == "utf-8"
        sys.stdout.reconfigure(errors="surrogateescape" if utf8 else "backslashreplace")
