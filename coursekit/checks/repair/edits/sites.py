"""The places in a program that can be edited, and what is known about each."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from coursekit.checks.repair.program import Trees, Watch
from coursekit.checks.repair.trees import Path, build, children, is_part, replaced

NUMERIC = ("number", "array", "unknown")
COLLECTIONS = ("list", "tuple", "str", "array", "unknown")


class Edit(NamedTuple):
    """A new node for one place, and what to tell the student in place of showing it."""

    path: Path
    new: Any
    lines: tuple[tuple[int, int], ...]  # each a definition and its line; none if that is in doubt
    hint: str
    partly: bool = False  # whether it is known to leave another fault
    certain: bool = False  # whether its line could not run at all

    def apply(self, trees: Trees) -> Trees:
        return replaced(trees, self.path, self.new)


def kind_of(value: Any) -> str:
    """The sort of a value, as far as it decides which edits can make sense."""
    if isinstance(value, np.ndarray) and value.ndim:
        return "array"
    if isinstance(value, bool | np.bool_):
        return "bool"
    if isinstance(value, int | float | np.number | np.ndarray):
        return "number"
    kinds = (list, tuple, str, dict, set, range, type(None))
    return next((kind.__name__ for kind in kinds if isinstance(value, kind)), "other")


@dataclass
class Scope:
    """The variables of one definition, each with the kind of value that it was seen to hold."""

    parameters: list[str]
    kinds: dict[str, str]
    watch: Watch
    numpy: bool  # whether any array was seen
    undefined: set[str] = field(default_factory=set)

    def kind(self, node: ast.AST) -> str:
        return kind_of(self.watch.values[id(node)]) if id(node) in self.watch.values else "unknown"

    def names(self, *kinds: str) -> list[str]:
        return [name for name, kind in self.kinds.items() if not kinds or kind in kinds]


@dataclass
class Site:
    node: Any
    path: Path
    parent: Any
    line: int
    scope: Scope
    in_loop: bool

    @property
    def kind(self) -> str:
        return self.scope.kind(self.node)

    @property
    def value(self) -> Any:
        return self.scope.watch.values.get(id(self.node))

    @property
    def reached(self) -> bool:
        return id(self.node) in self.scope.watch.reached

    def put(self, new: Any, hint: str, *below: str | int, line: int = 0) -> Edit:
        """The edit that puts `new` in place of this node, or of something below it."""
        definition: Any = self.path[0]
        return Edit((*self.path, *below), new, ((definition, line or self.line),), hint)

    def wrap(self, hint: str, *templates: str) -> Iterator[Edit]:
        """An edit for each template, in which _0 stands for this node."""
        return (self.put(build(template, self.node), hint) for template in templates)


def sites(trees: Trees, watch: Watch) -> list[Site]:
    """Every node of the program, except those that only print or raise."""
    found: list[Site] = []

    def visit(site: Site) -> None:
        found.append(site)
        in_loop = site.in_loop or isinstance(site.node, ast.For | ast.While)
        for step, child in children(site.node):
            if is_part(child) and not isinstance(child, ast.JoinedStr | ast.Raise | ast.pattern):
                line = getattr(child, "lineno", site.line)
                visit(Site(child, site.path + step, site.node, line, site.scope, in_loop))

    numpy = any(isinstance(value, np.ndarray) for value in watch.values.values())
    for k, tree in enumerate(trees):
        visit(Site(tree, (k,), None, tree.lineno, _scope(tree, watch, numpy), False))
    return found


def cannot_run(site: Site) -> bool:
    """Whether a name was never set, a list is called, or a function is indexed."""
    scope = site.scope
    match site.node:
        case ast.Name(name):
            return site.reached and name in scope.undefined and name not in scope.kinds
        case ast.Call(function):
            return scope.kind(function) in COLLECTIONS
        case ast.Subscript(value):
            return callable(scope.watch.values.get(id(value)))
    return False


def _scope(tree: Any, watch: Watch, numpy: bool) -> Scope:
    scope = Scope(
        [a.arg for a in tree.args.args] if hasattr(tree, "args") else [], {}, watch, numpy
    )
    nodes, failed = list(ast.walk(tree)), watch.reached - watch.values.keys()
    for node in nodes:
        if isinstance(node, ast.arg):
            scope.kinds[node.arg] = "unknown"
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            scope.kinds[node.id] = "unknown"
    for node in nodes:
        if isinstance(node, ast.Name) and scope.kinds.get(node.id) == "unknown":
            scope.kinds[node.id] = scope.kind(node)
        if isinstance(node, ast.Name) and id(node) in failed:
            scope.undefined.add(node.id)
    return scope
