"""A run's next steps lead to each thing that the marks wait for, and only then to giving back."""

import re
from pathlib import Path

from support.mock import Course, attempt, save

EXPORT = "Student,ID,Section,sheet (41)\nPoints Possible,,,9\nada,1,A,\ncy,2,A,\n"


def next_steps(course, *options):
    """For each numbered step, the names of the files and folders that it mentions."""
    course.grade(*options)
    said = course.said.replace(str(course.out), "OUT")
    steps = re.split(r"^  \d\. ", said, flags=re.MULTILINE)[1:]
    return [[Path(path).name for path in re.findall(r"OUT[\w/\\.]*(?<!\.)", s)] for s in steps]


def test_each_step_is_listed_until_it_is_done(tmp_path):
    course = Course(tmp_path, {"ada.ipynb": attempt(), "cy.ipynb": "{"})
    review, mark, again = ["class.html", "marks.csv"], ["written", "marks.csv"], ["OUT"]
    assert next_steps(course) == [review, mark, again]
    assert course.grades["cy"]["needs_review"] in course.said

    send, collect = ["markers"], ["OUT"]
    assert next_steps(course, "--markers", "ann") == [review, send, collect, again]
    assert next_steps(course) == [review, collect, again]

    course.enter("ada", "why", mark="1")
    assert next_steps(course) == [review, again]

    save(course.submissions / "cy.ipynb", attempt(why=""))
    other = save(course.out / "marks_old.csv", "student,exercise,mark\nada,why,2\n")
    assert next_steps(course) == [[], again]
    assert other.name in course.said.partition("  1. ")[2]

    other.unlink()
    assert next_steps(course)[-2:] == [["grades.csv"], ["feedback"]]
    export = save(tmp_path / "export.csv", EXPORT)
    read_notes = []
    uploads = [["gradebook.csv"], ["feedback.zip"]]
    assert next_steps(course, "--gradebook", export) == [read_notes, *uploads]
