"""Source in other languages needs nothing but its path, and is built outside the user's folder."""

import os
import shutil
import subprocess

import pytest

import fastaoc
from fastaoc.rivals.results import abridged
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
class Helper {}
public record Day05() {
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
GO = """
package main
import (_ "embed"; "fmt"; "sort"; "strings")
//go:embed input.txt
var text string
func main() {
    var seats []int
    for _, pass := range strings.Fields(text) { seats = append(seats, seat(pass)) }
    sort.Ints(seats)
    gap := sort.Search(len(seats), func(n int) bool { return seats[n] > seats[0]+n })
    fmt.Println(seats[len(seats)-1], seats[0]+gap)
}
"""
SEAT_GO = """
package main
func seat(pass string) (n int) { for _, c := range pass { n += n + int(^c>>2&1) }; return }
"""
RUBY = """
require_relative "../lib/seat"
seats = File.readlines("input.txt").map { |pass| seat(pass) }
puts seats.max, (seats.min..seats.max).to_a - seats
"""
SEAT_RUBY = 'def seat(pass) pass.tr("FBLR", "0101").to_i(2) end'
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
            "p/.cargo/config.toml": '[build]\ntarget = "host-tuple"\n',
        },
    ),
    "Java": ("javac", "src/aoc/days/Day05.java", {"src/aoc/days/Day05.java": JAVA}),
    "Go": (
        "go",
        "day/main.go",
        {"day/main.go": GO, "day/seat.go": SEAT_GO, "go.mod": "module a\ngo 1.16"},
    ),
    "Ruby": ("ruby", "day/s.rb", {"day/s.rb": RUBY, "lib/seat.rb": SEAT_RUBY}),
    "TypeScript": ("tsx", "day/s.ts", {"day/s.ts": JAVASCRIPT, "lib/seat.ts": SEAT_JS}),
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


def test_a_build_command_serves_any_source():
    need("cc")
    write_files(".", in_c("main.c", "stdin"))
    os.rename("day/main.c", "day/main.zz")
    assert "built with cc -x c" in how_it_is_run(
        "day/main.zz", build="cc -x c {source} seats.c -o {program}"
    )


def test_a_fixed_absolute_name_is_named_with_advice_that_works():
    need("cc")
    fail = '(perror("the cause"), exit(1), stdin)'
    files = in_c("main.c", f'fopen("/no/such/input.txt", "r") ?: {fail}')
    files["day/seats.h"] += "#include <stdlib.h>\n"
    write_files(".", files)
    result = verify("day/main.c")
    assert (result.verdict, "--reads" in result.detail) == ("cannot run", False)
    assert all(
        words in result.detail for words in ("the cause", "/no/such/input.txt", "relative name")
    )


def test_a_long_error_keeps_its_cause_at_either_end():
    frames = "\tat some.Frame(File.java:1)\n" * 20
    shown = abridged(f"first cause\n{frames}" + "chatter\n" * 20 + f"last cause\n{frames}end")
    assert (shown.startswith("first cause"), "last cause" in shown, shown.count("\n")) == (
        True,
        True,
        11,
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
