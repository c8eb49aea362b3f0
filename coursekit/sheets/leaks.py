"""The last check of all that goes to students: it must not hold the text of a secret.

A secret is a model answer, a hidden test, a mark scheme, or a cell for staff. Texts are compared
without their spacing, case and decoration, so a copy is found in a script or a web page too.
"""

import bz2
import contextlib
import gzip
import html
import io
import json
import lzma
import posixpath
import re
import string
import tarfile
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import Any

from coursekit.files.errors import UserError
from coursekit.sheets.fences import MARKER, hidden_lines
from coursekit.sheets.notebook import Cell
from coursekit.sheets.plain import PUBLIC, RESERVED
from coursekit.sheets.sheet import Sheet

# Shorter texts, such as "return X @ w + b", are written again by chance. These count characters.
WHOLE_CELL, WHOLE_PART, EXCERPT = 16, 24, 60
KEPT = (string.ascii_letters + string.digits + "+-/=@()[]").encode() + bytes(range(128, 256))
IGNORED = bytes(set(range(256)) - set(KEPT))
SHEET_LINE = re.compile(rf"{MARKER.pattern}|# (hidden test|test|written): [\d.]+ point".encode())
NO_SECRET = re.compile(rf"\s*(import |from \S+ import )|.*({MARKER.pattern})|{re.escape(RESERVED)}")
EXAM_SECRET = re.compile(r"(.*/)?(marking-[A-Z]\.html|exam\.json)")
MEMBER_LIMIT = 100 * 10**6  # bytes that are searched of one file in an archive
COMPRESSED: dict[str, Any] = {
    ".gz": gzip.open,
    ".tgz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
UNREADABLE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    OSError,
    EOFError,
    RuntimeError,
)


@dataclass(frozen=True)
class Secret:
    text: bytes
    place: str
    is_whole: bool


def refuse_leaks(
    sheets: Mapping[str, Sheet], leaving: Mapping[str, bytes], lessons: Collection[str] = ()
) -> None:
    """``lessons`` are those of the leaving files that show what they show on purpose."""
    texts = {name: _searchable(name, content) for name, content in leaving.items()}
    shown = b" ".join(texts.pop(name) for name in lessons)
    for origin, sheet in sheets.items():
        for secret in _secrets(sheet):
            holder = next((name for name, text in texts.items() if secret.text in text), None)
            if holder and secret.text not in shown:
                raise UserError(
                    f"{holder} would give students {'the' if secret.is_whole else 'some'} hidden "
                    f"text of {origin}, {secret.place}. Take that copy out. If students may see "
                    f"it, end the cell's first line with ', {PUBLIC}', or give it that tag."
                )


def refuse_exports(leaving: Mapping[str, bytes]) -> None:
    """A script that was made of a sheet has its secrets, even if that sheet is not at hand."""
    for name, content in leaving.items():
        if EXAM_SECRET.fullmatch(name):
            raise UserError(
                f"{name} gives away an exam, and would go out. Move the exam's folder to the top "
                "of the course. To post a past exam's marking scheme, rename it."
            )
        if SHEET_LINE.search(content):
            raise UserError(
                f"{name} has the markers of a solution or of hidden tests, and would go out "
                "as it is. Move it to solutions/, or leave it out."
            )


def _secrets(sheet: Sheet) -> Iterator[Secret]:
    """A hidden test may repeat a visible one, and any secret may repeat some of the given text."""
    handout = _bare("\n".join(part.released.source for part in sheet.parts))
    visible = _bare("\n".join(part.released.source for part in sheet.tests))
    cells = [(cell, handout if cell in sheet.model_project else b"") for cell in sheet.withheld]
    cells += [
        (part.cell, visible if part.is_test else _bare(part.released.source))
        for part in sheet.parts
        if part.cell.source != part.released.source and not part.is_form
    ]
    for cell, declared in cells:
        for text, is_whole in _passages(cell) if PUBLIC not in cell.tags else ():
            if text not in (declared if is_whole else handout):
                yield Secret(text, f"the cell '{cell.label}'", is_whole)


def _passages(cell: Cell) -> Iterator[tuple[bytes, bool]]:
    """The cell, each hidden part of it, and an excerpt from each line or sentence of those on."""
    lines = cell.as_typed.split("\n")
    hidden = hidden_lines(lines) or set(range(len(lines)))
    lines = ["" if NO_SECRET.match(line) else line for line in lines]
    if any(lines[n].strip() for n in hidden) and len(text := _bare("".join(lines))) >= WHOLE_CELL:
        yield text, True
    parts = [list(run) for is_in, run in groupby(range(len(lines)), hidden.__contains__) if is_in]
    if cell.kind != "code":  # a model answer may stand outside the markers of its mark scheme
        parts += [[n] for n in range(len(lines)) if n in hidden or "SOLUTION" not in cell.source]
    for part in parts:
        pieces = [_bare(piece) for n in part for piece in re.split(r"(?<=[.:]) ", lines[n])]
        if len(text := b"".join(pieces)) >= WHOLE_PART:
            yield text, True
        if cell.kind != "code":
            yield from ((piece, False) for piece in pieces if len(piece) >= WHOLE_PART)
        starts = accumulate(map(len, pieces), initial=0)
        yield from ((text[at : at + EXCERPT], False) for at in starts if at + EXCERPT <= len(text))


def _bare(text: str | bytes) -> bytes:
    content = text.encode(errors="replace") if isinstance(text, str) else text
    return content.translate(None, IGNORED).lower()


def _searchable(name: str, content: bytes) -> bytes:
    """All the text in a file: in a notebook's outputs, and in an archive or a Word file too."""
    if name.lower().endswith((".ipynb", ".json")):
        with contextlib.suppress(ValueError, RecursionError):
            return _bare("".join(_strings(json.loads(content))))
    if name.lower().endswith((".html", ".htm", ".xml")):
        return _bare(html.unescape(re.sub(r"<[^<>]*>", "", content.decode(errors="replace"))))
    with contextlib.suppress(*UNREADABLE):
        if members := list(_unpacked(name, content)):
            return b" ".join(_searchable(*member) for member in members)
    return _bare(content)


def _unpacked(name: str, content: bytes) -> Iterator[tuple[str, bytes]]:
    """The files in an archive, or the one in a compressed file."""
    stream, (stem, ending) = io.BytesIO(content), posixpath.splitext(name.lower())
    if ending in COMPRESSED:
        inner = f"{stem}.tar" if ending == ".tgz" else stem
        yield inner, COMPRESSED[ending](stream).read(MEMBER_LIMIT)
    elif ending == ".tar":
        with tarfile.open(fileobj=stream) as tar:
            files = ((member.name, tar.extractfile(member)) for member in tar if member.isfile())
            yield from ((path, file.read(MEMBER_LIMIT)) for path, file in files if file)
    elif zipfile.is_zipfile(stream):
        with zipfile.ZipFile(stream) as archive:
            yield from (
                (path, archive.open(path).read(MEMBER_LIMIT)) for path in archive.namelist()
            )


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        inner: Iterable[Any] = value.values() if isinstance(value, dict) else value
        yield from (text for one in inner for text in _strings(one))
