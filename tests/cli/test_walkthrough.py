"""The commands and the Python of docs/batch.md give the output that it shows."""

import doctest
import re
import shlex
import shutil

from support import INPUTS, ROOT, cli, needs_posix

PAGE = ROOT / "docs" / "batch.md"


def without_times(text):
    return re.sub(r" in [\d.]+ s, [\d,.]+ inputs a second", "", text)


@needs_posix  # for the slashes in its paths
def test_the_walkthrough(in_tmp):
    shutil.copytree(INPUTS, in_tmp / "inputs")
    text = PAGE.read_text()
    examples = re.findall(r"^\$ fastaoc (.*)\n((?:[^$`].*\n)*)", text, re.MULTILINE)
    assert len(examples) == text.count("\n$ ") > 0
    for arguments, output in examples:
        done = cli(*shlex.split(arguments), check=True)
        assert without_times(done.stdout + done.stderr) == without_times(output)
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False)
    assert (failed, attempted) == (0, text.count("\n>>> "))
