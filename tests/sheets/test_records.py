"""A visible check with the model answer gives a student all its help, and none of its code."""

import base64
import contextlib
import csv
import json
import re
import subprocess
import sys
import zlib

import nbformat
import numpy as np
import pytest
from support.mock import refused, run

from coursekit.checks import Exercise, check, check_recorded
from coursekit.checks.recorded import record_of
from coursekit.publish.book.browser import sheet as browser_sheet
from coursekit.sheets.running.kernel import Conditions, Kernel

MODEL = "# answer\ndef spread(x):\n    gaps = x - np.mean(x)\n    return np.dot(gaps, gaps)/7"
TEST = """\
# test: 2 points
exercise = Exercise(
    "spread",
    reference=model_answer(spread),
    examples=[{"x": np.array([1.0, 5.0])}],
    generate=lambda rng, size: {"x": rng.normal(size=size + 1)},
    mistakes={"The mean is left in.": lambda x: np.inner(x, x) / 7},
)
check(exercise, spread)"""
# It quotes the author's own spacing, and sets a variable after it has taken the model answer.
INSTEAD = TEST.replace(
    "lambda x: np.inner(x, x) / 7}",
    'Instead(" - np.mean(x)", ""), "No seventh.": Instead(")/7", ")")}',
).replace("check(", "unused = 1\ncheck(")
SLIP = "def spread(x):\n    apart = x - x.mean()\n    return apart @ apart * 7"
WRONG, RIGHT = (
    "def spread(x):\n    return x @ x / 7",
    "def spread(x):\n    return x.var() * len(x) / 7",
)


def write(path, test=TEST, *later):
    given = (
        "import numpy as np\nfrom coursekit.checks import Exercise, Instead, check, model_answer"
    )
    cells = list(map(nbformat.v4.new_code_cell, [given, MODEL, test, *later]))
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    return path


def answered(handout, code, path):
    notebook = nbformat.read(handout, 4)
    notebook.cells[1].source = code
    path.parent.mkdir(exist_ok=True)
    nbformat.write(notebook, path)
    return path


def unpacked(handout):
    (text,) = re.findall(r'spread, "(.+)"', nbformat.read(handout, 4).cells[2].source)
    return json.loads(zlib.decompress(base64.b64decode(text)))


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("records")
    result = run("release", write(folder / "week.ipynb"), "--out", folder / "out")
    assert result.status == 0 and "Warning" not in result.out, result
    return folder, folder / "out" / "week.ipynb"


def test_the_handout_has_values_and_no_code_and_init_makes_the_same(released, tmp_path):
    _, handout = released
    assert not re.search("np.mean|np.dot|np.inner", handout.read_text() + str(unpacked(handout)))
    write(tmp_path / "course" / "exercises" / "week.ipynb")
    assert run("init", tmp_path / "mine", "--from", tmp_path / "course").status == 0
    assert unpacked(tmp_path / "mine" / "exercises" / "week.ipynb") == unpacked(handout)


def test_at_home_the_mistake_is_named_and_the_example_worked(released):
    folder, handout = released
    said = run("check", answered(handout, WRONG, folder / "home" / "week.ipynb")).out
    assert "0/2" in said and "The mean is left in." in said and re.search(r"gaps +\[-2, 2\]", said)


def test_a_table_of_the_recorded_results_earns_nothing(released):
    folder, handout = released
    table = {
        tuple(case["inputs"]["x"]["array"][0]): case["outcomes"][0]["result"]
        for case in unpacked(handout)["cases"]
    }
    works = {"right": RIGHT, "wrong": WRONG}
    works["table"] = f"def spread(x):\n    return {table}.get(tuple(x.tolist()), 0)"
    for name, code in works.items():
        answered(handout, code, folder / "class" / f"{name}.ipynb")
    assert "2/2" in run("check", folder / "class" / "table.ipynb").out
    run("grade", folder / "week.ipynb", folder / "class", "--out", folder / "graded")
    with (folder / "graded" / "grades.csv").open(encoding="utf-8-sig") as file:
        marks = {
            row["student"]: (row["total"], row["needs_review"]) for row in csv.DictReader(file)
        }
    assert marks == {"right": ("2", ""), "wrong": ("0", ""), "table": ("0", "")}
    (for_instructor,) = (folder / "graded" / "code").glob("*.html")
    student = (folder / "graded" / "feedback" / "table.html").read_text(encoding="utf-8")
    assert "it returned 0;" in for_instructor.read_text(encoding="utf-8") and "For x" not in student


@pytest.mark.parametrize(
    ("old", "new", "word"),
    [
        ("    generate=", "    # generate=", "generate"),
        ("np.array([1.0, 5.0])", "range(3)", "range"),
        ("check(exercise", "assert spread\ncheck(exercise", "assert"),
        ("check(exercise, spread)", "check(exercise, spread); check(exercise, spread)", "own"),
        ("check(exercise, spread)", "for f in [spread]:\n    check(exercise, f)", "loop"),
    ],
)
def test_what_cannot_be_recorded_is_refused(tmp_path, old, new, word):
    path = write(tmp_path / "week.ipynb", TEST.replace(old, new))
    assert word in refused("release", path, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def tally(words, skip):
    kept = [word for word in words if word not in skip]
    counts = {word: kept.count(word) for word in kept}
    return counts, np.array(sorted(counts.values()))


def counts_twice(words, skip):
    kept = [word for word in words if word not in skip]
    counts = {word: kept.count(word) + 1 for word in kept}
    return counts, np.array(sorted(counts.values()))


@pytest.mark.parametrize("steps", [None, {}])
@pytest.mark.parametrize("answer", [counts_twice, lambda words, skip: ({}, []), lambda *_: 1 / 0])
def test_a_record_says_just_what_the_exercise_says(capsys, answer, steps):
    exercise = Exercise(
        "tally",
        reference=tally,
        generate=lambda rng, n: {"words": rng.choice([*"abc"], n + 2).tolist(), "skip": {"c", "d"}},
        steps=steps,
    )
    check(exercise, answer)
    direct = capsys.readouterr().out
    check_recorded(answer, record_of(exercise))
    assert capsys.readouterr().out.splitlines()[:7] == direct.splitlines()[:7]


def test_the_command_ticks_the_steps_and_finds_the_line_but_a_grader_does_not(released):
    folder, handout = released
    work = answered(handout, SLIP, folder / "slips" / "week.ipynb")
    said = run("check", work).out
    assert "0/2" in said and "✓ your `apart`" in said and "apart @ apart * 7" in said
    run("grade", folder / "week.ipynb", work.parent, "--out", folder / "slips_graded")
    (page,) = (folder / "slips_graded" / "feedback").glob("*.html")
    assert "By hand" in page.read_text("utf-8") and "✓ your" not in page.read_text("utf-8")


@pytest.mark.parametrize("trouble", ["time.sleep(4)", "os._exit(1)"])
def test_a_search_that_is_slow_or_crashes_changes_no_verdict(released, tmp_path, trouble):
    search = f"""
import os, time
from coursekit.checks import judging
def find_repair(*arguments):
    {trouble}
    return ("Look at line 3.",)
judging.find_repair = find_repair"""
    work = answered(released[1], SLIP + search, tmp_path / "week.ipynb")
    said = run("check", work, "--timeout", "3").out
    assert "0/2  not yet" in said and "By hand" in said
    assert ("Look at line 3." in said) == ("sleep" in trouble)


def test_instead_works_in_the_authors_own_notebook(tmp_path):
    cells = nbformat.read(write(tmp_path / "week.ipynb", INSTEAD), 4).cells
    with contextlib.closing(Kernel(tmp_path, Conditions(60, 4096))) as kernel:
        assert all(kernel.run(cell.source).succeeded for cell in cells)
        assert "The mean is left in." in kernel.run(f"{WRONG}\ncheck(exercise, spread)").printed


def test_instead_names_one_mistake_or_two_from_a_record_and_in_grading(tmp_path):
    sheet = write(tmp_path / "week.ipynb", INSTEAD)
    assert run("release", sheet, "--out", tmp_path / "out").status == 0
    handout = tmp_path / "out" / "week.ipynb"
    assert "np.mean" not in handout.read_text() + str(unpacked(handout))
    for name, code in {"one": WRONG, "two": WRONG.removesuffix(" / 7")}.items():
        answered(handout, code, tmp_path / "class" / f"{name}.ipynb")
    run("grade", sheet, tmp_path / "class", "--out", tmp_path / "graded")
    for name in ("one", "two"):
        page = (tmp_path / "graded" / "feedback" / f"{name}.html").read_text(encoding="utf-8")
        for said in (page, run("check", tmp_path / "class" / f"{name}.ipynb").out):
            assert "The mean is left in." in said and re.search(r"gaps +\[-2, 2\]", said)
            assert ("No seventh." in said) == (name == "two")


def test_a_mistyped_instead_is_refused_at_release(tmp_path):
    path = write(tmp_path / "week.ipynb", INSTEAD.replace("np.mean", "np.maen"))
    assert "np.maen" in refused("release", path, "--out", tmp_path / "out")


WITH_DATA = TEST.replace("exercise = ", "data = np.ones(3)\nexercise = ")


@pytest.mark.parametrize(
    "later",
    [
        "print(data)",
        "data = data + 1",
        "def show():\n    print(data)",
        "# answer\ntotal = data.sum()",
        "# test: 1 point\nassert spread(data) == 0",
    ],
)
def test_a_name_that_students_would_not_get_is_refused(tmp_path, later):
    path = write(tmp_path / "week.ipynb", WITH_DATA, later)
    said = refused("release", path, "--out", tmp_path / "out")
    assert "data" in said and "cell 4" in said and "cell 3" in said


def test_a_name_that_students_get_in_another_way_is_not_refused(tmp_path):
    later = [
        "print([data for data in range(3)], lambda data: data)",
        "def show():\n    print(data)",
        "for data in range(2):\n    print(data)",
        "print(data)",
    ]
    path = write(tmp_path / "week.ipynb", WITH_DATA, *later)
    assert run("release", path, "--out", tmp_path / "out").status == 0


IN_THE_BOOK = """
import json, sys

class NumPyAlone:
    def find_spec(self, name, *rest):
        if name.partition(".")[0] not in {*sys.stdlib_module_names, "numpy", "coursekit"}:
            raise ModuleNotFoundError(name, name=name)

sys.meta_path.insert(0, NumPyAlone())
import runpy
sheet = runpy.run_path(sys.argv[1])
given, answer, test = json.load(sys.stdin)
sheet["restart"](".")
sheet["prepare"](given)
sheet["run"](answer)
print(json.dumps(sheet["run"](test)))
"""


def test_the_book_gives_the_same_help_with_numpy_alone(tmp_path):
    sheet = write(tmp_path / "week.ipynb", INSTEAD)
    assert run("release", sheet, "--out", tmp_path / "out").status == 0
    given, _, test = (c.source for c in nbformat.read(tmp_path / "out" / "week.ipynb", 4).cells)
    answer = "def spread(x):\n    apart = x - x.mean()\n    return apart @ apart"
    done = subprocess.run(
        [sys.executable, "-c", IN_THE_BOOK, browser_sheet.__file__],
        input=json.dumps([given, answer, test]),
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stderr
    said = json.loads(done.stdout)
    assert not said["failed"] and "No seventh." in said["text"]
    assert re.search(r"gaps +\[-2, 2\] +✓ your `apart`, line 2", said["text"])
