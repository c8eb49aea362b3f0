"""A plain notebook as a sheet: lines such as ``# test: 2 points`` become nbgrader's metadata.

An id is made from what a cell is about, or else from Jupyter's id of the cell, and never from its
position. So marks and answers still find their exercise after the sheet has been corrected.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from coursekit.classroom import storage
from coursekit.classroom.errors import UserError
from coursekit.classroom.sheets.markers import HIDDEN, MARKER, SOLUTION
from coursekit.classroom.sheets.notebook import Cell, mapping
from coursekit.classroom.sheets.outline import fenced_answer
from coursekit.classroom.sheets.personal import LINE as PROBLEM

FLAGS = {
    "answer": ("solution",),
    "test": ("grade", "locked"),
    "hidden test": ("grade", "locked"),
    "written": ("solution", "grade"),
    "given": ("locked",),
}
UNIT = r"\s*(?:points?|pts?|marks?)"
LINE = re.compile(
    rf"(?:#+|<!--)\s*(?P<role>{'|'.join(FLAGS)})s?(?: question| answer)?(?:[\s:,(=]|[-–—] )*"
    rf"(?:(?P<points>\d*[.,]?\d+){UNIT})?[\s,;()]*(?:id\s*[:=]\s*(?P<id>[^\s)]+))?[\s.)]*(?:-->)?",
    re.IGNORECASE,
)
NEARLY = re.compile(
    rf"(?:#|<!--)\s*[^\W\d]+( [^\W\d]+)?\s*:\s*\S+{UNIT}\W*|# *(?i:test) *:[\d., ]+"
)
RESERVED = "# Grading puts its own tests here. Leave this cell as it is."
FORMS = "'# answer', '# test: 2 points', '# hidden test: 2 points' or '# written: 2 points'"


@dataclass(frozen=True)
class Line:
    """What such a line says, and the cell's source without it."""

    role: str
    points: float | None
    id: str
    rest: str


def is_plain(cells: Sequence[Cell]) -> bool:
    """Whether an author has given points to a cell in its first line, or set a problem there."""
    lines = [_first_line(cell) for cell in cells if "checksum" not in cell.nbgrader]
    code = [cell.text.split("\n") for cell in cells if cell.kind == "code"]
    has_problems = any(all(map(PROBLEM.fullmatch, rows)) for rows in code)
    return has_problems or any(line and line["points"] for line in lines)


def has_role_lines(cells: Sequence[Cell]) -> bool:
    """In a sheet that has its roles in the metadata, a bare ``# answer`` is just a comment."""
    roles = [line["role"].lower() for c in cells if c.kind == "code" and (line := _first_line(c))]
    begun = "answer" in roles or any(c.kind != "code" and _is_slip(c) for c in cells)
    return is_plain(cells) or (begun and not any(cell.nbgrader for cell in cells))


def _is_slip(cell: Cell) -> bool:
    """Whether its first line gives points, but to no role. Capitals in prose make a heading."""
    first = _top(cell)
    return bool(NEARLY.fullmatch(first)) and (cell.kind == "code" or first.islower())


def _first_line(cell: Cell) -> re.Match[str] | None:
    return _read(_top(cell), cell)


def _top(cell: Cell) -> str:
    return cell.text.partition("\n")[0].strip()


def _read(line: str, cell: Cell) -> re.Match[str] | None:
    found = LINE.fullmatch(line.rstrip())
    if not found or cell.kind == "code":
        return found
    # "## Test: 20 points" and "# Answer" are headings.
    role = found["role"]
    return found if role.islower() or (role.lower() == "written" and found["points"]) else None


def with_role(cell: Cell, earlier: Sequence[Cell], later: Sequence[Cell]) -> Cell:
    """The cell as nbgrader would have it. The ``earlier`` cells have their roles already."""
    line = _line_of(cell)
    if not line:
        return cell
    _check(line, cell, earlier)
    plain = Cell(cell.raw | {"source": line.rest})
    flags = {flag: flag in FLAGS[line.role] for flag in ("grade", "solution", "locked", "task")}
    role: dict[str, Any] = flags | {"schema_version": 3}
    role["grade_id"] = line.id or _id(plain, line.role, earlier, later)
    if line.points is not None:
        role["points"] = int(line.points) if line.points.is_integer() else line.points
    metadata = mapping(cell.raw.get("metadata")) | {"nbgrader": role}
    return Cell(cell.raw | {"source": _fenced(plain, line.role), "metadata": metadata})


def _line_of(cell: Cell) -> Line | None:
    lines = cell.source.lstrip("\n ").split("\n")
    found = {number: match for number, line in enumerate(lines) if (match := _read(line, cell))}
    # Below the first line, "# test" is an ordinary comment, and so is all but points in prose.
    found = {
        number: match
        for number, match in found.items()
        if not number or match["points"] or (len(found) == 1 and match[0].lower() == "# answer")
    }
    if len(found) > 1:
        raise UserError("it has two lines that give it a role. Split it into two cells")
    if not found:
        if cell.nbgrader:
            return None
        if _is_slip(cell):
            raise UserError(f"its first line is not understood. Write {FORMS}; or else reword it")
        is_answer = cell.kind == "code" and f"BEGIN {SOLUTION}" in cell.source
        return Line("answer", None, "", cell.source) if is_answer else None
    ((number, match),) = found.items()
    points = float(match["points"].replace(",", ".")) if match["points"] else None
    role = match["role"].lower()
    rest = "\n".join(lines[:number] + lines[number + 1 :]).lstrip("\n")
    is_prose = role == "answer" and cell.kind != "code"
    return Line("written" if is_prose else role, points, match["id"] or "", rest)


def _check(line: Line, cell: Cell, earlier: Sequence[Cell]) -> None:
    is_graded = "grade" in FLAGS[line.role]
    if is_graded and line.points is None:
        raise UserError(f"it needs points, as in '# {line.role}: 2 points'")
    if not is_graded and line.points is not None:
        raise UserError(
            "points belong to a test, as in '# test: 2 points'; or, for an answer that you mark "
            "by hand, to '# written: 2 points'"
        )
    if "test" in line.role and cell.kind != "code":
        raise UserError("a test must be a code cell")
    if "test" in line.role and not _answers(earlier):
        raise UserError("no answer comes before this test. Begin the answer's cell with '# answer'")
    is_replaced = line.role == "written" and f"BEGIN {SOLUTION}" not in line.rest
    if is_replaced and cell.kind != "code" and not (earlier and _is_prose(earlier[-1])):
        raise UserError(
            "it is for the model answer, and is not handed out. Put the question in a Markdown "
            "cell of its own, right above it"
        )


def _is_prose(cell: Cell) -> bool:
    return cell.kind != "code" and not cell.nbgrader.get("solution")


def _answers(cells: Sequence[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell.kind == "code" and cell.nbgrader.get("solution")]


def _id(cell: Cell, role: str, earlier: Sequence[Cell], later: Sequence[Cell]) -> str:
    taken = {other.grade_id for other in earlier}
    if cell.grade_id and cell.grade_id not in taken:
        return cell.grade_id
    taken |= {other.grade_id for other in later}
    taken |= {line["id"] for other in later if (line := _first_line(other))}
    stem, ending = "", ""
    if role == "answer":
        stem, ending = _subject(cell, later), "_answer"
    elif "test" in role:
        answers = _answers(earlier)
        named = [answer for answer in answers if answer.names & cell.identifiers]
        stem = (named or answers)[-1].grade_id.removesuffix("_answer")
    if stem and stem.isascii() and stem + ending not in taken:
        return stem + ending
    if not cell.id and role == "written":
        raise UserError("Jupyter gave it no id, so name it: '# written: 2 points, id: why_convex'")
    stem = stem if stem and stem.isascii() else role.replace(" ", "_")
    lasting = storage.digest(cell.id or cell.text)
    ids = (f"{stem}_{lasting[:length]}{ending}" for length in range(4, len(lasting)))
    return next(name for name in ids if name not in taken)


def _subject(answer: Cell, later: Sequence[Cell]) -> str:
    """The first function that it defines and a test uses, or else such a variable."""
    tests = [cell for cell in later if (line := _first_line(cell)) and line["points"]]
    used = {name for test in tests for name in test.identifiers}
    for names in (answer.functions & used, answer.names & used, answer.functions):
        if names:
            return next(word for word in re.findall(r"\w+", answer.source) if word in names)
    return ""


def _fenced(cell: Cell, role: str) -> str:
    """The source, with the markers that its role implies."""
    if role == "hidden test":
        lines = [line for line in cell.source.split("\n") if not MARKER.search(line)]
        return "\n".join([RESERVED, f"### BEGIN {HIDDEN}", *lines, f"### END {HIDDEN}"])
    is_answer = cell.kind == "code" and "solution" in FLAGS[role]
    return fenced_answer(cell) if is_answer and not MARKER.search(cell.source) else cell.source
