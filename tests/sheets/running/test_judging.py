"""Points are earned: a blank gets none, and a test's final number is its score."""

import pytest
from support import mock
from support.mock import DOUBLE, Course, blank, cell, filled, graded, refused, run, save

ANSWER = mock.answer("double", "return 2 * x")
TENTHS = """\
score = 0
for x in range(10):
    try:
        score += 0.1 * (double(x) == 2 * x)
    except Exception:
        pass
score"""


def one_test(*test, points=1, **metadata):
    made = graded("double", points, *test)
    made["metadata"] |= metadata
    return mock.notebook(ANSWER, made)


def class_for(sheet, tmp_path, **answers):
    files = {f"{name}.ipynb": filled(blank(sheet), double_answer=a) for name, a in answers.items()}
    return Course(tmp_path, files | {"blank.ipynb": blank(sheet)}, sheet)


def marks(course, *options):
    return {
        name: (r["points_so_far"], r["needs_review"]) for name, r in course.grade(*options).items()
    }


@pytest.mark.parametrize("ending", ["", "\nimport numpy\nnumpy.float64(score)"])
def test_partial_credit(tmp_path, ending):
    sheet = one_test(TENTHS + ending)
    course = class_for(sheet, tmp_path, right=DOUBLE, some="def double(x):\n    return x * x")
    assert marks(course) == {"blank": ("0", ""), "right": ("1", ""), "some": ("0.2", "")}
    assert "0.2/1  in part" in run("check", course.submissions / "some.ipynb").out


def test_a_final_value_that_cannot_be_points_is_doubted(tmp_path):
    course = class_for(one_test("double(1)", points=2), tmp_path, big="double = lambda x: 9")
    assert "ends on 9" in marks(course)["big"][1]
    save(course.solution, one_test("double(1) == 2", points=2))
    assert "ends on False" in marks(course)["big"][1]


def test_a_number_is_no_score_if_even_the_solutions_is_none(tmp_path):
    sheet = one_test("assert double(0) == 0\ndouble(5)")
    course = class_for(sheet, tmp_path, zero="def double(x):\n    return 0")
    assert marks(course) == {"blank": ("0", ""), "zero": ("1", "")}
    save(course.solution, one_test("double(0.25)"))
    assert "gives it 0.5 of 1" in refused(*course.command)


def test_an_error_that_run_catches_still_fails_the_test(tmp_path):
    probe = save(tmp_path / "probe.py", "assert double(2) == 4")
    course = class_for(one_test("%run -i probe.py"), tmp_path, right=DOUBLE, wrong="double = abs")
    expected = {"blank": ("0", ""), "right": ("1", ""), "wrong": ("0", "")}
    assert marks(course, "--files", probe) == expected


def test_a_test_that_the_blank_passes_is_named_and_its_points_are_flagged(tmp_path):
    course = class_for(one_test("assert callable(double)"), tmp_path, broken="def double(x)")
    released = run("release", course.solution, "--out", tmp_path / "handout")
    assert released.status == 0
    assert "The blank handout earns 1 of 1 in 'double'" in released.out
    for _ in range(2):
        assert marks(course) == {
            "blank": ("1", "double: the blank handout gets points here too"),
            "broken": ("0", ""),
        }
        assert "The blank handout earns" in course.said
    save(course.solution, one_test("assert callable(double)", tags=["free-points"]))
    assert marks(course)["blank"] == ("1", "")
    assert "as its tag free-points allows" in course.said


@pytest.mark.parametrize("visible", ["", '"""Check it."""', "import math\nx = 2"])
def test_check_does_not_pass_a_test_that_is_hidden_whole(tmp_path, visible):
    sheet = one_test(visible, "assert double(2) == 4")
    course = class_for(sheet, tmp_path, right=DOUBLE)
    result = run("check", course.submissions, "--strict")
    assert "· double    0/1  not started" in result.out
    assert "? double    ?/1  its tests are hidden" in result.out
    assert "passed" not in result.out
    assert result.status == 1


def test_strict_fails_unless_every_automatic_point_is_earned(tmp_path):
    right = save(tmp_path / "right.ipynb", mock.attempt(why=""))
    wrong = save(tmp_path / "wrong.ipynb", mock.attempt("double = abs"))
    commands = [[right, "--strict"], [wrong, "--strict"], [wrong], [tmp_path, "--strict"]]
    assert [run("check", *command).status for command in commands] == [0, 1, 0, 1]


def test_check_names_a_cell_turned_to_markdown_and_a_leftover_stub(tmp_path, monkeypatch):
    work = mock.attempt(square="def square(x):\n    raise NotImplementedError()\n    return x * x")
    work["cells"][3] = cell(DOUBLE, "markdown") | {"metadata": work["cells"][3]["metadata"]}
    monkeypatch.setattr(mock.Stream, "isatty", lambda self: True)
    result = run("check", save(tmp_path / "a.ipynb", work))
    double, square = result.out.split("✗")[1:]
    assert "has become Markdown" in double
    assert "Esc and then Y" in double
    assert "Delete that line" in square
    assert "0/2" in result.err  # the progress bar
    assert "Delete" not in run("check", save(tmp_path / "a.ipynb", blank())).out


@pytest.mark.parametrize(
    "test",
    [
        "double(3) == 6, 'no assert'",
        "import numpy\nnumpy.isclose([double(2), double(3)], [4, 6])",
        "import unittest\ndouble(0)\nclass T(unittest.TestCase):\n    def test(self):\n"
        "        self.assertEqual(double(3), 6)\nunittest.main(argv=['x'], exit=False)",
    ],
)
def test_a_test_that_says_no_without_raising_is_flagged(tmp_path, test):
    course = class_for(one_test(test), tmp_path, right=DOUBLE, wrong="double = lambda x: x * x")
    found = marks(course)
    assert (found["right"], "ends on False" in found["wrong"][1]) == (("1", ""), True)


def test_a_hint_goes_on_in_the_comment_lines_below_it(tmp_path):
    hint = "# hint for the student: Try a\n# negative number.\n#\n# From last year's exam."
    hidden = f"### BEGIN HIDDEN TESTS\n{hint}\nassert double(-1) == -2\n### END HIDDEN TESTS"
    course = class_for(one_test(hidden), tmp_path, ada="def double(x):\n    return abs(2 * x)")
    course.grade()
    (page,) = tmp_path.rglob("feedback/ada.html")
    said = page.read_text(encoding="utf-8")
    assert "Try a negative number." in said and "last year" not in said


@pytest.mark.parametrize(
    ("second", "name"),
    [
        (
            "Exercise('halving', reference=lambda x: x / 2, examples=[{'x': 3}]), lambda x: x",
            "halving",
        ),
        ("first, same", "same"),
    ],
)
def test_of_two_checks_in_a_test_the_one_that_failed_is_named(tmp_path, second, name):
    test = f"""\
from coursekit.checks import Exercise, check
def same(x):
    return x
first = Exercise('double', reference=lambda x: x + x, examples=[{{'x': 3}}])
check(first, double)
check({second})"""
    save(tmp_path / "week.ipynb", one_test(test))
    said = run("check", tmp_path / "week.ipynb").out
    assert "0/1" in said and name in said
