"""A visible `check` that uses ``model_answer``. Students get recorded values in place of its code.

The author's statements become a hidden test. The visible line has room for the record, which only
a handout fills: making one needs a run of the solution, and grading has no use for it.
"""

import ast
import builtins
import re
from collections.abc import Iterator, Mapping, Sequence

from coursekit.files import storage
from coursekit.files.errors import UserError
from coursekit.sheets import names
from coursekit.sheets.fences import HIDDEN, MARKER, hidden_lines
from coursekit.sheets.model import NAME, nodes_of
from coursekit.sheets.notebook import Cell, first_line

CALL = re.compile(r'^(check_recorded\(\w+, ")([\w+/=]*)("\)  # record (\w+))$', re.MULTILINE)
WITH_MODEL = '__import__("coursekit.checks.recorded", fromlist="_").with_model'


def with_room_for_records(cell: Cell) -> Cell:
    """The test, rewritten if a visible `check` in it needs the model answer."""
    if cell.kind != "code" or not cell.nbgrader.get("grade") or NAME not in cell.identifiers:
        return cell
    lines = cell.source.split("\n")
    hidden = hidden_lines(lines, HIDDEN)
    visible = [node for node in cell.statements or [] if first_line(node) not in hidden]
    checks = [call for node in visible if (call := _check_in(node))]
    named = [getattr(part, "id", "") for node in visible for part in ast.walk(node)]
    if "check" not in named or NAME not in named:
        return cell
    if named.count("check") > len(checks):
        raise UserError(
            f"a visible test that uses {NAME} needs each check on a line of its own, as in "
            "check(exercise, function), with no other argument and in no loop. Or put all of it "
            f"between ### BEGIN {HIDDEN} and ### END {HIDDEN}"
        )
    if any(
        isinstance(part, ast.Assert)
        for node in visible
        if not isinstance(node, ast.FunctionDef)
        for part in ast.walk(node)
    ):
        raise UserError(
            f"students get recorded values in place of a test that uses {NAME}, so they would not "
            "see its assert. Put that in a test of its own, or among hidden tests"
        )
    imports = [node for node in visible if isinstance(node, ast.Import | ast.ImportFrom)]
    shown = [*map(ast.unparse, imports), "from coursekit.checks import check_recorded", ""]
    for k, call in enumerate(checks):
        key = storage.digest(cell.grade_id, str(k))[:8]
        shown.append(f'check_recorded({ast.unparse(call.args[1])}, "")  # record {key}')
        at = call.lineno - 1
        lines[at] = re.sub(r"^check\s*\(", f'{WITH_MODEL}("{key}", ', lines[at])
    rest = [line for line in lines if not MARKER.search(line)]
    source = "\n".join([*shown, f"### BEGIN {HIDDEN}", *rest, f"### END {HIDDEN}"])
    return Cell(cell.raw | {"source": source})


def _check_in(node: ast.stmt) -> ast.Call | None:
    match node:
        case ast.Expr(
            value=ast.Call(func=ast.Name(id="check"), args=[_, ast.Name()], keywords=[]) as call,
            col_offset=0,
        ):
            return call
    return None


def lost_names(whole: Sequence[Cell], released: Sequence[Cell]) -> Iterator[tuple[int, str]]:
    """Each cell that needs a name which only the code of a recorded test defines, and why."""
    lost = {
        name: at
        for at in reversed(range(len(whole)))
        if CALL.search(released[at].source)
        for name in names.bound(nodes_of(whole[at]))
    }
    if not lost:
        return
    # What the model answer needs, a student's answer may need too.
    at_home = [
        nodes_of(ours if ours.nbgrader.get("solution") else theirs)
        for ours, theirs in zip(whole, released, strict=True)
    ]
    so_far = set(vars(builtins))
    ever = so_far.union(*map(names.bound, at_home))
    for at, nodes in enumerate(at_home):
        for node in nodes:
            needed = names.read(ast.unparse(node)) - (ever if names.runs_later(node) else so_far)
            loops = [n.target for n in ast.walk(node) if isinstance(n, ast.comprehension)]
            needed -= names.bound([*loops, node] if hasattr(node, "body") else loops)
            for name in sorted(needed & set(lost)):
                why = (
                    f"it needs {name}, which only the test in cell {lost[name] + 1} defines. "
                    "Students get recorded values in place of that test's code. "
                    f"Define {name} in a cell of its own, above that test"
                )
                yield at, why
            so_far |= names.bound([node])


def unfilled(cell: Cell) -> list[str]:
    """The keys of the records that the cell has room for."""
    return [call[4] for call in CALL.finditer(cell.source) if not call[2]]


def filled(cell: Cell, records: Mapping[str, str]) -> Cell:
    """The cell with these records in it. An empty one takes a record out."""
    source = CALL.sub(lambda call: call[1] + records.get(call[4], call[2]) + call[3], cell.source)
    return cell if source == cell.source else Cell(cell.raw | {"source": source})
