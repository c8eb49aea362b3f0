"""Edits that change one operator, number, name or pair of brackets."""

import ast
import builtins
import difflib
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from coursekit.checks.repair.edits.sites import COLLECTIONS, NUMERIC, Edit, Site
from coursekit.checks.repair.trees import build, called, changed

ARITHMETIC: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add, ast.Div),
    ast.Mult: (ast.Div, ast.MatMult, ast.Add, ast.Pow),
    ast.Div: (ast.Mult, ast.FloorDiv, ast.Sub),
    ast.FloorDiv: (ast.Div, ast.Mod),
    ast.Mod: (ast.FloorDiv, ast.Div),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.BitXor: (ast.Pow,),
}
ORDERS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
MEMBERSHIPS: dict[type, tuple[type, ...]] = {
    ast.In: (ast.NotIn, ast.Eq),
    ast.NotIn: (ast.In, ast.NotEq),
    ast.Is: (ast.Eq, ast.IsNot),
    ast.IsNot: (ast.NotEq, ast.Is),
}
COMMON_NAMES = ("True", "False", "None", "len", "list", "range", "sum", "sorted", "enumerate")
EMPTY = ("[]", "()", "0", "{}", "''", "set()")


def operators(site: Site) -> Iterator[Edit]:
    node = site.node
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op):
            for other in ARITHMETIC.get(type(op), ()):
                if other is not ast.MatMult or site.scope.numpy:
                    signs = {type(op), other} == {ast.Add, ast.Sub}
                    yield site.put(other(), "the signs" if signs else "the operators", "op")
        case ast.Compare(ops=ops):
            for k, test in enumerate(ops):
                others = MEMBERSHIPS.get(type(test)) or ORDERS
                others += {ast.Eq: (ast.In,), ast.NotEq: (ast.NotIn,)}.get(type(test), ())
                for other in others:
                    if not isinstance(test, other):
                        yield site.put(other(), "the comparison", "ops", k)
        case ast.BoolOp(op, values):
            either = ast.Or() if isinstance(op, ast.And) else ast.And()
            yield site.put(either, "how the conditions are joined", "op")
            yield site.put(values[::-1], "the order of the conditions", "values")
            yield from (site.put(value, "which conditions are needed") for value in values)
        case ast.UnaryOp(op, operand):
            yield site.put(operand, "the signs" if isinstance(op, ast.USub) else "the condition")
        case ast.IfExp(test, body, orelse):
            yield site.put(ast.IfExp(test, orelse, body), "which case gets which value")
    if site.path[-1] == "test" and not isinstance(node, ast.UnaryOp):
        yield from site.wrap("the condition", "not _0")


def constants(site: Site) -> Iterator[Edit]:
    node, parent = site.node, site.parent
    match node:
        case ast.Constant(bool(value)):
            yield site.put(not value, "True and False", "value")
        case ast.Constant(int(value) | float(value)):
            others = [value + 1, value - 1, 0, 1, -1, -value, 2, value * 2, value / 2]
            hint = "the starting value" if isinstance(parent, ast.Assign) else "the numbers"
            if getattr(parent, "arg", "") == "axis":
                others, hint = [0, 1, 2], "the axis"
            elif isinstance(parent, ast.Slice) or "slice" in site.path[-3:]:
                others, hint = others[:5], "the index"
            elif 0 < value < 1e-2:
                others, hint = [0, 1e-12, 1e-9, 1e-6, -value], "the small number"
            for other in dict.fromkeys(others):
                if other != value:
                    yield site.put(other, hint, "value")
        case ast.Constant(str(value)) if value in ("left", "right"):
            yield site.put("left" if value == "right" else "right", "the side", "value")
    if not isinstance(node, ast.Constant | ast.List | ast.Tuple | ast.Dict | ast.UnaryOp):
        return
    if isinstance(parent, ast.Assign) and not getattr(node, "elts", None):
        starts = ["_np.inf", "-_np.inf", *EMPTY] if site.kind != "bool" else []
        yield from site.wrap("the starting value", *starts)


def names(site: Site) -> Iterator[Edit]:
    node, scope = site.node, site.scope
    if not isinstance(node, ast.Name):
        return
    undefined = node.id in scope.undefined
    if undefined:
        meant = difflib.get_close_matches(node.id, COMMON_NAMES, 2)
        yield from site.wrap("the names", *meant)
        if hasattr(np, node.id) and not hasattr(builtins, node.id):
            yield from site.wrap("the names", f"_np.{node.id}")
    # With a new name, an assignment would only have been taken out.
    is_target = isinstance(node.ctx, ast.Store) and (node.id == "_" or not site.in_loop)
    if (undefined or node.id in scope.kinds) and not is_target:
        for other in scope.names():
            if other != node.id:
                yield site.put(other, "which variable is used", "id")


def brackets(site: Site) -> Iterator[Edit]:
    node = site.node
    if not isinstance(node, ast.BinOp):
        for step, inner in _operands(node):  # f(a • c)  becomes  f(a) • c
            if isinstance(inner, ast.BinOp):
                call = _with_operand(node, step, inner.left)
                yield site.put(changed(inner, left=call), "the brackets")
        return
    left, right = node.left, node.right
    if isinstance(left, ast.BinOp):  # (a ∘ b) • c  becomes  a ∘ (b • c)  or  (a • c) ∘ b
        yield site.put(changed(left, right=changed(node, left=left.right)), "the brackets")
        yield site.put(changed(left, left=changed(node, left=left.left)), "the brackets")
        if isinstance(left.left, ast.BinOp):  # the first of those around three terms
            first = left.left
            rest = changed(node, left=changed(left, left=first.right))
            yield site.put(changed(first, right=rest), "the brackets")
    if isinstance(right, ast.BinOp):
        yield site.put(changed(right, left=changed(node, right=right.left)), "the brackets")
    if isinstance(left, ast.UnaryOp):
        yield site.put(changed(left, operand=changed(node, left=left.operand)), "the brackets")
    for side, call in ("left", left), ("right", right):  # f(a) • c  becomes  f(a • c)
        for step, inner in _operands(call):
            moved = _with_operand(call, step, changed(node, **{side: inner}))
            yield site.put(moved, "the brackets")


def _operands(call: Any) -> Iterator[tuple[int, Any]]:
    """A call's arguments by position, and at −1 the object whose method it is."""
    if isinstance(call, ast.Call):
        yield from enumerate(call.args[:2])
        owner = getattr(call.func, "value", None)
        if owner and getattr(owner, "id", "") not in ("np", "math", "numpy"):
            yield -1, owner


def _with_operand(call: Any, step: int, new: Any) -> Any:
    if step < 0:
        return changed(call, func=changed(call.func, value=new))
    return changed(call, args=[*call.args[:step], new, *call.args[step + 1 :]])


def removals(site: Site) -> Iterator[Edit]:
    """Edits that take something away, or change the order of what is there."""
    node = site.node
    match node:
        case ast.BinOp(left, op, right):
            extra = "whether each term and factor belongs there"
            yield from (site.put(left, extra), site.put(right, extra))
            commutes = isinstance(op, ast.Add | ast.Mult) and site.kind in ("number", "array")
            if not commutes:
                yield site.put(ast.BinOp(right, op, left), "the order of the operands")
        case ast.Call():
            for _, inner in _operands(node):
                yield site.put(inner, f"what {called(node)} does to the values")
        case ast.Attribute(value, "T"):
            yield site.put(value, "the rows and columns")
        case ast.Subscript(value):
            yield site.put(value, "the index")
        case ast.IfExp(_, body, orelse):
            yield from (site.put(case, "the condition") for case in (body, orelse))
        case ast.comprehension(ifs=[_, *_]):
            yield site.put([], "the condition", "ifs")
        case ast.List([only]) | ast.Tuple([only]):
            yield site.put(only, "the brackets")
    for field in "elts", "args", "generators":
        items = getattr(node, field, None)
        if isinstance(items, list) and len(items) <= 4:
            for i, j in itertools.combinations(range(len(items)), 2):
                swapped = list(items)
                swapped[i], swapped[j] = items[j], items[i]
                yield site.put(swapped, "what comes first, and what second", field)


def positions(site: Site) -> Iterator[Edit]:
    """Edits of an index, a slice, or the range of a loop."""
    node = site.node
    if isinstance(node, ast.Slice):
        yield site.put(ast.Slice(node.upper, node.lower, node.step), "the slice")
        yield from site.wrap("the index", *site.scope.names("number", "unknown"))
        for field in "lower", "upper", "step":
            if getattr(node, field):
                yield site.put(None, "the slice", field)
            else:
                yield from (site.put(ast.Constant(k), "the slice", field) for k in (1, -1))
    elif isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Slice | ast.Tuple):
        for template in "_0[:_1]", "_0[_1:]", *["_0[:, _1]"] * site.scope.numpy:
            new = changed(build(template, node.value, node.slice), ctx=node.ctx)
            yield site.put(new, "the index")
    elif called(node) == "range" and node.args:
        starts = [ast.Constant(1), *(build(name) for name in site.scope.names("number"))]
        others = [[start, *node.args] for start in starts] if len(node.args) == 1 else []
        for arguments in others or [node.args[1:2]]:
            yield site.put(arguments, "the range of the loop", "args")
    if site.path[-1] == "iter" and site.kind in (*COLLECTIONS, "range", "dict", "number"):
        templates = ["list(_0)", "range(len(_0))", "_0[1:]", "_0[:-1]", "_0[::-1]", "enumerate(_0)"]
        templates += {"dict": ["_0.items()", "_0.values()"], "number": ["range(_0)"]}.get(
            site.kind, ["_0.T"] * site.scope.numpy
        )
        yield from site.wrap("what the loop runs over", *templates)
    counts = called(site.parent) == "range" or isinstance(site.parent, ast.Slice)
    counts = counts or site.path[-1] == "slice" or isinstance(site.value, int | np.integer)
    if counts and site.kind in NUMERIC and site.reached and not isinstance(node, ast.Constant):
        yield from site.wrap("where the counting starts and ends", "_0 + 1", "_0 - 1")
