"""Problems with personal numbers. One line of an author's sheet becomes the cells for one."""

import functools
import json
import re
import string
import textwrap
import unicodedata
from pathlib import Path
from typing import Any

from coursekit.checks.replay import STUDENT_ID as ID  # the variable, and the id of its cell
from coursekit.files.errors import UserError
from coursekit.problems import Problem, catalogue, homework, own, trial
from coursekit.sheets.fences import SOLUTION
from coursekit.sheets.notebook import Cell, cells_of, code_cell, mapping
from coursekit.sheets.roles import read_line

ASK_FOR_ID = (
    "# Your numbers depend on your id. Type it between the quotes: your login or student number,\n"
    "# unless your instructor names another. With anyone else's, the answers are not accepted.\n"
)
IMPORT = "from coursekit.problems import homework\n\n"
USE_NUMBERS = re.compile(r'^homework\.use_numbers\(("(?:[^"\\]|\\.)*")', re.MULTILINE)
BRING = re.compile(r'^homework\.bring\("\w+", "\w+", "(\w+)"\)', re.MULTILINE)


def numbers_of(cells: list[Cell]) -> str | None:
    """The sheet whose numbers these cells show: "" if they name none, None without a problem."""
    if not any(map(problem_of, cells)):
        return None
    named = (USE_NUMBERS.search(cell.source) for cell in cells if cell.grade_id == ID)
    return next((json.loads(found[1]) for found in named if found), "")


@functools.lru_cache(maxsize=2**14)
def drawn_for(test: Cell, student_id: str, numbers: str) -> Problem:
    """The problem that a test of the instructor's marks, with an id's numbers on some sheet."""
    packed = BRING.search(test.source)
    source = own.Source.unpacked(packed[1]) if packed else None
    return homework.personal(problem_of(test), student_id, numbers, source)


def worked(test: Cell, student_id: str, numbers: str) -> str:
    """Markdown that states that problem, and solves it."""
    problem = drawn_for(test, student_id, numbers)
    return f"**{problem.title}.** {problem.statement}\n\n**Solution.**\n\n{problem.solution}"


def problem_of(cell: Cell) -> str:
    """The problem that a test marks, if it marks one."""
    return str(_ours(cell).get("problem", ""))


def form_of(cell: Cell) -> str:
    """What an answer is handed out as, if that is a form to fill in and not a stub."""
    return str(_ours(cell).get("form", ""))


def for_nbgrader(cell: Cell) -> dict[str, Any]:
    """The cell, such that nbgrader hands out its form, if it has one, and no bare stub."""
    if not (form := form_of(cell)) or form in cell.source:
        return cell.raw
    model = f"### BEGIN {SOLUTION}\n{cell.source}\n### END {SOLUTION}"
    typed = " or ".join(sorted(code_cell(form).names))
    guard = f"# Leave the rest as it is. It stops only while nothing is typed.\nif not ({typed}):"
    return cell.raw | {"source": f"{form}\n\n{guard}\n{textwrap.indent(model, '    ')}"}


def _ours(cell: Cell) -> dict[str, Any]:
    return mapping(mapping(cell.raw.get("metadata")).get("coursekit"))


def with_problems(
    notebook: dict[str, Any], path: Path, numbers: str | None = None
) -> dict[str, Any]:
    """The notebook with the cells that each line such as ``# problem: slacks, 3 points`` means.

    The numbers depend on the file's name, unless ``numbers`` names those of another sheet.
    """
    cells: list[dict[str, Any]] = []
    fingerprints: dict[str, str] = {}
    first = None
    for cell in cells_of(notebook):
        lines = {text: read_line(text.strip(), cell.kind) for text in cell.text.split("\n")}
        problems = {text: line for text, line in lines.items() if line and line.problem}
        if problems != lines:
            if text := next((t for t, line in problems.items() if line.points is not None), ""):
                raise UserError(f"'{text.strip()}' needs a code cell to itself.")
            cells.append(cell.raw)
            continue
        first = len(cells) if first is None else first
        for line in problems.values():
            try:
                source = catalogue.source_of(line.problem, own.folder_near(path.parent))
                cells += _cells(line.problem, line.points, source)
            except ValueError as error:
                raise UserError(f"{path}: {error}") from None
            fingerprints |= {line.problem: trial.try_out(source, line.problem)} if source else {}
    if first is not None and not any(cell.grade_id == ID for cell in cells_of(notebook)):
        cells.insert(
            first, _id_cell(_name_of(path.absolute()) if numbers is None else numbers, fingerprints)
        )
    if notebook.get("nbformat_minor", 0) < 5:  # from which on cells have ids
        cells = [{key: value for key, value in cell.items() if key != "id"} for cell in cells]
    return notebook | {"cells": cells}


def _name_of(path: Path) -> str:
    """What tells a sheet from the course's others: its name, below exercises/ or solutions/."""
    top = next((p for p in path.parents if p.name in ("exercises", "solutions")), path.parent)
    name = path.relative_to(top).as_posix().removesuffix(path.suffix)
    return unicodedata.normalize("NFC", name)  # as a Mac may not spell it


def without_sheet_name(source: str) -> str:
    """The text of the cell for the id, such that the numbers depend on the id alone."""
    unnamed = USE_NUMBERS.sub('homework.use_numbers(""', source)
    return unnamed.replace(_use_numbers(['""']), "")


def _use_numbers(arguments: list[str]) -> str:
    return f"{IMPORT}homework.use_numbers({', '.join(arguments)})  # leave this line as it is\n\n"


def _id_cell(numbers: str, fingerprints: dict[str, str]) -> dict[str, Any]:
    # It stands above the id: if it fails, as in an older coursekit, no other numbers are shown.
    values = [numbers, fingerprints] if fingerprints else [numbers]
    arguments = [json.dumps(value, ensure_ascii=False) for value in values]
    use = _use_numbers(arguments) if any(values) else ""
    return _answer(ID, f'{use}{ID} = "solution"', f'{use}{ASK_FOR_ID}{ID} = ""')


def _cells(name: str, points: float | None, source: own.Source | None) -> list[dict[str, Any]]:
    sample = catalogue.draw(name, 0, source)
    if catalogue.other_ways(name):
        raise UserError(
            f"'{name}' is a derivation, and a student could find its answer by trying each. "
            "Ask for it in a written question, or in an exam."
        )
    points = sample.points if points is None else points
    variables = [f"{name}_{letter}" for letter in string.ascii_lowercase[: len(sample.parts)]]
    answers = ", ".join(variables)
    imported = IMPORT
    if source:  # in the test too, which grading takes from the instructor's sheet
        imported += (
            f'homework.bring("{name}", "{trial.try_out(source, name)}", "{source.packed()}")\n'
        )
    model = [
        f'{variable} = homework.own("{name}", {ID}).parts[{number}].answer'
        for number, variable in enumerate(variables)
    ]
    form = ["# Type each answer between the quotes, such as 3/4, sqrt(2) or (1, -2)."]
    form += [f'{variable} = ""' for variable in variables]
    test = f'{imported}homework.mark("{name}", {ID}, [{answers}], out_of={points:g})'
    return [
        _cell(f"{name}_statement", f'{imported}homework.show("{name}", {ID})', {"locked": True}),
        _answer(f"{name}_answer", "\n".join(model), "\n".join(form)),
        _cell(name, test, {"grade": True, "locked": True, "points": points}, problem=name),
    ]


def _answer(grade_id: str, model: str, form: str) -> dict[str, Any]:
    return _cell(grade_id, model, {"solution": True}, form=form)


def _cell(grade_id: str, source: str, role: dict[str, Any], **ours: str) -> dict[str, Any]:
    roles = dict.fromkeys(("grade", "solution", "locked", "task"), False) | role
    metadata = {"nbgrader": {"schema_version": 3, "grade_id": grade_id, **roles}}
    return {
        "cell_type": "code",
        "id": grade_id,
        "metadata": metadata | ({"coursekit": ours} if ours else {}),
        "source": source,
        "outputs": [],
        "execution_count": None,
    }
