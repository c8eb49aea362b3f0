"""Turn a blank sheet's cells into a page on which it can be worked."""

import posixpath
import re
from pathlib import Path
from typing import Any

from coursekit.publish.book.browser.problems import as_html
from coursekit.publish.book.contents import Book
from coursekit.publish.book.markup import macros, raw_cell
from coursekit.publish.book.problems import answerable
from coursekit.sheets.full_answers import public_answers
from coursekit.sheets.notebook import Cell, cells_of, parse
from coursekit.sheets.personal import ID, problem_of
from coursekit.sheets.sheet import SheetCell, read_sheet
from coursekit.workspace.places import course_folder

EXERCISE = "exercise"
HEADING = re.compile(r"^#+ (.*)", flags=re.MULTILINE)


def workable(book: Book, name: str, cells: list[Any], *, has_title: bool) -> list[Any]:
    """What to show for the `cells` of a sheet: each answer is an editor, with its tests in it."""
    parts, notebook = macros("sheet.html"), parse(book.course.files[name], name)
    originals = cells_of(notebook)
    roles = list(map(_role, originals))
    answers = [i for i, role in enumerate(roles) if role == "code"]
    last_run = max((i for i, role in enumerate(roles) if role in ("code", "test")), default=-1)
    shown, heading, full_answers = [], Path(name).stem, _full_answers(name, book.course.files[name])
    for i, (cell, role) in enumerate(zip(cells, roles, strict=True)):
        own = originals[i].grade_id
        if role == "code":
            end = min((j for j in answers if j > i), default=len(cells))
            tests = {j: originals[j] for j in range(i, end) if roles[j] == "test"}
            about = {
                "tests": [j for j, test in tests.items() if test.statements != []],
                "hidden": any(map(_has_hidden_part, tests.values())),
                "is_id": own == ID,
            }
            label = "Your id" if own == ID else heading
            shown.append(raw_cell(parts.code(i, own, label, cell.source, **about)))
        elif role == "written":
            shown.append(raw_cell(parts.written(i, own, heading, full_answers.get(own, []))))
        elif role == "statement":
            shown.append(raw_cell(parts.statement(i)))
        elif role == "prose":
            heading = [heading, *HEADING.findall(cell.source)][-1]
            shown.append(cell)
        elif role == "given":
            shown += answerable(cell) + [raw_cell(parts.jupyter_only())] * (i > last_run)
        elif _is_worth_reading(originals[i]):
            shown.append(cell)
    data = {
        "name": posixpath.basename(name),
        "folder": posixpath.dirname(name),
        "notebook": notebook,
        "given": [i for i, role in enumerate(roles) if role == "given"],
    }
    at = int(has_title and roles[0] == "prose")
    if not {"code", "written"} & set(roles):  # a project's brief has nothing to type into
        return [*shown[:at], raw_cell(parts.brief(data)), *shown[at:]]
    opening = raw_cell(parts.opening(data, any(map(_has_hidden_part, originals))))
    return [*shown[:at], opening, *shown[at:], raw_cell(parts.download())]


def with_exercises(name: str, cells: list[Any], originals: list[Cell]) -> list[Any]:
    """What to show for the `cells` of a lesson. One with the tag "exercise" becomes an editor."""
    parts, shown = macros("sheet.html"), []
    code = [i for i, cell in enumerate(originals) if cell.kind == "code"]
    own = [i for i in code if EXERCISE in originals[i].tags]
    for i, cell in enumerate(cells):
        if i not in own:
            shown += answerable(cell)
            continue
        label = f"exercise-{own.index(i) + 1}"
        shown.append(raw_cell(parts.code(i, label, "Exercise", cell.source, [i], False, False)))
        if i == own[0]:
            sources = [one.source * (one.kind == "code") for one in originals[: own[-1] + 1]]
            needed = [{"cell_type": "code", "source": [source]} for source in sources]
            data = {"folder": posixpath.dirname(name), "notebook": {"cells": needed}}
            shown.append(raw_cell(parts.in_a_lesson(data | {"given": sorted({*code} - {*own})})))
    return shown


def _full_answers(name: str, content: bytes) -> dict[str, list[tuple[float, str]]]:
    """For each written question, the points and the HTML to tick off, if the sheet is ours."""
    ours = course_folder() / name
    if not ours.is_file() or ours.read_bytes() != content:
        return {}
    answers = public_answers(read_sheet(course_folder() / "solutions" / ours.name))
    return {
        name: [(item.points, as_html(item.text)[3:-5]) for item in one.items]  # without <p>
        for name, one in answers.items()
    }


def _has_hidden_part(cell: Cell) -> bool:
    return SheetCell(cell, cell).has_hidden_part


def _is_worth_reading(test: Cell) -> bool:
    """A plain assertion is. A check, or the test of a problem, explains itself when it runs."""
    return bool(test.statements) and "check" not in test.identifiers and not problem_of(test)


def _role(cell: Cell) -> str:
    marks = cell.nbgrader
    if cell.kind != "code":
        return "written" if marks.get("solution") else "prose"
    if marks.get("locked") and "homework.show(" in cell.source:
        return "statement"
    return "code" if marks.get("solution") else "test" if marks.get("grade") else "given"
