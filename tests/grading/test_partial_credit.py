"""Part of the points for coming close, by one rule at home and in grading."""

import json
from pathlib import Path

import numpy as np
import pytest
from support import mock
from support.mock import Course, cell, notebook, refused, run, save

from coursekit.checks import Exercise, check
from coursekit.lessons.project import exercises as project

ROOT = Path(__file__).parents[2]
# It removes 75% of the baseline's errors on any split, by looking the ratings up.
NEAR = """from coursekit.lessons.project.exercises import _cars
RATINGS = _cars()[1]
def best_car_model(X_train, y_train, X_test):
    labels = RATINGS[X_test["listing"] - 100_000]
    labels[np.flatnonzero(labels != "unacc")[::4]] = "unacc"
    return labels"""


def near_zero(credit):
    return Exercise(
        "near_zero",
        examples=[{"x": 1}, {"x": 2}],
        verify=lambda result, x: "0 is needed" if result else None,
        credit=credit,
    )


@pytest.mark.parametrize(("removed", "points"), [(0.59, None), (0.61, 2), (0.73, 4), (0.79, 4)])
def test_the_steps_are_those_that_the_sheet_states(removed, points, capsys):
    def rate(X_train, y_train, X_test):
        labels = ratings[X_test["listing"] - project.FIRST_LISTING]
        errors = np.flatnonzero(labels != "unacc")
        labels[errors[round(removed * len(errors)) :]] = "unacc"
        return labels

    ratings = project._cars()[1]
    assert check("best_car_model", rate, points=6) == points
    assert ("comes close" in capsys.readouterr().out) == bool(points)


def test_the_worst_input_decides_and_an_error_earns_nothing():
    exercise = near_zero(lambda result, x: 0.5 / result)
    assert check(exercise, lambda x: x, points=4) == 1
    assert check(exercise, lambda x: 1 / (2 - x), points=4) is None


@pytest.mark.parametrize("share", [1, -0.5, float("nan")])
def test_a_share_out_of_range_is_not_taken_for_a_pass(share):
    with pytest.raises(ValueError, match="at least 0, and below 1"):
        check(near_zero(lambda result, x: share), lambda x: x, points=4)


@pytest.mark.parametrize(
    ("test", "said"),
    [
        ("check('f', f, points=3)", "must say points=2"),
        ("check('f', f, points=2);  # quietly", "must end its test"),
        ("check('f', f, points=2)\nassert f", "must end its test"),
        ("got = check('f', f, points=2)", "must end its test"),
        ("check('f', f, points=2)\ncheck('f', f, fresh=True)", "must end its test"),
        ("check('f', f, points=2)\ncheck('g', f, fresh=True, points=2)", "must end its test"),
    ],
)
def test_a_test_that_would_lose_the_number_is_refused(tmp_path, test, said):
    sheet = notebook(cell("# answer\ndef f(x):\n    return 0"), cell(f"# test: 2 points\n{test}"))
    assert said in refused("release", save(tmp_path / "s.ipynb", sheet), "--out", tmp_path / "out")


def test_sheet_13_gives_the_same_at_home_and_in_grading_and_to_a_copy_from_1_1_0(tmp_path):
    handouts = {"new": "exercises/13_project.ipynb", "old": "tests/released/sheet_13-1.1.0.json"}
    files = {
        f"{name}.ipynb": mock.filled(
            json.loads((ROOT / path).read_bytes()), best_car_model_answer=NEAR
        )
        for name, path in handouts.items()
    }
    course = Course(tmp_path, files, (ROOT / "solutions/13_project.ipynb").read_text("utf-8"))
    grades = course.grade()
    assert [row["best_car_model"] for row in grades.values()] == ["4", "4"]
    assert grades["new"]["needs_review"] == ""
    assert "another wording" in grades["old"]["needs_review"]  # its task has no steps
    assert "its accuracy is" in course.page("new")
    said = " ".join(run("check", course.submissions / "new.ipynb").out.split())
    assert "best_car_model 4/6 in part" in said
