"""Turn a blank sheet's cells into a page on which it can be worked."""

import itertools
import json
import re
from pathlib import Path
from typing import Any

from coursekit.publish.book.browser.problems import as_html
from coursekit.publish.book.markup import macros, raw_cell
from coursekit.sheets.full_answers import public_answers
from coursekit.sheets.sheet import read_sheet
from coursekit.workspace.places import course_folder

HEADING = re.compile(r"^#+ (.*)", flags=re.MULTILINE)


def workable(cells: list[Any], path: Path) -> list[Any]:
    """The cells to show for the sheet at `path`: each answer is an editor, with its tests in it."""
    parts = macros("sheet.html")
    roles = [_role(cell) for cell in cells]
    last_code = max((i for i, role in enumerate(roles) if role == "code"), default=-1)
    shown, heading, full_answers = [], path.stem, _full_answers(path)
    for i, (cell, role) in enumerate(zip(cells, roles, strict=True)):
        if role in ("code", "written") and not re.search("YOUR (CODE|ANSWER) HERE", cell.source):
            raise SystemExit(f"Cell {i + 1} of {path} holds an answer. The book needs it blank.")
        name = cell.metadata.get("nbgrader", {}).get("grade_id")
        if role == "code":
            tests = itertools.takewhile(lambda j: roles[j] == "test", range(i + 1, len(cells)))
            shown.append(raw_cell(parts.code(i, name, heading, cell.source, list(tests))))
        elif role == "written":
            shown.append(raw_cell(parts.written(i, name, heading, full_answers.get(name, []))))
        elif role == "prose":
            heading = [heading, *HEADING.findall(cell.source)][-1]
            shown.append(cell)
        elif role == "given":
            shown += [cell, raw_cell(parts.jupyter_only())] if i > last_code else [cell]
    data = {
        "name": path.name,
        "notebook": json.loads(path.read_text(encoding="utf-8")),
        "given": [i for i, role in enumerate(roles) if role == "given"],
    }
    if not {"code", "written"} & set(roles):  # a project's brief has nothing to type into
        return [shown[0], raw_cell(parts.brief(data)), *shown[1:]]
    return [shown[0], raw_cell(parts.opening(data)), *shown[1:], raw_cell(parts.download())]


def _full_answers(path: Path) -> dict[str, list[tuple[float, str]]]:
    """For each written question, the points and the HTML to tick off, if the sheet is ours."""
    ours = course_folder() / "exercises" / path.name
    if not ours.is_file() or ours.read_bytes() != path.read_bytes():
        return {}
    answers = public_answers(read_sheet(course_folder() / "solutions" / path.name))
    return {
        name: [(item.points, as_html(item.text)[3:-5]) for item in one.items]  # without <p>
        for name, one in answers.items()
    }


def _role(cell: Any) -> str:
    marks = cell.metadata.get("nbgrader", {})
    if cell.cell_type != "code":
        return "written" if marks.get("solution") else "prose"
    return "code" if marks.get("solution") else "test" if marks.get("grade") else "given"
