"""Signs that a table, though read as it was written, is not what its owner takes it for."""

import re
from collections import Counter
from itertools import filterfalse

import numpy as np

from coursekit.core.arrays import Vector
from coursekit.datasets.cells import Column
from coursekit.datasets.grid import Grid, fold

FEW_CATEGORIES = 100  # with more, a column is free text, where spellings are expected to vary
ENOUGH_VALUES = 20  # fewer can be all different, or in order, by chance
SLIPS = 0.05  # the share of a serial number's values that may break its pattern
ROWS_IN_A_CLASS = 5  # with fewer on average, most classes cannot be in every fold
CODE = re.compile(r"[A-Z]{2,5}")  # as countries and regions have: DE, EU, APAC, LATAM
ANSWERS = {"TRUE", "FALSE", "YES", "NO"}  # beside these, NA is no answer
LONG_WORD = re.compile(r"[^\W\d_]{3,}")  # shorter ones are often units, such as m³ or £k
# What Windows-1252 makes of other code pages: a sign within a word, or four odd signs in a row.
GARBLED = re.compile(r"[^\W\d_¹³¼¾][£¥¯¹³¼¾¿][^\W\d_]|([^\x00-\x7f])(?!\1)[^\x00-\x7f]{3}")


def other_code_page(grid: Grid, file: str) -> list[str]:
    """A note if a word would have other letters in Windows-1250. No byte says which is meant.

    If the word makes no sense in Windows-1252, the file is refused.
    """
    if grid.assumed_encoding is None:
        return []
    advice = (
        'Pass encoding="windows-1252" for Western Europe, "windows-1250" for Central Europe, '
        '"windows-1251" for Cyrillic, or the name of another code page.'
    )
    places: dict[str, str] = {}  # of each word that is not ASCII, the first
    for line, row in zip([0, *grid.lines], [grid.header, *grid.rows], strict=True):
        for word in filterfalse(str.isascii, " ".join(filterfalse(str.isascii, row)).split()):
            if word not in places:
                places[word] = f"Line {line}" if line else "The header"
    notes: list[str] = []
    for word, place in places.items():
        if grid.assumed_encoding != "windows-1252" or "\ufffd" in word or GARBLED.search(word):
            raise ValueError(
                f"{place} of {file} has letters that are not UTF-8, and the file does not look "
                f"like Windows-1252 either: it seems to say {word!r}. {advice}"
            )
        if not notes:
            other = word.encode("windows-1252", "replace").decode("windows-1250", "replace")
            if any(letters not in word for letters in LONG_WORD.findall(other)):
                notes.append(
                    f"{place} is read as {word!r}, in Windows-1252. In Windows-1250 it would be "
                    f"{other!r}, and the file does not say which is meant. {advice}"
                )
    return notes


def na_among_codes(grid: Grid, j: int, columns: list[Column]) -> list[str]:
    """A note if NA stands in a column j of codes, where it could be North America or Namibia.

    Among codes of two letters it is refused, unless the file has NA for gaps among numbers too.
    """

    def lines_with_na(k: int) -> list[int]:
        rows = zip(grid.lines, grid.rows, strict=True)
        return [line for line, row in rows if row[k].strip() == "NA"]

    distinct = [] if columns[j].plain else list(filter(None, dict.fromkeys(columns[j].cells)))
    codes = [cell for cell in distinct if CODE.fullmatch(cell)]
    if ANSWERS.issuperset(distinct) or 2 * len(codes) <= len(distinct):
        return []
    if not (lines := lines_with_na(j)):
        return []
    name = columns[j].name
    doubt = (
        f"Line {lines[0]} has 'NA' in column {name!r}, which may be a gap, or a code like "
        f"{codes[0]!r}. Pass missing=['NA'] if it is a gap, or keep_na=[{name!r}] if it is a value."
    )
    alike = 2 * sum(len(code) == 2 for code in codes) > len(distinct)
    if alike and not any(lines_with_na(k) and column.marks for k, column in enumerate(columns)):
        raise ValueError(doubt)
    return [f"{doubt} It is read as a gap."]


def two_spellings(column: Column, most: float = FEW_CATEGORIES) -> list[str]:
    """A note if two of at `most` so many values differ only in case, spacing or a full stop."""
    distinct = [cell for cell in dict.fromkeys(column.cells) if cell]
    seen: dict[str, str] = {}
    for cell in distinct if len(distinct) <= most else ():
        if (first := seen.setdefault(fold(cell).rstrip("."), cell)) != cell:
            return [f"{column.place(cell)}, which counts as different from {first!r}."]
    return []


def is_serial(values: Vector) -> bool:
    """Whether these are whole numbers that are in order, or that leave few out.

    Real numberings have slips: an id that is used twice, mistyped or out of its place.
    """
    values = values[~np.isnan(values)]
    if np.any(values != values.round()) or len(distinct := np.unique(values)) < ENOUGH_VALUES:
        return False
    slips = max(2, round(SLIPS * len(values)))
    steps, holes = np.diff(values), np.sort(np.diff(distinct))
    in_order = min(np.sum(steps < 0), np.sum(steps > 0)) <= slips
    in_order &= 2 * len(distinct) >= len(values)  # a few rows may share each id
    dense = holes[:-1].mean() < 2 and len(values) - len(distinct) <= slips
    return bool(in_order or dense)


def serial_number(name: str, numbers: Vector) -> list[str]:
    """A note if a column looks like a numbering of the rows."""
    if not is_serial(numbers):
        return []
    return [
        f"Column {name!r} looks like a serial number, which can give away the class and make "
        f"a model look better than it is. Unless it is a measurement, pass drop=[{name!r}]."
    ]


def lone_number(column: Column) -> list[str]:
    """A note if a label is a number that no other row has, as a total's or a count's would be."""
    counts, words = Counter(column.cells), set(column.words)
    lone = [cell for cell in column.candidates if counts[cell] == 1 and cell not in words]
    if not lone or 4 * len(lone) > len(column.cells):
        return []
    return [
        f"{column.place(lone[0])}, and no other row has that class. "
        "If the row is a total or a slip, and not a sample, delete it."
    ]


def too_many_classes(column: Column) -> list[str]:
    """A note if the labels seldom repeat."""
    n, K = len(column.cells), len(set(column.cells))
    if max(ENOUGH_VALUES, n / ROWS_IN_A_CLASS) >= K and not K == n >= ROWS_IN_A_CLASS:
        return []
    return [
        f"The target {column.name!r} has {K} different values in {n} rows, and each counts as "
        "a class. If it is a measurement, cut it into a few bands; or choose another column."
    ]
