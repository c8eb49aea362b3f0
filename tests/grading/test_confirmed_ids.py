"""An id that the instructor accepts in one week needs no review in the next."""

import re
from pathlib import Path

import pytest
from support import mock

from coursekit import problems
from coursekit.files.errors import UserError
from coursekit.grading.marking.confirmed_ids import ConfirmedIds
from coursekit.workspace.course import read_course

TABLE = Path("course/confirmed-ids.csv")
SHEET = mock.notebook(mock.cell("# problem: three_updates, 4 points"))


@pytest.fixture(autouse=True)
def term(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def grade(*arguments):
    result = mock.run("grade", *arguments)
    assert result.status == 0, result.err
    return result.out


def week(name, **ids):
    """Grade a class in which everybody has the first part right, for the id that they typed."""
    sheet = mock.save(Path(f"course/exercises/{name}.ipynb"), SHEET)
    for student, own in ids.items():
        work = mock.filled(
            mock.blank(SHEET),
            student_id=f"student_id = {own!r}",
            three_updates_answer=first_part(own),
        )
        mock.save(Path(name, f"{student}.ipynb"), work)
    return grade(sheet, name)


def first_part(own):
    first = problems.make("three_updates", own).parts[0].answer
    return f"three_updates_a = {first!r}\n" + "".join(f"three_updates_{c} = ''\n" for c in "bcde")


def reviews(name):
    rows = mock.read_csv(Path("graded", name, "grades.csv"))
    return {row["student"]: row["needs_review"] for row in rows if row["needs_review"]}


def confirmed():
    return [(row["student"], row["id"]) for row in mock.read_csv(TABLE)]


def test_over_two_weeks():
    week("week1", ada="a17", ben="b23", cy="c5", dora="x9", eve="x9")
    assert "it is theirs in later weeks too" in reviews("week1")["ada"]
    assert not TABLE.exists()
    folder = mock.Course(Path("unused"))
    folder.out = Path("graded/week1")
    earned = folder.grades["ben"]["three_updates"]
    assert float(earned) > 0
    folder.enter("ben", "three_updates", mark=earned)
    folder.enter("cy", "three_updates", mark="0")
    assert "later weeks too: ben: b23." in grade(folder.out)
    said = grade(folder.out)
    said = grade(folder.out, "--accept", *re.findall(r"--accept ([0-9a-f]{5})\b", said))
    assert "later weeks too: ada: a17." in said and "Every mark is in" in said
    assert confirmed() == [("ben", "b23"), ("ada", "a17")]  # and no id that two have typed

    mock.save(TABLE, "id;student;note\na17;ada;asked her\n")
    assert "later weeks" not in grade(folder.out) and not reviews("week1")
    said = week("week2", ada="A17", ben="b23", cy="a17")
    assert list(reviews("week2")) == ["ben", "cy"]
    assert "which is that of ada" in reviews("week2")["cy"]
    grade("graded/week2", "--accept", *re.findall(r"--accept ([0-9a-f]{5})\b", said))
    lines = TABLE.read_text(encoding="utf-8-sig").splitlines()
    assert lines == ["id;student;note", "a17;ada;asked her", "b23;ben;"]


def test_a_confirmed_id_does_not_hide_a_copy_of_its_owners_work():
    mock.save(TABLE, "student,id\nzoe,cleo\n")
    week("week2", cleo="cleo", zoe="cleo")
    assert "which cleo typed too" in reviews("week2")["zoe"]


def test_the_table_is_neither_handed_out_nor_listed():
    mock.save(Path("course/exercises/week1.ipynb"), SHEET)
    for place in TABLE, Path("course/exercises/extra/week2", TABLE.name):
        mock.save(place, "student,id\nada,a17\n")
    course = read_course(Path("course"), solutions=False)
    assert TABLE.name not in " ".join([*course.files, *course.notes])


def test_an_id_stays_text_and_half_a_row_is_refused():
    ConfirmedIds(TABLE.parent).add([("Zoë", "=1+1")])
    assert confirmed() == [("Zoë", "'=1+1")]
    assert ConfirmedIds(TABLE.parent).of("zoë") == ["=1+1"]
    mock.save(TABLE, "student,id\nada,\n")
    with pytest.raises(UserError, match="line 2"):
        ConfirmedIds(TABLE.parent)
