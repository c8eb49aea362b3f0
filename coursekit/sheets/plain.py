"""A plain notebook as a sheet: lines such as ``# test: 2 points`` become nbgrader's metadata."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from coursekit.files.errors import UserError
from coursekit.sheets.fences import HIDDEN, MARKER, SOLUTION
from coursekit.sheets.ids import Ids, code_answers
from coursekit.sheets.notebook import Cell, mapping
from coursekit.sheets.outline import fenced_answer
from coursekit.sheets.roles import SECRET_RUBRIC, RoleLine, first_line, read_line

FLAGS = {
    "answer": ("solution",),
    "test": ("grade", "locked"),
    "hidden test": ("grade", "locked"),
    "written": ("solution", "grade"),
    "given": ("locked",),
    "project": ("task", "locked"),
}
PUBLIC = "public"  # the tag of a cell whose text is no secret
PROJECT = "project"  # the tag of a task for which the student hands in a whole notebook
RESERVED = "# Grading puts its own tests here. Leave this cell as it is."


def is_plain(cells: Sequence[Cell]) -> bool:
    """Whether an author has marked an answer or given points in a line of some cell.

    Otherwise, as in a lesson, a bare ``# test`` or ``# given`` is just a comment.
    """
    lines = [line for cell in cells for line in _role_lines(cell).values()]
    problems = [first_line(cell) for cell in cells if "checksum" not in cell.nbgrader]
    return any(line.points is not None or line.role == "answer" for line in lines) or any(
        line and line.problem for line in problems
    )


def is_brief(cell: Cell) -> bool:
    """Whether it sets a project, by a line of its own or by its metadata."""
    by_line = any(line.role == PROJECT for line in _role_lines(cell).values())
    return by_line or (bool(cell.nbgrader.get("task")) and PROJECT in cell.tags)


def with_role(cell: Cell, earlier: Sequence[Cell], later: Sequence[Cell], ids: Ids) -> Cell:
    """The cell as nbgrader would have it. The ``earlier`` cells have their roles already."""
    found = _role_lines(cell)
    if len(found) > 1:
        raise UserError("it has two lines that give it a role. Split it into two cells")
    is_fenced = cell.kind == "code" and not cell.nbgrader and f"BEGIN {SOLUTION}" in cell.source
    if not (found or is_fenced):
        return cell
    line = next(iter(found.values()), RoleLine("answer"))
    if line.role == "answer" and cell.kind != "code":
        line = replace(line, role="written")
    rest = "\n".join(text for n, text in enumerate(_lines(cell)) if n not in found).lstrip("\n")
    plain = Cell(cell.raw | {"source": rest if found else cell.source})
    _check(line, plain, earlier)
    flags = {flag: flag in FLAGS[line.role] for flag in ("grade", "solution", "locked", "task")}
    role: dict[str, Any] = flags | {"schema_version": 3}
    named = line.id or (cell.grade_id or PROJECT if line.role == PROJECT else "")
    role["grade_id"] = named or ids.give(plain, line.role, earlier, later)
    if line.points is not None:
        role["points"] = int(line.points) if line.points.is_integer() else line.points
    metadata = mapping(cell.raw.get("metadata")) | {"nbgrader": role}
    tags = [PUBLIC] * line.public + [SECRET_RUBRIC] * line.secret_rubric
    tags += [PROJECT] * (line.role == PROJECT)
    metadata |= {"tags": sorted({*map(str, cell.tags), *tags})} if tags else {}
    return Cell(cell.raw | {"source": _fenced(plain, line.role), "metadata": metadata})


def _lines(cell: Cell) -> list[str]:
    return cell.source.lstrip("\n\t \ufeff").split("\n")


def _role_lines(cell: Cell) -> dict[int, RoleLine]:
    """By their numbers. Below the first line, a bare ``# test`` is an ordinary comment."""
    found = {n: line for n, text in enumerate(_lines(cell)) if (line := read_line(text, cell.kind))}
    return {
        number: line
        for number, line in found.items()
        if not line.problem
        if not (line.role == "answer" and line.points is None and cell.nbgrader.get("solution"))
        if not number
        or line.points is not None
        or (len(found) == 1 and line.role == "answer" and not cell.nbgrader)
    }


def _check(line: RoleLine, cell: Cell, earlier: Sequence[Cell]) -> None:
    is_graded = "grade" in FLAGS[line.role] or line.role == PROJECT
    if line.role == PROJECT and cell.kind == "code":
        raise UserError("a project's brief must be a Markdown cell")
    if is_graded and line.points is None:
        raise UserError(f"it needs points, as in '# {line.role}: 2 points'")
    if not is_graded and line.points is not None:
        raise UserError(
            "points belong to a test, as in '# test: 2 points'; or, for an answer that you mark "
            "by hand, to '# written: 2 points'"
        )
    if "test" in line.role and cell.kind != "code":
        raise UserError("a test must be a code cell")
    if "test" in line.role and not code_answers(earlier):
        raise UserError("no answer comes before this test. Begin the answer's cell with '# answer'")
    is_replaced = line.role == "written" and f"BEGIN {SOLUTION}" not in cell.source
    if is_replaced and cell.kind != "code" and not (earlier and earlier[-1].is_prose):
        raise UserError(
            "it is for the model answer, and is not handed out. Put the question in a Markdown "
            "cell of its own, right above it"
        )


def _fenced(cell: Cell, role: str) -> str:
    """The source, with the markers that its role implies."""
    if role == "hidden test":
        lines = [line for line in cell.source.split("\n") if not MARKER.search(line)]
        return "\n".join([RESERVED, f"### BEGIN {HIDDEN}", *lines, f"### END {HIDDEN}"])
    is_answer = cell.kind == "code" and "solution" in FLAGS[role]
    return fenced_answer(cell) if is_answer and not MARKER.search(cell.source) else cell.source
