"""A sheet's solution as students may see it, once their work is in."""

from dataclasses import replace

from coursekit.sheets import fences
from coursekit.sheets.notebook import Cell, mapping
from coursekit.sheets.personal import ID, form_of, problem_of, worked
from coursekit.sheets.release import student_version
from coursekit.sheets.sheet import Sheet, SheetCell

OTHER_NUMBERS = "*Each student had other numbers. Here is one version.*"


def with_answers_shown(sheet: Sheet, *, full: bool) -> Sheet:
    """The sheet whose released cells hold the answers; if `full`, also what grading adds.

    What still differs between a cell and its released form is secret.
    """
    kept = [] if full else [fences.HIDDEN, fences.SCHEME]
    parts = [SheetCell(part.cell, _shown(part, kept)) for part in sheet.parts]
    parts += [SheetCell(cell, cell) for cell in sheet.model_project]
    withheld = [cell for cell in sheet.withheld if cell not in sheet.model_project]
    return replace(sheet, parts=parts, withheld=withheld, model_project=[])


def solution_notebook(sheet: Sheet) -> bytes:
    """Of such a sheet. It has no roles, so no command takes it for somebody's work."""
    cells = map(_without_role, _with_problems_worked([part.released for part in sheet.parts]))
    return student_version(replace(sheet, parts=[SheetCell(cell, cell) for cell in cells]))


def _with_problems_worked(cells: list[Cell]) -> list[Cell]:
    """An example of each problem with personal numbers, in the place of its cells."""
    examples = {
        f"{name}_statement": f"{OTHER_NUMBERS}\n\n{worked(cell, 'solution', '')}"
        for cell in cells
        if (name := problem_of(cell))
    }
    kept = []
    for cell in cells:
        if example := examples.get(cell.grade_id):
            same = {key: cell.raw[key] for key in ("id", "metadata") if key in cell.raw}
            kept.append(Cell(same | {"cell_type": "markdown", "source": example}))
        elif cell.grade_id == ID or not (problem_of(cell) or form_of(cell)):
            kept.append(cell)
    others = [cell for cell in kept if cell.grade_id != ID]
    return kept if not examples or any(ID in c.identifiers for c in others) else others


def _shown(part: SheetCell, secret_regions: list[str]) -> Cell:
    if part.is_form or (part.is_test and secret_regions):
        return part.released
    # A test that uses `model_answer` has been rewritten for grading. In a solution it runs as well.
    lines = part.cell.source.split("\n")
    secret = {n for region in secret_regions for n in fences.hidden_lines(lines, region)}
    shown = [text for n, text in enumerate(lines) if n not in secret]
    source = "\n".join(text for text in shown if not fences.MARKER.search(text))
    return Cell(part.released.raw | {"source": source.strip("\n")})


def _without_role(cell: Cell) -> Cell:
    metadata = mapping(cell.raw.get("metadata"))
    return Cell(cell.raw | {"metadata": {k: v for k, v in metadata.items() if k != "nbgrader"}})
