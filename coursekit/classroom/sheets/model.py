"""``model_answer(name)`` in a hidden test: the author's own answer, written once.

In grading, the name stands for the student's work. So the test is given a copy of the model answer,
which runs in a namespace of its own, with the other model answers, imports and given functions that
it needs. Of the student's namespace it sees only the sheet's data.
"""

import ast
import builtins
import re
import symtable
from collections.abc import Iterable, Sequence

from coursekit.classroom.errors import UserError
from coursekit.classroom.sheets.markers import HIDDEN, MARKER
from coursekit.classroom.sheets.notebook import Cell, bound_by, first_line, last_line
from coursekit.classroom.sheets.personal import ID

NAME = "model_answer"
DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
# In hexadecimal, so that whatever reads a test for the names in it is not misled.
COPY = """\
# A copy of the model answer {name}.
_model = {{name: globals()[name] for name in {data!r} if name in globals()}}
exec(b"".fromhex("{code}").decode(), _model)
_model_{name} = _model["{name}"]"""


def with_model_answers(cell: Cell, earlier: Sequence[Cell]) -> Cell:
    """The cell, with each call of ``model_answer`` replaced by a copy of what it names."""
    if cell.kind != "code" or NAME not in cell.words or not any(map(_imports, [*earlier, cell])):
        return cell
    lines = cell.source.split("\n")
    hidden = _hidden_lines(lines) if cell.nbgrader.get("grade") else set()
    for statement in reversed(cell.statements or []):
        calls = [node for node in ast.walk(statement) if isinstance(node, ast.Call)]
        calls = [call for call in calls if getattr(call.func, "id", "") == NAME]
        if calls and not hidden.issuperset(range(first_line(statement), last_line(statement) + 1)):
            raise UserError(
                f"students would get a statement with {NAME} in it. Put all of it between "
                f"### BEGIN {HIDDEN} and ### END {HIDDEN}"
            )
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset), reverse=True):
            first, last = call.lineno - 1, (call.end_lineno or call.lineno) - 1
            before = lines[first].encode()[: call.col_offset].decode()
            after = lines[last].encode()[call.end_col_offset :].decode()
            lines[first : last + 1] = [f"{before}_model_{_argument(call)}{after}"]
        names = sorted(set(map(_argument, calls)))
        lines[first_line(statement) : first_line(statement)] = [_copy(n, earlier) for n in names]
    return Cell(cell.raw | {"source": "\n".join(lines)})


def as_written(text: str) -> str:
    """A line of such a test, or an error from it, in the author's own words."""
    return re.sub(r"\b_model_(\w+)", rf"{NAME}(\1)", text)


def _imports(cell: Cell) -> bool:
    """Whether the name is ours. An author may have used it for something else."""
    statements = cell.statements if cell.kind == "code" and NAME in cell.words else []
    return any(
        isinstance(node, ast.ImportFrom) and node.module == "coursekit.checks"
        for node in statements or []
        if NAME in bound_by(node)
    )


def _hidden_lines(lines: list[str]) -> set[int]:
    hidden, inside = set(), False
    for number, line in enumerate(lines):
        if (marker := MARKER.search(line)) and marker[2] == HIDDEN:
            inside = marker[1] == "BEGIN"
        elif inside:
            hidden.add(number)
    return hidden


def _argument(call: ast.Call) -> str:
    match call:
        case ast.Call(args=[ast.Name(id=name)], keywords=[]):
            return name
    raise UserError(f"{NAME} takes the bare name of a function or variable, as in {NAME}(loss)")


def _copy(name: str, earlier: Sequence[Cell]) -> str:
    code = [cell for cell in earlier if cell.kind == "code"]
    if not any(name in _bound(c.statements or []) for c in code if c.nbgrader.get("solution")):
        raise UserError(f"{NAME}({name}) names nothing that an answer above it defines")
    # An answer is taken whole. Given code may be slow or random, so it is not run again.
    pieces: list[list[ast.stmt]] = []
    given: list[ast.stmt] = []
    for cell in code:
        if cell.nbgrader.get("solution") and cell.grade_id != ID:  # the id is the student's
            pieces.append(cell.statements or [])
        else:
            pieces += [[node] for node in cell.statements or [] if isinstance(node, DEFINITIONS)]
            given += cell.statements or []
    needed = {name}
    chosen: list[list[ast.stmt]] = []
    while (found := [piece for piece in pieces if _bound(piece) & needed]) != chosen:
        chosen = found
        source = "\n".join(ast.unparse(statement) for piece in chosen for statement in piece)
        needed |= _globals(symtable.symtable(source, "model answer", "exec"))
    # A student's variable called sum or max must not change what the model answer does.
    data = (needed - (set(vars(builtins)) - _bound(given))) | {"__name__"}
    data -= {other for piece in chosen for other in _bound(piece)} - _bound(given)
    return COPY.format(name=name, data=sorted(data), code=source.encode().hex())


def _globals(table: symtable.SymbolTable) -> set[str]:
    own = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_global()}
    return own.union(*map(_globals, table.get_children()))


def _bound(statements: Iterable[ast.stmt]) -> set[str]:
    """The names that they give a value, in a loop or a condition too."""
    names = set()
    for statement in statements:
        names |= bound_by(statement)
        if not isinstance(statement, DEFINITIONS):
            found = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            names |= {node.id for node in found if isinstance(node.ctx, ast.Store)}
    return names
