"""A user's own table, from a file to a `Dataset`."""

import difflib
import re
import unicodedata
import warnings
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coursekit.arrays import Labels
from coursekit.datasets.cells import GAPS, GAPS_AMONG_NUMBERS, MARKS, Column, read_columns
from coursekit.datasets.dataset import Dataset
from coursekit.datasets.doubts import serial_number, too_many_classes, two_spellings
from coursekit.datasets.grid import Grid, fold, read_grid
from coursekit.datasets.workbook import StoredNumber
from coursekit.validation import check_choice

SUMMARY_ROWS = ("total", "totals", "grand total", "sum", "mean", "average")
LISTED = 12  # of many names or lines, a message shows this many


def load_table(
    path: str | Path,
    target: str,
    *,
    drop: Collection[str] = (),
    categories: Collection[str] = (),
    groups: str | None = None,
    missing: Collection[Any] | None = None,
    decimal: str | None = None,
    separator: str | None = None,
    sheet: str | None = None,
) -> Dataset:
    """Read a CSV, TSV or .xlsx file. Column `target` becomes y, and the others a DataFrame X.

    The separator, the header below any title, and the decimal mark are found from the file; where
    it could mean two things, a ValueError names the line. A column of X holds floats or strings,
    with NaN for a gap. Rows with no label are left out, with a warning. Columns are named without
    regard to case or spacing.

    `drop`
        Columns to leave out, such as an identifier.
    `categories`
        Columns to keep as strings although they look like numbers.
    `groups`
        A column that says which rows belong together, such as the patient. It is not put in X.
    `missing`
        What marks a gap, besides an empty cell. It replaces the usual marks: NA, ?, #N/A and so on.
    `decimal`, `separator`, `sheet`
        Say what the file would otherwise have to show.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = Path(folder, "fruit.csv")
    ...     _ = file.write_text("Fruit;Mass\\napple;0,2\\nmelon;1,5\\n", encoding="utf-8")
    ...     data = load_table(file, target="fruit")
    >>> data.y.tolist(), data.X["Mass"].tolist()
    (['apple', 'melon'], [0.2, 1.5])
    """
    if not isinstance(path, str | Path):
        raise ValueError(f"path is a {type(path).__name__}, but the name of a file is needed.")
    if not isinstance(target, str) or not target.strip():
        raise ValueError(f"target={target!r} was given, but the name of a column is needed.")
    check_choice(decimal, "decimal", (None, *MARKS))
    file = Path(path).name
    grid = read_grid(path, expect=[target], separator=separator, sheet=sheet)
    label = _find(grid, target, "target", file)
    group = None if groups is None else _find(grid, groups, "groups", file)
    unused = {label, group, *(_find(grid, name, "drop", file) for name in _as_list(drop))}
    as_text = {_find(grid, name, "categories", file) for name in _as_list(categories)}

    gaps = GAPS if missing is None else {str(mark).strip() for mark in _as_list(missing)}
    notes: list[str] = []
    grid = _samples_only(grid, label, gaps, notes, file)
    more_gaps = GAPS_AMONG_NUMBERS if missing is None else ()
    columns = [
        Column(name, [_clean(row[j], gaps) for row in grid.rows], grid.lines, more_gaps)
        for j, name in enumerate(_names(grid.header))
    ]
    features = [j for j in range(len(columns)) if j not in unused]
    features = [j for j in features if _is_feature(columns[j], grid.header[j], j, notes)]
    if not features:
        raise ValueError(f"{file} has no column to learn from, besides the target {target!r}.")
    free = [j for j in features if j not in as_text]
    read = read_columns([columns[j] for j in free], grid.separator, decimal, notes)
    numbers = dict(zip(free, read, strict=True))
    X = pd.DataFrame({columns[j].name: numbers.get(j) or _strings(columns[j]) for j in features})
    y = _labels(columns[label], label in as_text)
    notes += too_many_classes(columns[label]) + two_spellings(columns[label])
    for j in features:
        values = numbers.get(j)
        notes += serial_number(columns[j].name, values) if values else two_spellings(columns[j])
    membership = None if group is None else _groups(columns[group])
    for note in notes:
        warnings.warn(f"{file}: {note}", stacklevel=2)
    description = f"{file}, labelled by its column {columns[label].name!r}."
    return Dataset(X, y, list(X.columns), membership, description)


def _as_list(option: Any) -> list[Any]:
    several = isinstance(option, Collection) and not isinstance(option, str)
    return list(option) if several else [] if option is None else [option]


def _listed(items: list[Any]) -> str:
    more = f" and {len(items) - LISTED} more" if len(items) > LISTED else ""
    return ", ".join(map(repr, items[:LISTED])) + more


def _find(grid: Grid, name: Any, option: str, file: str) -> int:
    names = _names(grid.header)
    found = grid.find(str(name)) or replace(grid, header=names).find(str(name))
    if len(found) > 1:
        raise ValueError(
            f"{option} names {name!r}, but {file} has {len(found)} such columns. Rename one."
        )
    if found:
        return found[0]
    by_fold = {fold(known): known for known in names}
    if close := difflib.get_close_matches(fold(str(name)), by_fold, n=1):
        advice = f"Did you mean {by_fold[close[0]]!r}?"
    elif len(names) == 1:
        advice = "If something other than a comma, semicolon or tab divides them, pass separator=."
    else:
        advice = "If those are values, add a row of column names above them."
    raise ValueError(
        f"{option} names {name!r}, but the columns of {file} are {_listed(names)}. {advice}"
    )


def _names(header: list[str]) -> list[str]:
    """A different, tidy name for every column."""
    names: list[str] = []
    for j, cell in enumerate(header):
        name = " ".join(unicodedata.normalize("NFC", cell).split()) or f"column {j + 1}"
        names.append(f"{name} (column {j + 1})" if name in names else name)
    return names


def _clean(cell: str, gaps: Collection[str]) -> str | None:
    if not isinstance(cell, StoredNumber):
        cell = unicodedata.normalize("NFC", cell.strip())
        cell = cell.replace("\r\n", "\n").replace("\u00a0", " ")
    return None if not cell or cell in gaps else cell


def _samples_only(
    grid: Grid, label: int, gaps: Collection[str], notes: list[str], file: str
) -> Grid:
    """The grid without repeats of its header, footnotes, a closing total and unlabelled rows."""
    rows = {n: row for n, row in zip(grid.lines, grid.rows, strict=True) if row != grid.header}

    def leave_out(lines: list[int], reason: str) -> None:
        if lines:
            notes.append(f"Left out line{'s' * (len(lines) > 1)} {_listed(lines)}: {reason}.")
        for line in lines:
            del rows[line]

    leave_out(
        [line for line, row in rows.items() if _clean(row[label], gaps) is None],
        f"no label in column {grid.header[label].strip()!r}",
    )
    # A heading that is merged over two rows would become a class with one sample.
    if [line for line, row in rows.items() if row[label] == grid.header[label]] == grid.lines[:1]:
        leave_out(grid.lines[:1], "it looks like a second row of the header")
    # A note below the table looks like a label of its own, with nothing beside it.
    while rows:
        *above, last = rows
        first, *others = rows[last]
        is_note = label == 0 and others and not "".join(others).strip()
        is_summary = fold(first).rstrip(":") in SUMMARY_ROWS
        if not (is_note or is_summary) or any(rows[line][0] == first for line in above):
            break
        leave_out([last], f"{first.strip()!r} looks like a note or a total, not a sample")
    if not rows:
        raise ValueError(f"{file} has no row with a label below its header. Samples are needed.")
    return replace(grid, rows=list(rows.values()), lines=list(rows))


def _is_feature(column: Column, heading: str, position: int, notes: list[str]) -> bool:
    if not any(column.cells):
        if heading.strip():
            notes.append(f"Left out column {column.name!r}: it has no values.")
        return False
    # pandas and R write row numbers under no name. In a sorted file they would give away the class.
    unnamed = position == 0 and heading.strip() in ("", "Unnamed: 0")
    if unnamed and len(set(column.cells)) == len(column.cells):
        notes.append("Left out the first column: it has no name, and only tells the rows apart.")
        return False
    return True


def _strings(column: Column) -> pd.Series:
    return pd.Series([np.nan if cell is None else str(cell) for cell in column.cells], dtype=object)


def _labels(column: Column, as_text: bool) -> Labels:
    """Whole numbers as integers, other numbers as floats, and anything else as strings."""
    labels = [str(cell) for cell in column.cells]
    plain = all(re.fullmatch(r"-?[0-9]{1,15}([.,][0-9]+)?", label) for label in set(labels))
    if as_text or not (plain and column.marks):
        return np.array(labels)
    values = np.array([float(label.replace(",", ".")) for label in labels])
    return values if np.any(values % 1) else values.astype(int)


def _groups(column: Column) -> Labels:
    if None in column.cells:
        raise ValueError(
            f"Line {column.lines[column.cells.index(None)]} has nothing in column "
            f"{column.name!r}, but groups needs a value in every row. Fill it in."
        )
    return np.array([str(cell) for cell in column.cells])
