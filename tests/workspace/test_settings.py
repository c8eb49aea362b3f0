"""course.toml: what is out, whose solutions are out, and what a slip in the file does."""

import re
import zipfile

import pytest
from support import mock

from coursekit.workspace.settings import TEMPLATE, Settings, parse_settings


def week(n):
    """Each of its secrets is long enough for the leak search, and names its week."""
    scheme = f"### BEGIN MARK SCHEME\n- 2 points: SCHEME{n} for the slope\n### END MARK SCHEME"
    test = f"assert f(0) == {n}\n### BEGIN HIDDEN TESTS\nassert f(7) == {n + 7}, 'HIDDEN{n} case'"
    return mock.notebook(
        mock.cell(f"offset = int(open('offset{n}.txt').read())"),
        mock.cell(f"# answer\ndef f(x):\n    return x + offset  # CODE{n} {str(n) * 30}"),
        mock.cell(f"# test: 2 points\n{test}\n### END HIDDEN TESTS"),
        mock.cell("Why?", "markdown"),
        mock.cell(f"# written: 2 points\nWORDS{n}: because it has a slope.\n{scheme}", "markdown"),
    )


@pytest.fixture
def course(tmp_path):
    top = tmp_path / "course"
    mock.save(top / "notebooks/01_lines.ipynb", mock.notebook(mock.cell("Lines", "markdown")))
    for n in 1, 2:
        mock.save(top / f"exercises/week{n}.ipynb", week(n))
        mock.save(top / f"exercises/offset{n}.txt", str(n))
    return top


def pack(course, settings, *options):
    """The names in the handout, and the secrets that it holds."""
    mock.save(course / "course.toml", settings)
    result = mock.run("init", course.parent / "h.zip", "--from", course, *options)
    assert result.status == 0, result.err
    with zipfile.ZipFile(course.parent / "h.zip") as archive:
        text = b" ".join(map(archive.read, archive.namelist())).decode()
        notebooks = {name for name in archive.namelist() if name.endswith(".ipynb")}
    return notebooks, set(re.findall(r"(?:CODE|WORDS|HIDDEN|SCHEME)\d", text))


def refusal(course, settings):
    mock.save(course / "course.toml", settings)
    said = mock.refused("init", course.parent / "h.zip", "--from", course)
    assert not (course.parent / "h.zip").exists()
    return said


@pytest.mark.parametrize(
    ("settings", "options", "secrets"),
    [
        ("", ["--solutions"], set()),
        ('solutions = ["week1"]', [], {"CODE1", "WORDS1"}),
        ('Solutions = "exercises/Week1.ipynb"', ["--solutions"], {"CODE1", "WORDS1"}),
        ('full-solutions = ["week2"]', [], {"CODE2", "WORDS2", "HIDDEN2", "SCHEME2"}),
    ],
)
def test_a_solution_goes_out_only_as_far_as_it_is_named(course, settings, options, secrets):
    assert pack(course, settings, *options)[1] == secrets


def test_a_source_in_solutions_stays_secret_too(course):
    (course / "solutions").mkdir()
    (course / "exercises/week2.ipynb").rename(course / "solutions/week2.ipynb")
    assert pack(course, "", "--solutions")[1] == set()
    assert pack(course, "solutions = ['week2']")[1] == {"CODE2", "WORDS2"}


@pytest.mark.parametrize("key", ["solutions", "full_solutions"])
def test_students_get_a_posted_solution_that_runs(course, tmp_path, monkeypatch, key):
    pack(course, "")
    mock.run("init", tmp_path / "ada", "--from", tmp_path / "h.zip")
    pack(course, f"{key} = ['week1']")
    assert mock.run("init", tmp_path / "ada").status == 0
    monkeypatch.chdir(tmp_path / "ada/solutions")
    solution = mock.sources(tmp_path / "ada/solutions/week1.ipynb")
    exec("\n".join(solution[:3]), space := {})
    assert space["f"](5) == 6
    assert "YOUR CODE HERE" in "".join(mock.sources(tmp_path / "ada/exercises/week1.ipynb"))
    assert not (tmp_path / "ada/course.toml").exists()


@pytest.mark.parametrize("out", ['[1, "week1"]', '["01_*", "./exercises/WEEK1.ipynb"]'])
def test_only_what_is_out_is_handed_out_and_a_draft_does_not_matter(course, out):
    mock.save(course / "exercises/week3.ipynb", mock.notebook(mock.cell("# test: 2 points")))
    mock.save(course / "notebooks/02_draft.ipynb", "")
    expected = {"notebooks/01_lines.ipynb", "exercises/week1.ipynb"}
    assert pack(course, f"out = {out}") == (expected, set())


def test_the_secrets_of_a_sheet_that_is_not_out_are_guarded(course):
    mock.save(course / "data/notes.txt", "assert f(7) == 9, 'HIDDEN2 case'")
    assert "week2" in refusal(course, "out = ['week1']")


def test_a_posted_solution_may_not_hold_the_answer_of_another_sheet(course):
    mock.save(course / "exercises/week2.ipynb", week(1))
    assert "week2" in refusal(course, "solutions = ['week1']")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("solution = ['week1']", "Did you mean 'solutions'"),
        ("[grading]\nout = ['week1']", "above the first line"),
        ("markers = ['ann']", "below the line [grading]"),
        ("out = [week1]", "line 1"),
        ("out = [“week1”]", "straight quotes"),
        ("out = ['week 1']", "Did you mean 'week1'"),
        ("out = []", "no notebook"),
        ("solutions = ['week1']\nfull_solutions = ['week1']", "Keep one"),
        ('[grading]\ngradebook = "C:\\Users"', "backslash"),
        ("solutions = true", "a list"),
        ("solutions = ['week*']", "Name each"),
        ("solutions = ['01_lines']", "no such sheet"),
        ("out = ['week1']\nsolutions = ['week2']", "'out' does not list it"),
        ("[grading]\ntimeout = '60'", "without quotes"),
        ("[grading]\nmemory = true", "whole number"),
        ("[grading]\nsandbox = 'false'", "true or false"),
    ],
)
def test_a_slip_is_named_and_nothing_goes_out(course, settings, cause):
    assert cause in refusal(course, settings)


@pytest.mark.parametrize("name", ["Course.toml", "course.toml.txt", "exercises/course.toml"])
def test_a_file_that_would_be_overlooked_is_refused(course, name):
    mock.save(course / name, "out = ['week1']")
    assert name in mock.refused("init", course.parent / "h.zip", "--from", course)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_it_is_read_as_windows_saves_it(encoding):
    content = 'title = "Détecter"\r\n'.encode(encoding)
    assert parse_settings(content, TEMPLATE) == Settings(title="Détecter")


def test_init_writes_the_file_once_and_each_line_in_it_works(tmp_path):
    mock.run("init", tmp_path)
    text = (tmp_path / "course.toml").read_text(encoding="utf-8")
    settings = parse_settings(re.sub(r"(?m)^# (\w+ = )", r"\1", text).encode(), TEMPLATE)
    assert settings.out and settings.solutions and settings.grading["markers"]
    mock.save(tmp_path / "course.toml", "out = [2]\nsolutions = [2]")
    mock.run("init", tmp_path)
    names = {f"{part}/02_perceptron.ipynb" for part in ("notebooks", "exercises", "solutions")}
    assert pack(tmp_path, (tmp_path / "course.toml").read_text())[0] == names


def test_check_at_home_has_the_limits_of_grading(course, tmp_path):
    pack(course, "[grading]\ntimeout = 0.5")
    mock.run("init", tmp_path / "ada", "--from", tmp_path / "h.zip")
    sheet = tmp_path / "ada/exercises/week1.ipynb"
    slow = "import time; time.sleep(2); return x + 1"
    sheet.write_text(sheet.read_text().replace("raise NotImplementedError()", slow))
    assert "0.5 s" in mock.run("check", sheet).out
