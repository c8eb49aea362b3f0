"""What the class page and a student's page lead their readers to."""

import re

import pytest
from bs4 import BeautifulSoup
from support import mock
from support.mock import Course, attempt, cell

from coursekit.grading.pages.marker_page import without_name

HELPER = "def twice(x):\n    return 2 * x"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    sheet = mock.solution()
    sheet["cells"][2]["source"] = "## 1. Doubling (2 points)\n\nWrite `double`."
    late = attempt(double="def double(x):\n    return twice(x)")
    late["cells"][2] = sheet["cells"][2]
    files = {
        "ada.ipynb": mock.inserted(late, "end", cell(HELPER)),
        "Ben Öz.ipynb": attempt(square="import nowhere\n" + mock.SQUARE),
        "cy/work.pdf": "%PDF",
    }
    course = Course(tmp_path_factory.mktemp("pages"), files, sheet)
    course.grade()
    return course


def read(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def test_a_helper_below_its_test_earns_nothing_and_both_sides_see_why(course):
    assert course.grades["ada"]["double"] == "0"
    assert "twice is defined only further down" in course.page("ada")
    assert HELPER in course.page("ada")
    assert HELPER in read(course.out / "code" / "double.html").text
    assert "defines a name too late" in read(course.out / "class.html").text


def test_feedback_has_the_sheets_headings(course):
    headings = read(course.out / "feedback" / "ada.html").select(".heading")
    assert [heading.text.strip() for heading in headings] == ["1. Doubling"]


def test_each_review_links_to_that_students_work(course):
    links = read(course.out / "class.html").select(".cause td:last-child a")
    assert [link["href"] for link in links] == ["code/square.html#Ben%20%C3%96z", "more.html#cy"]
    assert "nowhere" in read(course.out / "code" / "square.html").find(id="Ben Öz").text
    assert "work.pdf" in read(course.out / "more.html").find(id="cy").text


def counts_in_notice(course):
    return re.findall(r"\d+", read(course.out / "class.html").select_one(".notice").text)


def test_the_marks_are_called_final_only_when_nothing_is_left(tmp_path):
    course = Course(tmp_path, {"ada.ipynb": attempt(), "cy/work.pdf": "%PDF"})
    course.grade()
    assert counts_in_notice(course) == ["1", "1"]  # cy's review, and ada's written answer
    for exercise in ("double", "square", "why"):
        course.enter("cy", exercise, mark="0")
    course.grade()
    assert counts_in_notice(course) == ["1"]
    assert "no notebook was handed in" in course.page("cy")
    course.enter("ada", "why", mark="1")
    course.grade()
    assert read(course.out / "class.html").select_one(".notice").text.startswith("Every mark is in")


def test_a_marker_sees_no_address_but_every_product():
    products = "X@w.T, Xs@ws.sum() and A @ B"
    blocks = without_name([("markdown", f"By s7107@uni.example. {products}")], "Ada Lovelace")
    assert blocks == [("markdown", f"By [address]. {products}")]
