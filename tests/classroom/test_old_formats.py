"""Folders that version 1.0 wrote. Every later release must open them: never make them anew.

Each file in format_1/ holds a whole folder, as the lines of each file by its path, so that no
tool takes its contents for the project's own or changes their line ends.
"""

import json
from pathlib import Path

import pytest
from classroom.mock import Course, filled, read_csv, run, save, sources

import coursekit
from coursekit.classroom import workspace
from coursekit.classroom.marking.folder import GradingFolder
from coursekit.classroom.sheets.sheet import read_sheet
from coursekit.classroom.workspace import launch, places


def unpack(name, folder):
    files = json.loads((Path(__file__).parent / "format_1" / f"{name}.json").read_bytes())
    for path, lines in files.items():
        save(folder / path, "".join(lines))
    return folder


def test_a_workspace(tmp_path, monkeypatch):
    mine = unpack("workspace", tmp_path / "mine")
    names = [workspace.FIRST_LESSON, "exercises/01_classification.ipynb"]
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
        (mine / workspace.MANIFEST).unlink()
    lesson, sheet = workspace.FIRST_LESSON, "exercises/02_perceptron.ipynb"
    answer = {"perceptron_step_answer": "def perceptron_step(x, y, w, b):\n    return w, b"}
    save(mine / sheet, filled(json.loads((mine / sheet).read_bytes()), **answer))
    wanted = {}
    for name in (lesson, sheet):
        wanted[name] = json.loads((workspace.course_folder() / name).read_bytes())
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
    columns = [list(row.items())[:-2] for row in course.grade().values()]
    assert columns == [list(row.items()) for row in grades.values()]
    assert read_csv(course.out / "marks.csv") == marks
    assert json.loads((course.out / "grading.json").read_bytes())["seed"] == seed
    assert "Say why." in course.page("Kim (1)")
    assert "had been edited" not in course.said
