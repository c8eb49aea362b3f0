"""Edits that add a term or a factor, or put a plain value in the place of a small expression."""

import ast
from collections.abc import Iterator

from coursekit.checks.repair.edits.calls import is_operand
from coursekit.checks.repair.edits.sites import COLLECTIONS, NUMERIC, Edit, Site
from coursekit.checks.repair.trees import called, size

TERM, FACTOR = "whether a term is missing", "whether a factor is missing"


def _is_number(site: Site) -> bool:
    fixed = isinstance(site.parent, ast.keyword) or isinstance(site.node, ast.Constant)
    return is_operand(site) and site.kind in NUMERIC and not fixed


def small_terms(site: Site) -> Iterator[Edit]:
    if _is_number(site):
        yield from site.wrap(FACTOR, "_0 * 2", "_0 / 2")
        yield from site.wrap(TERM, "_0 + 1", "_0 - 1")


def own_terms(site: Site) -> Iterator[Edit]:
    """A variable, or a number of entries, joins in."""
    if _is_number(site):
        scope = site.scope
        for name in scope.names(*NUMERIC):
            yield from site.wrap(FACTOR, f"_0 * {name}", f"_0 / {name}")
            yield from site.wrap(TERM, f"_0 + {name}", f"_0 - {name}")
        for name in [name for name in scope.names(*COLLECTIONS) if name in scope.parameters][:2]:
            yield from site.wrap(FACTOR, f"_0 / len({name})", f"_0 * len({name})")


def other_values(site: Site) -> Iterator[Edit]:
    """A variable or a plain value takes the place of a small expression."""
    node, scope = site.node, site.scope
    if not is_operand(site) or size(node) > 6:
        return
    hint = "the value that is used"
    lengths = [f"len({name})" for name in scope.names(*COLLECTIONS) if name in scope.parameters]
    if site.path[-1] == "iter":
        yield from site.wrap("what the loop runs over", *(f"range({n})" for n in lengths))
    if called(site.parent) == "range" or isinstance(site.parent, ast.Tuple):
        lengths += [f"{name}.shape[1]" for name in scope.names("array") if name in scope.parameters]
    if isinstance(site.parent, ast.Return):
        yield from site.wrap("what is returned", "0", "True", "False", "[]", *lengths)
    elif site.kind in ("number", "unknown"):
        yield from site.wrap(hint, *["0", "1"] * (not isinstance(node, ast.Constant)), *lengths)
    if not isinstance(node, ast.Name):
        alike = () if isinstance(site.parent, ast.Return) else (site.kind, "unknown")
        yield from site.wrap(hint, *scope.names(*alike))
