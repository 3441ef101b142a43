"""The manual's examples run, and its figures are the recorded ones."""

import doctest
import re
import shlex
import shutil

import pytest

import report
from support import INPUTS, ROOT, cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture(autouse=True)
def in_a_copy_of_the_inputs(in_tmp):
    shutil.copytree(INPUTS, in_tmp / "inputs")


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_python_examples(page):
    failed, attempted = doctest.testfile(str(ROOT / page), module_relative=False)
    assert (failed, attempted > 2) == (0, True)


def test_the_readmes_commands():
    (console,) = re.findall(r"```console\n(.*?)```", PAGES[0].read_text(), re.DOTALL)
    examples = re.findall(r"^\$ fastaoc (.*)\n((?:[^$].*\n)*)", console, re.MULTILINE)
    assert len(examples) == console.count("$ ")
    for arguments, output in examples:
        assert cli(*shlex.split(arguments), check=True).stdout == output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https:)([^)"]+)', page.read_text()):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or f"#-{anchor}\n" in target.read_text().lower().replace(" ", "-")


@pytest.mark.parametrize("page", report.PAGES, ids=lambda page: page.name)
def test_the_figures_are_the_recorded_ones(page):
    assert report.with_figures(page.read_text()) == page.read_text()
