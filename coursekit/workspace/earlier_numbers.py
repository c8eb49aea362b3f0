"""A sheet that went out with numbers that depend on the id alone keeps them in a correction."""

import contextlib
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from coursekit.files.errors import UserError
from coursekit.sheets.notebook import Cell, cells_of, encoded, parse
from coursekit.sheets.personal import ID, form_of, numbers_of, without_sheet_name
from coursekit.sheets.sheet import checksum
from coursekit.workspace.places import is_notebook


def with_earlier_numbers(files: Mapping[str, bytes], target: Path) -> dict[str, bytes]:
    """The files as they are to replace those in a student's folder, or in an earlier handout."""
    kept = dict(files)
    for name in [n for n in files if is_notebook(n) and _numbers_in(target, n) == ""]:
        notebook = parse(files[name], name)
        if numbers_of(cells_of(notebook)):
            kept[name] = encoded(notebook | {"cells": list(map(_unnamed, cells_of(notebook)))})
    return kept


def _numbers_in(target: Path, name: str) -> str | None:
    with contextlib.suppress(OSError, KeyError, UserError, zipfile.BadZipFile):
        if target.is_dir():
            return numbers_of(cells_of(parse((target / name).read_bytes(), name)))
        with zipfile.ZipFile(target) as archive:
            return numbers_of(cells_of(parse(archive.read(name), name)))
    return None


def _unnamed(cell: Cell) -> dict[str, Any]:
    if cell.grade_id != ID:
        return cell.raw
    raw: dict[str, Any] = cell.raw | {"source": without_sheet_name(cell.source)}
    metadata = {"nbgrader": cell.nbgrader | {"checksum": checksum(Cell(raw))}}
    if form := form_of(cell):
        metadata["coursekit"] = {"form": without_sheet_name(form)}
    return raw | {"metadata": raw["metadata"] | metadata}
