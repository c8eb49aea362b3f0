"""``init --from``: a lecturer's folder or zip, as it reaches a student."""

import json
import shutil
import zipfile

import pytest
from support import mock
from support.mock import cell, refused, run, save, sources

from coursekit import cli
from coursekit.workspace import launch

LESSON = mock.notebook(cell("# Week 1", "markdown"), cell("1 + 1"))
HANDED_OUT = {
    "notebooks/week 1.ipynb",
    "exercises/one.ipynb",
    "exercises/two.ipynb",
    "exercises/table.csv",
    "data/big.csv",
}
TRY_OUT = cli.try_out


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setattr(cli, "try_out", lambda sheet, files: None)  # it takes seconds
    monkeypatch.chdir(tmp_path)
    files = {
        "notebooks/week 1.ipynb": LESSON,
        "exercises/one.ipynb": mock.solution(),
        "exercises/.ipynb_checkpoints/one-checkpoint.ipynb": mock.solution(),
        "exercises/table.csv": "1,2",
        "exercises/marked/grading.json": "SECRET",
        "exercises/marked/written/why.html": "SECRET",
        "solutions/two.ipynb": mock.solution(),
        "solutions/notes.txt": "SECRET",
        "data/big.csv": "3,4",
        "gradebook.csv": "SECRET",
        "submissions/ada.ipynb": "SECRET",
    }
    for name, content in files.items():
        save(tmp_path / "course" / name, content)
    return tmp_path / "course"


def init(*arguments):
    result = run("init", *arguments)
    assert result.status == 0, result.err
    return result.out


def files_in(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}


@pytest.mark.parametrize("route", ["folder", "zip", "wrapped zip", "our zip", "copy"])
def test_nothing_secret_goes_with_it(course, tmp_path, route):
    source = {"folder": course, "copy": "handout"}.get(route, "handout.zip")
    if route in ("zip", "wrapped zip"):
        shutil.make_archive("handout", "zip", *([course] if route == "zip" else [".", "course"]))
    elif route != "folder":
        init(source, "--from", course)
    init("mine", "--from", source)
    files = files_in(tmp_path / "mine")
    assert set(files) == {*HANDED_OUT, ".coursekit.json"}
    assert "SECRET" not in str(files)
    assert json.loads(files["exercises/two.ipynb"]) == mock.blank()
    assert json.loads(files["notebooks/week 1.ipynb"]) == LESSON


def test_the_lecturer_hears_what_stays_behind(course):
    said = init("handout.zip", "--from", course)
    assert "out: exercises/marked/, gradebook.csv, submissions/, solutions/notes.txt" in said
    assert "Released solutions/two.ipynb as exercises/two.ipynb" in said
    save(course / "exercises/three.ipynb", LESSON)
    assert "three.ipynb: no cell is marked" in init("handout.zip", "--from", course)


def test_solutions_go_only_as_long_as_they_are_asked_for(course, tmp_path):
    mock.save(course / "course.toml", "full_solutions = ['one', 'two']")
    init("handout", "--from", course)
    files = files_in(tmp_path / "handout")
    secret = {name for name in files if "SECRET" in files[name]}
    assert secret == {"solutions/one.ipynb", "solutions/two.ipynb"}
    (course / "course.toml").unlink()
    init("handout", "--from", course)
    assert "SECRET" not in str(files_in(tmp_path / "handout"))


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("exercises/tried.ipynb", mock.attempt(), "(double_answer) has been answered"),
        ("exercises/one.py", "### BEGIN SOLUTION\n1\n### END SOLUTION", "Move it to solutions/"),
        ("notebooks/b.ipynb", mock.notebook(cell("# BEGIN SECRET\n# END SECRET")), "marker"),
        ("exercises/b.ipynb", mock.filled(mock.solution(), double="### BEGIN HIDDEN TESTS"), "END"),
        ("notebooks/b.ipynb", "{", "damaged"),
    ],
)
def test_what_might_leak_is_refused_and_nothing_is_written(course, tmp_path, name, content, words):
    save(course / name, content)
    assert words in refused("init", "mine", "--from", course)
    assert not (tmp_path / "mine").exists()


def test_outputs_in_a_blank_sheet_stay_behind(course, tmp_path):
    tried = mock.blank()
    tried["cells"][3]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "SECRET"}]
    save(course / "exercises/tried.ipynb", tried)
    init("mine", "--from", course)
    assert json.loads((tmp_path / "mine/exercises/tried.ipynb").read_bytes()) == mock.blank()


def test_mistakes_in_the_command(course, tmp_path):
    save(tmp_path / "flat" / "a.ipynb", LESSON)
    shutil.make_archive("submissions", "zip", "flat")
    for arguments, words in [
        (["mine", "--from", "missing"], "does not exist"),
        (["mine", "--from", "flat"], "notebooks/"),
        (["mine", "--from", course / "gradebook.csv"], "neither a folder nor"),
        ([course, "--from", course], "overlap"),
        ([course / "data" / "out", "--from", course], "overlap"),
        (["submissions.zip", "--from", course], "Choose another name"),
    ]:
        assert words in refused("init", *arguments)
    assert not (tmp_path / "mine").exists()


def test_a_copy_remembers_its_course(course, tmp_path):
    init("mine", "--from", course)
    save(course / "data/big.csv", "5,6")
    assert launch.prepare(tmp_path / "mine") == (tmp_path / "mine").resolve()
    assert launch.first_page(tmp_path / "mine") == "/lab/tree/notebooks/week%201.ipynb"
    assert "Files updated: 1" in init("mine")
    course.rename(tmp_path / "moved")
    assert "--from" in refused("init", "mine")
    assert set(files_in(tmp_path / "mine")) == {*HANDED_OUT, ".coursekit.json"}


def test_start_adds_nothing_to_a_lecturers_folder(course):
    before = files_in(course)
    assert launch.prepare(course) == course.resolve()
    assert files_in(course) == before


def test_a_zip_that_was_simply_unpacked_can_be_updated(course, tmp_path):
    init("handout.zip", "--from", course)
    with zipfile.ZipFile("handout.zip") as archive:
        archive.extractall("mine")
    assert str(tmp_path) not in str(files_in(tmp_path / "mine"))
    save(tmp_path / "mine/exercises/one.ipynb", mock.attempt())
    save(course / "exercises/one.ipynb", mock.filled(mock.solution(), setup="TEN = 10"))
    init("handout.zip", "--from", course)
    init("mine", "--from", "handout.zip")
    assert sources(tmp_path / "mine/exercises/one.ipynb") == sources(mock.attempt(setup="TEN = 10"))


def test_a_dropped_file_goes_unless_it_holds_work(course, tmp_path):
    mine = tmp_path / "mine"
    init(mine, "--from", course)
    ran = mock.notebook(LESSON["cells"][0], LESSON["cells"][1] | {"execution_count": 1})
    save(mine / "notebooks/week 1.ipynb", ran)
    save(mine / "exercises/one.ipynb", mock.attempt())
    for name in ("notebooks/week 1.ipynb", "exercises/one.ipynb", "data/big.csv"):
        (course / name).unlink()
    assert "You had changed it, so yours stays" in init(mine)
    assert {name for name in HANDED_OUT if not (mine / name).exists()} == {
        "notebooks/week 1.ipynb",
        "data/big.csv",
    }
    assert [json.loads(path.read_bytes()) for path in mine.glob("backups/*/notebooks/*")] == [ran]


def test_the_built_in_course_adapted(course, tmp_path):
    ours, mine = tmp_path / "ours", tmp_path / "mine"
    init(ours, "--solutions")
    init(mine)
    (ours / "notebooks/05_hard_margin_svm.ipynb").unlink()
    (ours / "exercises/05_hard_margin_svm.ipynb").unlink()
    changed = ["solutions/02_perceptron.ipynb", "exercises/01_classification.ipynb"]
    for name in changed:
        sheet = json.loads((ours / name).read_bytes())
        sheet["cells"][0]["source"] = "# Due on Friday"
        save(ours / name, sheet)
    said = init(mine, "--from", ours)
    assert "Files removed: 2, updated: 2." in said
    sheet, lesson = [line for line in said.splitlines() if "Warning" in line]
    assert "notebooks/04_softmax_regression.ipynb, notebooks/06_soft_margin_svm.ipynb" in lesson
    assert "leads to notebooks/05_hard_margin_svm.ipynb, which is not handed out" in lesson
    assert "notebooks/00_start_here.ipynb: a link leads to exercises/05_hard" in sheet
    for name in changed:
        assert sources(mine / name.replace("solutions", "exercises"))[0] == "# Due on Friday"
    assert "BEGIN SOLUTION" not in str(files_in(mine))


def test_a_sheet_is_tried_with_the_files_beside_it(course, monkeypatch):
    monkeypatch.setattr(cli, "try_out", TRY_OUT)
    (course / "solutions/two.ipynb").unlink()
    tests = {"double": "assert double(open('table.csv').read()) == '1,21,2'", "square": "pass"}
    save(course / "exercises/one.ipynb", mock.filled(mock.solution(), **tests))
    warnings = [line for line in init("out.zip", "--from", course).split("\n") if "Warning" in line]
    assert ["blank handout earns 3 of 3 in 'square'" in line for line in warnings] == [True]


def test_release_points_a_lesson_to_init(course):
    assert "init OUT --from" in refused("release", course / "notebooks", "--out", "out")
