"""What runs, and in which order.

`as_written` is the rule: the student's cells in the student's order, each once, with the
instructor's tests in place. `mended` is the rescue: the sheet's order and the sheet's given code,
with each answer before its test wherever it was found.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from coursekit.sheets.notebook import Cell, bound_by, code_cell
from coursekit.sheets.running.matching import Match
from coursekit.sheets.sheet import SheetCell, is_untouched

IMPORT = re.compile(r"^(?:import|from) .*", re.MULTILINE)


@dataclass(frozen=True)
class Step:
    """Code to run, and the cell of the sheet that it stands for. Given code is the sheet's own."""

    role: Literal["given", "own", "answer", "test"]
    cell: Cell
    part: SheetCell | None = None


def as_written(match: Match) -> list[Step]:
    return _up_to_the_last_test(every_step(match))


def every_step(match: Match) -> list[Step]:
    answer_of = _answer_of(match)
    seats = {cell: test for test in match.sheet.tests if (cell := _seat(test, match))}
    lost = [test for test in match.sheet.tests if test not in seats.values()]
    steps = []
    for cell in match.cells:
        part = seats.get(cell) or answer_of.get(cell) or match.origin.get(cell)
        while part and lost and match.place[lost[0]] < match.place[part]:
            steps.append(_of_sheet(lost.pop(0)))
        if part and (cell in seats or _is_given(cell, part)):
            steps.append(_of_sheet(part))
        elif cell.kind == "code":
            steps.append(Step("answer" if cell in answer_of else "own", cell, part))
    return steps + [_of_sheet(test) for test in lost]


def mended(match: Match) -> list[Step]:
    own = _own_cells(match)
    steps = []
    for part in match.sheet.parts:
        steps += [Step("own", cell) for cell in own[part]]
        if part in match.answers:
            steps += [Step("answer", cell, part) for cell in match.answers[part]]
        elif part.is_code:
            # A test needs the student's helpers; what they added to given code may need that code.
            added = [Step("own", cell) for cell in _additions(part, match)]
            steps += [*added, _of_sheet(part)] if part.is_test else [_of_sheet(part), *added]
    return _up_to_the_last_test(steps)


def altered(match: Match) -> list[SheetCell]:
    """The locked cells of given code that no longer run as given.

    To add to one, split it or merge it is no more than any cell of the student's could do.
    """
    lines = [line for step in as_written(match) for line in _lines(step.cell)]
    return [
        step.part
        for step in mended(match)
        if step.part and step.role == "given" and step.part.is_locked
        if not _in_order(_lines(step.cell), lines)
    ]


def _lines(cell: Cell) -> list[str]:
    return [line for line in cell.text.split("\n") if line and not line.lstrip().startswith("#")]


def _in_order(wanted: list[str], lines: Iterable[str]) -> bool:
    remaining = iter(lines)
    return all(line in remaining for line in wanted)


def _of_sheet(part: SheetCell) -> Step:
    return Step("test" if part.is_test else "given", part.cell, part)


def _is_given(cell: Cell, part: SheetCell) -> bool:
    """Whether it is given code that the student has left alone, so that a correction applies."""
    given = part.is_code and cell.kind == "code" and not (part.is_answer or part.is_test)
    return given and (cell.text == part.released.text or is_untouched(cell))


def _seat(test: SheetCell, match: Match) -> Cell | None:
    """The cell that the test replaces. Copies of it are the student's own cells."""
    cells = [cell for cell in match.cells if match.origin.get(cell) is test]
    return min(cells, key=lambda cell: cell.id != test.cell.id, default=None)


def _answer_of(match: Match) -> dict[Cell, SheetCell]:
    return {cell: part for part, cells in reversed(match.answers.items()) for cell in cells}


def _up_to_the_last_test(steps: list[Step]) -> list[Step]:
    """Nothing after it can change a mark."""
    while steps and steps[-1].role != "test":
        steps.pop()
    return steps


def _own_cells(match: Match) -> dict[SheetCell, list[Cell]]:
    """The student's added cells, filed under the cell of the sheet that they must precede."""
    answer_of = _answer_of(match)
    anchors = {cell: part for cell, part in match.origin.items() if not part.is_answer} | answer_of
    lost = [test for test in match.sheet.tests if test not in anchors.values()]
    own: dict[SheetCell, list[Cell]] = defaultdict(list)
    last = -1
    for index, cell in enumerate(match.cells):
        part = anchors.get(cell)
        last = match.place[part] if part else last
        if cell.kind != "code" or (part and part.is_code) or match.is_unchanged(cell):
            continue
        if cell.nbgrader.get("solution") and cell not in match.origin:
            continue  # it answers an exercise that the sheet has dropped
        later = match.cells[index + 1 :]
        limits = [anchors[c] for c in later if c in anchors and anchors[c].is_code][:1]
        limits += [answer_of[c] for c in later if c in answer_of]
        limits += [test for test in lost if match.place[test] > last]
        if limits:
            own[min(limits, key=match.place.__getitem__)].append(cell)
    return own


def _additions(part: SheetCell, match: Match) -> list[Cell]:
    """The imports, helpers and variables that the student put into a cell that is restored."""
    taken = {name for statement in part.cell.statements or [] for name in bound_by(statement)}
    found = []
    for cell in match.cells:
        if match.origin.get(cell) is part and cell.kind == "code" and cell.text != part.cell.text:
            statements = cell.statements
            if statements is None:  # a slip elsewhere in the cell need not cost its imports
                statements = code_cell("\n".join(IMPORT.findall(cell.source))).statements or []
            for statement in statements:
                is_import = isinstance(statement, ast.Import | ast.ImportFrom)
                new = bound_by(statement) - taken
                if new and (is_import or not bound_by(statement) & taken):
                    found.append(ast.unparse(statement))
    return [code_cell("\n".join(found))] if found else []
