"""A project: its brief goes out alone, and the marker sees each notebook as it ran."""

import json
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from support import mock
from support.mock import Course, cell, notebook, refused, run, save

ROOT = Path(__file__).parents[2]
BRIEF = """# project: 10 points
Predict something. Begin with the heading "The question and the table".
=== BEGIN MARK SCHEME ===
- 6 points: SECRET_ITEM chooses without the test set
- 4 points: Says where the claim ends
=== END MARK SCHEME ==="""
READ = "import pandas as pd\nprint('sum', pd.read_csv({!r})['x'].sum())"
DRAW = "import matplotlib.pyplot as plt\nplt.figure(figsize=({}, 1), dpi=50).add_subplot();"
HOSTILE = "<img src=x onerror='document.title=1'></template><script>document.title=1</script>"
MODEL = [
    cell("## The question and the table", "markdown"),
    cell("SECRET_MODEL is what a good report would say.", "markdown"),
    cell(READ.format("data.csv")),
]
SHEET = notebook(cell(BRIEF, "markdown"), *MODEL)


def work(*cells):
    blank = mock.blank(SHEET)
    return blank | {"cells": [*blank["cells"], *cells]}


def saved(source, text):
    return cell(source) | {"outputs": [{"output_type": "stream", "name": "stdout", "text": text}]}


def answer_of(course, student, question="project"):
    page = BeautifulSoup((course.out / "written" / f"{question}.html").read_bytes(), "html.parser")
    return page.find("section", id=student)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    shows = f"from IPython.display import HTML\nprint({HOSTILE!r})\nHTML({HOSTILE!r})"
    files = {
        "ada/mine.ipynb": work(saved(READ.format("data.csv"), "FORGED"), cell(shows)),
        "ada/data.csv": "x\n1\n2\n",
        "ben/mine.ipynb": notebook(cell(READ.format(r"C:\Users\ben77\birds.csv"))),
        "ben/birds-1.csv": "x\n40\n2\n",
        "cy/mine.ipynb": work(cell(READ.format("forgotten.csv")), saved("print(6 * 7)", "AT HOME")),
        "dee/mine.ipynb": work(),
    }
    course = Course(tmp_path_factory.mktemp("project"), files, SHEET)
    course.grade("--markers", "ann", "--files", save(course.root / "data.csv", "x\n1000\n"))
    return course


def test_the_marker_sees_this_run_on_the_students_own_table(graded):
    shown = answer_of(graded, "ada").text
    assert "sum 3" in shown and "It ran from the top" in shown
    assert "FORGED" not in shown
    assert "sum 1000" in (graded.out / "markers" / "ann.html").read_text("utf-8")  # the model's
    assert [graded.grades["ada"][key] for key in ("total", "needs_review")] == ["", ""]


def test_a_table_is_found_by_its_name_and_the_page_says_so(graded):
    shown = answer_of(graded, "ben").text
    assert "sum 42" in shown and "birds.csv is not here" in shown
    assert "ben77" not in shown


def test_where_it_stopped_comes_first_and_saved_outputs_are_labelled(graded):
    shown = answer_of(graded, "cy")
    assert "stopped at code cell 1" in shown.find(class_="notice").text
    assert "forgotten.csv" in shown.find(class_="notice").text
    assert shown.text.index("not from the grading run") < shown.text.index("AT HOME")
    assert graded.grades["cy"]["total"] == ""  # a person decides
    assert "forgotten.csv" in graded.page("cy") and "SECRET_MODEL" not in graded.page("cy")


def test_an_untouched_brief_is_named(graded):
    assert "Nothing was added" in answer_of(graded, "dee").text


def test_a_students_output_stays_text_in_the_markers_page(graded, chromium_page):
    chromium_page.goto((graded.out / "markers" / "ann.html").as_uri())
    seen = ""
    for _ in range(4):
        seen += chromium_page.inner_text("#answer")
        assert not chromium_page.locator("#answer img, #answer script").count()
        chromium_page.keyboard.press("ArrowRight")
    assert HOSTILE in seen
    assert chromium_page.title() != "1"


def test_the_model_goes_out_only_with_the_posted_solution(tmp_path):
    course = tmp_path / "course"
    save(course / "exercises" / "final.ipynb", SHEET)
    save(course / "exercises" / "data.csv", "x\n1\n")
    assert run("init", tmp_path / "before", "--from", course).status == 0
    (brief,) = mock.sources(tmp_path / "before" / "exercises" / "final.ipynb")
    assert brief.startswith("Predict something") and "SECRET" not in brief
    save(course / "course.toml", 'solutions = ["final"]')
    assert run("init", tmp_path / "after", "--from", course).status == 0
    posted = mock.sources(tmp_path / "after" / "solutions" / "final.ipynb")
    assert posted == [brief, *(made["source"] for made in MODEL)]
    assert (tmp_path / "after" / "solutions" / "data.csv").is_file()


def test_a_model_that_fails_in_grading_is_reported(tmp_path):
    course = Course(tmp_path, {"a.ipynb": work()}, SHEET)
    course.grade()
    assert "error in the model answer" in course.said and "data.csv" in course.said


@pytest.mark.parametrize("place", [0, 1], ids=["above", "below"])
def test_a_project_has_a_sheet_of_its_own(tmp_path, place):
    cells = [cell(BRIEF, "markdown")]
    cells[place:place] = [cell("# answer\nx = 1"), cell("# test: 1 point\nassert x")]
    path = save(tmp_path / "sheet.ipynb", notebook(*cells))
    assert "a sheet of its own" in refused("release", path, "--out", tmp_path / "out")


def test_check_says_whether_it_runs_from_the_top(tmp_path):
    path = save(tmp_path / "mine.ipynb", work(cell("open('birds.csv').read()")))
    assert "stopped at code cell 1" in run("check", path).out
    save(tmp_path / "birds.csv", "x")
    assert "runs from the top; hand it in" in run("check", path).out


def test_the_built_in_model_project_runs_in_grading(tmp_path):
    blank = json.loads((ROOT / "exercises" / "own_project.ipynb").read_bytes())
    assert {made["cell_type"] for made in blank["cells"]} == {"markdown"}
    sheet = (ROOT / "solutions" / "own_project.ipynb").read_text("utf-8")
    course = Course(tmp_path, {"a.ipynb": blank}, sheet)
    course.grade()
    page = BeautifulSoup((course.out / "written" / "project.html").read_bytes(), "html.parser")
    assert "It ran from the top" in page.text and "426 training rows" in page.text
    assert len(page.find_all("img")) == 2


def test_the_marker_sees_the_picture_of_this_run_beside_the_models(tmp_path, chromium_page):
    sheet = notebook(
        cell("Draw.", "markdown"), cell(f"# written: 2 points, id: plot\n{DRAW.format(8)}")
    )
    blank = mock.blank(sheet)
    stale = mock.filled(blank, plot="plot(nothing)")
    stale["cells"][1]["outputs"] = [{"output_type": "display_data", "data": {"image/png": "AAAA"}}]
    files = {"ada.ipynb": mock.filled(blank, plot=DRAW.format(2)), "ben.ipynb": stale}
    course = Course(tmp_path, files, sheet)
    course.grade("--markers", "ann")
    failed = answer_of(course, "ben", "plot").text
    assert "drew no picture" in failed and "NameError" in failed and "Saved with" in failed
    chromium_page.goto((course.out / "markers" / "ann.html").as_uri())
    if "NameError" in chromium_page.inner_text("#answer"):
        chromium_page.keyboard.press("ArrowRight")
    widths = "images => Promise.all(images.map(i => i.decode().then(() => i.naturalWidth)))"
    theirs, models = chromium_page.locator("main img").evaluate_all(widths)
    assert 0 < 2 * theirs < models  # 2 inches against 8
