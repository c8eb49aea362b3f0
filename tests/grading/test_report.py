"""Whatever was handed in or typed is used, or reported."""

import re
import shutil
from urllib.parse import unquote

import pytest
from support import mock
from support.mock import DOUBLE, Course, attempt, cell, filled, read_csv, refused, save

WRONG = "def double(x):\n    return 0"
UNANSWERED = attempt(why="YOUR ANSWER HERE")
CLASS = {
    "Zoë.ipynb": attempt(WRONG),
    "Łucja.ipynb": attempt(why="One."),
    "李雷.ipynb": attempt(why="Two."),
    "韩梅.ipynb": attempt(why="Three."),
    "Mark.ipynb": attempt(),
    "20261234567890.ipynb": attempt(),
}
MARKS = dict(zip((name[:-6] for name in CLASS), ["0.5", "1", "1.5", "2", "2.5", "3"], strict=True))


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("dropped"), CLASS)
    course.grade()
    return course


@pytest.fixture
def course(graded, tmp_path):
    shutil.copytree(graded.root, tmp_path, dirs_exist_ok=True)
    return Course(tmp_path)


def mark_all(course):
    for student, mark in MARKS.items():
        course.enter(student, "why", mark=mark)
    return (course.out / "marks.csv").read_text("utf-8").splitlines()


@pytest.mark.parametrize("others", [0, 300])
@pytest.mark.parametrize("descending", [False, True])
def test_a_table_sorted_with_its_header(course, others, descending):
    lines = mark_all(course) + [f"a{n},why,4,,,," for n in range(others)]
    save(course.out / "marks.csv", "\n".join(sorted(lines, key=str.lower, reverse=descending)))
    for _ in range(2):
        assert {name: row["why"] for name, row in course.grade().items()} == MARKS


@pytest.mark.parametrize(("encoding", "separator"), [("cp1252", ";"), ("utf-16", "\t")])
def test_a_table_that_has_been_through_excel(course, encoding, separator):
    text = "\r\n".join(mark_all(course)).replace("20261234567890", "2.02612E+13")
    text = text.replace(",", separator).replace(".", ",")
    (course.out / "marks.csv").write_bytes(text.encode(encoding, "replace"))
    for _ in range(2):
        assert {name: row["why"] for name, row in course.grade().items()} == MARKS
        assert not any(row["needs_review"] for row in course.grades.values())
    for table in ("marks.csv", "grades.csv"):
        assert (course.out / table).read_bytes().startswith(b"\xef\xbb\xbf")
        assert "李雷" in (course.out / table).read_text("utf-8")


def test_a_table_as_libreoffice_saves_it_with_quotes_and_no_byte_order_mark(course):
    lines = [",".join(f'"{text}"' for text in line.split(",")) for line in mark_all(course)]
    save(course.out / "marks.csv", "\n".join(lines))
    assert (course.out / "marks.csv").read_bytes().startswith(b'"student"')
    assert {name: row["why"] for name, row in course.grade().items()} == MARKS


def test_a_number_typed_under_automatic_stops_the_run(course):
    course.enter("Zoë", "double", automatic="2")
    assert "move 2 from 'automatic' to 'mark'" in refused(*course.command)
    course.enter("Zoë", "double", automatic="", mark="2")
    assert course.grade()["Zoë"]["points_so_far"] == "5"


@pytest.mark.parametrize(
    ("column", "text"), [("out_of", "3"), ("automatic", "ok"), ("version", "1")]
)
def test_anything_else_typed_where_we_write_is_reported_and_backed_up(course, column, text):
    course.enter("Zoë", "why", **{column: text})
    course.grade()
    assert f"'{text}' under {column}" in course.said
    (backup,) = (course.out / "backups").iterdir()
    assert text in [row[column] for row in read_csv(backup) if row["student"] == "Zoë"]


def test_an_older_copy_saved_over_the_newer(course):
    course.enter("Mark", "why", mark="1")
    older = (course.out / "marks.csv").read_bytes()
    course.enter("Mark", "why", mark="2")
    course.enter("Zoë", "why", mark="3.5")
    save(course.submissions / "Zoë.ipynb", attempt())  # so its automatic points are older too
    course.grade()
    (course.out / "marks.csv").write_bytes(older)
    course.grade()
    assert "Mark, why: was 2, now 1" in course.said
    assert course.grade()["Zoë"]["needs_review"].startswith("why: its mark 3.5 has gone")
    course.enter("Zoë", "why", version="")
    for _ in range(2):
        assert course.grade()["Zoë"]["needs_review"] == ""


def test_prose_and_files_beside_an_empty_answer_reach_the_marker(tmp_path):
    def at_the_end(added):
        return UNANSWERED | {"cells": [*UNANSWERED["cells"], added]}

    files = {
        "ada_11_9001_sheet.ipynb": UNANSWERED,
        "ada_11_9002_working #1.pdf": "%PDF",
        "ada_11_9003_page.html": "<script>",
        "bo_12_9004_sheet.ipynb": at_the_end(cell("Minus times minus.", "markdown")),
        "cy_13_9005_sheet.ipynb": at_the_end(cell("# In a comment.")),
        "di_14_9006_sheet.ipynb": mock.inserted(attempt(), "double", cell("I had help.", "raw")),
        "ed_15_9007_sheet.ipynb": UNANSWERED,
    }
    course = Course(tmp_path, files)
    assert [row["why"] for row in course.grade().values()] == ["", "", "", "", "0"]
    assert "more.html: ada; bo; cy; di." in course.said
    for page in (course.out / "written/why.html", course.out / "more.html"):
        text = page.read_text("utf-8")
        assert all(words in text for words in ("Minus times minus", "In a comment", "I had help"))
        links = [page.parent / unquote(link) for link in re.findall('href="(.*?files/.*?)"', text)]
        assert {link.suffix: link.read_text("utf-8") for link in links} == {
            ".pdf": "%PDF",
            ".txt": "<script>",
        }


def test_a_helper_that_canvas_has_renamed_or_that_lies_in_a_folder(tmp_path):
    files = {
        "ada_11_9001_sheet-1.ipynb": attempt("from helper import double"),
        "ada_11_9002_helper-1.py": DOUBLE,
        "bo/sheet.ipynb": attempt("from mine.helper import double"),
        "bo/mine/helper.py": DOUBLE,
    }
    assert [row["points_so_far"] for row in Course(tmp_path, files).grade().values()] == ["5", "5"]


@pytest.mark.parametrize(
    ("damaged", "name"),
    [
        ("Finn Berg_7_assignsubmission_file/a.ipynb", "Finn Berg"),
        ("bergfinn_7_90_a.ipynb", "bergfinn"),
    ],
)
def test_an_emailed_file_that_replaces_a_damaged_one_is_that_students(tmp_path, damaged, name):
    course = Course(tmp_path, {damaged: "{"})
    course.grade()
    save(course.submissions / "Finn Berg.ipynb", attempt())
    assert "damaged" in course.grade()[name]["needs_review"]
    (course.submissions / damaged).unlink()
    assert {n: (r["points_so_far"], r["needs_review"]) for n, r in course.grade().items()} == {
        name: ("5", "")
    }
    assert f"Finn Berg.ipynb is taken for the work of {name}" in course.said


def test_a_later_upload_succeeds_the_emailed_file_and_another_name_for_an_id_is_told(tmp_path):
    course = Course(tmp_path, {"Finn Berg.ipynb": attempt(), "carl_2026_2_a.ipynb": "{"})
    course.grade()
    course.enter("Finn Berg", "why", mark="4")
    (course.submissions / "Finn Berg.ipynb").rename(course.submissions / "bergfinn_7_90_a.ipynb")
    (course.submissions / "carl_2026_2_a.ipynb").rename(course.submissions / "dora_2026_2_a.ipynb")
    assert {name: row["points_so_far"] for name, row in course.grade().items()} == {
        "carl": "",
        "Finn Berg": "9",
    }
    assert "dora has the id that carl had" in course.said


def test_a_student_who_is_forgotten_leaves_no_page(course):
    (course.submissions / "Mark.ipynb").unlink()
    (course.out / "results/Mark.json").unlink()
    mine = save(course.out / "feedback/covering note.html", "<p>Dear all")
    assert "Mark" not in course.grade()
    assert not (course.out / "feedback/Mark.html").exists()
    assert mine.exists()


def test_an_answer_in_a_comment_reaches_the_marker(tmp_path):
    noted = f"{DOUBLE}  # as for the question: like signs give a plus"
    files = {"ada.ipynb": attempt(noted, why=""), "ben.ipynb": attempt(f"{DOUBLE}  # easy", why="")}
    course = Course(tmp_path, files)
    assert [row["why"] for row in course.grade().values()] == ["", "0"]
    assert "like signs" in (course.out / "written" / "why.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("then", "now"),
    [
        ("Write `square`: $x + x$.", "Write `square`: $x * x$."),
        ("Write `square`, the sum of x and x.", "Write `square`, the product of x and x."),
        ("Add a number to itself, and hand back the sum.", "Write `square`."),
        ("Write `square`: $x + x$, not $x * x$.", "Write `square`: $x * x$, not $x + x$."),
        ("Write `square`, which is not a product.", "Write `square`, which is a product."),
    ],
    ids=["a sign", "a word", "everything", "the order", "a word less"],
)
def test_points_that_an_earlier_wording_may_have_cost_are_reviewed(tmp_path, then, now):
    added = "def square(x):\n    return x + x"
    files = {
        "misled": attempt(square=added),
        "right": attempt(),
        "blank": filled(mock.blank(), double_answer=DOUBLE),
        "elsewhere": attempt(double="def double(x):\n    return x"),
        "updated": attempt(square=added),
    }
    corrected = mock.solution()
    corrected["cells"][5]["source"] = now
    for name, work in files.items():
        work["cells"][5]["source"] = now if name == "updated" else then
    rows = Course(tmp_path, {f"{n}.ipynb": work for n, work in files.items()}, corrected).grade()
    assert {name: row["needs_review"] for name, row in rows.items() if row["needs_review"]} == {
        "misled": "square: its task has another wording here, perhaps an earlier one"
    }


def test_a_corrected_sign_is_not_the_students_text_but_a_word_over_a_dash_is(tmp_path):
    corrected, files = mock.solution(), {}
    corrected["cells"][5]["source"] = "Write `square`. Its sign is: -"
    for name, end in {"ada": "+", "ben": "plus"}.items():
        files[f"{name}.ipynb"] = work = attempt(why="")
        work["cells"][5]["source"] = f"Write `square`. Its sign is: {end}"
    course = Course(tmp_path, files, corrected)
    assert [row["why"] for row in course.grade().values()] == ["0", ""]
    assert "earlier wording of the sheet: ada." in course.said


def test_a_failure_with_no_name_is_counted_among_the_mistakes(tmp_path):
    test = (
        "from coursekit.checks import Exercise, check\n"
        "examples = [{'x': x} for x in (1, 2, 5)]\n"
        "check(Exercise('double', reference=lambda x: 2 * x, examples=examples), double)"
    )
    sheet = filled(mock.solution(), double=test)
    work = filled(mock.blank(sheet), double_answer="def double(x):\n    return x**3 - 4")
    course = Course(tmp_path, {"ada.ipynb": work, "ben.ipynb": work}, sheet)
    course.grade()
    page = (course.out / "class.html").read_text("utf-8").partition("commonest mistakes")[2]
    assert re.findall(r"<td>(\w+)</td><td[^>]*>others[^<]*</td><td[^>]*>(\d+)", page) == [
        ("double", "2")
    ]


def test_a_questions_earlier_wording_is_not_the_students_text(tmp_path):
    files = {"ada.ipynb": UNANSWERED, "ben.ipynb": attempt(why="")}
    files["ben.ipynb"]["cells"][8]["source"] = "Why is a square never negative? Signs."
    corrected = mock.solution()
    corrected["cells"][5]["source"] = "Write `square`, for real numbers."
    course = Course(tmp_path, files, corrected)
    assert [row["why"] for row in course.grade().values()] == ["0", ""]
    assert "earlier wording of the sheet: ada; ben" in course.said
    assert "more.html" not in course.said
