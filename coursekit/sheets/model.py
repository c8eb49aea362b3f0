"""``model_answer(name)`` in a hidden test: the author's own answer, written once.

In grading, the name stands for the student's work. So the test is given the statements of the
solution that lead to the model answer, and `coursekit.checks.replay` runs them apart.
"""

import ast
import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from coursekit.checks.replay import ANY_NAME, STUDENT_ID, Statement
from coursekit.files import storage
from coursekit.files.errors import UserError
from coursekit.sheets import names
from coursekit.sheets.fences import HIDDEN, hidden_lines
from coursekit.sheets.notebook import Cell, code_cell, first_line, last_line

NAME, COPY = "model_answer", "_model_"
REPLAY = '__import__("coursekit.checks.replay", fromlist="_")'


@dataclass(frozen=True, eq=False)
class Line:
    """One statement at the top level of a cell, or several that share a line."""

    cell: Cell
    nodes: list[ast.stmt]
    statement: Statement


class Solution:
    """The code of a sheet, taken in a cell at a time."""

    def __init__(self, cells: Sequence[Cell]) -> None:
        self.is_needed = any(map(_imports_the_name, cells))
        self.lines: list[Line] = []
        self.replayed: set[Line] = set()
        self.answered: set[str] = set()  # the names that answers set
        self.code: dict[str, set[str]] = {}  # modules and functions, with the names that each reads

    def add(self, cell: Cell) -> Cell:
        """The cell, with each call of ``model_answer`` replaced by a copy of what it names."""
        if not self.is_needed or cell.kind != "code":
            return cell
        cell = self._with_copies(cell) if NAME in cell.words else cell
        groups: list[list[ast.stmt]] = []
        for node in nodes_of(cell):
            if not (groups and last_line(groups[-1][-1]) == first_line(node)):
                groups.append([])
            groups[-1].append(node)
        for nodes in groups:
            self.lines.append(Line(cell, nodes, self._statement(cell, nodes)))
        return cell

    def watched(self, cell: Cell) -> str:
        """The cell's source, with calls that note what its replayed statements take and make."""
        text = cell.source.split("\n")
        for line in reversed([line for line in self.lines if line.cell is cell]):
            last, statement = line.nodes[-1], line.statement
            gives_points = statement.role == "test" and last is nodes_of(cell)[-1]
            gives_points &= isinstance(last, ast.Expr)
            if line in self.replayed and statement.role != "answer" and not gives_points:
                arguments = f'globals(), "{statement.key}", {statement.reads}'
                text.insert(last_line(last) + 1, f"{REPLAY}.after({arguments}, {statement.sets})")
                text.insert(first_line(line.nodes[0]), f"{REPLAY}.before({arguments})")
        return "\n".join(text)

    def _statement(self, cell: Cell, nodes: list[ast.stmt]) -> Statement:
        source = "\n".join(map(ast.unparse, nodes))
        reads, sets = names.read(source), names.bound(nodes) | names.changed(nodes)
        while (more := reads.union(*(self.code.get(name, ()) for name in reads))) != reads:
            reads = more
        if names.runs_later(nodes[0]):
            self.code |= dict.fromkeys(sets, reads)
        elif isinstance(nodes[0], ast.Import | ast.ImportFrom):
            self.code |= dict.fromkeys(sets, {names.CHANCE} if "random" in source else set())
        role, written = "given", ""
        if cell.nbgrader.get("solution"):
            role, self.answered = "answer", self.answered | names.bound(nodes)
            if isinstance(first := nodes[0], ast.FunctionDef) and not first.decorator_list:
                written = "\n".join(
                    cell.source.split("\n")[first_line(first) : last_line(first) + 1]
                )
        elif cell.nbgrader.get("grade"):
            role, sets = "test", self._inputs(nodes)
        elif "get_ipython" in reads:
            sets.add(ANY_NAME)
        repeats = sum(line.statement.source == source for line in self.lines)
        key = storage.digest(source, str(repeats))[:12]
        return Statement(role, source, key, sorted(reads), sorted(sets), written)

    def _with_copies(self, cell: Cell) -> Cell:
        text, nodes = cell.source.split("\n"), nodes_of(cell)
        hidden = hidden_lines(text, HIDDEN) if cell.nbgrader.get("grade") else set()
        secret = [n for n in nodes if hidden.issuperset(range(first_line(n), last_line(n) + 1))]
        arguments = self._given_arguments(secret, self._inputs(nodes))
        for at, node in reversed(list(enumerate(nodes))):
            calls = [call for call in ast.walk(node) if _is_model(call)]
            if calls and node not in secret:
                raise UserError(
                    f"students would get a statement with {NAME} in it. Put all of it between "
                    f"### BEGIN {HIDDEN} and ### END {HIDDEN}"
                )
            if unknown := sorted(set(map(_argument, calls)) - self.answered):
                raise UserError(
                    f"{NAME}({unknown[0]}) names nothing that an answer above it defines"
                )
            edits: dict[Any, tuple[str, str]] = {call: (_argument(call), "") for call in calls}
            edits |= {n: arguments[n] for n in ast.walk(node) if n in arguments}
            for old in sorted(edits, key=lambda old: (old.lineno, old.col_offset), reverse=True):
                first, last = old.lineno - 1, old.end_lineno - 1
                before = text[first].encode()[: old.col_offset].decode()
                after = text[last].encode()[old.end_col_offset :].decode()
                text[first : last + 1] = [f"{before}{COPY}{''.join(edits[old])}(){after}"]
            for name in sorted({name for name, _ in edits.values()}):
                inputs = [sorted(self._inputs(run) - {name}) for run in (nodes[: at + 1], nodes)]
                program = json.dumps([name, *inputs, list(map(asdict, self._leading_to(name)))])
                # In hexadecimal, so that whatever reads a test for the names in it is not misled.
                copy = f'{COPY}{name} = {REPLAY}.Replay(globals(), "{program.encode().hex()}")'
                text.insert(first_line(node), copy)
        return Cell(cell.raw | {"source": "\n".join(text)}, cell.source)

    def _given_arguments(
        self, nodes: list[ast.stmt], inputs: set[str]
    ) -> dict[Any, tuple[str, str]]:
        """In ``f(X)`` beside ``model_answer(f)(X)``: each X, and the method that gives it."""
        given = {n for line in self.lines for n in line.statement.sets} - set(self.code)
        given -= {*self.answered, *inputs, STUDENT_ID}
        given -= {name for node in nodes for name in names.local(node)}
        calls = [call for node in nodes for call in ast.walk(node) if isinstance(call, ast.Call)]
        found: dict[Any, tuple[str, str]] = {}
        for ours in (call for call in calls if _is_model(call.func)):
            same = ast.unparse(ast.Call(ast.Name(_argument(ours.func)), ours.args, ours.keywords))
            twins = [(call, ".for_student") for call in calls if ast.unparse(call) == same]
            for call, method in [(ours, ".for_model"), *twins] if twins else ():
                used = (n for argument in [*call.args, *call.keywords] for n in ast.walk(argument))
                found |= {
                    n: (n.id, method) for n in used if isinstance(n, ast.Name) and n.id in given
                }
        return found

    def _leading_to(self, name: str) -> list[Statement]:
        """The statements that may bear on a name. One that reads data may change it too."""
        data = {n for line in self.lines for n in line.statement.sets} - set(self.code)
        touched = {
            line: {*line.statement.sets}
            | (set() if names.runs_later(line.nodes[0]) else {*line.statement.reads})
            & (data | {names.CHANCE})
            for line in self.lines
            if line.statement.sets != [STUDENT_ID]
        }
        needed: set[str] = {name, ANY_NAME}
        chosen: list[Line] = []
        while (found := [line for line in touched if touched[line] & needed]) != chosen:
            chosen = found
            statements = [line.statement for line in chosen]
            needed |= {n for one in statements if one.role != "test" for n in one.reads}
        self.replayed.update(chosen)
        return [line.statement for line in chosen]

    def _inputs(self, nodes: Sequence[ast.stmt]) -> set[str]:
        """The names that a test sets up by itself: those that it does not make from an answer."""
        theirs = self.answered | {NAME}
        own: set[str] = set()
        for node in names.in_scope(nodes):
            value = getattr(node, "value", None) or getattr(node, "iter", None)
            if isinstance(node, ast.stmt) and value:
                head = [node.target] if isinstance(node, ast.For) else [node]
                sets = names.bound(head) | names.changed(head)
                used = {n.id for n in ast.walk(value) if isinstance(n, ast.Name)}
                if used & theirs or any(name.startswith(COPY) for name in used | sets):
                    theirs, own = theirs | sets, own - sets
                else:
                    theirs, own = theirs - sets, own | sets
        return own


def as_written(text: str) -> str:
    """A line of such a test, or an error from it, in the author's own words."""
    text = re.sub(r'__import__\(.*?\)\.with_model\("\w+", ', "check(", text)
    text = re.sub(rf"\b{COPY}(\w+)\.for_\w+\(\)", r"\1", text)
    return re.sub(rf"\b{COPY}(\w+)\(\)", rf"{NAME}(\1)", text)


def _imports_the_name(cell: Cell) -> bool:
    """Whether the name is ours. An author may have used it for something else."""
    return NAME in cell.words and any(
        isinstance(node, ast.ImportFrom) and node.module == "coursekit.checks"
        for node in nodes_of(cell)
        if NAME in names.bound([node])
    )


def _is_model(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == NAME


def _argument(call: ast.AST) -> str:
    match call:
        case ast.Call(args=[ast.Name(id=name)], keywords=[]):
            return name
    raise UserError(f"{NAME} takes the bare name of a function or variable, as in {NAME}(loss)")


def nodes_of(cell: Cell) -> list[ast.stmt]:
    """The statements of a code cell, under a line such as %%time too."""
    if cell.kind == "code" and cell.statements is None:
        return code_cell(re.sub(r"\A%%.*", "", cell.source)).statements or []
    return (cell.kind == "code" and cell.statements) or []
