"""A user's own table, from a file to a `Dataset`."""

import re
import warnings
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coursekit.core.arrays import Labels
from coursekit.core.validation import check_choice
from coursekit.datasets.cells import MARKS, Column, gap_marks, with_gaps
from coursekit.datasets.dataset import Dataset
from coursekit.datasets.doubts import (
    lone_number,
    na_among_codes,
    other_code_page,
    serial_number,
    too_many_classes,
    two_spellings,
)
from coursekit.datasets.grid import read_grid, without_collections
from coursekit.datasets.header import Header, as_list
from coursekit.datasets.new_rows import read_like
from coursekit.datasets.packed import END
from coursekit.datasets.quantities import read_columns
from coursekit.datasets.reading import Reading
from coursekit.datasets.samples import choose_sheet, sample_columns


@without_collections()
def load_table(
    path: str | Path,
    target: str | None = None,
    *,
    like: Dataset | None = None,
    drop: Collection[str] = (),
    categories: Collection[str] = (),
    numbers: Collection[str] = (),
    groups: str | None = None,
    missing: Collection[Any] | None = None,
    keep_na: Collection[str] = (),
    decimal: str | None = None,
    separator: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Read a CSV, TSV or .xlsx file. Column `target` becomes y, and the others a DataFrame X.

    The separator, the header below any title, and the decimal mark are found from the file; where
    it could mean two things, a ValueError names the line. A column of X holds floats or strings,
    with NaN for a gap. Totals and rows with no label are left out, with a warning. Columns are
    named without regard to case or spacing.

    `like`
        The data that a model was trained on. The file then holds new rows for that model. X gets
        the same columns, read in the same way, and every row is kept. If the file has no labels,
        y is None. ``as_written`` holds all the file's columns, to put predictions beside.
    `drop`
        Columns to leave out, such as an identifier.
    `categories`
        Columns to keep as strings although they look like numbers.
    `numbers`
        Columns to read as numbers although they could be categories, such as "CHF 10" or "007".
    `groups`
        A column that says which rows belong together, such as the patient. It is not put in X.
    `missing`
        More marks for a gap, besides an empty cell and the usual marks: NA, ?, #N/A and so on.
        A number is compared by value. With ``missing=[]``,
        only an empty cell is a gap.
    `keep_na`
        Columns in which NA is a value, such as North America.
    `decimal`, `separator`, `sheet`
        Say what the file would otherwise have to show.
    `encoding`
        The code page of a text file that is not UTF-8, such as "windows-1250".

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = Path(folder, "fruit.csv")
    ...     _ = file.write_text("Fruit;Mass\\napple;0,2\\nmelon;1,5\\n", encoding="utf-8")
    ...     data = load_table(file, target="fruit")
    ...     _ = file.write_text("Crate;Mass\\nA7;1,250\\n", encoding="utf-8")
    ...     new = load_table(file, like=data)
    >>> data.y.tolist(), data.X["Mass"].tolist()
    (['apple', 'melon'], [0.2, 1.5])
    >>> new.y, new.X.to_dict("list")
    (None, {'Mass': [1.25]})
    """
    if not isinstance(path, str | Path):
        raise ValueError(f"path is a {type(path).__name__}, but the name of a file is needed.")
    if target is not None and not (isinstance(target, str) and target.strip()):
        raise ValueError(f"target={target!r} was given, but the name of a column is needed.")
    check_choice(decimal, "decimal", (None, *MARKS))
    file = Path(path).name
    notes: list[str] = []
    missing = None if missing is None else tuple(as_list(missing))
    if like is not None:
        if as_list(drop) or as_list(categories) or as_list(numbers):
            raise ValueError(
                "like says which columns are read, and as what. Leave out drop, categories and "
                "numbers."
            )
        options: dict[str, Any] = {"missing": missing, "keep_na": keep_na, "decimal": decimal}
        options |= {"separator": separator, "sheet": sheet, "encoding": encoding}
        new = read_like(path, like, notes, target=target, groups=groups, **options)
        for note in notes:
            warnings.warn(f"{file}: {note}", stacklevel=3)
        return new
    if target is None:
        raise ValueError(
            "The name of a column is needed as target=. For new rows that have no labels, pass "
            "like= with the data that the model was trained on."
        )
    choose = partial(choose_sheet, target=target, notes=notes)
    grid = read_grid(
        path, expect=[target], separator=separator, sheet=sheet, encoding=encoding, choose=choose
    )
    for note in other_code_page(grid, file):  # at once, for it may be why a column is not found
        warnings.warn(f"{file}: {note}", stacklevel=3)
    known = Header(grid.header, file)
    label = known.find(target, "target")
    group = None if groups is None else known.find(groups, "groups")
    unused = {label, group, *known.find_all(drop, "drop")}
    as_text, as_numbers = (
        known.find_all(categories, "categories"),
        known.find_all(numbers, "numbers"),
    )
    for j in as_text & as_numbers:
        raise ValueError(f"Both categories and numbers name {known.names[j]!r}. Choose one.")

    with_na = known.find_all(keep_na, "keep_na")
    gaps, more_gaps = gap_marks(grid.rows, len(known.names), missing, with_na)
    na_is_declared = "NA" in (str(mark).strip() for mark in missing or ())
    columns = sample_columns(grid, known.names, label, gaps, more_gaps, notes)
    for j in range(len(columns)):
        if "NA" in gaps[j] and not na_is_declared and (j not in unused or j in (label, group)):
            notes += na_among_codes(grid, j, columns)
    if not columns[label].cells:
        raise ValueError(f"{file} has no row with a label below its header. Samples are needed.")
    columns = [
        replace(c, is_quantity=True) if j in as_numbers else c for j, c in enumerate(columns)
    ]
    features = [j for j in range(len(columns)) if j not in unused]
    features = [j for j in features if _is_feature(columns[j], grid.header[j], j, notes)]
    if not features:
        raise ValueError(f"{file} has no column to learn from, besides the target {target!r}.")
    free = [j for j in features if j not in as_text]
    read = read_columns([columns[j] for j in free], grid.separator, decimal, notes)
    numeric = {j: found for j, found in zip(free, read, strict=True) if found}
    floats = {j: with_gaps(columns[j], values, missing) for j, (values, _) in numeric.items()}
    X = pd.DataFrame(
        {columns[j].name: floats[j] if j in floats else columns[j].strings() for j in features}
    )
    y = _labels(columns[label], label in as_text)
    notes += (too_many_classes(columns[label]) or lone_number(columns[label])) + two_spellings(
        columns[label]
    )
    for j in features:
        column = columns[j]
        notes += serial_number(column.name, floats[j]) if j in floats else two_spellings(column)
    membership = None if group is None else _groups(columns[group])
    if group is not None:  # however many there are: a group that is cut in two leaks across folds
        notes += two_spellings(columns[group], most=np.inf)
    for note in notes:
        warnings.warn(f"{file}: {note}", stacklevel=3)
    description = f"{file}, labelled by its column {columns[label].name!r}."
    reading = Reading(
        target=known.names[label],
        names=tuple(known.names),
        groups=None if group is None else known.names[group],
        missing=missing,
        keep_na=tuple(known.names[j] for j in sorted(with_na)),
        separator=grid.separator,
        encoding=encoding,
        forms={known.names[j]: form for j, (_, form) in numeric.items()},
    )
    return Dataset(X, y, list(X.columns), membership, description, reading=reading)


def _is_feature(column: Column, heading: str, position: int, notes: list[str]) -> bool:
    if not column.text.strip(END):
        if heading.strip():
            notes.append(f"Left out column {column.name!r}: it has no values.")
        return False
    # pandas and R write row numbers under no name. In a sorted file they would give away the class.
    unnamed = position == 0 and heading.strip() in ("", "Unnamed: 0")
    if unnamed and len(set(column.cells)) == len(column.cells):
        notes.append("Left out the first column: it has no name, and only tells the rows apart.")
        return False
    return True


def _labels(column: Column, as_text: bool) -> Labels:
    """Whole numbers as integers, other numbers as floats, and anything else as strings."""
    labels = list(map(str, column.cells))
    plain = all(re.fullmatch(r"-?[0-9]{1,15}([.,][0-9]+)?", label) for label in set(labels))
    if as_text or not (plain and column.marks):
        return np.array(labels)
    values = np.array([float(label.replace(",", ".")) for label in labels])
    seen: dict[float, str] = {}
    for label, value in zip(labels, values, strict=True):
        # 1 and 1.0 are one class, but 1.1 and 1.10 may be two sections or versions.
        if value % 1 and not column.is_quantity and seen.setdefault(value, label) != label:
            raise ValueError(
                f"{column.place(label)}, which is the same number as {seen[value]!r}. Pass "
                f"categories=[{column.name!r}] if they are two classes, or "
                f"numbers=[{column.name!r}] if they are one."
            )
    return values if np.any(values % 1) else values.astype(int)


def _groups(column: Column) -> Labels:
    if None in column.cells:
        raise ValueError(
            f"Line {column.lines[column.cells.index(None)]} has nothing in column "
            f"{column.name!r}, but groups needs a value in every row. Fill it in."
        )
    return np.array([str(cell) for cell in column.cells])
