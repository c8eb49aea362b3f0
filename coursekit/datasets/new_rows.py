"""New rows for a fitted model, read as its training table was. Nothing is decided afresh."""

import ast
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coursekit.core.validation import matches, unique_labels
from coursekit.datasets.cells import MARKS, Column, gap_marks, parse_number, with_gaps
from coursekit.datasets.dataset import Dataset
from coursekit.datasets.doubts import other_code_page
from coursekit.datasets.grid import Grid, fold, read_grid
from coursekit.datasets.header import Header, as_list
from coursekit.datasets.new_numbers import read_new_numbers
from coursekit.datasets.reading import Reading
from coursekit.datasets.samples import as_columns, listed, without_headers
from coursekit.datasets.totals import summary_rows

TEXT = "text"  # the name for texts whose column had none


def read_like(
    path: str | Path,
    like: Dataset,
    notes: list[str],
    *,
    target: str | None,
    groups: str | None,
    missing: Collection[Any] | None,
    keep_na: Collection[str],
    decimal: str | None,
    **form: Any,
) -> Dataset:
    """Every row of a file, with the columns of `like`. `form` holds options of `read_grid`."""
    file = Path(path).name
    reading = _reading_of(like)
    trained = _training_columns(like, reading)
    are_texts = np.ndim(like.X) == 1
    categories = {
        n: set(c.dropna().unique()) for n, c in trained.items() if c.dtype.kind not in "iuf"
    }

    expect = [*trained, *as_list(target or reading.target)]
    grid = _read_in_any_form(path, list(trained), expect, reading, categories, notes, **form)
    header = Header(grid.header, file)
    places = _find_columns(header, list(trained), reading)
    label = _find_optional(header, target, reading.target, "target", places.values())
    group = _find_optional(header, groups, reading.groups, "groups", places.values())
    rows = _all_rows(grid, min(places.values()), file, notes)

    if missing is not None:
        missing = (*(reading.missing or ()), *as_list(missing))
    with_na = header.find_all(keep_na, "keep_na")
    with_na |= {j for name in reading.keep_na for j in header.places(name)}
    missing = reading.missing if missing is None else missing
    gaps, more_gaps = gap_marks(grid.rows, len(grid.header), missing, with_na)
    names = list(header.names)
    for name, j in places.items():
        names[j] = name
        gaps[j] = set() if are_texts else gaps[j] - categories.get(name, set())
    columns = as_columns(grid, rows, names, gaps, more_gaps)
    features = {name: columns[j] for name, j in places.items()}

    numeric = [column for name, column in features.items() if name not in categories]
    separator = grid.separator if len(names) > 1 else reading.separator or ","
    numbers = read_new_numbers(numeric, trained, reading, separator, decimal, notes)
    X: Any = pd.DataFrame(
        {
            name: with_gaps(column, numbers[name], missing) if name in numbers else column.strings()
            for name, column in features.items()
        }
    )
    notes += _odd_rows(X, columns)
    for name, column in features.items():
        if name in categories:
            notes += _all_unknown(column, trained[name])
        elif like.reading is None and missing is None:
            notes += _forgotten_gap(column, X[name], trained[name])

    y = None if label is None else _labels(columns[label], like.y, notes)
    membership = None if group is None or None in columns[group].cells else columns[group].strings()
    return Dataset(
        _in_container_of(like.X, X),
        y,
        list(like.feature_names),
        None if membership is None else membership.to_numpy(str),
        f"{file}, read like the training table.",
        reading=like.reading,
        as_written=pd.DataFrame(
            [list(map(str, row)) for row in rows.values()], columns=header.names, dtype=object
        ),
    )


def _reading_of(like: Any) -> Reading:
    if not isinstance(like, Dataset):
        raise ValueError(
            f"like is a {type(like).__name__}, but the Dataset that the model was trained on is "
            "needed: write like=data, not like=data.X."
        )
    if like.reading is not None:
        return like.reading
    # In a pickle from 1.0.0 or 1.1.0, only the description names the target.
    _, found, quoted = like.description.rpartition(", labelled by its column ")
    try:
        return Reading(target=ast.literal_eval(quoted.removesuffix(".")) if found else None)
    except (ValueError, SyntaxError):
        return Reading()


def _training_columns(like: Dataset, reading: Reading) -> dict[str, pd.Series]:
    X = like.X
    if isinstance(X, pd.DataFrame):
        return {str(name): column.infer_objects() for name, column in X.items()}
    if len(like.feature_names):
        table = pd.DataFrame(X, columns=list(like.feature_names)).infer_objects()
        return {str(name): column for name, column in table.items()}
    if all(isinstance(sample, str) for sample in X):
        name = next((name for name in reading.names if name != reading.target), TEXT)
        return {name: pd.Series(X, dtype=object)}
    raise ValueError(
        "like has no named columns, so a table cannot be read like it. Give a Dataset of texts, "
        "or one that has feature_names."
    )


def _in_container_of(trained: Any, X: pd.DataFrame) -> Any:
    if isinstance(trained, pd.DataFrame):
        return X.set_axis(trained.columns, axis=1)
    return np.array(X.iloc[:, 0].fillna("") if np.ndim(trained) == 1 else X, order="C")


def _read_in_any_form(
    path: str | Path,
    needed: list[str],
    expect: list[str],
    reading: Reading,
    categories: dict[str, set[Any]],
    notes: list[str],
    **form: Any,
) -> Grid:
    """The file's table. What the file does not show of its form is as in the training file."""
    choose = partial(_choose_sheet, needed=needed, notes=notes)

    def read(**changes: Any) -> Grid:
        options: dict[str, Any] = {"choose": choose} | form | changes
        return read_grid(path, expect=expect, **options)

    grid = None
    if form["separator"] is None:
        form["separator"], grid = _other_separator(read, needed, reading)
    if grid is None or grid.is_workbook:  # whose sheet is yet to be chosen
        grid = read()
    if grid.assumed_encoding is None:
        return grid
    known = set(expect).union(reading.names, *categories.values())

    def strange_cells(grid: Grid) -> int:
        cells = {cell.strip() for row in [grid.header, *grid.rows] for cell in row}
        return sum(not cell.isascii() for cell in cells - known)

    if not strange_cells(grid):
        return grid
    if reading.encoding:
        try:
            other = read(encoding=reading.encoding)
            if strange_cells(other) <= strange_cells(grid):
                return other
        except ValueError:  # it is not written in that one
            pass
    notes += other_code_page(grid, Path(path).name)
    return grid


def _other_separator(
    read: Any, needed: list[str], reading: Reading
) -> tuple[str | None, Grid | None]:
    """A separator that finds the needed columns, and its table. None is the file's own suggestion.

    A file of one column has none, but its cells may hold commas. A tab leaves them whole.
    """
    for separator in dict.fromkeys([None, reading.separator, "\t"]):
        try:
            grid = read(separator=separator, choose=None)
            if all(map(grid.find, needed)):
                return separator, grid
        except ValueError:  # if no separator helps, the caller meets this error again
            continue
    return None, None


def _choose_sheet(sheets: dict[str, Grid], needed: list[str], notes: list[str]) -> Grid:
    found = {title: sum(bool(grid.find(n)) for n in needed) for title, grid in sheets.items()}
    chosen, *rivals = (title for title in sheets if found[title] == max(found.values()))
    if rivals:
        notes.append(
            f"Read the sheet {chosen!r}, but the same columns are also in {listed(rivals)}. "
            "Say which you mean with sheet=."
        )
    return sheets[chosen]


def _find_columns(header: Header, needed: list[str], reading: Reading) -> dict[str, int]:
    """The position in the file of each needed column."""
    # "Age" may stand for "age", but not if the training file had both.
    taken = {*needed, *reading.names}
    places = {}
    for name in needed:
        found = header.places(name)
        if len(found) > 1 and not taken.issuperset(header.names[j] for j in found):
            raise ValueError(f"{header.file} has {len(found)} columns named {name!r}. Rename one.")
        for j in found:
            if header.names[j] == name or header.names[j] not in taken:
                places[name] = j
    shared = [name for name, j in places.items() if list(places.values()).count(j) > 1]
    if absent := [name for name in needed if name not in places] + shared:
        raise ValueError(
            f"{header.file} lacks the training table's column{'s' * (len(absent) > 1)} "
            f"{listed(absent)}. Its own columns are {listed(header.names)}. Rename a column, or "
            "add one: its cells may be empty."
        )
    return places


def _find_optional(
    header: Header, given: str | None, earlier: str | None, option: str, used: Collection[int]
) -> int | None:
    """The column of the labels or groups. It may be absent, unless a new name for it is given."""
    name = given or earlier
    if name is None:
        return None
    is_new = earlier is not None and fold(name) != fold(earlier)
    if not is_new and set(header.places(name)) <= set(used):
        return None
    return header.find(name, option)


def _all_rows(grid: Grid, j: int, file: str, notes: list[str]) -> dict[int, list[str]]:
    """The rows by line. Only a repeat of the header is left out."""
    rows = without_headers(grid, j)
    if headers := [line for line in grid.lines if line not in rows]:
        notes.append(f"Left out {_lines(headers)}: a repeat of the header.")
    rows |= {line: [""] * len(grid.header) for line in grid.empty_lines}
    if not rows:
        raise ValueError(f"{file} has no row below its header. Samples are needed.")
    return dict(sorted(rows.items()))


def _lines(lines: list[int]) -> str:
    return f"line{'s' * (len(lines) > 1)} {listed(lines)}"


def _odd_rows(X: pd.DataFrame, columns: list[Column]) -> list[str]:
    """Notes on rows that may not be samples. They stay, or predictions would not line up."""
    lines, notes = columns[0].lines, []
    one_class = replace(columns[0], cells=["any"] * len(lines))
    for found, reason in (
        (np.flatnonzero(X.isna().all(axis=1)), "no value in any column of the training table"),
        (summary_rows(columns, one_class), "the sums of other rows, as a total has"),
    ):
        if len(found):
            where = _lines([lines[int(i)] for i in found])
            notes.append(f"Kept {where}, with {reason}. If that is not a sample, delete it.")
    return notes


def _all_unknown(column: Column, trained: pd.Series) -> list[str]:
    """A note if no value is a known category, as when dates are written in another way."""
    values, known = list(filter(None, dict.fromkeys(column.cells))), trained.dropna().unique()
    if not values or 2 * len(known) > trained.count() or any(matches(values, known).values()):
        return []
    return [
        f"{column.place(values[0])}, and none of that column's values is in the training table, "
        f"which has {listed(list(known[:3]))}. A model learned nothing about them."
    ]


def _forgotten_gap(column: Column, values: pd.Series, trained: pd.Series) -> list[str]:
    """A note on a number that may be a code for a gap, where no such codes were recorded."""
    low, high = trained.min(), trained.max()
    far = np.flatnonzero((values < 2 * low - high) | (values > 2 * high - low))
    if not (len(far) and trained.isna().any()):
        return []
    return [
        f"{column.place(str(column.cells[far[0]]))}, far from the training values. If it means a "
        f"gap, pass missing=[{values.iloc[far[0]]:g}]: like does not record its codes for gaps."
    ]


def _labels(column: Column, trained: Any, notes: list[str]) -> Any:
    """Labels of the training labels' type, with None for a gap; or None if all are gaps."""
    known = [] if trained is None else [c for c in pd.unique(np.asarray(trained)) if c is not None]
    classes = unique_labels(np.array(known))[0].tolist() if known else []
    written = [cell for cell in dict.fromkeys(column.cells) if cell]
    meant: dict[str | None, Any] = {cell: str(cell) for cell in written}
    if all(isinstance(label, str) for label in classes):
        spelt = matches(written, classes)
        meant |= {cell: found[0] for cell, found in spelt.items() if len(found) == 1}
    else:
        for cell, found in matches(written, classes).items():
            numbers = (parse_number(cell, mark) for mark in MARKS)
            number = next((x if x % 1 else int(x) for x in numbers if x is not None), None)
            meant[cell] = found[0] if found else number
            if meant[cell] is None and cell.lower() not in column.more_gaps:
                notes.append(f"{column.place(cell)}, where a number is needed. It counts as none.")
    labels = [meant.get(cell) for cell in column.cells]
    if set(labels) == {None}:
        return None
    return np.array(labels, dtype=object if None in labels else None)
