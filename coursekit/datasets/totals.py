"""Find the rows that sum up other rows. Their arithmetic gives them away, in any language."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from coursekit.core.arrays import Matrix, Vector
from coursekit.core.rows import row_blocks
from coursekit.datasets.cells import MARKS, Column

ROUNDING = 1e-3  # a sum of rounded numbers differs a little from the rounded sum
FEWEST_SAMPLES = 3  # one row in three is the sum of the others in many a small table


def summary_rows(columns: Sequence[Column], label: Column) -> list[int]:
    """The positions of totals and subtotals, and of closing rows of means."""
    measured = [column.with_unit() or column for column in columns]  # so "18kg" is no heading
    numeric = [column for column in measured if column.is_mostly_numbers()]
    readings = dict.fromkeys(tuple(_mark_for(column, mark) for column in numeric) for mark in MARKS)
    for marks in readings if numeric else ():
        values = np.array(list(map(Column.values, numeric, marks))).T
        rows = np.flatnonzero(~np.isnan(values).all(axis=1))  # footnotes have no part in sums
        values = values[rows] if len(rows) < len(values) else values
        for way in (1, -1):  # a pivot table puts each total above its rows
            found = rows[::way][_chain_of_sums(values[::way])].tolist()
            if found and _have_headings(found, measured):
                return sorted(found)
        if found := _closing_rows(values, np.array(list(label.cells), dtype=object)[rows].tolist()):
            return rows[found].tolist()
    return []


def _mark_for(column: Column, guess: str) -> str:
    """The decimal mark that reads most of the column; the `guess` if both read as much."""
    if len(column.plain) == 2 or len(column.fitting) == 1:  # whole numbers are the same under both
        return column.fitting[0]
    return min(MARKS, key=lambda m: (list(column.reading(m).values()).count(None), m != guess))


def _chain_of_sums(values: Matrix) -> list[int]:
    """Rows that each sum the samples since an earlier such row, if they go on to the end.

    One row can be a sum by chance, but then the rows after it are left without a total.
    """
    found: list[int] = []
    starts = [np.zeros(values.shape[1])]  # the sum of all samples, up to each total
    i, telling = 0, False
    while i < len(values):
        # Straight after a subtotal may come the total of several, or a new group.
        size = 0 if _sums_up(values[i], starts[-1] - np.array(starts)).any() else _group(values[i:])
        if size is None:
            break
        group, i = values[i : i + size], i + size
        telling |= size > 0 and _is_larger(values[i], group)  # not only 0 + 1 = 1
        found.append(i)
        starts.append(starts[-1] + np.nansum(group, axis=0))
        i += 1
    if telling and i == len(values) and len(values) - len(found) >= FEWEST_SAMPLES:
        return found
    if not found or len(values) <= FEWEST_SAMPLES:
        return []
    last, others = values[-1], values[:-1]
    alone = _sums_up(last, np.nansum(others, axis=0)) and _is_larger(last, others)
    return [len(others)] if alone else []


def _group(values: Matrix) -> int | None:
    """How many rows come before the first that is their sum, if any is."""
    total = np.zeros(values.shape[1])
    for rows in row_blocks(*values.shape):
        block = values[rows]
        filled = np.where(np.isnan(block), 0, block)
        sums = total + filled.cumsum(axis=0)
        if (fits := _sums_up(block, sums - filled)).any():
            return int(rows.start + fits.argmax())
        total = sums[-1]
    return None


def _sums_up(row: Vector, sums: Matrix) -> np.ndarray:
    return _mostly(_is_sum(row, sums), row, sums)


def _is_larger(row: Vector, others: Matrix) -> bool:
    """Whether, in some column, the row is beyond all the others."""
    return bool(np.any(abs(row) > np.fmax.reduce(abs(others))))


def _have_headings(found: list[int], columns: Sequence[Column]) -> bool:
    """Whether each of these rows has a word, or a gap, where no other row has the same."""
    others, headed = np.setdiff1d(range(len(columns[0].cells)), found).tolist(), set()
    for column in columns:
        usual = {column.cells[i] for i in others}
        new = {None, *column.words} - usual
        headed |= {i for i in found if column.cells[i] in new}
    return len(headed) == len(found)


def _closing_rows(values: Matrix, labels: list[str | None]) -> list[int]:
    """The last rows, if each has a label of its own and holds the sums or means of the others."""
    counts, n = Counter(labels), len(labels)
    end = n
    while end > 2 and (labels[end - 1] is None or counts[labels[end - 1]] == 1):
        end -= 1
    # The last samples may have rare labels too, so each of these rows could be the first summary.
    for first in range(max(end, n - 10), n):
        above = values[:first]
        sums, sizes = np.nansum(above, axis=0), np.sum(~np.isnan(above), axis=0)
        means = sums / np.maximum(sizes, 1)
        found = []
        for i, row in enumerate(values[first:], start=first):
            is_mean = np.any([np.isclose(row, means.round(k), 1e-9, 0) for k in range(9)], axis=0)
            fits = _is_sum(row, sums) | is_mean
            telling = fits & (above != row).all(axis=0)
            if _mostly(fits, row, sums) and telling.sum() * (first - 1) >= 2:
                found.append(i)
        if first in found:
            return found
    return []


def _is_sum(row: Vector, sums: Matrix) -> np.ndarray:
    return abs(row - sums) <= np.where(sums == sums.round(), 1e-9, ROUNDING * abs(sums))


def _mostly(fits: np.ndarray, row: Vector, sums: Matrix) -> np.ndarray:
    """Whether most of a row's numbers fit. Others may be ratios, and 0 = 0 + 0 says nothing."""
    counted = ~np.isnan(row) & ((row != 0) | (sums != 0))
    return 2 * np.sum(fits & counted, axis=-1) > np.sum(counted, axis=-1)
