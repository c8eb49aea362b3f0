"""Folders that 1.0 and 1.1 wrote. Every later release must open them: never make them anew.

Each file in format_1/ and format_2/ holds a folder, as the lines of each file by its path, so that
no tool takes its contents for the project's own or changes their line ends.
"""

import json
import zipfile
from pathlib import Path

import pytest
from support.mock import Course, filled, read_csv, run, save, sources

import coursekit
from coursekit.grading.marking.folder import GradingFolder
from coursekit.sheets.sheet import read_sheet
from coursekit.workspace import launch, places


def unpack(name, folder, kind="format_1"):
    files = json.loads((Path(__file__).parent / kind / f"{name}.json").read_bytes())
    for path, lines in files.items():
        save(folder / path, "".join(lines))
    return folder


def test_a_workspace(tmp_path, monkeypatch):
    mine = unpack("workspace", tmp_path / "mine")
    names = [places.FIRST_LESSON, "exercises/01_classification.ipynb"]
    monkeypatch.setattr(places, "PACKAGE", tmp_path / "package")
    for name in names:
        save(tmp_path / "package" / "course" / name, "a later version")
    assert launch.prepare(mine) == mine.resolve()
    assert run("init", mine).out.splitlines()[0] == names[1]
    assert [(mine / name).read_text("utf-8") for name in names] == ["a later version", "my work"]


@pytest.mark.parametrize("manifest", [True, False])
def test_a_workspace_gets_todays_cells_and_keeps_its_answers(tmp_path, monkeypatch, manifest):
    """Its lesson was saved with the outputs cleared."""
    mine, today = unpack("course", tmp_path / "mine"), tmp_path / "package" / "course"
    if not manifest:
        (mine / places.MANIFEST).unlink()
    lesson, sheet = places.FIRST_LESSON, "exercises/02_perceptron.ipynb"
    answer = {"perceptron_step_answer": "def perceptron_step(x, y, w, b):\n    return w, b"}
    save(mine / sheet, filled(json.loads((mine / sheet).read_bytes()), **answer))
    wanted = {}
    for name in (lesson, sheet):
        wanted[name] = json.loads((places.course_folder() / name).read_bytes())
        wanted[name]["cells"][0]["source"] = "# A corrected title"
        save(today / name, wanted[name])
    monkeypatch.setattr(places, "PACKAGE", today.parent)
    assert "updated: 2." in run("init", mine).out
    assert sources(mine / lesson) == sources(wanted[lesson])
    assert sources(mine / sheet) == sources(filled(wanted[sheet], **answer))


def test_the_results_in_a_grading_folder_can_be_read(tmp_path):
    course = Course.existing(unpack("grading", tmp_path))
    results = GradingFolder(course.out, read_sheet(course.solution)).results()
    assert {r.student: [v.status for v in r.tests.values()] for r in results} == {
        "Kim (1)": ["passed", "passed"],
        "Kim (2)": ["failed", "passed"],
        "Zoë": [],
    }


@pytest.mark.parametrize("version", ["1.0.0", "99.0.0"])
def test_a_grading_folder_keeps_its_seed_names_and_marks(tmp_path, monkeypatch, version):
    monkeypatch.setattr(coursekit, "__version__", version)
    course = Course.existing(unpack("grading", tmp_path))
    seed = json.loads((course.out / "grading.json").read_bytes())["seed"]
    grades, marks = course.grades, read_csv(course.out / "marks.csv")
    assert [row["total"] for row in grades.values()] == ["8.5", "3.5", ""]
    # So no mark is doubted for a fingerprint that has changed, and the old columns come first.
    rows = course.grade().values()
    assert [row["total"] for row in rows] == ["8.5", "", ""]  # one answer is still unmarked
    columns = [list((row | {"total": row["points_so_far"]}).items())[:-3] for row in rows]
    assert columns == [list(row.items()) for row in grades.values()]
    rows = read_csv(course.out / "marks.csv")
    assert [row | {"version": row["version"].partition("-")[0]} for row in rows] == marks
    assert json.loads((course.out / "grading.json").read_bytes())["seed"] == seed
    assert "Say why." in course.page("Kim (1)")
    assert "had been edited" not in course.said


def marks_of(grades):
    return {name: (row["why"], row["total"], row["needs_review"]) for name, row in grades.items()}


def in_review(grades):
    return {name: row["needs_review"] for name, row in grades.items() if row["needs_review"]}


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    save(path, text.replace(old, new))


@pytest.fixture
def team(tmp_path):
    """Ann has ticked ada's answer and typed over ben's ticks. Her page with cy's is still out."""
    return Course.existing(unpack("team", tmp_path, "format_2"))


def test_a_folder_of_format_2_keeps_every_mark_and_then_sees_changes(team):
    wanted = {"ada": ("4", "8", ""), "ben": ("2.5", "4.5", ""), "cy": ("", "", "")}
    for _ in range(2):
        assert marks_of(team.grade()) == wanted
    assert json.loads((team.out / "grading.json").read_bytes())["format"] == 3
    edit(team.solution, "never negative", "never below zero")
    assert set(in_review(team.grade())) == {"ada", "ben"}


@pytest.mark.parametrize(
    ("file", "old", "new", "doubted"),
    [
        ("sheet.ipynb", '"points": 4', '"points": 8', {"ada: why", "ben: why"}),
        ("sheet.ipynb", "- 3 points", "- 2 points", {"ben: why"}),
        ("sheet.ipynb", "Treats zero", "Treats zeros", {"ada: why"}),
        ("sheet.ipynb", "assert double(", "assert 1 or double(", {"ada: double"}),
        ("handed_in/ada/proof.txt", "A", "No", {"ada: why", "ada: double"}),
        ("handed_in/ada/sheet.ipynb", "x**2", "x * x", {"ada: double"}),
    ],
)
def test_a_change_that_comes_with_the_upgrade_is_seen(team, file, old, new, doubted):
    edit(team.root / file, old, new)
    review = in_review(team.grade())
    found = {f"{s}: {e}" for s in review for e in ("why", "double") if f"{e}: changed" in review[s]}
    assert found == doubted


def test_a_page_of_format_2_and_what_its_browser_has_stored(team, chromium_page):
    page, address = chromium_page, (team.out / "markers" / "ann.html").as_uri()

    def hand_in():
        with page.expect_download() as download:
            page.click("#save")
        download.value.save_as(team.out / "marks-ann.csv")
        return marks_of(team.grade())

    page.goto(address)
    page.wait_for_selector("#answer p")
    assert "Answer of cy" in page.inner_text("#answer")
    page.keyboard.type("2")
    team.grade()
    page.reload()
    page.wait_for_selector("#answer p")
    assert page.inner_text("#progress") == "3 of 3 marked, 1 not yet saved"
    assert hand_in() == {"ada": ("4", "8", ""), "ben": ("2.5", "4.5", ""), "cy": ("1", "4", "")}


def test_a_page_of_format_2_that_comes_back_after_the_points_changed(team, chromium_page):
    chromium_page.goto((team.out / "markers" / "ann.html").as_uri())
    chromium_page.wait_for_selector("#answer p")
    chromium_page.keyboard.type("m4")
    team.grade()
    edit(team.solution, '"points": 4', '"points": 8')
    team.grade()
    with chromium_page.expect_download() as download:
        chromium_page.click("#save")
    download.value.save_as(team.out / "marks-ann.csv")
    assert "from 4 to 8" in in_review(team.grade())["cy"]
    chromium_page.reload()
    chromium_page.wait_for_selector("#answer p")
    assert chromium_page.inner_text("#progress") == "0 of 3 marked"


def test_a_folder_of_format_2_that_declared_no_team_keeps_its_marker_but_not_its_backup(tmp_path):
    course = Course.existing(unpack("no_team", tmp_path, "format_2"))
    before = marks_of(course.grades)
    assert before == {"ada": ("4", "6", ""), "ben": ("2", "5", ""), "cy": ("3", "6", "")}
    for _ in range(2):
        assert marks_of(course.grade()) == before
    assert "Say more." in course.page("ben")
    course.enter("ada", "(adjustment)", mark="", version="")
    assert marks_of(course.grade())["ada"] == ("4", "7", "")
    assert "marks_backup.csv" in course.said


@pytest.fixture
def corrected(tmp_path, monkeypatch):
    """A sheet with personal numbers that 1.1.0 handed out and graded, and then lost a typo."""
    monkeypatch.chdir(unpack("personal", tmp_path, "format_2"))
    sheet = Path("course/exercises/week1.ipynb")
    return save(sheet, sheet.read_text("utf-8").replace("Wek", "Week"))


def test_personal_numbers_stay_in_a_regrade(corrected):
    before = read_csv(Path("graded/grades.csv"))
    assert run("grade", corrected, "handed_in", "--out", "graded").status == 0
    after = read_csv(Path("graded/grades.csv"))
    assert [(row["total"], row["needs_review"]) for row in after] == [("4", ""), ("0", "")]
    assert [row["total"] for row in before] == ["4", "0"]


def test_personal_numbers_stay_in_a_correction(corrected, monkeypatch):
    monkeypatch.setattr("coursekit.cli.try_out", lambda *arguments: None)
    name = "exercises/week1.ipynb"
    wanted = ["# Week 1", *sources(Path("copy", name))[1:]]
    with zipfile.ZipFile("old.zip", "w") as archive:
        archive.write(Path("copy", name), name)
        archive.comment = b"coursekit"
    for handout in ("old.zip", "new.zip"):
        assert run("init", handout, "--from", "course").status == 0
        zipfile.ZipFile(handout).extractall(Path(handout).stem)
    assert sources(Path("old", name)) == wanted != sources(Path("new", name))
    assert run("init", "again", "--from", "old").status == 0
    for _ in range(2):  # this student has not typed an id yet
        assert run("init", "copy", "--from", "new.zip").status == 0
        assert sources(Path("copy", name)) == wanted
        assert run("release", corrected, "--out", "released").status == 0
        assert sources(Path("released/week1.ipynb")) == wanted
