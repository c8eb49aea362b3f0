"""What the marks table, the grades and the gradebooks have in common."""

import re
from collections.abc import Collection
from pathlib import Path

from coursekit.classroom.errors import UserError
from coursekit.datasets.grid import Grid, fold, read_grid


def read_table(path: Path, expect: Collection[str]) -> Grid:
    try:
        return read_grid(path, expect=expect)
    except ValueError as error:
        raise UserError(str(error)) from None


def column(grid: Grid, name: str, path: Path, advice: str) -> int:
    """The one column that has this name."""
    found = grid.find(name)
    if len(found) != 1:
        count = f"{len(found)} columns" if found else "no column"
        names = ", ".join(filter(None, map(str.strip, grid.header)))
        raise UserError(f"{path} has {count} called '{name}' among: {names}. {advice}")
    return found[0]


def as_text(text: str) -> str:
    """A student's text, such that no spreadsheet will take it for a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def number(points: float | None) -> str:
    """Points without a needless ``.0``, or the dust of adding tenths. None is an empty cell."""
    return "" if points is None else f"{round(points, 6) + 0:.12g}"


def parse_number(text: str) -> float | None:
    """A number as people type points, with a decimal point or comma; None if it is none."""
    text = fold(text).removeprefix("'").replace("−", "-").replace(",", ".")
    return float(text) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d\d?)?", text) else None
