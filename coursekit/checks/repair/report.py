"""Say where the edits were made, and of what kind they were, without giving them away."""

from collections.abc import Sequence

from coursekit.checks.repair.edits.sites import Edit
from coursekit.checks.repair.floats import CURE, ROUNDING
from coursekit.checks.repair.source import Definition

Repair = tuple[str, ...]  # the lines of a message

HOW_MANY = dict(enumerate(["One change", "Two changes", "Three changes"], start=1))
BAD_CURE = (
    "The guard in {} hides an overflow or a division by 0, but changes the result. Look for a form "
    "of the formula that needs no limit and no small number."
)
ONLY_ROUNDING = "Allow for a tiny error in {}, or avoid a division or a root before it."


def report(edits: Sequence[Edit], definitions: Sequence[Definition]) -> Repair:
    """A sentence, and under it the student's own line, for each place."""

    def numbers(lines: Sequence[tuple[int, int]]) -> str:
        return _listed([f"{line}{_within(definitions, k)}" for k, line in lines])

    def where(lines: Sequence[tuple[int, int]]) -> str:
        return f"line{'s' * (len(lines) > 1)} {numbers(lines)}"

    def quoted(lines: Sequence[tuple[int, int]]) -> list[str]:
        return ["    " + definitions[k].lines[line - 1].strip() for k, line in lines]

    first, lines = edits[0], sorted({line for edit in edits for line in edit.lines})
    how_many = HOW_MANY.get(len(edits), "Several changes")
    if first.hint == ROUNDING:
        return ONLY_ROUNDING.format(where(lines)), *quoted(lines)
    if first.hint == CURE:
        return BAD_CURE.format(where(lines)), *quoted(lines)
    if first.partly:
        most = f"One change in {where(lines)} would mend most cases, though not all"
        return most + _look_at([first]), *quoted(lines)
    if all(edit.lines == first.lines and "{}" not in edit.hint for edit in edits):
        opening = f"{how_many} in {where(lines)} would mend it"
        return opening + _look_at(edits), *quoted(lines)
    message = [f"{how_many} would mend it."]
    for edit in sorted(edits, key=lambda edit: (not edit.lines, edit.lines)):
        if not edit.lines:
            message.append("The other change could be made in more than one line.")
        elif "{}" in edit.hint:
            message.append(edit.hint.format(numbers(edit.lines)))
        else:
            message.append(f"In {where(edit.lines)}, look at {edit.hint}.")
        message += quoted(edit.lines)
    return tuple(message[1:] if len(edits) == 1 else message)


def _look_at(edits: Sequence[Edit]) -> str:
    return f": look at {', and at '.join(dict.fromkeys(edit.hint for edit in edits))}."


def _within(definitions: Sequence[Definition], k: int) -> str:
    """A helper may stand in another cell, where a bare line number would mislead."""
    return f" (in {getattr(definitions[k].tree, 'name', 'a helper')})" if k else ""


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
