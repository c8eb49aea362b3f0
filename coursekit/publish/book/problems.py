"""Replace the outputs of ``explore.show_problems`` by forms that can be answered in the page."""

from typing import Any

from coursekit.problems.catalogue import other_ways
from coursekit.publish.book.browser.problems import shown
from coursekit.publish.book.markup import macros, raw_cell


def answerable(cell: Any) -> list[Any]:
    """The cells to show for this one: a form for each of its problems, or else itself."""
    return [raw_cell(_forms(name, seed)) for name, seed in problems_in(cell)] or [cell]


def problems_in(cell: Any) -> list[tuple[str, str]]:
    """The id and the seed of each problem in a cell's outputs."""
    marks = [output.get("metadata", {}).get("coursekit", {}) for output in cell.get("outputs", [])]
    return [(mark["problem"], mark["seed"]) for mark in marks if mark.get("role") == "statement"]


def form(name: str, seed: str, ways: dict[str, str] | None = None, *, hidden: bool = False) -> str:
    return macros("problem.html").problem(name, shown(name, seed), ways, hidden)


def _forms(name: str, seed: str) -> str:
    """A derivation has a form for each way, of which one is seen. So a change needs no Python."""
    ways = other_ways(name)
    return "".join(form(each, seed, ways, hidden=each != name) for each in ways.values() or [name])
