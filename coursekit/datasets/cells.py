"""A column of strings, and the numbers in it as people write them."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import filterfalse
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from coursekit.core.arrays import Vector
from coursekit.datasets.packed import END, Packed, plain_numbers, text_of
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
FEW_UNITS, LONGEST_AMOUNT = 3, 40  # beyond these, cells such as "12 Mill Lane" are plainly text

CURRENCIES = "".join(c for c in map(chr, range(0x2100)) if unicodedata.category(c) == "Sc")
UNITS = "%" + CURRENCIES
ANY_UNIT = "¤"  # stands in for a unit that is a word
# Such a word, before or after a number: "CHF 10,50", "R$ 5", "-3 °C", "12kg".
WORD = rf"(?:[^\W\d_]|[°{CURRENCIES}])(?:[^\s\d(),+-]|(?<=\S) (?=[^\W\d_]))*"
AMOUNT = r"[-+(]*[\d.,' -]*[\d-]\)?"
WORD_BESIDE_A_NUMBER = re.compile(rf"[-+(]?({WORD}) *{AMOUNT}|{AMOUNT} *({WORD})\)?")
UNIT_AT_AN_END = re.compile(rf"(^|(?<=^[-+(]))[{UNITS}] *| *[{UNITS}](?=\)?$)")
# Typographic minus signs, spaces and apostrophes, and the full-width forms of East Asian keyboards.
PLAIN_SIGNS = str.maketrans("−–\u00a0\u202f\u2009’", "--   '") | {
    0xFEE0 + code: code for code in range(ord("!"), ord("~"))
}
MARKS = (".", ",")
NEVER_IN_A_NUMBER = re.compile(rf"[^\d.,' eE()+{UNITS}-]")
LEADING_ZERO = re.compile(rf"{END}0\d+{END}")
PROBE = 1000  # letters at the start of a column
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
    cell = cell if cell.isascii() else cell.translate(PLAIN_SIGNS)
    if NEVER_IN_A_NUMBER.search(cell):
        return None
    text = UNIT_AT_AN_END.sub("", cell, count=1)
    # To accountants, $- is no money at all, and 12,- is a whole amount.
    if text.endswith(("-", ")")):
        text = "0" if text == "-" != cell else re.sub(rf"(?<=\d)[{mark}]--?$", "", text)
        if accountants := re.fullmatch(r"\((.*)\)|(.*\d)-", text):  # (12) and 12- both mean −12
            text = f"-{accountants[1] or accountants[2]}"
    if not (match := NUMBER[mark].fullmatch(text)):
        return None
    try:
        value = float(text.replace(match["gap"] or " ", "").replace(mark, "."))
    except ValueError:  # a sign or a mark with no digit
        return None
    return (value / 100 if "%" in cell else value) if math.isfinite(value) else None


def spellings(numbers: Collection[float], cells: Iterable[str]) -> set[str]:
    """The cells that can only mean one of these numbers, as "-999.0" does. "007" is a code."""
    return {
        cell.strip()
        for cell in (set(cells) if numbers else ())
        if "%" not in cell and not re.match(r"\s*0\d", cell)
        if (read := {parse_number(cell.strip(), mark) for mark in MARKS} - {None})
        if read.issubset(numbers)
    }


def gap_marks(
    rows: Sequence[Sequence[str]], width: int, missing: Collection[Any] | None, with_na: set[int]
) -> tuple[list[set[str]], Collection[str]]:
    """For each column, the cells that mean a gap; and those that do so only among numbers."""
    marks = {str(mark).strip() for mark in missing or ()}
    usual, more_gaps = (GAPS, GAPS_AMONG_NUMBERS) if marks or missing is None else (set(), set())
    numbers = {float(mark) for mark in missing or () if isinstance(mark, Real)}
    gaps = [(marks | usual) - ({"NA"} if j in with_na else set()) for j in range(width)]
    return [g | spellings(numbers, (row[j] for row in rows)) for j, g in enumerate(gaps)], more_gaps


@dataclass
class Column:
    """One column of a file. A cell is None where it is a gap."""

    name: str
    cells: Sequence[str | None]
    lines: Sequence[int]
    more_gaps: Collection[str]  # in lower case; gaps only if the column holds numbers
    is_quantity: bool = False  # because the user has said so
    unit: str = ""  # a word that is read as a currency sign would be
    _readings: dict[str, dict[str, float | None]] = field(init=False, default_factory=dict)

    @cached_property
    def text(self) -> str:
        """All the cells, each between two `END`s, so that one search looks at every one."""
        return text_of(self.cells)

    @cached_property
    def plain(self) -> dict[str, Vector]:
        """Each cell's number, under the marks with which the whole column is plain digits.

        Most columns are. They have no words, units or slips, and need no look at each cell.
        """
        return plain_numbers(self.text, MARKS)

    @cached_property
    def candidates(self) -> list[str]:
        """The cells that would have to be numbers."""
        gaps = {cell for cell in set(self.cells) if cell and cell.lower() in self.more_gaps}
        return list(filterfalse(gaps.__contains__, filter(None, self.cells)))

    @property
    def first(self) -> str:
        """The first cell, which is empty for a gap."""
        return self.text[1 : self.text.index(END, 1)]

    def is_mostly_numbers(self) -> bool:
        return bool(self.plain) or 2 * len(self.words) < len(self.candidates)

    def _read(self, cell: str, mark: str) -> float | None:
        has_unit = self.unit and self.unit in cell
        return parse_number(cell.replace(self.unit, ANY_UNIT) if has_unit else cell, mark)

    def reading(self, mark: str) -> dict[str, float | None]:
        """The number in each distinct candidate, under this decimal mark."""
        if mark not in self._readings:
            self._readings[mark] = {c: self._read(c, mark) for c in dict.fromkeys(self.candidates)}
        return self._readings[mark]

    @cached_property
    def fitting(self) -> list[str]:
        """The decimal marks with which every candidate is a number."""

        def fits(mark: str) -> bool:
            # The first cells are enough to rule most marks out.
            first = self.text[:PROBE].split(END)[:-1] if isinstance(self.cells, Packed) else []
            first = [cell for cell in first if cell and cell.lower() not in self.more_gaps]
            possible = all(self._read(cell, mark) is not None for cell in first)
            return possible and None not in self.reading(mark).values()

        return [mark for mark in MARKS if mark in self.plain or fits(mark)]

    @cached_property
    def marks(self) -> list[str]:
        """The `fitting` marks, if the column holds quantities."""
        return self.fitting if (self.plain or self.candidates) and not self.is_code else []

    def numbers(self, mark: str) -> Vector:
        """The column as floats, with NaN for a gap."""
        if len(self.signs) > 1:
            raise ValueError(
                f"Column {self.name!r} mixes the units {' and '.join(self.signs)}. "
                "Convert its values to one unit."
            )
        return self.values(mark)

    @cached_property
    def signs(self) -> list[str]:
        """The percent and currency signs beside the numbers."""
        return [] if self.plain else sorted(set(UNITS).intersection("".join(self.candidates)))

    @property
    def sign(self) -> str:
        """The percent or currency sign beside the numbers, if there is one."""
        return min(self.signs, default="")

    def strings(self) -> pd.Series:
        """The column as strings, with NaN for a gap."""
        return pd.Series([math.nan if c is None else str(c) for c in self.cells], dtype=object)

    def values(self, mark: str) -> Vector:
        """Each cell's number, or NaN if it has none."""
        if mark in self.plain:
            return self.plain[mark]
        numbers = self.reading(mark)
        return np.array([numbers.get(cell or "") for cell in self.cells], dtype=float)

    def ambiguous(self) -> str | None:
        """A cell such as 1.234 that is another number under each mark, if no cell settles which."""
        if len(self.marks) < 2:
            return None
        point, comma = map(self.values, MARKS)
        differ = np.flatnonzero((point != comma) & ~np.isnan(point))
        return self.cells[differ[0]] if len(differ) else None

    @cached_property
    def is_code(self) -> bool:
        """Whether some cell has a leading zero, as postcodes do and quantities do not."""
        return not self.is_quantity and bool(LEADING_ZERO.search(self.text))

    @cached_property
    def words(self) -> list[str]:
        """The candidates that are not numbers under either mark."""
        if self.fitting:
            return []
        point, comma = map(self.reading, MARKS)
        words = {cell for cell in point if point[cell] is None and comma[cell] is None}
        return list(filter(words.__contains__, self.candidates))

    def slip(self, marks: Sequence[str]) -> str | None:
        """A cell that keeps an otherwise numeric column from being read with one of `marks`."""
        endless = {cell for cell in set(self.words) if cell.lower().lstrip("+-") in INFINITIES}
        words = list(filterfalse(endless.__contains__, self.words))
        wordy = len(words) >= FEW_OF_ALL_CELLS * len(self.candidates)
        varied = len(set(words)) >= FEW_OF_DISTINCT_CELLS * len(set(self.candidates))
        if not self.is_quantity and (self.is_code or (wordy and varied)):
            return None
        failures = [[c for c, value in self.reading(m).items() if value is None] for m in marks]
        fewest = min(failures, key=len)
        return fewest[0] if fewest else None

    def with_unit(self) -> "Column | None":
        """The column with the word that stands beside most of its numbers as its unit, if any."""
        if self.is_mostly_numbers():
            return None
        words: Counter[str] = Counter()
        for cell, count in Counter(self.words).items():
            short = len(cell) <= LONGEST_AMOUNT
            if short and (match := WORD_BESIDE_A_NUMBER.fullmatch(cell.translate(PLAIN_SIGNS))):
                words[match[1] or match[2]] += count
        if not words or len(words) > FEW_UNITS or 2 * words.total() < len(self.candidates):
            return None
        return replace(self, unit=words.most_common(1)[0][0])

    def place(self, cell: str) -> str:
        """Where a cell first occurs, for a message."""
        return f"Line {self.lines[self.cells.index(cell)]} has {cell!r} in column {self.name!r}"


def with_gaps(column: Column, values: Vector, missing: Collection[Any] | None) -> Vector:
    """NaN for each number in `missing`. Only the whole column shows what "-999.000" means."""
    gaps = {parse_number(str(mark).strip(), ".") for mark in missing or () if "%" not in str(mark)}
    found = np.isin(values, np.array(list(gaps), dtype=float))
    found[found] = ["%" not in str(column.cells[i]) for i in np.flatnonzero(found).tolist()]
    return np.where(found, np.nan, values)
