"""Signs that a table, though read as it was written, is not what its owner takes it for."""

import numpy as np

from coursekit.datasets.cells import Column
from coursekit.datasets.grid import fold

FEW_CATEGORIES = 100  # with more, a column is free text, where spellings are expected to vary
ENOUGH_VALUES = 20  # fewer can be all different, or in order, by chance
ROWS_IN_A_CLASS = 5  # with fewer on average, most classes cannot be in every fold


def two_spellings(column: Column) -> list[str]:
    """A note if two of a column's few categories differ only in case, spacing or a full stop."""
    distinct = [cell for cell in dict.fromkeys(column.cells) if cell]
    seen: dict[str, str] = {}
    for cell in distinct if len(distinct) <= FEW_CATEGORIES else ():
        if (first := seen.setdefault(fold(cell).rstrip("."), cell)) != cell:
            return [f"{column.place(cell)}, which counts as different from {first!r}."]
    return []


def serial_number(name: str, numbers: list[float]) -> list[str]:
    """A note if a column holds different whole numbers that are in order, or leave few out."""
    values = np.array(numbers)
    values = values[~np.isnan(values)]
    if len(values) < ENOUGH_VALUES or np.any(values % 1) or len(set(values)) < len(values):
        return []
    in_order = abs(np.sign(np.diff(values)).sum()) == len(values) - 1
    if not in_order and np.ptp(values) >= 2 * len(values):
        return []
    return [
        f"Column {name!r} looks like a serial number, which can give away the class and make "
        f"a model look better than it is. Unless it is a measurement, pass drop=[{name!r}]."
    ]


def too_many_classes(column: Column) -> list[str]:
    """A note if the labels seldom repeat."""
    n, K = len(column.cells), len(set(column.cells))
    if max(ENOUGH_VALUES, n / ROWS_IN_A_CLASS) >= K:
        return []
    return [
        f"The target {column.name!r} has {K} different values in {n} rows, and each counts as "
        "a class. If it is a measurement, cut it into a few bands; or choose another column."
    ]
