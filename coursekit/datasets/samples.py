"""Which sheet of a workbook, and which rows of a table, hold the samples."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from coursekit.datasets.cells import Column
from coursekit.datasets.grid import Grid, fold
from coursekit.datasets.packed import columns_of
from coursekit.datasets.totals import summary_rows

LISTED = 12  # of many names or lines, a message shows this many


def listed(items: Sequence[Any]) -> str:
    """Some names or lines, for a message."""
    more = f" and {len(items) - LISTED} more" if len(items) > LISTED else ""
    return ", ".join(map(repr, items[:LISTED])) + more


def choose_sheet(sheets: dict[str, Grid], target: str, notes: list[str]) -> Grid:
    """Of the sheets that name the target, the first that has samples, and not words about them."""

    def merit(title: str) -> tuple[bool, bool]:
        grid = sheets[title]
        labels = [row[j] for j in grid.find(target)[:1] for row in grid.rows if row[j].strip()]
        describes = any(_lists_columns(grid, other) for other in sheets.values() if other != grid)
        return not describes, len(set(labels)) < len(labels)  # a class has several samples

    merits = {title: merit(title) for title in sheets}
    chosen, *rivals = (title for title in sheets if merits[title] == max(merits.values()))
    if rivals:
        notes.append(
            f"Read the sheet {chosen!r}, but {target!r} is also in {listed(rivals)}. "
            "Say which you mean with sheet=."
        )
    return sheets[chosen]


def _lists_columns(grid: Grid, other: Grid) -> bool:
    """Whether most of the other table's column names stand one below another in this one."""
    names = {fold(name) for name in other.header} - {""}
    rows = [*grid.preamble, grid.header, *grid.rows[: 2 * len(names)]]
    places = Counter(j for row in rows for j, cell in enumerate(row) if fold(cell) in names)
    return max(places.values(), default=0) > max(1, len(names) / 2)


def sample_columns(
    grid: Grid,
    names: list[str],
    label: int,
    gaps: Sequence[Collection[str]],
    more_gaps: Collection[str],
    notes: list[str],
) -> list[Column]:
    """The columns, without repeats of the header, totals, unlabelled rows and footnotes.

    `gaps` holds each column's marks for a gap.
    """
    rows = without_headers(grid, label)
    lines = list(rows)
    columns = as_columns(grid, rows, names, gaps, more_gaps)
    labels = dict(zip(lines, columns[label].cells, strict=True))

    def leave_out(found: list[int], reason: str) -> None:
        if found:
            notes.append(f"Left out line{'s' * (len(found) > 1)} {listed(found)}: {reason}.")
        for line in found:
            del rows[line]

    if totals := [lines[i] for i in summary_rows(columns, columns[label])]:
        heading = next(cell.strip() for cell in rows[totals[0]] if cell.strip())
        leave_out(totals, f"{heading!r} starts a total or a mean of other rows, not a sample")
    unlabelled = [line for line in rows if labels[line] is None]
    leave_out(unlabelled, f"no label in column {names[label]!r}")
    # Units, or a heading that is merged over two rows, would become a class with one sample.
    counts = Counter(labels.values())
    for line in lines[:1]:
        lone = line in rows and counts[labels[line]] == 1
        if lone and (rows[line][label] == grid.header[label] or _starts_with_units(columns)):
            leave_out([line], "it looks like a second row of the header")
    # A note below the table looks like a label of its own, with nothing beside it.
    for line in reversed(list(rows)) if label == 0 and len(names) > 1 else ():
        if counts[labels[line]] > 1 or "".join(rows[line][1:]).strip():
            break
        leave_out([line], f"{labels[line]!r} looks like a note, not a sample")
    return columns if len(rows) == len(lines) else as_columns(grid, rows, names, gaps, more_gaps)


def as_columns(
    grid: Grid,
    rows: dict[int, list[str]],
    names: list[str],
    gaps: Sequence[Collection[str]],
    more_gaps: Collection[str],
) -> list[Column]:
    """The columns of some of the grid's rows, which are given by line."""
    lines, cells = list(rows), columns_of(list(rows.values()), gaps, packed=not grid.is_workbook)
    return [Column(name, cells[j], lines, more_gaps) for j, name in enumerate(names)]


def without_headers(grid: Grid, label: int) -> dict[int, list[str]]:
    """The rows by line, without repeats of the header. A repeat that differs is refused."""
    header, names = [cell.strip() for cell in grid.header], sorted(map(fold, grid.header))
    worded = any(
        map(str.isalpha, "".join(names))
    )  # under the names 0, 1, 2, a sample may be 1, 0, 2
    rows, labels = {}, {row[label] for row in grid.rows}
    headings = {cell for cell in labels if fold(cell) in names}
    for line, row in zip(grid.lines, grid.rows, strict=True):
        if row[label] in headings:
            if [cell.strip() for cell in row] == header:
                continue
            if worded and sorted(map(fold, row)) == names:
                raise ValueError(
                    f"Line {line} repeats the header in another order or spelling: {listed(row)}. "
                    f"Put the columns below it in the order {listed(header)}, and delete that line."
                )
        rows[line] = row
    return rows


def _starts_with_units(columns: list[Column]) -> bool:
    """Whether the first row has no digit at all, and has a word on top of a column of numbers."""
    if any(sign.isdecimal() for column in columns for sign in column.first):
        return False
    return any(c.words == [c.first] and len(c.candidates) > 2 for c in columns)
