"""Decide whether a column of strings holds numbers, and read them as people write them."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from coursekit.datasets.workbook import StoredNumber

EXCEL_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
GAPS = frozenset(["NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "?", *EXCEL_ERRORS])
# Among words these may be categories. Among numbers they can only be gaps, in any case.
GAPS_AMONG_NUMBERS = frozenset(
    ["-", "--", "–", "—", ".", "..", "na", "n.a.", "none", "missing", "unknown"]
) | {gap.lower() for gap in GAPS}

INFINITIES = ("inf", "infinity", "∞")

# Below either share, the words in a column of numbers are taken for slips rather than categories.
FEW_OF_ALL_CELLS, FEW_OF_DISTINCT_CELLS = 0.05, 0.2

UNITS = "%$€£¥₹"
UNIT_AT_AN_END = re.compile(rf"(^|(?<=^[-+(]))[{UNITS}] *| *[{UNITS}](?=\)?$)")
# Typographic minus signs, spaces and apostrophes, and the full-width forms of East Asian keyboards.
PLAIN_SIGNS = str.maketrans("−–\u00a0\u202f\u2009’", "--   '") | {
    0xFEE0 + code: code for code in range(ord("!"), ord("~"))
}
MARKS = (".", ",")
NUMBER = {
    mark: re.compile(
        rf"[+-]?(?P<whole>\d*|[1-9]\d{{0,2}}(?P<gap>[{other} '])(\d\d(?P=gap))*"
        rf"\d{{3}}((?P=gap)\d{{3}})*)([{mark}]\d*)?([eE][+-]?\d+)?"
    )
    for mark, other in (MARKS, MARKS[::-1])
}


def parse_number(cell: str, mark: str) -> float | None:
    """The finite number in a cell whose decimal mark is `mark`, or None. "12%" is 0.12."""
    if isinstance(cell, StoredNumber):
        return float(cell)
    cell = cell.translate(PLAIN_SIGNS)
    text = UNIT_AT_AN_END.sub("", cell, count=1)
    if accountants := re.fullmatch(r"\((.*)\)|(.*)-", text):  # (12) and 12- both mean −12
        text = f"-{accountants[1] or accountants[2]}"
    if not (match := NUMBER[mark].fullmatch(text)):
        return None
    try:
        value = float(text.replace(match["gap"] or " ", "").replace(mark, "."))
    except ValueError:  # a sign or a mark with no digit
        return None
    return (value / 100 if "%" in cell else value) if math.isfinite(value) else None


@dataclass
class Column:
    """One column of a file. A cell is None where it is a gap."""

    name: str
    cells: list[str | None]
    lines: Sequence[int]
    more_gaps: Collection[str]  # in lower case; gaps only if the column holds numbers

    @cached_property
    def candidates(self) -> list[str]:
        """The cells that would have to be numbers."""
        return [cell for cell in self.cells if cell and cell.lower() not in self.more_gaps]

    @cached_property
    def readings(self) -> dict[str, dict[str, float | None]]:
        """For each decimal mark, the number in each distinct candidate."""
        distinct = dict.fromkeys(self.candidates)
        return {mark: {cell: parse_number(cell, mark) for cell in distinct} for mark in MARKS}

    @cached_property
    def marks(self) -> list[str]:
        """The decimal marks with which every candidate is a number."""
        if self.is_code or not self.candidates:
            return []
        return [mark for mark in MARKS if None not in self.readings[mark].values()]

    def numbers(self, mark: str) -> list[float]:
        """The column as floats, with NaN for a gap."""
        if len(units := {c for cell in self.readings[mark] for c in cell if c in UNITS}) > 1:
            raise ValueError(
                f"Column {self.name!r} mixes the units {' and '.join(sorted(units))}. "
                "Convert its values to one unit."
            )
        values = (self.readings[mark].get(cell or "") for cell in self.cells)
        return [math.nan if value is None else value for value in values]

    def ambiguous(self) -> str | None:
        """A cell such as 1.234 that is another number under each mark, if no cell settles which."""
        point, comma = self.readings.values()
        differ = (cell for cell in point if point[cell] != comma[cell])
        return next(differ, None) if len(self.marks) == 2 else None

    @cached_property
    def is_code(self) -> bool:
        """Whether some cell has a leading zero, as postcodes do and quantities do not."""
        return any(re.fullmatch(r"0\d+", cell) for cell in self.candidates)

    @cached_property
    def words(self) -> list[str]:
        """The candidates that are not numbers under either mark."""
        point, comma = self.readings.values()
        return [cell for cell in self.candidates if point[cell] is None and comma[cell] is None]

    def slip(self, marks: Sequence[str]) -> str | None:
        """A cell that keeps an otherwise numeric column from being read with one of `marks`."""
        words = [cell for cell in self.words if cell.lower().lstrip("+-") not in INFINITIES]
        if self.is_code or (
            len(words) >= FEW_OF_ALL_CELLS * len(self.candidates)
            and len(set(words)) >= FEW_OF_DISTINCT_CELLS * len(set(self.candidates))
        ):
            return None
        failures = [[c for c, value in self.readings[m].items() if value is None] for m in marks]
        fewest = min(failures, key=len)
        return fewest[0] if fewest else None

    def place(self, cell: str) -> str:
        """Where a cell first occurs, for a message."""
        return f"Line {self.lines[self.cells.index(cell)]} has {cell!r} in column {self.name!r}"


def read_columns(
    columns: Sequence[Column], separator: str, decimal: str | None, notes: list[str]
) -> list[list[float] | None]:
    """Each column as numbers, or None if it holds categories or text. Doubts go in `notes`."""
    allowed = [decimal] if decimal else list(MARKS)
    proven = {column.marks[0] for column in columns if len(column.marks) == 1}
    result: list[list[float] | None] = []
    for column in columns:
        if marks := [mark for mark in column.marks if mark in allowed]:
            unsure = len(marks) == 2 and column.ambiguous()
            mark = _settle(column, unsure, proven, separator) if unsure else marks[0]
            result.append(column.numbers(mark))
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
    return result


def _settle(column: Column, cell: str, proven: set[str], separator: str) -> str:
    """The decimal mark of a column that could have either, if the rest of the file shows it."""
    if proven == {"."} or (not proven and "." in cell and separator != ";"):
        return "."
    if proven == {","} and (separator != "," or "," in cell):
        return ","
    point, comma = (column.readings[mark][cell] for mark in MARKS)
    raise ValueError(
        f"{column.place(cell)}, which may mean {point:g} or {comma:g}. "
        f'Pass decimal="." for {point:g}, or decimal="," for {comma:g}.'
    )
