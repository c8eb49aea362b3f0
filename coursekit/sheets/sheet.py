"""An instructor's sheet: what each cell is for, and what the student sees of it."""

import ast
import hashlib
import math
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from coursekit.files.errors import UserError
from coursekit.sheets import fences, personal, plain, roles
from coursekit.sheets.ids import Ids
from coursekit.sheets.model import Solution
from coursekit.sheets.notebook import Cell, cells_of, last_line, mapping, parse
from coursekit.sheets.partial_credit import check_partial_credit
from coursekit.sheets.records import lost_names, with_room_for_records

# The stubs are nbgrader's, letter for letter, so that checksums agree.
TEXT_STUB = "YOUR ANSWER HERE"
CODE_STUBS = {
    "python": "# YOUR CODE HERE\nraise NotImplementedError()",
    "r": "# YOUR CODE HERE\nfail()",
    "matlab": "% YOUR CODE HERE\nerror('No Answer Given!')",
    "octave": "% YOUR CODE HERE\nerror('No Answer Given!')",
    "sas": "/* YOUR CODE HERE */\n %notImplemented;",
    "java": "// YOUR CODE HERE",
}
AUTOTEST = re.compile(r"^\s*#+\s*(HASHED\s+)?AUTOTEST\b", re.MULTILINE)
FRESH_CHECK = re.compile(r"check\('\w+', \w+, fresh=True(, points=[\d.]+)?\)")


@dataclass(frozen=True, eq=False)
class SheetCell:
    """A cell of the sheet, as the instructor wrote it and as it is handed out."""

    cell: Cell
    released: Cell

    def flag(self, name: str) -> bool:
        return bool(self.cell.nbgrader.get(name))

    @property
    def id(self) -> str:
        return self.cell.grade_id

    @property
    def is_code(self) -> bool:
        return self.cell.kind == "code"

    @property
    def is_answer(self) -> bool:
        return self.flag("solution")

    @property
    def is_test(self) -> bool:
        return self.is_code and self.flag("grade") and not self.is_answer

    @property
    def is_written(self) -> bool:
        """Whether a person has to mark it."""
        return self.flag("task") or (self.flag("grade") and not self.is_test)

    @property
    def is_project(self) -> bool:
        """Whether its answer is the student's whole notebook."""
        return self.flag("task") and plain.PROJECT in self.cell.tags

    @property
    def is_form(self) -> bool:
        return bool(personal.form_of(self.cell))

    @property
    def has_hidden_part(self) -> bool:
        return bool(mapping(mapping(self.cell.raw.get("metadata")).get("coursekit")).get("hidden"))

    @property
    def is_locked(self) -> bool:
        return not self.is_answer and (self.flag("grade") or self.flag("locked"))

    @property
    def points(self) -> float:
        return float(self.cell.nbgrader.get("points", 0))


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    notebook: dict[str, Any]
    parts: list[SheetCell]
    withheld: list[Cell] = field(default_factory=list)  # cells for staff alone
    objections: list[str] = field(default_factory=list)  # to handing it out; it can be graded
    solution: Solution = field(default_factory=lambda: Solution([]))
    model_project: list[Cell] = field(default_factory=list)  # the cells below a project's brief

    def refuse_to_hand_out(self) -> None:
        if self.objections:
            raise UserError(self.objections[0])

    @cached_property
    def tests(self) -> list[SheetCell]:
        return [part for part in self.parts if part.is_test]

    @cached_property
    def written(self) -> list[SheetCell]:
        return [part for part in self.parts if part.is_written]

    @cached_property
    def project(self) -> SheetCell | None:
        return next((part for part in self.parts if part.is_project), None)

    @cached_property
    def exercises(self) -> list[SheetCell]:
        """Whatever carries points."""
        return [part for part in self.parts if part.is_test or part.is_written]

    @property
    def has_work(self) -> bool:
        """Whether it asks anything of a student, as a lesson does not."""
        return bool(self.exercises) or any(part.is_answer for part in self.parts)

    @property
    def points(self) -> float:
        return sum(part.points for part in self.exercises)


def language(notebook: dict[str, Any]) -> str:
    kernel = mapping(mapping(notebook.get("metadata")).get("kernelspec"))
    return str(kernel.get("language", "python")).lower()


def read_sheet(path: Path, numbers_of: str | None = None) -> Sheet:
    """Read a plain sheet or an nbgrader one. Refuse one that would leak, or could not be marked."""
    if not path.is_file():
        raise UserError(f"{path} was not found, or is a folder. Name a notebook.")
    return make_sheet(parse(path.read_bytes(), str(path)), path, numbers_of)


def make_sheet(notebook: dict[str, Any], path: Path, numbers_of: str | None = None) -> Sheet:
    if language(notebook) not in CODE_STUBS:
        raise UserError(f"{path} is in {language(notebook)}, for which nbgrader has no stub.")
    withheld = [cell for cell in cells_of(notebook) if cell.nbgrader.get("remove")]  # as in CoCalc
    kept = [cell for cell in cells_of(notebook) if not cell.nbgrader.get("remove")]
    end = next((n for n, cell in enumerate(kept, start=1) if plain.is_brief(cell)), len(kept))
    notebook, model = notebook | {"cells": [cell.raw for cell in kept[:end]]}, kept[end:]
    is_plain = plain.is_plain(cells_of(notebook))
    notebook = personal.with_problems(notebook, path, numbers_of)
    cells = cells_of(notebook)
    parts: list[SheetCell] = []
    numbers: dict[str, int] = {}
    declared, ids, solution = fences.declarations(cells, path), Ids(), Solution(cells)
    objections: list[tuple[int, str]] = []
    has_roles = is_plain or any(map(_has_role, cells))
    for number, cell in enumerate(cells, start=1):
        stub = CODE_STUBS[language(notebook)] if cell.kind == "code" else TEXT_STUB
        try:
            cell = Cell({**cell.raw, "source": fences.standardised(cell, declared)})
            if slip := _slip(cell, is_plain=is_plain, has_roles=has_roles):
                objections.append((number - 1, slip))
            if is_plain:
                cell = plain.with_role(cell, [part.cell for part in parts], cells[number:], ids)
            _check_metadata(cell)
            check_partial_credit(cell)
            if _has_role(cell) and numbers.setdefault(cell.grade_id, number) != number:
                raise UserError(
                    f"its id repeats that of cell {numbers[cell.grade_id]}; "
                    "change the id in its first line, or the grade_id in its metadata"
                )
            cell = _saying_if_hidden(cell)
            cell = solution.add(with_room_for_records(cell) if solution.is_needed else cell)
            is_stub = is_untouched(cell) and stub.partition("\n")[0] in cell.source
            source = personal.form_of(cell) or fences.student_source(cell, stub, is_stub=is_stub)
            parts.append(SheetCell(cell, Cell({**cell.raw, "source": source})))
        except UserError as error:
            raise UserError(f"{path}, cell {number} ({cell.label}): {error}.") from None
    objections += fences.unknown_pairs([part.released for part in parts], declared)
    objections += lost_names([part.cell for part in parts], [part.released for part in parts])
    objections += [
        (numbers[rivals[-1]] - 1, _ask_for_ids(rivals, numbers)) for rivals in ids.rivals()
    ]
    said = [f"{path}, cell {at + 1} ({parts[at].cell.label}): {why}." for at, why in objections]
    sheet = Sheet(path.stem, notebook, parts, withheld + model, said, solution, model)
    if sheet.project and (
        len(sheet.exercises) > 1
        or any(part.is_answer for part in parts)
        or plain.is_plain(model)
        or any(map(_has_role, model))
    ):
        raise UserError(
            f"{path} has a project and other exercises. Give the project a sheet of its own."
        )
    return sheet


def _saying_if_hidden(cell: Cell) -> Cell:
    """A test with hidden statements says so in its metadata, by which `check` knows it at home.

    A built-in check on fresh inputs does not count: it asks for no more than the visible one.
    """
    if cell.kind != "code" or not cell.nbgrader.get("grade"):
        return cell
    hidden = fences.hidden_lines(cell.source.split("\n"), fences.HIDDEN)
    secret = [ast.unparse(node) for node in cell.statements or [] if last_line(node) in hidden]
    if all(FRESH_CHECK.fullmatch(statement) for statement in secret):
        return cell
    metadata = mapping(cell.raw.get("metadata"))
    ours = mapping(metadata.get("coursekit")) | {"hidden": True}
    return Cell(cell.raw | {"metadata": metadata | {"coursekit": ours}}, cell.original)


def _slip(cell: Cell, *, is_plain: bool, has_roles: bool) -> str:
    """What to say of a line that is nearly a role line. One with points stops grading too."""
    miss, line = roles.near_miss(cell), roles.first_line(cell)
    if not miss or (line and line.role in ("answer", "written", "hidden test")):
        return ""
    is_hidden = cell.nbgrader.get("solution") or fences.MARKER.search(cell.source)
    if _has_role(cell) and (is_hidden or is_untouched(cell) or not miss.hides):
        return ""
    why = f"its line '{miss.line}' is not understood. Write {roles.FORMS}; or else reword it"
    stops_grading = miss.has_number and not miss.may_be_title
    if stops_grading and (is_plain or (cell.kind != "code" and not has_roles)):
        raise UserError(why)
    return why if is_plain or (miss.hides and (has_roles or miss.has_number)) else ""


def _ask_for_ids(rivals: list[str], numbers: dict[str, int]) -> str:
    endings = " and ".join(f"cell {numbers[name]} with ', id: {name}'" for name in rivals)
    return (
        f"only its place tells it from cell {numbers[rivals[0]]}, so moving one would move answers "
        f"and marks. End the first line of {endings}. If the sheet has never been handed out, "
        "any ids will do"
    )


def is_handout(notebook: dict[str, Any]) -> bool:
    """Whether it has been released: it has checksums, and nothing in it is marked as secret."""
    cells = cells_of(notebook)
    released = any("checksum" in cell.nbgrader for cell in cells)
    marked = any(fences.MARKER.search(c.source) or c.nbgrader.get("remove") for c in cells)
    return released and not marked and not plain.is_plain(cells)


def _has_role(cell: Cell) -> bool:
    return any(cell.nbgrader.get(flag) for flag in ("grade", "solution", "locked", "task"))


def _check_metadata(cell: Cell) -> None:
    if _has_role(cell) and not re.fullmatch(r"[A-Za-z0-9_-]+", cell.grade_id):
        raise UserError("it needs a grade_id, made of letters, digits, _ and -")
    if cell.nbgrader.get("grade") or cell.nbgrader.get("task"):
        try:
            points = float(cell.nbgrader["points"])
        except (KeyError, TypeError, ValueError):
            points = math.nan
        if not 0 <= points < math.inf:
            raise UserError("it is graded, so its points must be a number, 0 or more")
    if cell.kind == "code" and AUTOTEST.search(cell.source):
        raise UserError(
            "expand its AUTOTEST lines first: nbgrader generate_assignment --source_with_tests"
        )


def checksum(cell: Cell) -> str:
    """nbgrader's checksum, by which it tells whether a student has changed a cell."""
    part = SheetCell(cell, cell)
    graded = part.flag("grade")
    fields = [cell.source, cell.kind, graded, part.is_answer, part.is_locked, cell.grade_id]
    text = "".join(map(str, fields)) + (str(part.points) if graded else "")
    return hashlib.md5(text.encode("utf-8", "replace"), usedforsecurity=False).hexdigest()


def is_untouched(cell: Cell) -> bool:
    """Whether the cell is as it was handed out, in this version of its sheet or an earlier one."""
    try:
        return cell.nbgrader.get("checksum") == checksum(cell)
    except (TypeError, ValueError):  # its points are no number
        return False
