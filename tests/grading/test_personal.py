"""Problems with personal numbers, from the author's line to the flags."""

import json
import random
from pathlib import Path

import pytest
from support import mock
from support.mock import Course, cell, graded

from coursekit import problems
from coursekit.files.errors import UserError
from coursekit.grading.marking.copied_numbers import doubts_about_copying
from coursekit.grading.marking.other_numbers import doubts_about_numbers
from coursekit.grading.marking.people import Person
from coursekit.grading.marking.results import Result
from coursekit.problems import homework
from coursekit.sheets.notebook import Cell
from coursekit.sheets.personal import for_nbgrader, form_of, numbers_of
from coursekit.sheets.running.judging import ScoredTest
from coursekit.sheets.running.matching import Match
from coursekit.sheets.sheet import make_sheet

NAMES = ["three_updates", "line_margin"]
WHOSE = "import os\nassert double(1) == 2\nassert os.environ['COURSEKIT_STUDENT_ID'] != '12'"
SHEET = mock.notebook(
    cell("# problem: three_updates, 4 points\n# Problem: line_margin (2 points)"),
    mock.answer("double", "return 2 * x"),
    graded("whose", 1, WHOSE),
)
EXPORT = "Student,ID,SIS Login ID,sheet (5)\n" + "".join(
    f"{name},{number},{name}99,\n"
    for number, name in enumerate(["ada", "ben", "cy", "dora", "eve", "fay"], 11)
)


def answers(name, student_id):
    return [part.answer for part in homework.personal(name, student_id, "sheet").parts]


def work(student_id, solved_for, parts=9):
    form = "".join(mock.blank(SHEET)["cells"][0]["source"])
    typed = form.replace('student_id = ""', f"student_id = {student_id!r}")
    sources = {"student_id": typed, "double_answer": mock.DOUBLE}
    for name in NAMES:
        texts = [text * (k < parts) for k, text in enumerate(answers(name, solved_for))]
        lines = [
            f"{name}_{letter} = {text!r}" for letter, text in zip("abcde", texts, strict=False)
        ]
        sources[f"{name}_answer"] = "\n".join(lines)
    return mock.filled(mock.blank(SHEET), **sources)


@pytest.fixture(scope="module")
def grades(tmp_path_factory):
    files = {
        "ada_11_1_sheet.ipynb": work(" ADA99 ", "ada99"),
        "ben_12_2_sheet.ipynb": work(12, "12", parts=1),
        "cy_13_3_sheet.ipynb": work("ada99", "ada99"),
        "dora_14_4_sheet.ipynb": work("dora99", "ada99"),
        "eve_15_5_sheet.ipynb": work("nobody", "nobody"),
        "fay_16_6_sheet.ipynb": mock.blank(SHEET),
    }
    course = Course(tmp_path_factory.mktemp("personal"), files, SHEET)
    assert "which cy typed too" in course.grade()["ada"]["needs_review"]
    assert "give a --gradebook with logins" in course.said
    course.grade("--gradebook", mock.save(course.root / "export.csv", EXPORT))
    return course.grade()  # which remembers the logins


def test_own_numbers_earn_their_share_of_the_points(grades):
    parts = problems.make("three_updates").parts
    first = 4 * parts[0].points / sum(part.points for part in parts)
    assert float(grades["ben"]["three_updates"]) == pytest.approx(first)
    assert (grades["ada"]["total"], grades["fay"]["total"]) == ("7", "0")
    assert not any(grades[student]["needs_review"] for student in ("ada", "ben", "fay"))


def test_a_friends_id_or_numbers_are_flagged(grades):
    assert "'ada99', which is that of ada" in grades["cy"]["needs_review"]
    assert "right for those of ada" in grades["dora"]["needs_review"]
    assert "'nobody', not known" in grades["eve"]["needs_review"]


def test_a_test_can_read_whose_work_it_grades(grades):
    assert (grades["ada"]["whose"], grades["ben"]["whose"]) == ("1", "0")


def test_the_handout_is_a_form_without_answers():
    handout = json.dumps(mock.blank(SHEET))
    assert 'three_updates_a = \\"\\"' in handout
    assert ".answer" not in handout


def test_the_form_that_nbgrader_hands_out_is_no_text_of_the_student():
    texts = [cell(text, kind="markdown") for text in ("Why?", "# written: 2 points\nBecause.")]
    sheet = make_sheet(mock.notebook(*texts, cell("# problem: line_margin, 2 points")), Path("s"))
    forms = [Cell(for_nbgrader(part.cell)) for part in sheet.parts if form_of(part.cell)]
    assert len(forms) == 2 and Match(sheet, forms).remarks() == []
    forms[0] = Cell(forms[0].raw | {"source": forms[0].source + "\n# It is so since w is short."})
    assert Match(sheet, forms).remarks() == forms[:1]


@pytest.mark.parametrize("name", problems.names())
def test_a_problem_has_the_same_parts_for_everyone(name):
    assert len({tuple(p.points for p in problems.make(name, k).parts) for k in range(5)}) == 1


def test_at_home_it_asks_for_the_id_and_then_judges(capsys, monkeypatch):
    monkeypatch.setattr(homework, "_copy", homework.Copy())
    homework.use_numbers("sheet")
    assert "Type your id" in homework.show("line_margin", "")
    shown = homework.show("line_margin", "Ada")
    assert homework.personal("line_margin", "ada", "sheet").statement in shown
    assert problems.make("line_margin", "ada").statement not in shown
    assert homework.mark("line_margin", "ada", [answers("line_margin", "ada")[0], "777"], 2) is None
    assert [line[0] for line in capsys.readouterr().out.splitlines()] == ["✓", "✗"]


def test_each_sheet_of_a_course_has_numbers_of_its_own():
    paths = ["solutions/a.ipynb", "exercises/a.ipynb", "exercises/b.ipynb", "exercises/2/a.ipynb"]
    sheets = [make_sheet(SHEET, Path("course", path)) for path in paths]
    names = [numbers_of([part.cell for part in sheet.parts]) for sheet in sheets]
    assert names == ["a", "a", "b", "2/a"]
    assert len({homework.personal("three_updates", "ada", name).statement for name in names}) == 3


@pytest.mark.parametrize(
    ("numbers", "flagged"),
    [
        (["sheet", "sheet", "week1"], {"2"}),
        (["sheet", ""], {"1"}),
        (["", "", "sheet"], set()),  # handed out by 1.1.0, and one student joined later
        (["renamed", "renamed", "week1"], {"2"}),
    ],
)
def test_a_copy_that_names_another_sheets_numbers_is_flagged(numbers, flagged):
    verdicts = [ScoredTest("passed", typed=["id", "1"], numbers=[one, ""]) for one in numbers]
    results = [Result(str(k), str(k), tests={"line_margin": v}) for k, v in enumerate(verdicts)]
    doubts = doubts_about_numbers(results, make_sheet(SHEET, Path("sheet.ipynb")))
    assert {student for student, _ in doubts} == flagged


def test_a_mistyped_line_is_refused():
    for line, words in [
        ("line_margins", "Did you mean"),
        ("svm_dual_order", "derivation"),
        ("line_margin, 2\nx = 1", "to itself"),
    ]:
        with pytest.raises(UserError, match=words):
            make_sheet(mock.notebook(cell(f"# problem: {line}")), Path("sheet.ipynb"))


def test_honest_slips_in_a_large_class_are_rarely_taken_for_copies():
    chance, results = random.Random(0), []
    for number in range(250):
        student, tests = f"id{number}", {}
        for name in NAMES:
            typed = answers(name, student if number >= 10 else f"id{number + 100}")
            if number >= 10 and chance.random() < 0.4:  # a digit goes wrong in one part
                k = chance.randrange(len(typed))
                digit = chance.choice([c for c in typed[k] if c.isdigit()])
                typed[k] = typed[k].replace(digit, str(int(digit) + 1))
            tests[name] = ScoredTest("failed", typed=[student, *typed], numbers=["sheet", ""])
        results.append(Result(student, student, tests=tests))
    people = {result.key: Person() for result in results}
    flagged = {
        s for s, _ in doubts_about_copying(results, people, make_sheet(SHEET, Path("sheet.ipynb")))
    }
    copiers = {f"id{number}" for number in range(10)}
    assert len(flagged & copiers) >= 9
    assert len(flagged - copiers) <= 2
