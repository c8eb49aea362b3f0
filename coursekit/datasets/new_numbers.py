"""Read the numbers of new rows on the scale of the training table, or refuse."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from coursekit.core.arrays import Vector
from coursekit.datasets.cells import MARKS, Column
from coursekit.datasets.quantities import either_mark, lacking_percent, settle_mark
from coursekit.datasets.reading import NumberForm, Reading

# The two readings of a doubtful cell differ by a factor of 100 or 1000. One that is within this
# factor of the training values is of their size.
SAME_SIZE = 2


def read_new_numbers(
    columns: Sequence[Column],
    trained: Mapping[str, Any],
    reading: Reading,
    separator: str,
    decimal: str | None,
    notes: list[str],
) -> dict[str, Vector]:
    """Each column as floats, by name. `trained` holds the training values of each."""
    forms = reading.forms
    columns = [_with_unit(column, forms.get(column.name)) for column in columns]
    earlier = {name: form.mark for name, form in forms.items()}
    shown = {column.name: column.marks[0] for column in columns if len(column.marks) == 1}
    if any(earlier.get(name) not in (None, mark) for name, mark in shown.items()):
        earlier = {}  # this file is written in another way
    result = {}
    for column in columns:
        name, marks = column.name, _possible_marks(column, decimal)
        mark = marks[0]
        if len(marks) == 2 and (cell := column.ambiguous()):
            proven = set(shown.values())
            same_form = separator == reading.separator or earlier.get(name) in proven
            mark = _choose_mark(
                column, cell, earlier.get(name), same_form, separator, trained[name]
            ) or settle_mark(column, cell, proven, separator, notes)
        result[name] = column.numbers(mark)
        _check_currency(column, forms.get(name))
        notes += lacking_percent(column, mark)
        notes += _check_percent(column, mark, forms.get(name), trained[name])
    return result


def _with_unit(column: Column, form: NumberForm | None) -> Column:
    column = replace(column, is_quantity=True, unit=form.unit if form else "")
    return column if form else column.with_unit() or column


def _possible_marks(column: Column, decimal: str | None) -> list[str]:
    allowed = [decimal] if decimal else list(MARKS)
    if marks := [mark for mark in allowed if mark in column.fitting]:
        return marks
    slip = str(column.slip(allowed))
    kind = f"amounts in {column.unit!r}" if column.unit else "numbers"
    written = f", and decimal={decimal!r} was given" if decimal else ""
    raise ValueError(
        f"{column.place(slip)}, but in the training table that column holds {kind}{written}. "
        f"Mend that cell, or pass missing=[{slip!r}] if it is a gap. "
        "If the row is not a sample, delete it."
    )


def _choose_mark(
    column: Column, cell: str, earlier: str | None, same_form: bool, separator: str, trained: Any
) -> str | None:
    """The decimal mark of a cell such as 1.234, if the training table had one: `earlier`.

    Another program may have saved the new file. So a mark needs a second sign in its favour.
    """
    if earlier is None:
        return None
    usual = "." if separator == "," and "." in cell else None
    fitting = [mark for mark in MARKS if _of_size(column.values(mark), trained).all()]
    if earlier != usual and fitting in ([earlier], [usual]):
        return fitting[0]
    if same_form or earlier == usual:
        return earlier
    raise ValueError(either_mark(column, cell))


def _check_currency(column: Column, form: NumberForm | None) -> None:
    if form and (form.unit or form.sign) and column.sign not in ("", form.sign):
        cell = next(cell for cell in column.candidates if column.sign in cell)
        raise ValueError(
            f"{column.place(cell)}, but in the training table that column is in "
            f"{form.unit or form.sign!r}. Convert its values to that unit."
        )


def _check_percent(column: Column, mark: str, form: NumberForm | None, trained: Any) -> list[str]:
    """If only one of the two tables has percent signs, the other may say 12 or 0.12 for 12%."""
    had_sign = form is not None and form.sign == "%"
    if column.plain and not had_sign:
        return []
    numbers = {c: x for c, x in column.reading(mark).items() if x and ("%" in c) != had_sign}
    factor = 0.01 if had_sign else 100

    def doubt(cell: str) -> str:
        return (
            f"{column.place(cell)}, which may mean {numbers[cell]:g} or {numbers[cell] * factor:g}."
            f" Write the column as in the training table, {'with' if had_sign else 'without'} "
            "percent signs."
        )

    others_fit = _of_size([factor * x for x in numbers.values()], trained).all()
    for cell, fits in zip(numbers, _of_size(list(numbers.values()), trained), strict=True):
        if not fits and (form or others_fit):
            raise ValueError(doubt(cell))
    unsure = list(numbers)[:1] if form and others_fit else []
    return [f"{doubt(cell)} It is read as {numbers[cell]:g}." for cell in unsure]


def _of_size(values: Sequence[float] | Vector, trained: Any) -> np.ndarray:
    """Whether each value is about as large as the training table's. So are 0 and a gap."""
    sizes = np.abs(np.asarray(trained, dtype=float))
    sizes = sizes[sizes > 0]
    low, high = sizes.min(initial=math.inf) / SAME_SIZE, sizes.max(initial=0) * SAME_SIZE
    given = np.abs(np.nan_to_num(values))
    return (given == 0) | ((low <= given) & (given <= high))
