"""Every small edit of a program, in rounds: the likeliest slips come first."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from coursekit.checks.repair.edits import calls, expressions, statements, terms
from coursekit.checks.repair.edits.sites import Edit, Site

SLIPS = (
    calls.options,
    expressions.operators,
    expressions.constants,
    calls.functions,
    calls.kinds_of_brackets,
    expressions.positions,
    expressions.brackets,
    calls.shapes,
    expressions.removals,
    statements.reshapes,
    expressions.names,
    statements.moves,
)
OMISSIONS = (calls.comparisons, calls.missing_calls, terms.other_values)
# Together with another edit, a new term or factor mostly makes up for a fault in another line.
ONLY_ALONE = (terms.small_terms, terms.own_terms)
FOR_CRASHES = (expressions.names, calls.kinds_of_brackets)
NEW_LINES = (statements.endings,)


def edits(sites: Sequence[Site], makers: Sequence[Any]) -> Iterator[Edit]:
    """What each of `makers` can do at each site. Code that never ran cannot be at fault."""
    live = [site for site in sites if site.reached or not _has_own_value(site)]
    # Nor can a number or a call that an earlier edit has brought in.
    brought = ast.Constant | ast.Call
    live = [s for s in live if hasattr(s.node, "lineno") or not isinstance(s.node, brought)]
    return (edit for maker in makers for site in live for edit in maker(site))


def _has_own_value(site: Site) -> bool:
    stored = isinstance(getattr(site.node, "ctx", None), ast.Store)
    return isinstance(site.node, ast.expr) and not stored and not isinstance(site.node, ast.Slice)
