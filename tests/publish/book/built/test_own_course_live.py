"""A lecturer's lesson and sheet, with data, a recorded check and a problem, worked in the page."""

import re
import shutil
from pathlib import Path

import nbclient
import nbformat
import pytest
from playwright.sync_api import expect
from support import mock

from coursekit import problems

TEMPLATE = Path(problems.__file__).with_name("template.py")
SHEET = [
    "import numpy as np\n\nx = np.loadtxt('x.csv')",
    "# answer\ndef total(values):\n    return float(np.add.reduce(values))",
    "# test: 2 points\nassert total(x) == 7\n### BEGIN HIDDEN TESTS\nassert total([]) == 0\n"
    "### END HIDDEN TESTS",
    "# problem: mean_of_three, 2 points",
]


@pytest.fixture(scope="module")
def own(book, served, tmp_path_factory):
    course, site = tmp_path_factory.mktemp("course"), book.with_name("own")
    mock.save(course / "problems/example.py", TEMPLATE.read_text("utf-8"))
    mock.save(course / "exercises/x.csv", "3\n4\n")
    mock.save(course / "exercises/week1.ipynb", mock.notebook(*map(mock.cell, SHEET)))
    code = "from coursekit import explore\n\nexplore.show_problems('mean_of_three')"
    lesson = nbformat.from_dict(mock.notebook(mock.cell("# Means", "markdown"), mock.cell(code)))
    (course / "notebooks").mkdir()
    nbformat.write(nbclient.execute(lesson, cwd=course / "notebooks"), course / "notebooks/a.ipynb")
    result = mock.run("book", course, "--out", site, "--cache", book.with_name("cache"))
    assert result.status == 0, result.err
    yield f"{served.removesuffix(book.name)}own"
    shutil.rmtree(site)


@pytest.fixture
def page(own, chromium_page):
    return chromium_page


def mean_in(statement):
    """From the numbers that the page shows."""
    expect(statement).to_contain_text("A feature has the values")
    formula = statement.locator("mjx-assistive-mml").first.text_content().replace("\u2212", "-")
    return f"{sum(map(int, re.findall(r'-?[0-9]', formula)))}/3"


def test_a_lessons_own_problem_is_judged_and_renewed(own, page):
    page.goto(f"{own}/notebooks/a.html")
    form = page.locator("article form")
    form.locator("input").fill(mean_in(form))
    form.locator("input").press("Enter")
    expect(form).to_contain_text("✓")


def test_the_sheet_reads_its_data_and_shows_a_students_own_numbers(own, page):
    page.goto(f"{own}/exercises/week1.html")
    code, student, answer = page.locator(".answer").all()
    for body, said in [("0", "AssertionError"), ("sum(values)", "not your mark")]:
        code.locator("textarea").fill(f"def total(values):\n    return {body}")
        code.locator(".check").click()
        expect(code.locator(".verdict")).to_contain_text(said)
    area = student.locator("textarea")
    area.fill(area.input_value().replace('""', '"ada"', 1))
    student.locator(".check").click()
    expect(page.locator(".personal mjx-container").first).to_be_visible()
    area = answer.locator("textarea")
    mean = mean_in(page.locator(".personal"))
    area.fill(area.input_value().replace('""', f'"{mean}"', 1))
    answer.locator(".check").click()
    expect(answer.locator(".verdict")).to_contain_text("✓")
