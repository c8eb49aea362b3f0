"""Corrections: reviews by cause, --accept, the totals that change, and what students are told."""

import re
import shlex
import shutil

import pytest
from bs4 import BeautifulSoup
from support import mock
from support.mock import Course, attempt

from coursekit.sheets.roles import read_line

NAMES = ["ada", "ben", "cy"]
SCHEME = "- 3 points: Uses the rule of signs\n- 1 point: Treats zero"
MODEL = f"SECRET_ANSWER\n=== BEGIN MARK SCHEME ===\n{SCHEME}\n=== END MARK SCHEME ==="
SHEET = mock.filled(mock.solution(), why=MODEL)
SIGNED = "def square(x):\n    return x * abs(x)"  # fails only the hidden test


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    works = {"ada.ipynb": attempt(), "ben.ipynb": attempt(square=SIGNED)}
    course = Course(
        tmp_path_factory.mktemp("regrades"), works | {"cy.ipynb": attempt(square=SIGNED)}, SHEET
    )
    course.grade("--markers", "ann")
    return course


@pytest.fixture
def course(first_run, tmp_path):
    return Course.existing(shutil.copytree(first_run.root, tmp_path / "week 1"))


def rerun(course, *options):
    result = mock.run("grade", course.out, *options)
    assert result.status == 0, result.err
    course.said = result.out
    return course.grades


def correct(course, old, new):
    text = course.solution.read_text(encoding="utf-8")
    assert old in text
    mock.save(course.solution, text.replace(old, new))


def codes(course):
    return re.findall(r"--accept ([0-9a-f]{5})\b", course.said)


def in_review(course):
    return [name for name, row in course.grades.items() if row["needs_review"]]


def mark_all(course):
    for name in NAMES:
        course.enter(name, "why", mark="4")
    rerun(course)


def section(course, student, exercise):
    sections = BeautifulSoup(course.page(student), "html.parser").select("section")
    (found,) = (s for s in sections if s.h2.span.text == exercise)
    return " ".join(found.text.split())


def test_one_decision_settles_a_cause_and_lasts_but_not_for_a_later_arrival(course):
    correct(course, "Write `square`.", "Write `square`, also for negative numbers.")
    rerun(course)
    assert in_review(course) == ["ben", "cy"]
    (code,) = codes(course)
    assert "Students (2): ben; cy" in course.said
    (cause,) = BeautifulSoup((course.out / "class.html").read_bytes(), "html.parser").select(
        ".cause"
    )
    assert code in cause.text and len(cause.select("a[href^=feedback]")) == 2

    assert "Nothing was accepted" in mock.refused("grade", course.out, "--accept", code, "zzzzz")
    mock.save(course.submissions / "dora.ipynb", attempt(square=SIGNED))
    assert rerun(course, "--accept", code.upper())["ben"]["square"] == "0"
    assert in_review(course) == ["dora"] and code not in codes(course)
    mock.save(course.submissions / "cy.ipynb", attempt(square=SIGNED + "  # new"))
    rerun(course)
    assert in_review(course) == ["cy", "dora"]


def test_accepting_keeps_marks_only_for_the_change_that_was_shown(course):
    mark_all(course)
    correct(course, "Treats zero", "Treats 0")
    rerun(course)
    (code,) = codes(course)
    correct(course, "Treats 0", "Treats infinity")
    rerun(course, "--accept", code)
    assert in_review(course) == NAMES and f"{code} is not accepted" in course.said

    course.enter("cy", "why", mark="1")
    rerun(course, "--accept", *codes(course))
    assert [row["why"] for row in rerun(course).values()] == ["4", "4", "1"]
    assert "Every mark is in" in course.said


def test_a_broken_notebook_cannot_be_accepted_and_the_rerun_can_be_pasted(course):
    mock.save(course.submissions / "dora.ipynb", "{")
    rerun(course)
    assert in_review(course) == ["dora"] and "--accept" not in course.said
    command = course.said.rpartition("Run: ")[2].replace("\\", "/")
    assert shlex.split(command) == ["coursekit", "grade", course.out.as_posix()]


def test_a_regrade_lists_whose_total_changed_and_why(course):
    mark_all(course)
    assert "have changed" not in course.said  # a first mark is no change
    correct(course, "square(-7) == 49", "square(7) == 49")
    course.enter("cy", "(adjustment)", mark="-1")
    rerun(course)
    test = "square: from 0 to 3 (changed: the test)"
    assert "Totals that have changed (2)" in course.said
    assert f"ben: from 6 to 9. {test}\n" in course.said
    assert f"cy: from 6 to 8. {test}; adjustment: from 0 to -1\n" in course.said
    assert test in (course.out / "class.html").read_text(encoding="utf-8")

    course.enter("ada", "why", mark="2")
    rerun(course)
    assert "ben: from" not in course.said
    rows = mock.read_csv(course.out / "changes.csv")
    assert [(row["student"], row["before"], row["after"]) for row in rows] == [
        ("ben", "6", "9"),
        ("cy", "6", "8"),
        ("ada", "9", "7"),
    ]
    assert rows[-1]["why"] == "why: from 4 to 2 (changed: the mark)"


def test_a_page_says_that_the_instructor_overrode_a_test(course):
    course.enter("ada", "square", mark="0")
    rerun(course)
    said = section(course, "ada", "square")
    assert "0 / 3 Your instructor changed this mark from 3 to 0." in said
    assert "passed" not in said.lower()
    assert "not told why: ada, square" in course.said


def tick_first_item(course, page):
    """Follow the link from class.html, and return the student whose answer is ticked."""
    page.goto((course.out / "class.html").as_uri())
    page.click("a[href^='markers/']")
    page.wait_for_selector(".item input")
    places = "[...document.querySelectorAll('#answer, .item, #comment, button, #jump')].map(e => JSON.stringify(e.getBoundingClientRect()))"  # noqa: E501
    before = page.evaluate(places)
    page.locator(".item input").first.check()
    assert page.input_value("#mark") == "3"
    assert page.evaluate(places) == before
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(course.out / "marks-ann.csv")
    (student,) = (name for name, row in rerun(course).items() if row["why"])
    return student


@pytest.mark.parametrize("width", [1280, 900, 600])
def test_missed_items_are_shown_once_the_marks_are_final(course, chromium_page, width):
    chromium_page.set_viewport_size({"width": width, "height": 900})
    student = tick_first_item(course, chromium_page)
    assert not chromium_page.is_visible("#ask") and "not told why" not in course.said
    said = section(course, student, "why")
    assert "You did not get the points for: (1)Treats zero" in said
    assert said.count("rule of signs") == 1 and "SECRET" not in course.page(student)

    course.enter(student, "double", comment="1")  # a slip, which needs review
    rerun(course)
    assert "Treats zero" not in course.page(student)


def test_a_secret_rubric_stays_so_and_the_marker_is_asked_for_a_comment(course, chromium_page):
    line = "# written: 4 points, id: why, secret rubric\n"
    mock.save(course.solution, mock.filled(SHEET, why=line + MODEL))
    rerun(course)
    student = tick_first_item(course, chromium_page)
    assert "Treats zero" not in course.page(student)
    assert f"not told why: {student}, why (ann)" in course.said
    assert chromium_page.is_visible("#ask")
    chromium_page.fill("#comment", "What about 0?")
    assert not chromium_page.is_visible("#ask")


def test_only_a_written_question_has_a_secret_rubric():
    assert read_line("# written: 2 points, Secret-Rubric, public", "markdown").secret_rubric
    assert read_line("# test: 2 points, secret rubric", "code") is None
