"""Nothing that leaves holds a secret: not by a slip in a role line, and not as a copy."""

import gzip
import io
import json
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbconvert import HTMLExporter
from nbgrader import preprocessors
from support import mock
from support.mock import cell, refused, run, save, sources

from coursekit.publish.book.build import build

MODEL = "def hinge(m):\n    return np.maximum(0, 1 - m).sum()"
HIDDEN = "assert hinge(np.array([-4.0, 0.25])) == 5.75"
ESSAY = (
    "The count of mistakes is flat between its jumps, so it points nowhere. The hinge is convex."
)
ITEM = "Notes that the hinge bounds the count from above"
SCHEME = f"=== BEGIN MARK SCHEME ===\n- 2 points: {ITEM}\n=== END MARK SCHEME ==="
COMMAND = ["init", "handout.zip", "--from", "course"]


def text(source):
    return cell(source, "markdown")


def write_sheet(*more, answer="# answer"):
    cells = [cell(f"{answer}\n{MODEL}"), cell(f"# hidden test: 1 point, id: t\n{HIDDEN}")]
    cells += [text("Why?"), text(f"# written: 2 points\n{ESSAY}\n\n{SCHEME}")]
    return save(Path("course/exercises/a.ipynb"), mock.notebook(*cells, *more))


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.setattr("coursekit.cli.try_out", lambda sheet, files: None)  # it takes seconds
    monkeypatch.chdir(tmp_path)


def handed_out():
    result = run(*COMMAND)
    assert result.status == 0, result.err
    with zipfile.ZipFile("handout.zip") as archive:
        return b"".join(map(archive.read, archive.namelist())).decode()


@pytest.mark.parametrize(
    "made",
    [
        *map(text, ["# written: 2\nS", "# written: 2 points (Q3)\nS", "# writen: 2 points\nS"]),
        *map(text, ["# Answer: 2 points\nS", "### Solution\nS", "<!-- written 2 -->\nS"]),
        *map(text, ["written: 2 points\nS", "**Written: 2 points**\nS", "# Model answer:\nS"]),
        *map(cell, ["# hidden test: 2\nS", "# test: 2 points, hidden\nS", "# anwser\nS = 1"]),
        *map(cell, ["# hiden test: 2 points, id: b\nS", "# answer to (b)\nS = 1", "# Solution\nS"]),
        *map(cell, ["# Q2 answer\nS", "# hidden\nS", '"""hidden test: 2 points"""\nS']),
        *map(text, ["# Project: 3 points\nS", "# projet: 3 points\nS"]),
        *map(text, ["\\# written: 2 points\nS", "# 2 points, written\nS"]),
        *map(cell, ["import os\n# hidden test: 2\nS", "# problem line_margin, 2 points"]),
        *map(cell, ["# hidden tests for hinge\nS", "# answer, id g\nS = 1", "# test: 2 pionts\nS"]),
    ],
    ids=lambda made: made["source"],
)
def test_a_line_that_is_nearly_a_role_line_is_refused(made):
    path = write_sheet(text("And?"), made)
    assert "cell 6" in refused(*COMMAND)
    assert "cell 6" in refused("release", path, "--out", "out")


@pytest.mark.parametrize(
    "made",
    [
        *map(text, ["## Problem 1 (2 points)\nText", "# Answer the questions\nText", "## Answer"]),
        *map(text, ["## Test: 20 points\nText", "Answer in two sentences.\nText"]),
        *map(cell, ["# test the function\nhinge(1)", "# write your code here\n1", "answer = 1\n1"]),
        *map(cell, ["# hidden layer\nh = 1", "# Given a matrix, plot it\n1", "# 100 points\n1"]),
    ],
    ids=lambda made: made["source"],
)
def test_an_ordinary_heading_or_comment_is_handed_out(made):
    write_sheet(made)
    assert json.dumps(made["source"].split("\n")[0])[1:-1] in handed_out()


@pytest.mark.parametrize("sheet", [mock.solution, mock.blank])
@pytest.mark.parametrize("folder", ["exercises", "solutions"])
def test_cells_added_to_a_sheet_with_metadata_keep_their_secrets(sheet, folder):
    staff = mock.cell("PLANTED", "markdown", "note", remove=True)
    for added in ([cell("# answer\ndef g():\n    return 'PLANTED'")], [staff]):
        save(Path("course", folder, "a.ipynb"), mock.inserted(sheet(), "end", *added))
        assert "PLANTED" not in handed_out()
    save(Path("course", folder, "a.ipynb"), mock.inserted(sheet(), "end", cell("# Solution\nx")))
    assert run(*COMMAND).status


def test_a_lesson_goes_without_its_cells_for_staff():
    staff = mock.cell("PLANTED", "markdown", "note", remove=True)
    save(Path("course/notebooks/a.ipynb"), mock.notebook(text("# Week 1"), staff))
    assert "PLANTED" not in handed_out()


def word_file(words):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", "<w:t>" + "</w:t><w:t> ".join(words.split()))
    return packed.getvalue()


def exported(source):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    return HTMLExporter(template_name="basic").from_notebook_node(notebook)[0].encode()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "exercises/helpers.py",
            lambda: MODEL.replace("hinge", "best").replace(" - ", "-").encode(),
        ),
        ("data/notes.txt", lambda: f"Remember:\r\n{HIDDEN}".encode("utf-16")),
        ("notebooks/README.md", lambda: f"> {ESSAY[:40]}\n> {ESSAY[40:80]}".encode()),
        ("data/scheme.docx", lambda: word_file(f"- 2 points: {ITEM}")),
        ("data/items.txt", ITEM.encode),
        ("data/a.ipynb.gz", lambda: gzip.compress(json.dumps([MODEL]).encode())),
        (
            "data/backup.tar.gz",
            lambda: Path(shutil.make_archive("b", "gztar", "course")).read_bytes(),
        ),
        ("exercises/a.html", lambda: exported(MODEL)),
        ("exercises/draft.ipynb", lambda: json.dumps(mock.notebook(cell(MODEL))).encode()),
    ],
)
def test_a_copy_in_any_file_is_refused(name, content):
    sheet, path = write_sheet(), Path("course", name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content())
    assert name in refused(*COMMAND)
    assert path.name in refused("release", sheet, "--out", "out", "--files", path)
    assert not Path("handout.zip").exists()
    assert not Path("out").exists()


@pytest.mark.parametrize("made", [cell(MODEL), cell(HIDDEN), text(ESSAY)])
def test_a_copy_in_the_sheet_itself_is_refused(made):
    write_sheet(made)
    assert "would give students" in refused(*COMMAND)


def test_what_a_lesson_shows_or_an_author_declares_is_no_secret():
    save(Path("course/exercises/helpers.py"), MODEL)
    write_sheet(answer="# answer, public")
    assert "maximum" in handed_out()
    write_sheet()
    save(Path("course/notebooks/lesson.ipynb"), mock.notebook(cell(MODEL)))
    assert "maximum" in handed_out()


def test_the_book_shows_a_sheet_blank():
    write_sheet()
    build(Path("course"), Path("site"), frames=False, python=False)
    page = Path("site/exercises/a.html").read_text("utf-8")
    assert "def hinge(m):" in page
    assert not any(secret in page for secret in ("maximum", "5.75", "between its jumps", ITEM))


def test_nbgrader_hands_out_the_form_of_a_converted_problem():
    path = save(Path("sheet.ipynb"), mock.notebook(cell("# problem: line_margin, 2 points")))
    assert run("convert", path, "--out", "source").status == 0
    converted = nbformat.read("source/sheet.ipynb", 4)
    theirs = preprocessors.ClearSolutions().preprocess(converted, {})[0]
    for ours, other in zip(
        sources(mock.blank(json.loads(path.read_bytes()))), sources(theirs), strict=True
    ):
        assert other.startswith(ours)
        assert "homework.own" not in other
    names = {}
    exec(sources(theirs)[0].replace('student_id = ""', 'student_id = "ada"'), names)
    assert names["student_id"] == "ada"
