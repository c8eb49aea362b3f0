"""What `grade` knows without being told again: its command, the term's options, and the data."""

import shutil
from pathlib import Path

import pytest
from support import mock

SHEET = "course/exercises/week1.ipynb"
SEES = "import pathlib\nassert sorted(map(str, pathlib.Path().rglob('*.*'))) == {}"


def sheet(given="", test="assert f(1) == 2"):
    return mock.notebook(
        mock.cell(given or "pass"),
        mock.answer("f", "return x + 1  # an answer that is long enough to be secret"),
        mock.graded("f", 2, f"assert f(1)\n{test}"),
    )


def hand_in(source, name="ada", answer="def f(x): return x + 1", folder="subs"):
    mock.save(Path(folder, name, "week1.ipynb"), mock.filled(mock.blank(source), f_answer=answer))


def totals(*arguments, out="graded/week1"):
    result = mock.run("grade", *arguments)
    assert result.status == 0, result.err
    return {row["student"]: row["total"] for row in mock.read_csv(Path(out, "grades.csv"))}


@pytest.fixture(autouse=True)
def term(tmp_path, monkeypatch):
    (tmp_path / "term").mkdir()
    monkeypatch.chdir(tmp_path / "term")


def test_a_rerun_needs_only_the_folder_also_after_a_move(tmp_path, monkeypatch):
    mock.save(Path(SHEET), source := sheet("open('key.txt')"))
    mock.save(Path("private/key.txt"), "")
    hand_in(source)
    assert totals(SHEET, "subs", "--files", "private/key.txt", "--timeout", "9") == {"ada": "2"}
    hand_in(source, "ben", "def f(x): return 1")
    monkeypatch.chdir(tmp_path)
    shutil.move("term", "moved")
    folder = "moved/graded/week1"
    assert totals(folder, out=folder) == {"ada": "2", "ben": "0"}
    shutil.copytree("moved/subs", "later")
    hand_in(source, "ben", folder="later")
    assert totals(folder, "later", out=folder) == {"ada": "2", "ben": "2"}
    assert "9 s a cell" in mock.run("grade", folder).out
    assert totals(folder, out=folder)["ben"] == "2"
    assert "week1" in mock.refused("grade", "moved/graded")


def test_typed_options_prevail_over_those_of_the_term():
    mock.save(Path(SHEET), sheet())
    mock.save(Path("course/course.toml"), "[grading]\ntimeout = 7\nmemory = 900\nscale = true")
    hand_in(sheet())
    assert "7 s a cell, 800 MB" in mock.run("grade", SHEET, "subs", "--memory", "800").out
    mock.save(Path("course/course.toml"), "[grading]\ntimeout = 8\nmemory = 900")
    assert "8 s a cell, 800 MB" in mock.run("grade", "graded/week1").out


@pytest.mark.parametrize("part", ["exercises", "solutions"])
def test_exactly_what_students_have_beside_the_sheet_goes_along(part):
    source = sheet(test=SEES.format(["helpers.py", "tables/a.csv"]))
    path = mock.save(Path("course", part, "week1.ipynb"), source)
    for name in "helpers.py", "tables/a.csv", ".key.csv", "old/grading.json", "old/marks.csv":
        mock.save(Path("course/exercises", name), "")
    mock.save(Path("course/exercises/week2.ipynb"), sheet())
    mock.save(Path("course/exercises/export.py"), mock.sources(source)[1])
    mock.save(Path("course/solutions/key.csv"), "")
    mock.save(Path("course/data/lesson.csv"), "")
    hand_in(source, folder="course/exercises/subs")
    assert totals(path, "course/exercises/subs") == {"ada": "2"}


def test_beside_a_lone_sheet_only_what_its_handout_names_goes_along():
    count = "import os\nassert len([n for n in os.listdir() if '.' in n[1:]]) == 2"
    source = sheet("import helpers\nopen('./a.csv')", count)
    for name in "helpers.py", "a.csv", "gradebook.csv":
        mock.save(Path(name), "")
    hand_in(source)
    assert totals(mock.save(Path("week1.ipynb"), source), "subs") == {"ada": "2"}


def test_a_students_file_gives_way_only_to_one_that_the_sheet_uses():
    mock.save(Path(SHEET), source := sheet("assert open('given.csv').read() == 'ours'"))
    for name, own in ("given.csv", "theirs"), ("mine.py", "def f(x): return x + 1"):
        mock.save(Path("course/exercises", name), "ours")
        mock.save(Path("subs/ada", name), own)
    hand_in(source, answer="from mine import f\nassert open('given.csv').read() == 'ours'")
    assert totals(SHEET, "subs") == {"ada": "2"}


def test_a_rerun_says_what_to_do_if_the_sheet_has_moved():
    mock.save(Path(SHEET), source := sheet())
    hand_in(source)
    totals(SHEET, "subs")
    moved = Path(SHEET).rename("course/exercises/first.ipynb")
    assert "SHEET SUBMISSIONS --out graded/week1" in mock.refused("grade", "graded/week1")
    assert totals(moved, "subs", "--out", "graded/week1") == {"ada": "2"}
