"""Edits for code that reads as if it were right, but means something else in Python or NumPy."""

import ast
import itertools
from collections.abc import Iterator

from coursekit.checks.repair.edits.sites import Edit, Site, is_test
from coursekit.checks.repair.trees import build, called, changed, replaced

GROWING = ("append", "extend", "add", "update")


def _assigned(node: ast.AST) -> dict[str, int]:
    """The variables that are set or changed within `node`, each with the first such line."""
    found: dict[str, int] = {}
    for part in ast.walk(node):
        stored = isinstance(getattr(part, "ctx", None), ast.Store)
        if (stored or getattr(part, "attr", "") in GROWING) and hasattr(part, "lineno"):
            name = getattr(getattr(part, "value", part), "id", None)
            found = {name: part.lineno} | found if name else found
    return found


def carried_values(site: Site) -> Iterator[Edit]:
    """A variable starts each round of a loop as it was before the loop."""
    loop = site.node
    if isinstance(loop, ast.For | ast.While):
        for name, line in _assigned(ast.Module(loop.body, [])).items():
            fresh = changed(loop, body=[build(f"{name} = _copy(_start)"), *loop.body])
            both = ast.If(ast.Constant(True), [build(f"_start = _copy({name})"), fresh], [])
            yield site.put(both, f"what {name} still holds from the round before", line=line)


def left_overs(site: Site) -> Iterator[Edit]:
    """A variable that is used after its loop gets the value of the round that the loop chose."""
    body = site.node.body if isinstance(site.node, ast.FunctionDef) else []
    for k, loop in enumerate(body):
        if not isinstance(loop, ast.For):
            continue
        after = [n for later in body[k + 1 :] for n in ast.walk(later) if hasattr(n, "lineno")]
        used = {n.id: n.lineno for n in reversed(after) if isinstance(n, ast.Name)}
        choices = [(j, step) for j, step in enumerate(loop.body) if isinstance(step, ast.If)]
        for (j, choice), name in itertools.product(choices, _assigned(loop)):
            if name in used:
                noting = changed(choice, body=[*choice.body, build(f"_kept = {name}")])
                new = [replaced(loop, ("body", j), noting), build(f"{name} = _kept")]
                hint = f"which round of the loop {name} is left from"
                yield site.put([*body[:k], *new, *body[k + 1 :]], hint, "body", line=used[name])


def late_values(site: Site) -> Iterator[Edit]:
    """A lambda keeps the values that its variables have when it is made."""
    node = site.node
    if isinstance(node, ast.Lambda):
        used = {part.id for part in ast.walk(node.body) if isinstance(part, ast.Name)}
        names = sorted(used & set(site.scope.kinds) - {arg.arg for arg in node.args.args})
        listed = ", ".join(names)
        hint = "when a lambda looks up its variables"
        yield from site.wrap(hint, *[f"(lambda {listed}: _0)({listed})"] * bool(names))


def false_friends(site: Site) -> Iterator[Edit]:
    node, scope = site.node, site.scope
    if is_test(site) and isinstance(node, ast.Name | ast.Call | ast.Subscript):
        yield from site.wrap("which values count as false", "_0 is not None")
    match node:
        case ast.Assign([ast.Subscript() as entry]) | ast.AugAssign(ast.Subscript() as entry):
            for position in [part for part in ast.walk(entry.slice) if isinstance(part, ast.Call)]:
                guarded = ast.If(build("_0 != -1", position), [node], [])
                yield site.put(guarded, "what happens when something is not found")
        case ast.Call(_, [a, b]) if called(node) == "isclose":
            yield site.put(build("_0 == _1", a, b), "how close two numbers must be to be equal")
        case ast.Call(ast.Name("max" | "min"), [table], []) if scope.kind(table) == "dict":
            by_value = build("_0(sorted(_1), key=_1.get)", node.func, table)
            yield site.put(by_value, "whether keys or values are compared")
        case ast.UnaryOp(ast.Invert(), rows) if scope.kind(rows) == "array":
            for name in [name for name in scope.names("array") if name in scope.parameters]:
                others = build(f"~_np.isin(_np.arange(len({name})), _0)", rows)
                yield site.put(others, "the difference between a mask and a list of positions")
        case ast.Constant(1) if scope.numpy and isinstance(site.parent, ast.BinOp | ast.AugAssign):
            sizes = [*scope.names("number"), *(f"len({name})" for name in scope.names("array"))]
            hint = "the difference between a number and a matrix"
            yield from site.wrap(hint, *(f"_np.eye({size})" for size in sizes))
        case ast.Subscript(_, ast.Tuple([ast.Slice(None, None, None), columns])):
            rows = build("_np.arange(len(_0))", columns)
            yield site.put(rows, "which entries the index picks", "slice", "elts", 0)
