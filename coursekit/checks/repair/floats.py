"""Edits that lay a fault of floating point bare: a rounding error, or a bad cure for overflow."""

import ast
from collections.abc import Sequence
from typing import Any

import numpy as np

from coursekit.checks.repair.bench import Case, Outcome
from coursekit.checks.repair.edits.sites import Edit, Site
from coursekit.checks.repair.trees import at, build, called, changed, replaced
from coursekit.checks.values import numbers, parts, same

ROUNDING, CURE = "rounding", "cure"
LIMITS = {"clip", "minimum", "maximum", "min", "max", "nan_to_num"}
DECISIONS = {"floor", "ceil", "int", "trunc", "sign", "argmax", "argmin", "argsort", "astype"}


def roundings(sites: Sequence[Site]) -> list[Edit]:
    """Clear the rounding errors before each decision: in one edit for all, then in one for each."""
    return _together_and_alone(sites, _snapping, ROUNDING)


def cures(sites: Sequence[Site]) -> list[Edit]:
    """Edits that take out a limit or a tiny number: each alone, and then all together."""
    return _together_and_alone(sites, _unguarded, CURE)[::-1]


def _together_and_alone(sites: Sequence[Site], change: Any, hint: str) -> list[Edit]:
    places = [site for site in sites if change(site.node)]
    single = [site.put(change(site.node), hint) for site in places]
    trees = [site.node for site in sites if site.parent is None]
    for site in reversed(places):  # inner ones first, so that no path leads astray
        trees = replaced(trees, site.path, change(at(trees, site.path)) or site.node)
    lines = tuple(dict.fromkeys(edit.lines[0] for edit in single))
    return [Edit((), trees, lines, hint), *single] if single else []


def _snap(node: Any) -> Any:
    return build("_snap(_0)", node)


def _snapping(node: Any) -> Any:
    match node:
        case ast.Compare(left, _, others):
            return changed(node, left=_snap(left), comparators=list(map(_snap, others)))
        case ast.BinOp(left, ast.FloorDiv(), right):
            return build(
                "_snap(_0 / _1) // 1 if _snap(_0 / _1) // 1 != _2 else _2", left, right, node
            )
        case ast.Call(function, arguments) if called(node) in DECISIONS:
            owner = getattr(function, "value", None)
            function = changed(function, value=_snap(owner)) if owner else function
            return changed(node, func=function, args=list(map(_snap, arguments)))
    return None


def _unguarded(node: Any) -> Any:
    match node:
        case ast.BinOp(left, ast.Add(), right) if _is_extreme(left) != _is_extreme(right):
            return right if _is_extreme(left) else left
        case ast.Call(function, arguments) if called(node) in LIMITS:
            if any(map(_is_extreme, arguments)) or called(node) in ("clip", "nan_to_num"):
                is_method = called(node) == "clip" and len(arguments) < 3 and not node.keywords
                rest = (argument for argument in arguments if not _is_extreme(argument))
                return getattr(function, "value", None) if is_method else next(rest, None)
    return None


def _is_extreme(node: Any) -> bool:
    node = node.operand if isinstance(node, ast.UnaryOp) else node
    if isinstance(node, ast.Name | ast.Attribute):
        return getattr(node, "id", getattr(node, "attr", "")).lower() in ("eps", "epsilon", "tiny")
    value = node.value if isinstance(node, ast.Constant) else None
    return isinstance(value, int | float) and (0 < value < 1e-3 or value >= 30)


def bares_overflow(bare: Outcome, guarded: Outcome, case: Case) -> bool:
    """Whether, without the guard, a case passes or shows what the guard was hiding."""
    if bare.passed or bare.error:
        return bare.passed or isinstance(bare.error, ArithmeticError)
    if guarded.error or same(bare.result, guarded.result):
        return False
    pairs = [(numbers(got), numbers(wanted)) for got, wanted in parts(bare.result, case.expected)]
    return any(
        not np.isfinite(got).all() or ((got == 0) & (wanted != 0)).any()
        for got, wanted in pairs
        if got is not None and wanted is not None and got.shape == wanted.shape
    )
