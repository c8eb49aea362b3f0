"""Find the table in a CSV, TSV or .xlsx file: its separator, its header and its rows.

Every cell stays a string, as it was written. Lines count from 1, as in an editor or a spreadsheet.
"""

import codecs
import csv
import gc
import io
import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bs4 import UnicodeDammit
from bs4.dammit import EncodingDetector

from coursekit.datasets.workbook import read_sheets

MAX_FILE_BYTES = 500_000_000  # a table takes several times its file's size in memory
SEPARATORS = ("\t", ";", ",", "|")  # a tie goes to the first: commas also occur inside numbers
SAMPLE_ROWS = 200  # enough to see a file's form, however long its title
SAMPLE_LETTERS = 1_000_000  # and enough to find the separator, however long its rows
OTHER_FORMATS = (".xls", ".xlsb", ".ods", ".numbers", ".zip", ".gz", ".json", ".parquet", ".pdf")
# Text in these formats has commas and names too, so it is known by how it starts.
OTHER_TEXT = {
    "ARFF": re.compile(r"(\s*+%.*+)*+\s*+@relation\s", re.IGNORECASE),
    "JSON": re.compile(r'\s*(\[\s*[\[{]|\{\s*")'),
    "HTML or XML": re.compile(r"\s*<(\?xml|!doctype|html|table)\b", re.IGNORECASE),
}
COMMENT = re.compile(r"[#%]+ +\S")
SAVE_AS = 'Open it in a spreadsheet program, and save it as "CSV UTF-8"'

Line = tuple[int, list[str]]  # where a row starts, and its cells


@dataclass(frozen=True)
class Grid:
    """A table of strings, with what it takes to write it again in the same form.

    ``header``, ``rows``
        The column names and the rows below them. Blank rows are left out, and every row has as
        many cells as the header.
    ``lines``
        The line of the file on which each of ``rows`` starts.
    ``preamble``
        The rows above the header, such as a title.
    ``separator``, ``newline``, ``byte_order_mark``
        The form of a text file. A workbook has the defaults.
    ``assumed_encoding``
        The code page in which a text file was read, if it is not Unicode and none was named.
    ``empty_lines``
        The lines of the rows that were left out because all their cells are empty. A blank line
        in a text file of several columns has no cells, so it is not among them.
    """

    header: list[str]
    rows: list[list[str]]
    lines: list[int]
    preamble: list[list[str]]
    separator: str = ","
    newline: str = "\r\n"
    byte_order_mark: bool = False
    assumed_encoding: str | None = field(default=None, compare=False)
    empty_lines: list[int] = field(default_factory=list, compare=False)
    is_workbook: bool = field(default=False, compare=False)

    def find(self, name: str) -> list[int]:
        """The columns that have this name, whatever its case and spacing. Exact matches win."""
        exact = [j for j, cell in enumerate(self.header) if cell.strip() == name.strip()]
        return exact or [j for j, cell in enumerate(self.header) if fold(cell) == fold(name)]

    def to_bytes(self) -> bytes:
        """The table as delimited text in UTF-8, in the form in which it was read."""
        text = io.StringIO(newline="")
        writer = csv.writer(text, delimiter=self.separator, lineterminator=self.newline)
        writer.writerows([*self.preamble, self.header, *self.rows])
        return text.getvalue().encode("utf-8-sig" if self.byte_order_mark else "utf-8")


Chooser = Callable[[dict[str, Grid]], Grid]


def fold(name: str) -> str:
    """A name without the differences of case and spacing that a person would overlook."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


@contextmanager
def without_collections() -> Iterator[None]:
    """Keep Python from searching the growing rows for garbage, which takes a third of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def read_grid(
    path: str | Path,
    *,
    expect: Collection[str] = (),
    separator: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    choose: Chooser | None = None,
) -> Grid:
    """Read a file's table, or raise a ValueError that names the cause.

    `expect` holds names of which the header probably has at least one. They help to tell the
    header from a title and to choose the separator or the sheet, but need not be there. Of the
    sheets that have one, the first is read, unless `choose` picks from them all, by title.
    """
    path, names = Path(path).expanduser(), {fold(name) for name in expect}
    _check_file(path)
    try:
        if path.suffix.lower() in (".xlsx", ".xlsm"):
            return _read_workbook(path, names, sheet, choose)
        if sheet is not None:
            raise ValueError(f"sheet={sheet!r} was given, but {path.name} is not an .xlsx file.")
        return _read_delimited(path, names, separator, encoding)
    except OSError as error:
        raise ValueError(
            f"{path} cannot be read: {error.strerror}. If another program has it open, close it."
        ) from None


def _check_file(path: Path) -> None:
    if path.is_dir():
        raise ValueError(f"{path} is a folder, but a CSV, TSV or .xlsx file is needed.")
    if not path.exists():
        raise ValueError(
            f"There is no file {path.name} in {path.absolute().parent}. "
            "Check its name, or give its full path."
        )
    if path.suffix.lower() in OTHER_FORMATS:
        raise ValueError(
            f"{path.name} is a {path.suffix} file, but a CSV, TSV or .xlsx file is needed. "
            "Unpack it, or save it in one of those forms."
        )
    if (size := path.stat().st_size) > MAX_FILE_BYTES:
        raise ValueError(
            f"{path.name} takes {size / 1e6:,.0f} MB, above the limit of "
            f"{MAX_FILE_BYTES / 1e6:g} MB. Save a sample of its rows as a new file."
        )


def _read_workbook(path: Path, names: set[str], sheet: str | None, choose: Chooser | None) -> Grid:
    """A sheet that has an expected name, or else the first that is not blank."""
    first: list[Line] = []
    named: dict[str, Grid] = {}
    for title, rows in read_sheets(path, sheet, MAX_FILE_BYTES):
        lines = list(enumerate(rows, start=1))
        if any(_holds(cells, names) for _, cells in _sample(iter(lines))):
            named[title] = _arrange(lines, names, path, is_workbook=True)
            if choose is None:
                return named[title]
        first = first if _sample(iter(first)) else lines
    return choose(named) if choose and named else _arrange(first, names, path, is_workbook=True)


def _decode(raw: bytes, encoding: str | None, path: Path) -> tuple[str, str]:
    """The text and its encoding. A byte-order mark outranks the encoding that is given."""
    content, marked = EncodingDetector.strip_byte_order_mark(raw)
    if encoding is None or marked:
        # A line break is just as empty, but bs4 would log that it could not decode no text at all.
        decoded = UnicodeDammit(raw if content else b"\n", user_encodings=["utf-8", "windows-1252"])
        return decoded.unicode_markup or "", decoded.original_encoding or "unknown"
    try:
        return raw.decode(encoding), codecs.lookup(encoding).name
    except (LookupError, TypeError):
        raise ValueError(
            f'encoding={encoding!r} is not known. Give a name such as "utf-8" or "windows-1250".'
        ) from None
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise ValueError(
            f"Line {line} of {path.name} is not written in {encoding}. Pass another encoding=."
        ) from None


def _read_delimited(
    path: Path, names: set[str], separator: str | None, encoding: str | None
) -> Grid:
    raw = path.read_bytes()
    text, used = _decode(raw, encoding, path)
    for kind in (kind for kind, start in OTHER_TEXT.items() if start.match(text)):
        raise ValueError(
            f"{path.name} is written in {kind}, but a CSV, TSV or .xlsx file is needed. "
            "Export it as CSV, with a row of column names."
        )
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(
            f"Line {line} of {path.name} holds a zero byte, so the file is damaged or is not text. "
            f"Only CSV, TSV and .xlsx files are read. {SAVE_AS}."
        )
    if separator is None:
        declared = re.match(r"sep=([^\r\n\"])[\r\n]", text)  # Excel's way to name it, on line 1
        separator = declared[1] if declared else max(SEPARATORS, key=lambda s: _fit(text, s, names))
    elif not isinstance(separator, str) or len(separator) != 1 or separator in '"\r\n':
        raise ValueError(f'separator={separator!r} was given, but one sign such as ";" is needed.')
    lines = _parse_all(text, separator, path)
    if text.startswith(f"sep={separator}"):
        lines[0] = (1, ["sep=", ""])
    newline = re.search(r"\r\n|\r|\n|$", text)
    return _arrange(
        lines,
        names,
        path,
        separator=separator,
        newline=(newline and newline[0]) or "\n",
        # We write UTF-8, which Excel knows only by its mark.
        byte_order_mark=raw.startswith(codecs.BOM_UTF8) or used != "utf-8",
        assumed_encoding=None if encoding or used.startswith("utf") else used,
    )


def _parse(text: str, separator: str, **options: Any) -> Iterator[Line]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # a cell may be a whole document
    spaced = separator == " " or (
        ' "' in text and re.search(f'[^ ]{re.escape(separator)} +"\\w', text)
    )
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=bool(spaced), **options
    )
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error:
        raise csv.Error(start) from None


def _parse_all(text: str, separator: str, path: Path) -> list[Line]:
    try:  # strictly, or one stray quotation mark would swallow the rows after it
        return list(_parse(text, separator, strict=True))
    except csv.Error as error:
        if separator == "\t":  # many programs write TSV with no quoting at all
            return list(_parse(text, separator, quoting=csv.QUOTE_NONE))
        raise ValueError(
            f'Line {error} of {path.name} has a cell that opens with " but does not close with '
            'it. Put the whole cell in quotation marks, and write any inside it as "".'
        ) from None


def _fit(text: str, separator: str, names: set[str]) -> tuple[bool, float]:
    """How well a separator explains the text: by an expected name, then by rows of one width."""
    rows = [cells for _, cells in _sample(_parse(text[:SAMPLE_LETTERS], separator))]
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    named = any(len(cells) > 1 and _holds(cells, names) for cells in rows)
    return named, max(widths.values(), default=0) / max(len(rows), 1)


def _sample(lines: Iterator[Line]) -> list[Line]:
    return list(itertools.islice((line for line in lines if _filled(line[1])), SAMPLE_ROWS))


def _filled(cells: list[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


def _holds(cells: list[str], names: set[str]) -> bool:
    return any(fold(cell) in names for cell in cells)


def _find_header(sample: list[Line], names: set[str]) -> Line:
    """The first row that spans the table, unlike a title; one with an expected name if possible."""
    usual = sorted(_filled(cells) for _, cells in sample)[len(sample) * 3 // 4]

    def merit(line: Line) -> tuple[bool, bool, bool]:
        filled = _filled(line[1])
        spans = filled >= min(usual, max(2, usual - 1))  # row numbers often have no name
        named = filled > 1 and _holds(line[1], names)
        return named, spans, named and not COMMENT.match(line[1][0])

    # Nothing can beat a row that has every merit, and that is usually the first.
    return next((line for line in sample if all(merit(line))), None) or max(sample, key=merit)


def _arrange(lines: list[Line], names: set[str], path: Path, **form: Any) -> Grid:
    if not (sample := _sample(iter(lines))):
        raise ValueError(f"{path.name} is empty. It needs a row of column names, and rows below.")
    top, header = _find_header(sample, names)
    body: list[Line] = []
    empty: list[Line] = []
    for row in lines:
        if row[0] > top:
            (body if any(map(str.strip, row[1])) else empty).append(row)
    width = len(header)
    for line, cells in body:
        if len(cells) > width and _filled(cells[width:]):
            separator = form.get("separator")
            raise ValueError(
                f"Line {line} of {path.name} has {len(cells)} cells, but the header on line {top} "
                f"has {width}. Give every column a name, and put quotation marks around any "
                f"cell that contains {separator!r}."
            )
    # In a workbook, and in a single column, an empty row is written as nothing at all.
    end = body[-1][0] if body and (width == 1 or form.get("is_workbook")) else top
    return Grid(
        header=header,
        rows=[row if len(row) == width else (row + [""] * width)[:width] for _, row in body],
        lines=[line for line, _ in body],
        preamble=[cells for line, cells in lines if line < top],
        empty_lines=[line for line, cells in empty if len(cells) >= width or line < end],
        **form,
    )
