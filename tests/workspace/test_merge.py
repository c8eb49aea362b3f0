"""An update of one notebook: what the student has, what the course has now, and the result."""

import copy
import json

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import mock
from support.mock import cell, run, save, sources

from coursekit.files import storage
from coursekit.workspace.merge import STAMP, edition_of, merge

SHEET = "exercises/sheet.ipynb"
OUTPUT = {"output_type": "stream", "name": "stdout", "text": "mine"}


def lesson(text):
    """From "a b=2": the cell a with the source a, and the cell b with the source 2."""
    words = [word.partition("=") for word in text.split()]
    return mock.notebook(*(cell(source or name) | {"id": name} for name, _, source in words))


@pytest.mark.parametrize(
    ("mine", "theirs", "result", "told"),
    [
        ("a b c", "a b=2 c", "a 2 c", 0),
        ("a=1 b c", "a b=2 c", "1 2 c", 0),
        ("a b=1 c", "a b=2 c", "a 1 c", 1),
        ("a b=2 c", "a b=2 c", "a 2 c", 0),
        ("a x b c y", "a n b c m", "a x n b c y m", 0),
        ("x a b c", "n a b c", "x n a b c", 0),
        ("a b x c", "a c", "a x c", 0),
        ("a b=1 c", "a c", "a 1 c", 1),
        ("a c", "a=2 b c", "2 c", 0),
        ("a c", "a b=2 c", "a c", 1),
        ("a x c", "a b=2 c", "a x c", 1),
        ("a x b=1 c", "b c a", "1 c a x", 0),
        ("c a b", "a=2 b c", "c 2 b", 0),
        ("a b x=b c", "a b=2 c", "a 2 b c", 0),
        ("a b=1 c", "a=n b=a c=b d=c", "n a 1 c", 0),  # numbered afresh
        ("p=a q=1 r=c", "a b c=2", "a 1 2", 0),  # saved by an editor that gives its own ids
        ("p=a q=1 r=c", "a b=2 c", "a 1 c", 1),
    ],
)
def test_each_side_keeps_what_only_it_changed(mine, theirs, result, told):
    merged = merge(edition_of(lesson("a b c")), lesson(mine), lesson(theirs))
    assert (" ".join(sources(merged.notebook)), len(merged.notes)) == (result, told)
    ids = [made["id"] for made in merged.notebook["cells"]]
    assert len(set(ids)) == len(ids)


def edits(side):
    """Any mixture of changing, deleting, adding and moving."""

    def apply(fates, added, order, moves):
        words = [
            f"{n}={n}{side}" if f == 1 else n for n, f in zip("abcde", fates, strict=True) if f
        ]
        words += [f"{side}{number}" for number in range(added)]
        return " ".join(order.sample(words, len(words)) if moves else words)

    fates = st.lists(st.integers(0, 3), min_size=5, max_size=5)
    return st.builds(apply, fates, st.integers(0, 2), st.randoms(), st.booleans())


@settings(max_examples=300)
@given(edits("m"), edits("t"))
def test_no_work_is_lost_no_correction_goes_unmentioned_and_a_repeat_is_harmless(mine, theirs):
    base = edition_of(lesson("a b c d e"))
    merged = merge(base, lesson(mine), lesson(theirs))
    result = sources(merged.notebook)
    assert {text for text in sources(lesson(mine)) if "m" in text} <= set(result)
    assert len(set(result)) == len(result)
    missed = {text for text in sources(lesson(theirs)) if "t" in text} - set(result)
    assert len(missed) <= len(merged.notes)
    assert sorted(sources(merge(base, merged.notebook, lesson(theirs)).notebook)) == sorted(result)
    assert sources(merge(base, lesson("a b c d e"), lesson(theirs)).notebook) == sources(
        lesson(theirs)
    )


def test_metadata_and_pictures_are_merged_too():
    base, mine, theirs = (lesson("a b c") for _ in range(3))
    mine["cells"][0]["metadata"] = {"slideshow": {"slide_type": "skip"}}
    mine["metadata"]["kernelspec"]["name"] = "mine"
    theirs["cells"][1]["metadata"] = {"tags": ["new"]}
    theirs["cells"][2]["attachments"] = {"a.png": {"image/png": "AAAA"}}
    merged = merge(edition_of(base), mine, theirs).notebook
    assert merged["cells"] == [mine["cells"][0], *theirs["cells"][1:]]
    assert merged["metadata"] == mine["metadata"]


class Term:
    """A lecturer's course with one sheet, and a student's copy of it."""

    def __init__(self, root):
        self.course, self.mine = root / "course", root / "mine"
        self.file = self.mine / SHEET
        self.hand_out(mock.solution())

    def hand_out(self, sheet):
        save(self.course / SHEET, sheet)
        result = run("init", self.mine, "--from", self.course)
        assert result.status == 0, result.err
        return result.out


@pytest.fixture
def term(tmp_path, monkeypatch):
    monkeypatch.setattr("coursekit.cli.try_out", lambda sheet, files: None)  # it takes seconds
    return Term(tmp_path)


def corrected():
    sheet = mock.filled(mock.solution(), double="assert double(2) == 4")
    sheet["cells"][2]["source"] = "Write `double`, please."
    sheet["cells"][7]["metadata"]["nbgrader"]["points"] = 5
    new = [mock.answer("cube", "return x**3"), mock.graded("cube", 1, "assert cube(2) == 8")]
    return mock.inserted(sheet, "end", *(made | {"id": f"new{n}"} for n, made in enumerate(new)))


def worked(sheet):
    work = mock.filled(mock.blank(sheet), double_answer=mock.DOUBLE, why="Because.")
    work["cells"][1] |= {"outputs": [OUTPUT], "execution_count": 1}
    return mock.inserted(work, "double", cell("double(3)") | {"id": "trial"})


def test_answers_and_outputs_stay_and_text_tests_and_points_arrive(term):
    before = save(term.file, worked(mock.solution())).read_bytes()
    said = term.hand_out(corrected())
    after = nbformat.read(term.file, as_version=4)
    nbformat.validate(after)
    for made in after.cells:
        del made.metadata[STAMP]
    assert after == nbformat.reads(json.dumps(worked(corrected())), as_version=4)
    (backup,) = term.mine.glob(f"backups/*/{SHEET}")
    assert backup.read_bytes() == before
    assert backup.relative_to(term.mine).as_posix() in said
    assert "yours stays" not in said
    merged = term.file.read_bytes()
    assert "updated" not in term.hand_out(corrected())
    assert (term.file.read_bytes(), len(list(term.mine.glob("backups/*")))) == (merged, 1)


def test_outputs_are_no_edit(term):
    ran = mock.blank()
    ran["cells"][4] |= {"outputs": [OUTPUT], "execution_count": 3, "metadata": {"scrolled": True}}
    save(term.file, ran)
    assert "yours stays" not in term.hand_out(corrected())
    assert sources(term.file) == sources(mock.blank(corrected()))


def test_where_both_changed_a_cell_the_student_is_told_and_can_compare(term):
    save(term.file, worked(mock.solution()))
    sheet = mock.solution()
    sheet["cells"][3]["source"] = sheet["cells"][3]["source"].replace("(x)", "(x: int)")
    said = term.hand_out(sheet)
    assert sources(term.file) == sources(worked(mock.solution()))
    for text in (said, (term.mine / "updates.txt").read_text("utf-8")):
        assert "Cell 4 (double_answer)" in text
    (offered,) = term.mine.glob(f"backups/*/new/{SHEET}")
    assert sources(offered) == sources(mock.blank(sheet))
    assert "double_answer" not in term.hand_out(sheet)


def test_a_copy_that_lost_its_ids_and_metadata_is_updated(term):
    save(term.file, mock.stripped(worked(mock.solution())))
    term.hand_out(corrected())
    texts = [text.replace("\r", "") for text in sources(term.file)]
    assert texts == sources(worked(corrected()))


def test_an_editor_that_saves_over_the_update_costs_only_another_update(term):
    term.hand_out(corrected())
    save(term.file, worked(mock.solution()))
    assert "yours stays" not in term.hand_out(corrected())
    assert sources(term.file) == sources(worked(corrected()))


def test_a_damaged_notebook_is_left_alone(term):
    save(term.file, '{"cells": [my wo')
    assert "cannot be merged" in term.hand_out(corrected())
    assert term.file.read_text("utf-8") == '{"cells": [my wo'


def test_an_interruption_at_any_write_loses_nothing(tmp_path, monkeypatch, term):
    write = storage.write_bytes
    work = mock.filled(worked(mock.solution()), setup="TEN = 10.0")
    sheet = mock.filled(corrected(), setup="TEN = 5 + 5")
    for allowed in range(100):
        attempt = Term(tmp_path / str(allowed))
        before = save(attempt.file, copy.deepcopy(work)).read_bytes()
        save(attempt.course / SHEET, sheet)
        left = iter(range(allowed))

        def failing(path, content, left=left):
            if next(left, None) is None:
                raise KeyboardInterrupt
            write(path, content)

        with monkeypatch.context() as patch:
            patch.setattr(storage, "write_bytes", failing)
            status = run("init", attempt.mine).status
        assert mock.DOUBLE in sources(attempt.file)
        attempt.hand_out(sheet)
        assert sources(attempt.file) == sources(mock.filled(worked(sheet), setup="TEN = 10.0"))
        assert before in [path.read_bytes() for path in attempt.mine.glob(f"backups/*/{SHEET}")]
        assert "(setup) was changed both" in (attempt.mine / "updates.txt").read_text("utf-8")
        if status == 0:
            break
    assert 4 < allowed < 99
