"""A course's own problems: the manual's example in a lesson, a sheet and an exam; faulty files."""

import json
import re
import shutil
import zipfile
from fractions import Fraction
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from support import mock
from support.mock import cell, notebook, refused, run, save

from coursekit import explore, problems
from coursekit.problems import homework, own, trial
from coursekit.workspace import launch
from coursekit.workspace.own_problems import TEMPLATE

PAGE = (Path(__file__).parents[2] / "docs" / "problems.md").read_text(encoding="utf-8")
RECIPE = re.search(r"```python\n(from fractions.*?)```", PAGE, re.DOTALL)[1]
SHOW = re.search(r'`(explore.show_problems\("\w+"\))`', PAGE)[1]
LINE = re.search(r"`(# problem: \w+, 2 points)`", PAGE)[1]
EXAM = re.search(r"`coursekit (exam --course .*?)`", PAGE)[1].split()
NAME, FILE, SHEET = "screening_recall", "problems/recall.py", "exercises/week1.ipynb"


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(own, "_chosen", None)
    monkeypatch.setattr(homework, "_copy", homework.Copy())
    monkeypatch.setattr(trial, "TRIAL_SEEDS", 20)
    monkeypatch.setattr("coursekit.cli.try_out", lambda *arguments: None)
    top = tmp_path / "course"
    save(top / FILE, RECIPE)
    save(top / "problems/example.py", TEMPLATE.read_text(encoding="utf-8"))
    save(top / "notebooks/recall.ipynb", notebook(cell(SHOW)))
    save(top / "notebooks/welcome.ipynb", notebook(cell("Welcome", "markdown")))
    save(top / SHEET, notebook(cell(LINE)))
    return top


def recall_in(text):
    found, missed = map(
        int, re.search(r"finds (\d+) ill patients, and misses (\d+)", text).groups()
    )
    return Fraction(found, found + missed)


def pack(course):
    result = run("init", "h.zip", "--from", course)
    assert result.status == 0, result.err
    with zipfile.ZipFile("h.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}, result.out


def solved(handout, student):
    """A copy with the answer to the statement that it shows, and that statement."""
    id_cell, statement, *_ = mock.sources(blank := json.loads(handout))
    id_cell, names = id_cell.replace('student_id = ""', f"student_id = {student!r}"), {}
    *setup, last = statement.splitlines()
    exec("\n".join([id_cell, *setup, f"shown = {last}"]), names)
    answer = {f"{NAME}_answer": f'{NAME}_a = "{recall_in(names["shown"])}"'}
    return mock.filled(blank, student_id=id_cell, **answer), names["shown"]


def test_a_student_gets_a_lessons_problem(course, monkeypatch):
    pack(course)
    assert run("init", "mine", "--from", "h.zip").status == 0
    assert [path.name for path in Path("mine/problems").iterdir()] == ["recall.py"]
    shutil.rmtree(course)
    monkeypatch.chdir("mine/notebooks")
    shown = []
    monkeypatch.setattr("coursekit.explore.practice.display", lambda one, **_: shown.append(one))
    eval(SHOW, {"explore": explore})
    recall, (part,) = recall_in(shown[0]["text/markdown"]), problems.make(NAME).parts
    assert part.judge(str(recall)).right
    assert "share that it misses" in part.judge(str(1 - recall)).message


def test_only_what_a_lesson_that_is_out_shows_is_handed_out(course):
    save(course / "problems/exam.py", RECIPE.replace(NAME, "secret") + "broken(")
    files, said = pack(course)
    assert [name for name in files if name.startswith("problems/")] == [FILE]
    assert "Not handed out: problems/exam.py\n" in said
    save(course / "course.toml", 'out = ["welcome", "week1"]')
    assert not any(name.startswith("problems/") for name in pack(course)[0])


def test_a_lesson_whose_problem_is_gone_is_reported(course):
    save(course / "notebooks/old.ipynb", notebook(cell('explore.show_problems("gone")')))
    assert "There is no problem 'gone'" in pack(course)[1]


def test_the_example_comes_once_with_init_and_not_with_start(course):
    assert run("init", "new").status == 0
    problems.use_folder("new")
    (part,) = (problem := problems.make("mean_of_three", 5)).parts
    assert part.value * 3 == sum(map(int, re.findall(r"-?\d+", problem.setting)))
    shutil.rmtree("new/problems")
    assert run("init", "new").status == 0 and not Path("new/problems").exists()
    assert not (launch.prepare(Path("student")) / "problems").exists()


def test_a_sheet_carries_its_problem_through_grading_and_a_correction(course):
    first = pack(course)[0][SHEET]
    assert b"Of {found" not in first
    ada, shown = solved(first, "ada")
    problems.use_folder(course / "problems")
    assert problems.make(NAME, "ada").statement not in shown
    save(Path("in/ada.ipynb"), ada)
    save(
        Path("in/ben.ipynb"),
        mock.filled(solved(first, "ben")[0], **{f"{NAME}_answer": f"{NAME}_a = '7'"}),
    )

    def grades():
        result = run("grade", course / SHEET, "in", "--out", "graded")
        assert result.status == 0, result.err
        return [
            (row["total"], row["needs_review"]) for row in mock.read_csv(Path("graded/grades.csv"))
        ]

    assert grades() == [("2", ""), ("0", "")]
    feedback = Path("graded/feedback/ben.html").read_text("utf-8").partition("with your numbers")[2]
    assert recall_in(feedback) == recall_in(solved(first, "ben")[1]) and "it finds" in feedback
    save(course / FILE, RECIPE.replace("(5, 40)", "(41, 60)"))
    assert all(total == "0" and "been corrected" in why for total, why in grades())


def test_a_posted_solution_works_an_example_of_its_problem(course):
    save(course / "course.toml", "solutions = ['week1']")
    (text,) = mock.sources(json.loads(pack(course)[0]["solutions/week1.ipynb"]))
    recall = recall_in(text)
    assert f"{{{recall.numerator}}}{{{recall.denominator}}}" in text.partition("Solution")[2]


def test_an_exam_never_lies_among_what_students_get(course):
    save(course / "course.toml", "")
    assert "Students get" in refused(*EXAM, "--out", course / "exercises/midterm")
    assert run(*EXAM).status == 0
    Path("midterm").rename(course / "notebooks/midterm")
    assert "gives away an exam" in refused("init", "h.zip", "--from", course)


def test_only_other_numbers_count_as_a_correction(course):
    texts = [RECIPE, RECIPE.replace("What is", "Find"), RECIPE.replace("(5, 40)", "(5, 41)")]
    first, reworded, redrawn = (trial.try_out(own.Source(FILE, text), NAME) for text in texts)
    assert first == reworded != redrawn


def test_an_exam_with_an_own_problem_and_a_written_question(course):
    scheme = "### BEGIN MARK SCHEME\n- 1.5 points: RUBRIC ITEM\n### END MARK SCHEME"
    texts = ["Why not accuracy?", f"# written: 1.5 points\nMODEL ANSWER\n{scheme}"]
    save(Path("q.ipynb"), notebook(*(cell(text, "markdown") for text in texts)))
    save(course / "course.toml", 'title = "Screening"')
    command = [*EXAM, "--questions", "q.ipynb", "--seed", "1"]
    assert "Points: 3.5" in run(*command).out
    paper, marking = (
        BeautifulSoup(Path(f"midterm/{page}-A.html").read_bytes(), "html.parser").text
        for page in ("paper", "marking")
    )
    assert "Screening: exam" in paper and "Why not accuracy?" in paper
    assert recall_in(paper) == recall_in(marking)
    for secret in ("MODEL ANSWER", "RUBRIC ITEM", "share that it misses"):
        assert secret in marking and secret not in paper
    assert run(*command).status == 0
    save(course / FILE, RECIPE.replace("(5, 40)", "(41, 60)"))
    assert "holds another exam" in refused(*command)
    assert "no written question" in refused(*EXAM, "--questions", course / SHEET)


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("found > missed)", "found > 99)", "condition in problems/recall.py, line 9"),
        ("1 - recall", "recall", "gives the same as the answer"),
        ("value=recall", "value=found**0.5 + 0.123456", "no fraction of numbers"),
        ("value=recall", "value='half'", "made of numbers"),
        ("require(found > missed)", "while True: pass", "line 9 (while True: pass): it was still"),
        ("found + missed)", "0)", "line 10 (recall = Fraction(found, 0)): ZeroDivisionError"),
        ("(dice):", "(dice)", "line 6 (def screening_recall(dice)): SyntaxError"),
        ("dice.integer(5, 40)", "__import__('random').randint(5, 40)", "other numbers each time"),
        ('f"A test', '"A test', "different answers to the same text"),
        ("What is its", "$\\frac12$ of its", "Put an r before the string"),
        ("points=2", "points=found", "the same parts and points"),
        ("    return Draft(", "    Draft(", "must end with return Draft"),
        (f"[{NAME}]", "[]", "not listed as a problem"),
        (f"[{NAME}]", f"['{NAME}']", "without quotes"),
        ("from fractions", "import example\nfrom fractions", "cannot import another file"),
    ],
)
def test_a_faulty_file_is_named_with_its_fault(course, monkeypatch, right, wrong, words):
    monkeypatch.setattr(trial, "TRIAL_DRAWS", 100)
    monkeypatch.setattr(trial, "SECONDS", 0.2 if "while" in wrong else 60)
    save(course / FILE, RECIPE.replace(right, wrong, 1))
    for command in (["init", "h.zip", "--from", course], EXAM):
        said = refused(*command)
        assert FILE in said and words in said
    assert not Path("h.zip").exists() and not Path("midterm").exists()


def test_an_id_belongs_to_one_problem(course):
    problems.use_folder(course)
    save(course / "problems/copy.py", RECIPE)
    save(course / "problems/margin.py", RECIPE.replace(NAME, "line_margin"))
    for name, words in [(NAME, "both have a problem"), ("line_margin", "id of a built-in")]:
        with pytest.raises(ValueError, match=words):
            problems.make(name)
