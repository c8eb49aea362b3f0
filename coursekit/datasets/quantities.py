"""Decide which columns of a table hold quantities, and with which decimal mark."""

import re
from collections.abc import Sequence

from coursekit.core.arrays import Vector
from coursekit.datasets.cells import CURRENCIES, MARKS, PLAIN_SIGNS, Column
from coursekit.datasets.reading import NumberForm

SCALED_MONEY = re.compile(rf"-?[{CURRENCIES}] *[\d.,]+ *[^\W\d_]+")  # "$5 k", "€1.2bn"


def read_columns(
    columns: Sequence[Column], separator: str, decimal: str | None, notes: list[str]
) -> list[tuple[Vector, NumberForm] | None]:
    """Each column's numbers and their form, or None for categories. Doubts go in `notes`."""
    columns = [as_quantity(column, notes) for column in columns]
    allowed = [decimal] if decimal else list(MARKS)
    proven = {column.marks[0] for column in columns if len(column.marks) == 1}
    result: list[tuple[Vector, NumberForm] | None] = []
    for column in columns:
        if marks := [mark for mark in column.marks if mark in allowed]:
            unsure = len(marks) == 2 and column.ambiguous()
            mark = settle_mark(column, unsure, proven, separator, notes) if unsure else marks[0]
            shown = {mark} if unsure or len(marks) == 1 else proven
            form = NumberForm(min(shown) if len(shown) == 1 else None, column.unit, column.sign)
            result.append((column.numbers(mark), form))
            notes += lacking_percent(column, mark)
        elif slip := column.slip(allowed):
            like = f"with decimal={decimal!r}" if decimal else "like those around it"
            raise ValueError(
                f"{column.place(slip)}, but a finite number {like} is needed. "
                f"Mend that cell, or pass missing=[{slip!r}] if it is a gap, or "
                f"categories=[{column.name!r}] if the column does not hold quantities."
            )
        else:
            result.append(None)
            if not column.is_code and 0 < len(column.words) < len(column.candidates) / 2:
                notes.append(
                    f"{column.place(column.words[0])}, so its numbers are read as categories too. "
                    f"If that is meant, pass categories=[{column.name!r}]."
                )
            elif column.words and all(map(SCALED_MONEY.fullmatch, column.words)):
                notes.append(
                    f"{column.place(column.words[0])}, so the column is read as categories. Write "
                    f"amounts out in full, or pass categories=[{column.name!r}]."
                )
    return result


def lacking_percent(column: Column, mark: str) -> list[str]:
    """A note if only some numbers have a percent sign. Only a zero is the same without it."""
    numbers = {} if column.plain else column.reading(mark)
    signed = [cell for cell in numbers if "%" in cell.translate(PLAIN_SIGNS)]
    bare = [cell for cell in numbers if numbers[cell] and "%" not in cell.translate(PLAIN_SIGNS)]
    if not (signed and bare):
        return []
    return [
        f"{column.place(bare[0])}, which is read as {numbers[bare[0]]:g}, while {signed[0]!r} is "
        f"read as {numbers[signed[0]]:g}. Give all of the column's numbers a percent sign, or none."
    ]


def as_quantity(column: Column, notes: list[str]) -> Column:
    """The column with its unit, if its cells are amounts like "10,50 EUR" and not "Ward 4".

    An amount has a unit after a space or after decimals, or a currency before two decimals.
    Where the cells could be either, they stay as they are, with a note.
    """
    if (measured := column.with_unit()) is None:
        return column
    unit, words = re.escape(measured.unit), dict.fromkeys(column.words)
    amount = re.compile(rf"(\d[.,]\d+| ){unit}\)?$|{unit} *[-(]?[\d.,' ]+[.,](\d\d|--?)\)?$")
    example = next((cell for cell in words if measured.unit in cell), column.words[0])
    # Beside "1.5k", a bare 800 is in another unit. Only a zero is the same in all.
    bare = [cell for cell in column.candidates if measured.unit not in cell and cell.strip("0.,")]
    plain = (cell.translate(PLAIN_SIGNS) for cell in words)
    if column.is_quantity or (not bare and any(map(amount.search, plain))):
        return measured
    if not re.fullmatch(rf"{unit}[-.]?\d+", example):  # like A1 or Q3, which is no amount
        doubt = f"{column.place(bare[0])}, where others are like {example!r}" if bare else ""
        notes.append(
            f"{doubt or column.place(example)}, so the column is read as categories. If it holds "
            f"amounts, all in {measured.unit!r}, pass numbers=[{column.name!r}]; if not, "
            f"categories=[{column.name!r}]."
        )
    return column


def either_mark(column: Column, cell: str) -> str:
    """The message for a cell that is another number under each decimal mark."""
    point, comma = (column.reading(mark)[cell] for mark in MARKS)
    return (
        f"{column.place(cell)}, which may mean {point:g} or {comma:g}. "
        f'Pass decimal="." for {point:g}, or decimal="," for {comma:g}.'
    )


def settle_mark(
    column: Column, cell: str, proven: set[str], separator: str, notes: list[str]
) -> str:
    """The decimal mark of a column that could have either, if the rest of the file shows it."""
    if proven == {"."}:
        return "."
    if proven == {","} and (separator != "," or "," in cell):
        return ","
    doubt, point = either_mark(column, cell), column.reading(".")[cell]
    # Decimals are written to a fixed length (12.500, 980.000) or the shortest way (12.5, 980).
    # Only thousands give 12.500 beside 980.
    whole = any("." not in c and number for c, number in column.reading(".").items())
    padded = any(re.search(r"\.\d\d0", c) for c in column.candidates)
    if proven or "." not in cell or separator == ";" or (whole and (padded or separator != ",")):
        raise ValueError(doubt)
    if separator != ",":  # where commas divide the cells, a decimal comma is most unusual
        notes.append(f"{doubt} It is read as {point:g}.")
    return "."
