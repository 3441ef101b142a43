"""Source in other languages needs nothing but its path, and is built outside the user's folder."""

import os
import shutil
import subprocess

import pytest

import fastaoc
from solvers import discovered, how_it_is_run, is_right_in_both_parts
from support import needs_posix, snapshot, write_files

pytestmark = [pytest.mark.usefixtures("apart", "few_lists"), needs_posix]

SEATS_C = r"""
#include <stddef.h>
#include <stdint.h>
void solve(const char *text, size_t size, int64_t parts[2]) {
    char taken[1025] = {0};
    for (size_t line = 0; line + 10 <= size; line += 11) {
        int seat = 0;
        for (int n = 0; n < 10; n++) seat = seat << 1 | !(text[line + n] & 4);
        taken[seat] = 1;
    }
    for (int seat = 1; seat < 1024; seat++) {
        if (taken[seat]) parts[0] = seat;
        else if (taken[seat - 1] && taken[seat + 1]) parts[1] = seat;
    }
}
"""
SEATS_H = "#include <stddef.h>\n#include <stdint.h>\nvoid solve(const char *, size_t, int64_t *);\n"
MAIN_C = r"""
#include <stdio.h>
#include "seats.h"
int main(int count, char **words) {
    static char text[1 << 14];
    int64_t parts[2];
    solve(text, fread(text, 1, sizeof text, INPUT), parts);
    printf("%d %d\n", (int)parts[0], (int)parts[1]);
    return 0;
}
"""
RUST = """
fn main() {
    let text = INPUT;
    let seat = |line: &str| line.bytes().fold(0, |n, b| 2 * n + (b & 4 == 0) as u32);
    let mut seats: Vec<u32> = text.lines().map(seat).collect();
    seats.sort();
    let pair = seats.windows(2).find(|pair| pair[1] - pair[0] == 2).unwrap();
    println!("{} {}", seats[seats.len() - 1], pair[0] + 1);
}
"""
JAVA = """
package aoc.days;
import java.nio.file.*;
public class Day05 {
    public static void main(String[] words) throws Exception {
        var seats = new java.util.BitSet();
        for (var line : Files.readAllLines(Path.of("data/five.txt")))
            seats.set(Integer.parseInt(line.replaceAll("[FL]", "0").replaceAll("[BR]", "1"), 2));
        System.out.println(seats.length() - 1 + " " + seats.nextClearBit(seats.nextSetBit(0)));
    }
}
"""
JAVASCRIPT = """
const text = require("fs").readFileSync(require("path").join(__dirname, "..", "in", "5.txt"));
const seats = String(text).trim().split("\\n").map(require("../lib/seat")).sort((a, b) => a - b);
console.log(seats.at(-1), seats.find((seat, n) => seats[n + 1] == seat + 2) + 1);
"""
SEAT_JS = "module.exports = (line) => [...line].reduce((n, c) => 2 * n + 'BR'.includes(c), 0);"
MANIFEST = '[package]\nname = "aoc"\nversion = "0.1.0"\nedition = "2021"\n'
READ = 'std::fs::read_to_string(format!("inputs/day{:02}.txt", 5)).unwrap()'


def in_c(name, file):
    return {
        f"day/{name}": MAIN_C.replace("INPUT", file),
        "day/seats.h": SEATS_H,
        f"day/seats.{name[5:]}": SEATS_C,
    }


SOLVERS = {
    "a name outside its folder": (
        "cc",
        "day/main.c",
        in_c("main.c", 'fopen("../inputs/05.txt", "r")'),
    ),
    "an argument": ("c++", "day/main.cpp", in_c("main.cpp", 'fopen(words[1], "r")')),
    "a folder": ("cc", "day", in_c("main.c", "stdin")),
    "a Rust file": ("rustc", "s.rs", {"s.rs": RUST.replace("INPUT", READ)}),
    "an included input": (
        "rustc",
        "s.rs",
        {"s.rs": RUST.replace("INPUT", 'include_str!("in.txt")')},
    ),
    "Cargo": (
        "cargo",
        "p/src/bin/a.rs",
        {
            "p/Cargo.toml": MANIFEST,
            "p/src/bin/a.rs": RUST.replace("INPUT", READ),
            "p/src/bin/b.rs": "broken",
        },
    ),
    "Java": ("javac", "src/aoc/days/Day05.java", {"src/aoc/days/Day05.java": JAVA}),
    "JavaScript": ("node", "day/s.js", {"day/s.js": JAVASCRIPT, "lib/seat.js": SEAT_JS}),
}


def need(tool):
    if not shutil.which(tool):
        pytest.skip(f"needs {tool}")


def verify(solver, **options):
    return fastaoc.verify(solver, "2020/5", budget=0.01, **options)


@pytest.mark.parametrize("name", SOLVERS)
def test_source(name):
    tool, solver, files = SOLVERS[name]
    need(tool)
    write_files(".", files)
    before = snapshot()
    assert how_it_is_run(solver).startswith("ran")
    assert snapshot() == before


def test_it_is_built_once_with_the_users_own_compiler(monkeypatch, apart):
    need("cc")
    write_files(
        ".", in_c("main.c", "stdin") | {"mycc": f'#!/bin/sh\necho "$@" >>{apart}/log\ncc "$@"'}
    )
    os.chmod("mycc", 0o755)
    monkeypatch.setenv("CC", str(apart / "mycc"))
    assert "built with mycc -O2" in fastaoc.verify("day/main.c", budget=0.01).how
    assert len((apart / "log").read_text().splitlines()) == 1


def test_a_build_command_of_the_users():
    need("cc")
    write_files(".", in_c("main.c", "FROM"))
    result = verify("day/main.c")
    assert (result.verdict, "FROM" in result.detail, "--build" in result.detail) == (
        "cannot run",
        True,
        True,
    )
    assert is_right_in_both_parts(
        verify("day/main.c", build="cc -DFROM=stdin {source} seats.c -o {program}")
    )


def test_a_missing_compiler(monkeypatch):
    write_files(".", {"s.rs": RUST})
    monkeypatch.setenv("PATH", "")
    result = verify("s.rs")
    assert (result.verdict, "rustc" in result.detail) == ("cannot run", True)


@pytest.mark.parametrize(
    ("change", "parts"),
    [
        (("", ""), {1: "right", 2: "right"}),
        (("parts[1] = seat", ""), {1: "right"}),
        (("parts[1] = seat", "parts[1] = 0"), {1: "right", 2: "wrong"}),
        (("parts[1] = seat", "__builtin_trap()"), {1: "unknown", 2: "unknown"}),
    ],
)
def test_a_shared_library(change, parts):
    need("cc")
    write_files(".", {"seats.c": SEATS_C.replace(*change)})
    subprocess.run(["cc", "-shared", "-fPIC", "seats.c", "-o", "lib.so"], check=True)
    with discovered("lib.so:solve") as rival:
        assert {part: rival.first_trials[0].verdict_on(part) for part in rival.parts} == parts
