"""Edits that move, drop, add or reshape a statement."""

import ast
from collections.abc import Iterator
from typing import Any

from coursekit.checks.repair.edits.sites import COLLECTIONS, Edit, Site
from coursekit.checks.repair.trees import build, called, changed, size

LOOPS = ast.For | ast.While
BLOCKS = ast.For | ast.While | ast.If
PLACE = "where it stands, and how far it is indented"
# The hints of edits that add a line are whole sentences, which speak of the line beside it.
MISSING_AFTER = "A step is missing after line {}: "
MISSING_BEFORE = "A step is missing before line {}: "


def _blocks(site: Site) -> Iterator[tuple[str, list[Any]]]:
    for field in "body", "orelse":
        block = getattr(site.node, field, None)
        if isinstance(block, list) and block:
            yield field, block


def _line(site: Site, statement: Any) -> int:
    return getattr(statement, "lineno", site.line)


def _filled(block: list[Any]) -> list[Any]:
    return block or [ast.Pass()]


def moves(site: Site) -> Iterator[Edit]:
    for field, block in _blocks(site):
        for k in range(len(block)):
            for new, moved, hint in _rearranged(block[:k], block[k], block[k + 1 :]):
                yield site.put(_filled(new), hint, field, line=_line(site, moved))


def _rearranged(before: list[Any], this: Any, after: list[Any]) -> Iterator[tuple[Any, Any, str]]:
    """Other orders of a block, each with the statement to point at."""
    if isinstance(this, BLOCKS):
        body, orelse = this.body, this.orelse
        for k, inner in enumerate(body):
            rest = changed(this, body=_filled(body[:k] + body[k + 1 :]))
            yield [*before, rest, inner, *after], inner, PLACE
            yield [*before, inner, rest, *after], inner, PLACE
        for k, earlier in enumerate(before):
            if isinstance(earlier, ast.Assign) and isinstance(this, LOOPS):
                grown = changed(this, body=[earlier, *body])
                yield [*before[:k], *before[k + 1 :], grown, *after], earlier, PLACE
        if after:
            yield [*before, changed(this, body=[*body, after[0]]), *after[1:]], after[0], PLACE
        if orelse:
            yield [*before, changed(this, orelse=[]), *orelse, *after], orelse[0], PLACE
            yield [*before, changed(this, orelse=[]), *after], orelse[0], "whether it is needed"
        if isinstance(this, LOOPS) and isinstance(body[-1], ast.If) and body[-1].orelse:
            shorter, last = _without_last_else(body[-1])
            loop = changed(this, body=[*body[:-1], shorter])
            yield [*before, loop, *last, *after], last[0], "whether it ends the loop too early"
        if isinstance(this, ast.If):
            yield [*before, *body, *after], this, "whether the condition is needed"
    if after and not isinstance(this, ast.Return):
        yield [*before, after[0], this, *after[1:]], this, "the order of this line and the next"
    if after and isinstance(this, ast.Assign) and isinstance(after[0], ast.Assign):
        targets = ast.Tuple([this.targets[0], after[0].targets[0]], ast.Store())
        both = ast.Assign([targets], ast.Tuple([this.value, after[0].value], ast.Load()))
        yield [*before, both, *after[1:]], after[0], "whether it uses an old value or a new one"
    if not isinstance(this, ast.FunctionDef | LOOPS):
        yield [*before, *after], this, "whether it is needed"


def _without_last_else(test: Any) -> tuple[Any, list[Any]]:
    if len(test.orelse) == 1 and isinstance(test.orelse[0], ast.If) and test.orelse[0].orelse:
        shorter, last = _without_last_else(test.orelse[0])
        return changed(test, orelse=[shorter]), last
    return changed(test, orelse=[]), test.orelse


def reshapes(site: Site) -> Iterator[Edit]:
    node = site.node
    match node:
        case ast.AugAssign(target, op, value):
            yield site.put(ast.Assign([target], value), "whether the old value should be kept")
            if site.scope.kind(value) == "NoneType":
                yield site.put(ast.Expr(value), "what the method returns")
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            hint = "whether the old value should be kept"
            for op in ast.Add(), ast.Sub(), ast.Mult():
                yield site.put(ast.AugAssign(target, op, value), hint)
            if site.scope.kind(value) == "NoneType":
                yield site.put(ast.Expr(value), "what the method returns")
        case ast.Expr(ast.Compare(ast.Name() | ast.Subscript() as left, [ast.Eq()], [value])):
            yield site.put(ast.Assign([changed(left, ctx=ast.Store())], value), "= and ==")
        case ast.Expr(value) if not isinstance(value, ast.Constant):
            hint = "what becomes of the result"
            shown = getattr(value, "args", [])[-1:] if called(value) == "print" else []
            yield site.put(ast.Return(shown[0] if shown else value), hint)
            used = [n.id for n in ast.walk(value) if isinstance(n, ast.Name)]
            for name in dict.fromkeys(name for name in used if name in site.scope.kinds):
                yield site.put(build(f"{name} = _0", value), hint)
        case ast.Return(ast.Call(ast.Attribute(ast.Name() as owner)) as value) if (
            site.scope.kind(value) == "NoneType"
        ):
            yield site.put(build("(_0, _1)[1]", value, owner), "what the method returns", "value")
        case ast.Break():
            yield site.put(ast.Continue(), "when the loop should end")
        case ast.Continue() | ast.Pass() if site.in_loop:
            yield site.put(ast.Break(), "when the loop should end")


def endings(site: Site) -> Iterator[Edit]:
    """A function gets a last `return`, or a first one for an empty argument."""
    node, scope = site.node, site.scope
    if not isinstance(node, ast.FunctionDef):
        return
    collections = [name for name in scope.parameters if scope.kinds[name] in COLLECTIONS]
    values = ["0", "False", "True", "[]", *(f"len({name})" for name in collections)]
    if not isinstance(node.body[-1], ast.Return):
        hint = MISSING_AFTER + "what is returned if the function gets to its end?"
        code = [s for s in node.body if not (isinstance(s, ast.Expr) and size(s) == 1)]
        last = getattr((code or node.body)[-1], "end_lineno", None) or node.end_lineno or site.line
        for value in [*scope.names(), *values, *(f"{n} + 1" for n in scope.names("number"))]:
            yield site.put([*node.body, build(f"return {value}")], hint, "body", line=last)
    first = _line(site, node.body[ast.get_docstring(node) is not None and len(node.body) > 1])
    for name in collections:
        hint = MISSING_BEFORE + f"what if {name} is empty?"
        for value in values[:4]:
            guard = build(f"if len({name}) == 0: return {value}")
            yield site.put([guard, *node.body], hint, "body", line=first)
        if scope.kinds[name] in ("array", "list"):
            hint = MISSING_BEFORE + f"does the function need its own copy of {name}?"
            yield site.put([build(f"{name} = {name}.copy()"), *node.body], hint, "body", line=first)
    for name in [name for name in scope.parameters if scope.kinds[name] == "number"]:
        hint = MISSING_BEFORE + f"what if {name} is 0?"
        for value in "0", "1", "[]":
            guard = build(f"if {name} == 0: return {value}")
            yield site.put([guard, *node.body], hint, "body", line=first)
    for name in [name for name in scope.names() if name not in scope.parameters]:
        hint = MISSING_BEFORE + f"what value does {name} start with?"
        for value in "0", "[]":
            yield site.put([build(f"{name} = {value}"), *node.body], hint, "body", line=first)
