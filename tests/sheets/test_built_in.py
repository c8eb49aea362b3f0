"""Every built-in sheet, through our grader and through nbgrader itself."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from nbgrader.api import Gradebook
from support import mock
from support.mock import Course, cell, run, save

from coursekit.sheets.notebook import cells_of
from coursekit.sheets.running.kernel import Conditions, Kernel
from coursekit.sheets.running.matching import Match
from coursekit.sheets.sheet import read_sheet
from coursekit.workspace import places

SOLUTIONS = sorted((Path(__file__).parents[2] / "solutions").glob("[0-9]*.ipynb"))
every_sheet = pytest.mark.parametrize("path", SOLUTIONS, ids=lambda path: path.stem)
PERCEPTRON = SOLUTIONS[0].with_name("02_perceptron.ipynb")
STUB = "raise NotImplementedError()"


def partly_wrong(sheet):
    """Every other answer is the solution's; the rest return a constant."""
    answers = [part for part in sheet.parts if part.is_answer and part.is_code]
    sources = {part.id: part.cell.source for part in answers[::2]}
    sources |= {part.id: part.released.source.replace(STUB, "return 0") for part in answers[1::2]}
    return mock.filled(mock.blank(sheet.notebook), **sources)


@pytest.fixture(scope="module")
def nbgrader_course(tmp_path_factory):
    """All sheets as one assignment, released and autograded by nbgrader's own commands."""
    root = tmp_path_factory.mktemp("nbgrader")
    for path in SOLUTIONS:
        sheet = read_sheet(path)
        save(root / "source/course" / path.name, sheet.notebook)
        save(root / "submitted/partly/course" / path.name, partly_wrong(sheet))
    kernels = Path(places.__file__).with_name("jupyter")
    environment = os.environ | {"JUPYTER_PATH": str(kernels), "OMP_NUM_THREADS": "1"}
    # nbgrader runs the command alembic, and this environment need not have been activated.
    environment["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    for command in ("generate_assignment", "autograde"):
        arguments = [sys.executable, "-m", "nbgrader", command, "course", "--Execute.timeout=300"]
        done = subprocess.run(arguments, cwd=root, env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr.decode(errors="replace")
    return root


@every_sheet
def test_nbgrader_releases_the_same_cells(path, nbgrader_course):
    theirs = json.loads((nbgrader_course / "release/course" / path.name).read_bytes())
    assert theirs["cells"] == mock.blank(read_sheet(path).notebook)["cells"]


@every_sheet
def test_the_marks_are_right_and_agree_with_nbgraders(path, nbgrader_course, tmp_path):
    sheet = read_sheet(path)
    # Without its metadata, too, a notebook must get the mark that nbgrader gives the clean one.
    work = {
        "blank.ipynb": mock.blank(sheet.notebook),
        "partly.ipynb": mock.stripped(partly_wrong(sheet)),
    }
    grades = Course(tmp_path, work, sheet.notebook).grade()  # stops unless the solution earns all
    assert [row["needs_review"] for row in grades.values()] == ["", ""]
    assert grades["blank"]["total"] == "0"
    with Gradebook(f"sqlite:///{nbgrader_course / 'gradebook.db'}") as book:
        submission = book.find_submission_notebook(path.stem, "course", "partly")
        theirs = {grade.name: grade.auto_score for grade in submission.grades}
    assert {name: float(grades["partly"][name]) for name in theirs} == theirs
    expected = [test.points * (number % 2 == 0) for number, test in enumerate(sheet.tests)]
    assert [theirs[test.id] for test in sheet.tests] == expected


@every_sheet
def test_the_blank_runs_to_its_end_without_a_traceback(path, tmp_path):
    with contextlib.closing(Kernel(tmp_path, Conditions(seconds=60, megabytes=2048))) as kernel:
        for part in read_sheet(path).parts:
            if part.is_code:
                outcome = kernel.run(part.released.source)
                assert outcome.succeeded, outcome
                assert "Traceback" not in outcome.printed
                assert "✓" not in outcome.printed


@every_sheet
def test_among_all_the_notebooks_of_the_course_only_the_sheet_itself_is_taken_for_it(path):
    sheet = read_sheet(path)
    course = {f"sheet {other.stem}": mock.blank(read_sheet(other).notebook) for other in SOLUTIONS}
    for lesson in (path.parents[1] / "notebooks").glob("*.ipynb"):
        course[f"lesson {lesson.stem}"] = json.loads(lesson.read_bytes())
    for damage in (lambda work: work, mock.stripped):
        matches = {name: Match(sheet, cells_of(damage(work))) for name, work in course.items()}
        assert [name for name in course if matches[name].is_this_sheet()] == [f"sheet {path.stem}"]


def wrong_sign(sheet):
    right = next(part.cell.source for part in sheet.parts if part.is_answer)
    assert right.count("return ") == 1
    wrong = right.replace("return ", "return -")
    return mock.filled(partly_wrong(sheet), perceptron_criterion_answer=wrong)


def test_mistakes_are_named_and_counted_whatever_a_student_does_to_check(tmp_path):
    sheet = read_sheet(PERCEPTRON)
    own = cell("import os\nos.environ.clear()\ndef check(*arguments, **options):\n    pass")
    work = wrong_sign(sheet)
    files = {"a.ipynb": work, "b.ipynb": mock.inserted(work, "perceptron_criterion", own)}
    course = Course(tmp_path, files, sheet.notebook)
    shutil.copy(PERCEPTRON.parents[1] / "notebooks" / PERCEPTRON.name, course.submissions)
    grades = course.grade()
    assert grades["a"] | {"student": "b"} == grades["b"]
    assert grades["a"]["perceptron_criterion"] == "0"
    assert "is not the sheet" in grades[PERCEPTRON.stem]["needs_review"]  # it is the lesson
    assert "sign" in course.page("a")
    page = (course.out / "class.html").read_text("utf-8").partition("commonest mistakes")[2]
    (row,) = (line for line in page.splitlines() if "<td>perceptron_criterion</td>" in line)
    assert "sign" in row
    assert row.endswith(">2</td></tr>")


@pytest.mark.parametrize("damage", [lambda work: work, mock.stripped], ids=["clean", "stripped"])
def test_check_takes_its_tests_from_the_built_in_sheet(tmp_path, monkeypatch, damage):
    work = mock.filled(wrong_sign(read_sheet(PERCEPTRON)), perceptron_criterion="pass")
    save(tmp_path / "exercises" / "mine.ipynb", damage(mock.without(work, "updates_needed")))
    save(tmp_path / places.FIRST_LESSON, "{}")
    monkeypatch.chdir(tmp_path)
    said = " ".join(run("check").out.split())
    assert "✗ perceptron_criterion 0/2 not yet For X = " in said
    assert "✓ updates_needed 3/3 passed" in said
