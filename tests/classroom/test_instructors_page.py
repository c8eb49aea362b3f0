"""The exercises that docs/instructors.md shows, released and graded as they stand there."""

import re
from pathlib import Path

from classroom import mock
from classroom.mock import Course, cell

PAGE = (Path(__file__).parents[2] / "docs/instructors.md").read_text(encoding="utf-8")
ANSWER, TEST, BY_PROPERTY = re.findall(r"```python\n(.*?)\n```", PAGE, flags=re.DOTALL)
SHEET = mock.notebook(
    cell("import numpy as np", grade_id="setup", locked=True),
    cell(ANSWER, grade_id="loss_answer", solution=True),
    mock.graded("loss", 2, TEST),
    mock.answer("direction", "return [-x[1], x[0]]"),
    mock.graded("direction", 1, BY_PROPERTY),
)


def handed_in(loss, direction):
    return mock.filled(
        mock.blank(SHEET),
        loss_answer=f"def hinge_loss(m):\n    return {loss}",
        direction_answer=f"def direction(w):\n    return {direction}",
    )


def test_the_examples_grade_and_diagnose_and_give_nothing_away(tmp_path):
    files = {
        "right.ipynb": handed_in("sum(1 - v for v in m if v < 1)", "[2 * w[1], -2 * w[0]]"),
        "wrong.ipynb": handed_in("(np.maximum(0, 1 - m) ** 2).sum()", "w"),
        "blank.ipynb": mock.blank(SHEET),
    }
    course = Course(tmp_path, files, SHEET)
    totals = {name: row["total"] for name, row in course.grade().items()}
    assert totals == {"right": "3", "wrong": "0", "blank": "0"}
    assert "squared hinge" in course.page("wrong")
    assert "not its direction" in course.page("wrong")
    assert "maximum" not in str(mock.blank(SHEET))
