"""docs/tutorial.md, followed step by step: each command must print what the page shows."""

import copy
import json
import re
import shlex
import zipfile
from pathlib import Path

import nbclient
import nbformat
import pytest
from markdown_it import MarkdownIt
from support import mock

PAGE = (Path(__file__).parents[1] / "docs" / "tutorial.md").read_text(encoding="utf-8")
MOST_WORDS = 1500


def step(title):
    return re.search(rf"^## (\d+\. )?{title}.*?(?=^## )", PAGE, flags=re.MULTILINE | re.DOTALL)[0]


def blocks(text, *languages):
    fences = [token for token in MarkdownIt().parse(text) if token.type == "fence"]
    return [(fence.info, fence.content) for fence in fences if fence.info in languages]


def table(text):
    rows = [line[2:-2].split(" | ") for line in text.splitlines() if line.startswith("| ")]
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def run_commands(text):
    """Each must print the lines that the page shows."""
    ((_, console),) = blocks(text, "console")
    for command, shown in re.findall(
        r"^\$ coursekit (.*)\n((?:[^$\n].*\n)*)", console, re.MULTILINE
    ):
        if "in2" in command:
            hand_in("week2", "in2/ada.ipynb", "ada")
            hand_in("week2", "in2/ben.ipynb", "ben", solves=False)
        result = mock.run(*shlex.split(command), *["--quick"] * command.startswith("book"))
        assert (result.status, result.err) == (0, ""), command
        assert set(shown.splitlines()) <= set(result.out.replace("\\", "/").splitlines()), (
            result.out
        )


def notebook(text):
    new = {"python": nbformat.v4.new_code_cell, "markdown": nbformat.v4.new_markdown_cell}
    cells = [new[kind](source.strip()) for kind, source in blocks(text, *new)]
    return nbformat.v4.new_notebook(cells=cells)


def hand_in(sheet, path, student, code=None, words=None, *, solves=True):
    """The blank sheet comes from the site. The problem is solved from its statement."""
    with zipfile.ZipFile("site/handout.zip") as handout:
        work = nbformat.reads(handout.read(f"exercises/{sheet}.ipynb").decode(), as_version=4)
    for cell in work.cells:
        if cell.metadata.get("nbgrader", {}).get("grade_id") == "student_id":
            cell.source = cell.source.replace('""', f'"{student}"', 1)
        elif "def hinge" in cell.source:
            cell.source = code
        elif "YOUR ANSWER HERE" in cell.source:
            cell.source = words
    if solves:
        ran = json.dumps(nbclient.execute(copy.deepcopy(work), allow_errors=True))
        loss = 1 - int(re.search(r"margin \$(-\d+)", ran)[1])
        (cell,) = [c for c in work.cells if re.search(r'(?m)^one_hinge\w* = ""', c.source)]
        cell.source = cell.source.replace('""', f'"{loss}"')
    mock.save(Path(path), work)


def test_the_tutorial_from_an_empty_folder_to_a_second_week(tmp_path, monkeypatch, chromium_page):
    pytest.importorskip("myst_nb", reason="building the site needs the extra 'site'")
    monkeypatch.chdir(tmp_path)
    assert mock.run("init", "course").status == 0  # as `start` does
    assert Path("course/problems/example.py").exists()
    mock.save(Path("course/problems/example.py"), blocks(step("Write a problem"), "python")[0][1])
    lesson = nbclient.execute(notebook(step("Write a lesson")), cwd="course/notebooks")
    nbformat.write(lesson, "course/notebooks/losses.ipynb")
    sheet = notebook(step("Write a sheet"))
    nbformat.write(sheet, "course/exercises/week1.ipynb")
    settings = blocks(step("Say"), "toml")[0][1]
    mock.save(Path("course/course.toml"), settings)
    run_commands(step("Publish"))
    assert "A sample has the margin" in Path("site/notebooks/losses.html").read_text("utf-8")

    answers = [text for _, text in blocks(step("Rehearse"), "python", "markdown")]
    hand_in("week1", "in1/ada.ipynb", "ada", *answers[:2])
    hand_in("week1", "in1/ben.ipynb", "ben", *answers[2:], solves=False)
    run_commands(step("Grade\n"))

    graded = tmp_path / "graded" / "week1"
    assert [row["hinge"] for row in mock.read_csv(graded / "grades.csv")] == ["2", "2"]
    for marker in ("ann", "bob"):
        chromium_page.goto((graded / "markers" / f"{marker}.html").as_uri())
        chromium_page.get_by_label("has a slope").check()
        if "is flat, but" in chromium_page.inner_text("#answer"):
            chromium_page.get_by_label("count is flat").check()
        with chromium_page.expect_download() as saved:
            chromium_page.get_by_role("button", name="Save").click()
        saved.value.save_as(graded / saved.value.suggested_filename)
    line = blocks(step("Correct"), "python")[0][1]
    sheet.cells[2].source = sheet.cells[2].source.replace("### END", f"{line}### END")
    nbformat.write(sheet, "course/exercises/week1.ipynb")
    run_commands(step("Grade again"))

    shown = table(step("Return"))
    grades = mock.read_csv(graded / "grades.csv")
    assert [dict(list(row.items())[: len(shown[0])]) for row in grades] == shown
    page = (graded / "feedback" / "ben.html").read_text("utf-8")
    assert "count is flat" in page and "hinge(5)" not in page

    nbformat.write(notebook(step("Week 2")), "course/exercises/week2.ipynb")
    lines = blocks(step("Week 2"), "toml")[0][1]
    mock.save(Path("course/course.toml"), re.sub("out = .*\n", lines, settings))
    run_commands(step("Week 2"))
    assert mock.read_csv(tmp_path / "graded/week2/grades.csv")[0]["total"] == "2"
    posted = Path("site/solutions/week1.html").read_text("utf-8")
    assert "no direction" in posted and "count is flat" not in posted


def test_the_tutorial_is_short():
    assert len(PAGE.split()) < MOST_WORDS
