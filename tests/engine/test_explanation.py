"""The evidence is what the baseline would find."""

import json
import pickle

import pytest

from fastaoc import InputError, explain, generate, solve
from fastaoc.engine.explanation import examine
from fastaoc.puzzles.beams import baseline as beams
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.puzzles.patrol import baseline as patrol
from fastaoc.puzzles.picture import as_plain_data
from shapes import HOSTILE
from support import CASES, PASSES

STEPS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
MAPS = [
    *(path.read_bytes() for path in sorted(CASES.glob("2024*")) if "never" not in path.name),
    *(generate("2024/6", seed=size, size=size) for size in (12, 17, 33, 40)),
    *(shape(24) for shape in HOSTILE["2024/6"] if solve(shape(24)).part2 is not None),
]
GRIDS = [generate("2023/16", size=30), *(shape(20) for shape in HOSTILE["2023/16"])]


def from_one(cells):
    return sorted([row + 1, column + 1] for row, column in cells)


def plain_walk(lab):
    """Every (row, column, heading) in order, and the index where they begin to repeat."""
    row, column, *step = patrol.find_guard(lab)
    names, states = list(STEPS), []
    heading = list(STEPS.values()).index(tuple(step))
    while (state := (row, column, names[heading])) not in states:
        states.append(state)
        down, across = STEPS[names[heading]]
        if not (0 <= row + down < len(lab) and 0 <= column + across < len(lab[0])):
            return states, None
        if lab[row + down][column + across] == "#":
            heading = (heading + 1) % 4
        else:
            row, column = row + down, column + across
    return states, states.index(state)


def assert_same_walk(evidence, lab):
    states, repeats_from = plain_walk(lab)
    listed = {(*step["cell"], name) for step in evidence["route"] for name in step["headings"]}
    assert listed == {(row + 1, column + 1, name) for row, column, name in states}
    if repeats_from is None:
        assert evidence["exit"] == {"cell": from_one([states[-1][:2]])[0], "heading": states[-1][2]}
    else:
        assert evidence["loop"] == from_one({state[:2] for state in states[repeats_from:]})


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_the_answer_is_that_of_solve_and_the_evidence_is_plain_data(puzzle):
    text = b"My input\r\n" + generate(puzzle)
    explanation = explain(text)
    assert explanation.answer == solve(text)
    assert json.loads(json.dumps(explanation.evidence)) == explanation.evidence
    assert pickle.loads(pickle.dumps(explanation)) == explanation


def test_a_bad_input():
    with pytest.raises(InputError, match="second guard"):
        explain("^^")


@pytest.mark.parametrize("text", MAPS, ids=range(len(MAPS)))
def test_each_listed_obstruction_traps_the_guard_and_no_other_cell_does(text):
    lab, explanation = [list(row) for row in text.decode().split()], explain(text)
    guard = patrol.find_guard(lab)
    cells = [(r, c) for r, row in enumerate(lab) for c, tile in enumerate(row) if tile == "."]
    trapping = from_one(cell for cell in cells if patrol.traps(lab, guard, cell))
    assert explanation.evidence["obstructions"] == trapping
    assert (len(explanation.evidence["route"]), len(trapping)) == explanation[1:3]
    assert_same_walk(explanation.evidence, lab)


def test_a_guard_who_never_leaves_has_a_loop_and_no_obstructions():
    evidence = explain(CASES / "2024-06-never-leaves.txt").evidence
    assert (len(evidence["loop"]), evidence["exit"], evidence["obstructions"]) == (4, None, [])


def test_the_walk_with_each_obstruction():
    text = generate("2024/6", seed=2, size=14)
    _, findings = examine(text, None)
    for row, tiles in enumerate(text.decode().split()):
        for column in (column for column, tile in enumerate(tiles) if tile == "."):
            lab = [list(line) for line in text.decode().split()]
            lab[row][column] = "#"
            assert_same_walk(as_plain_data(findings.obstruct(row + 1, column + 1).evidence()), lab)


@pytest.mark.parametrize("text", GRIDS, ids=range(len(GRIDS)))
def test_lit_tiles_and_the_count_of_every_entry(text):
    grid, explanation = text.decode().split(), explain(text)
    evidence = explanation.evidence

    def lit_from(entry):
        row, column = entry["cell"]
        return from_one(beams.lit_tiles(grid, (row - 1, column - 1, *STEPS[entry["heading"]])))

    assert len(evidence["entries"]) == 2 * (len(grid) + len(grid[0]))
    assert all(entry["count"] == len(lit_from(entry)) for entry in evidence["entries"])
    assert evidence["lit"] == lit_from({"cell": [1, 1], "heading": "right"})
    assert evidence["best"]["lit"] == lit_from(evidence["best"])
    assert (len(evidence["lit"]), len(evidence["best"]["lit"])) == explanation[1:3]


def test_seats():
    assert explain(PASSES).evidence == {
        "highest": {"row": 44, "column": 7, "id": 359},
        "free": [{"row": 44, "column": 6, "id": 358}],
        "taken": [356, 357, 359],
    }


@pytest.mark.parametrize("puzzle", ["2020/5", "2023/16", "2024/6"])
def test_an_unpickled_explanation_draws_itself(puzzle):
    explanation = explain(generate(puzzle, size=8))
    again = pickle.loads(pickle.dumps(explanation))
    assert again._findings.picture() == explanation._findings.picture()
