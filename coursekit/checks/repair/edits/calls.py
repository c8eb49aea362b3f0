"""Edits of calls: another function, an axis, an option, or one call more."""

import ast
import difflib
from collections.abc import Iterator

import numpy as np

from coursekit.checks.repair.edits.sites import COLLECTIONS, NUMERIC, Edit, Site
from coursekit.checks.repair.meter import has_value
from coursekit.checks.repair.source import OUTWARD_ATTRIBUTES
from coursekit.checks.repair.trees import build, called, changed

# Functions, methods and attributes that are taken for one another.
FAMILIES = [
    family.split()
    for family in (
        "sum mean max min prod", "mean median", "sum cumsum", "sum len", "max argmax", "min argmin",
        "argmax argmin argsort", "sort argsort", "max maximum", "min minimum", "maximum minimum",
        "any all sum", "std var", "floor ceil round int", "int float", "log log2 log10 log1p exp",
        "exp expm1", "sqrt square abs sign", "sin cos", "dot outer multiply", "zeros ones",
        "empty zeros", "zeros_like ones_like", "hstack vstack column_stack", "triu tril",
        "tile repeat", "diag trace", "append extend add", "remove pop", "index count",
        "find rfind count", "lower upper", "keys values items", "list set tuple sorted",
        "sorted reversed", "sort reverse", "size ndim", "unique sort", "where flatnonzero",
        "combinations permutations combinations_with_replacement", "union intersection",
    )
]  # fmt: skip
ALONG_AN_AXIS = {
    *("sum", "mean", "max", "min", "amax", "amin", "prod", "std", "var", "median", "norm", "any"),
    *("all", "argmax", "argmin", "sort", "argsort", "cumsum", "count_nonzero", "concatenate"),
    *("append", "stack", "diff", "unique", "average", "repeat", "delete", "flip", "logsumexp"),
}
OPTIONS = {
    "keepdims=True": ("the shapes", "sum mean max min std var norm logsumexp"),
    "dtype=float": ("the dtype", "zeros_like ones_like full_like empty_like full array asarray"),
    "dtype=int": ("the dtype", "zeros ones empty array"),
    "ddof=1": ("the options of the call", "std var"),
    "ddof=0": ("the options of the call", "cov"),
    "rowvar=False": ("the rows and columns", "cov corrcoef"),
    "ord=1": ("the options of the call", "norm"),
    "k=1": ("the options of the call", "triu tril triu_indices"),
    "kind='stable'": ("how ties are ordered", "argsort"),
    "side='right'": ("how ties are ordered", "searchsorted"),
    "nan=-_np.inf": ("what takes the place of a nan", "nan_to_num"),
    "start=1": ("where the counting starts and ends", "enumerate"),
    "reverse=True": ("the order of the sorting", "sort sorted"),
    "key=lambda item: item[1]": ("what is compared", "sort sorted max min"),
    "key=lambda item: item[0]": ("what is compared", "sort sorted max min"),
}
STEP = "whether a step is missing"
COPY, CONTAINER = "whether it needs a copy", "the type of the container"


def functions(site: Site) -> Iterator[Edit]:
    node = site.node
    if not isinstance(node, ast.Call):
        return
    name, hint = called(node), "which function is called"
    field = "attr" if isinstance(node.func, ast.Attribute) else "id"
    relatives = [other for family in FAMILIES if name in family for other in family]
    if field == "attr" and site.scope.kind(node.func) == "unknown":  # there is no such method
        owner = site.scope.watch.values.get(id(node.func.value))  # type: ignore[attr-defined]
        harmless = [a for a in dir(owner) if a[0] != "_" and not OUTWARD_ATTRIBUTES.fullmatch(a)]
        relatives += difflib.get_close_matches(name, harmless, 2)
    for other in dict.fromkeys(relatives):
        if other != name:
            yield site.put(other, hint, "func", field)
        if field == "id" and site.scope.numpy and hasattr(np, other):
            yield site.put(build(f"_np.{other}"), hint, "func")


def kinds_of_brackets(site: Site) -> Iterator[Edit]:
    """Round ones after a list, or square ones after a function."""
    hint, scope = "the kind of brackets", site.scope
    match site.node:
        case ast.Call(function, [index]) if scope.kind(function) in COLLECTIONS[:4]:
            yield site.put(build("_0[_1]", function, index), hint)
        case ast.Subscript(function, index, ast.Load()) if has_value(index):
            if callable(scope.watch.values.get(id(function))):
                yield site.put(ast.Call(function, getattr(index, "elts", [index]), []), hint)


def options(site: Site) -> Iterator[Edit]:
    node, name = site.node, called(site.node)
    if not name:
        return
    given = {keyword.arg: keyword for keyword in node.keywords}
    for arg in given:
        hint = f"the {arg}" if arg in ("axis", "dtype") else "the options of the call"
        yield site.put([k for k in node.keywords if k.arg != arg], hint, "keywords")
    wanted = [(option, hint) for option, (hint, where) in OPTIONS.items() if name in where.split()]
    if name in ALONG_AN_AXIS and site.scope.numpy:
        axes = ["axis=0", "axis=1", "axis=-1", "axis=1, keepdims=True"]
        wanted = [(option, "the axis") for option in axes] + wanted
    for option, hint in wanted:
        new = build(f"f({option})").keywords
        kept = [k for k in node.keywords if k.arg not in {added.arg for added in new}]
        if site.scope.numpy or name in ("sort", "sorted", "max", "min", "enumerate"):
            yield site.put(kept + new, hint, "keywords")


def is_operand(site: Site) -> bool:
    """Whether the site is a value that was reached and is used, and no function or module."""
    is_called = site.path[-1] == "func" or isinstance(site.parent, ast.Expr)
    return site.reached and has_value(site.node) and not is_called and site.kind != "other"


def shapes(site: Site) -> Iterator[Edit]:
    """Edits that leave the values alone, and change how they are held."""
    node, kind = site.node, site.kind
    if isinstance(node, ast.Attribute) and callable(site.value) and site.path[-1] != "func":
        yield from site.wrap("whether the method is called", "_0()")
    if not is_operand(site):
        return
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and kind == "list":
        rows = build("[_0 for _ in range(_1)]", build("_0[0]", node.left), node.right)
        yield site.put(rows, "whether the rows are separate lists, or one list many times")
    if kind in ("array", "list", "dict", "set") and isinstance(node, ast.Name | ast.Subscript):
        yield from site.wrap(COPY, "_0.copy()")  # before astype, which copies too
    if kind == "array":
        if site.value.ndim == 1:
            yield from site.wrap("the shapes", "_0[:, None]")
        else:
            yield from site.wrap("the rows and columns", "_0.T")
            yield from site.wrap("the shapes", "_0.ravel()", "_0[:, None]", "_0[..., None]")
        wanted = "int" if site.value.dtype == float else "float"
        yield from site.wrap("the dtype", f"_0.astype({wanted})")
    if kind == "list" and site.scope.numpy:
        yield from site.wrap("the difference between a list and an array", "_np.array(_0)")
    if isinstance(site.value, float) and not isinstance(node, ast.Constant):
        yield from site.wrap("whole numbers and floats", "int(_0)")
    joined = isinstance(site.parent, ast.BinOp | ast.AugAssign) or called(site.parent) == "extend"
    if not site.scope.numpy and (joined or isinstance(site.parent, ast.Return)):
        yield from site.wrap("the difference between an item and a list", "[_0]", "(_0,)")
    if kind in ("tuple", "set", "dict", "range", "str") and not isinstance(node, ast.Constant):
        yield from site.wrap(CONTAINER, "list(_0)")
    if kind == "list" and not site.scope.numpy:
        yield from site.wrap(CONTAINER, "tuple(_0)")


def comparisons(site: Site) -> Iterator[Edit]:
    """Both sides of a comparison are looked at in another way."""
    node = site.node
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        sides = node.left, node.comparators[0]
        for template in "_0[1]", "_0[0]", "len(_0)", "abs(_0)":
            left, right = (build(template, side) for side in sides)
            yield site.put(changed(node, left=left, comparators=[right]), "what is compared")


def missing_calls(site: Site) -> Iterator[Edit]:
    """Edits that put one more step around a value."""
    node, kind, numpy = site.node, site.kind, site.scope.numpy
    if not is_operand(site) or isinstance(node, ast.Constant):
        return
    if kind in NUMERIC:
        yield from site.wrap("the signs", "-_0", "abs(_0)")
        yield from site.wrap("the powers and roots", "_0 ** 2", "_0 ** 0.5")
        yield from site.wrap("whether the value needs a limit", "_np.maximum(0, _0)")
    if kind in NUMERIC and numpy:
        yield from site.wrap(STEP, "_np.exp(_0)", "_np.log(_0)", "_np.sign(_0)", "1 / _0", "1 - _0")
    if kind == "array":
        reductions = ["_0.sum()", "_0.mean()", "_0.max()", "_0.min()", "_0.any()", "_0.all()"]
        if site.value.ndim > 1:
            reductions += [f"_0.{how}(axis={k})" for how in ("sum", "mean") for k in (0, 1)]
            yield from site.wrap(STEP, "_np.diag(_0)")
        yield from site.wrap("what is left to combine", *reductions)
        yield from site.wrap("the order", "_0[::-1]")
        yield from site.wrap("repeated values", "_np.unique(_0)")
        if site.value.dtype == bool:
            yield from site.wrap("the condition", "~_0")
    if kind in ("list", "tuple", "str", "set", "dict"):
        yield from site.wrap(STEP, "len(_0)", *["_0.lower()", "_0.split()"] * (kind == "str"))
        yield from site.wrap("the index", "_0[0]", "_0[1]", "_0[-1]")
        yield from site.wrap("the order", "_0[::-1]")
        if kind != "list":  # to sort a list would hide a fault in the student's own sorting
            yield from site.wrap("the order", "sorted(_0)")
        if not isinstance(site.parent, ast.Return):
            yield from site.wrap("repeated values", "set(_0)")
    if isinstance(node, ast.Name) and kind in ("number", "unknown"):
        for name in site.scope.names(*COLLECTIONS):
            hint = "the difference between a position and the item at it"
            yield from site.wrap(hint, f"{name}[_0]", *[f"{name}.index(_0)"] * (not numpy))
    if isinstance(node, ast.Name) and kind in COLLECTIONS:
        for name in site.scope.names("number"):
            yield from site.wrap("the index", f"_0[{name}]", f"_0[:{name}]")
