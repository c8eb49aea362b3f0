"""Every small edit of a program, in rounds: the likeliest slips come first."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from coursekit.checks.repair.edits import calls, expressions, statements, terms, traps
from coursekit.checks.repair.edits.sites import Edit, Site
from coursekit.checks.repair.trees import Path, at

SLIPS = (
    calls.options,
    expressions.operators,
    expressions.constants,
    calls.functions,
    calls.kinds_of_brackets,
    expressions.positions,
    expressions.brackets,
    expressions.brackets_of_calls,
    calls.shapes,
    expressions.removals,
    statements.reshapes,
    expressions.names,
    statements.moves,
    terms.small_terms,
)
WITHIN_A_FORMULA = (*SLIPS[: SLIPS.index(statements.reshapes)], terms.small_terms)
TRAPS = (traps.carried_values, traps.left_overs, traps.late_values, traps.false_friends)
OMISSIONS = (calls.comparisons, calls.missing_calls, terms.other_values, statements.endings)
ADDITIONS = (terms.like_conditions, statements.missing_steps, terms.conditions)
MAX_LINES_SHOWN = 3  # to point at more is to point at none


def edits(sites: Sequence[Site], makers: Sequence[Any]) -> Iterator[Edit]:
    """What each of `makers` can do at each site. Code that never ran cannot be at fault."""
    live = [site for site in sites if site.reached or not _has_own_value(site)]
    # Nor can a number that an earlier edit has brought in.
    live = [s for s in live if hasattr(s.node, "lineno") or not isinstance(s.node, ast.Constant)]
    return (edit for maker in makers for site in live for edit in maker(site))


def _has_own_value(site: Site) -> bool:
    stored = isinstance(getattr(site.node, "ctx", None), ast.Store)
    return isinstance(site.node, ast.expr) and not stored and not isinstance(site.node, ast.Slice)


def repeated(sites: Sequence[Site], trees: Any) -> Iterator[Edit]:
    """The same slip, mended in each place where it was made."""
    makers = (*SLIPS[:4], expressions.names)
    groups: dict[Any, dict[Path, Edit]] = defaultdict(dict)
    for site in sites:
        for edit in (edit for maker in makers for edit in maker(site)):
            path, new = edit.changes[0]
            if path != site.path:
                key = edit.hint, _text(at(trees, path)), _text(new)
                groups[key][path] = groups[*key, edit.lines][path] = edit
    for group in groups.values():
        if len(group) > 1:
            found = list(group.values())
            lines = tuple(dict.fromkeys(edit.lines[0] for edit in found))
            if len(lines) <= MAX_LINES_SHOWN:
                yield Edit(tuple(edit.changes[0] for edit in found), lines, found[0].hint)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return ast.dump(value) if isinstance(value, ast.AST) else repr(value)
