"""The student's version of a sheet: no solutions, hidden tests or outputs."""

import copy
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from coursekit.files import storage
from coursekit.files.errors import UserError
from coursekit.sheets.colab import with_install_cell
from coursekit.sheets.leaks import refuse_exports, refuse_leaks
from coursekit.sheets.notebook import cells_of, encoded, mapping, parse, with_own_ids
from coursekit.sheets.personal import for_nbgrader, numbers_of
from coursekit.sheets.plain import is_plain
from coursekit.sheets.running.recording import with_records
from coursekit.sheets.sheet import Sheet, SheetCell, checksum, read_sheet

SCHEMA_VERSION = 3
# What running leaves in a cell's metadata; Colab's includes the name of whoever ran it.
TRACES = ("execution", "ExecuteTime", "executionInfo", "outputId", "collapsed", "scrolled")


def release(
    solutions: Sequence[Path],
    out: Path,
    files: Sequence[Path] = (),
    *,
    force: bool = False,
    colab: str | None = None,
) -> list[Path]:
    """Write each sheet's student version, and its files, to ``out``; on a refusal, nothing."""
    brought = gather_files(files, solutions)
    contents = {name: path.read_bytes() for name, path in brought.items()}
    refuse_exports(contents)
    sheets = {str(path): read_sheet(path, _numbers_in(out / path.name)) for path in solutions}
    for path in solutions:
        sheet, target = sheets[str(path)], out / path.name
        if not sheet.has_work:
            raise UserError(
                f"{path} has no answer or test cell, so nothing would be hidden. If it is a sheet, "
                "mark its cells with lines such as '# answer' and '# test: 2 points'. If it is a "
                "lesson, put it in COURSE/notebooks/, and run: coursekit init OUT --from COURSE"
            )
        sheet.refuse_to_hand_out()
        if path.name in contents:
            raise UserError(f"Two files would both be written to {target}. Rename one.")
        if target.exists() and any(map(target.samefile, filter(Path.exists, solutions))):
            raise UserError(f"{target} is the solution itself. Choose another folder for --out.")
        contents[path.name] = student_version(with_records(sheet, brought))
        if colab is not None:
            contents[path.name] = with_install_cell(contents[path.name], colab)
        if not force and _holds_work(target, contents[path.name]):
            raise UserError(
                f"{target} has answers in it. Choose another --out, or replace it with --force."
            )
    refuse_leaks(sheets, contents)
    for name, content in contents.items():
        storage.write_bytes(out / name, content)
    return [out / name for name in contents]


def convert(path: Path, out: Path, files: Mapping[str, Path] = {}) -> Path:
    """Write a sheet as nbgrader wants its source: with the solutions, and roles in the metadata."""
    sheet, target = read_sheet(path, _numbers_in(out / path.name)), out / path.name
    if not sheet.has_work:
        raise UserError(f"{path} has no line such as '# answer' or '# test: 2 points'.")
    if target.exists() and (
        target.samefile(path) or is_plain(cells_of(parse(target.read_bytes(), str(target))))
    ):
        raise UserError(f"{target} is a sheet as its author wrote it. Choose another --out.")
    sheet.refuse_to_hand_out()
    sheet = with_records(sheet, files)
    refuse_leaks({str(path): sheet}, {path.name: student_version(sheet)})
    notebook = sheet.notebook | {"cells": [for_nbgrader(part.cell) for part in sheet.parts]}
    storage.write_bytes(target, encoded(with_own_ids(without_outputs(notebook), sheet.name)))
    return target


def notebooks_in(paths: Sequence[Path]) -> list[Path]:
    """The paths, with each folder replaced by the notebooks in it."""
    found = []
    for path in paths:
        inside = sorted(file for file in path.glob("*.ipynb") if not storage.is_litter(file.name))
        if path.is_dir() and not inside:
            raise UserError(f"There is no notebook in {path}.")
        found += inside or [path]
    return found


def gather_files(paths: Sequence[Path], solutions: Sequence[Path]) -> dict[str, Path]:
    """The files of ``--files``, by the paths at which they will stand beside the notebook."""
    found: dict[str, Path] = {}
    secret = {solution.resolve() for solution in solutions}
    for path in paths:
        if not path.exists():
            raise UserError(f"--files names {path}, which does not exist.")
        for file in storage.files_below(path) if path.is_dir() else [path]:
            if file.resolve() in secret:
                raise UserError(f"--files would give students the solution {file}. Leave it out.")
            top = path.resolve().name if path.name in ("", "..") else path.name
            name = (top / file.relative_to(path)).as_posix()
            if not found.setdefault(name, file).samefile(file):
                raise UserError(f"--files names two files called {name}. Rename one.")
    return found


def student_version(sheet: Sheet) -> bytes:
    """The released notebook. The same sheet gives the same bytes."""
    notebook = sheet.notebook | {"cells": [_student_cell(part) for part in sheet.parts]}
    return encoded(with_own_ids(without_outputs(notebook), sheet.name))


def without_outputs(notebook: dict[str, Any]) -> dict[str, Any]:
    """The notebook with no trace of having been run."""

    def without(holder: dict[str, Any], keys: Sequence[str]) -> dict[str, Any]:
        metadata = mapping(holder.get("metadata"))
        return holder | {"metadata": {key: metadata[key] for key in metadata if key not in keys}}

    unrun: dict[str, Any] = {"outputs": [], "execution_count": None}
    cells = [
        without(c.raw, TRACES) | (unrun if c.kind == "code" else {}) for c in cells_of(notebook)
    ]
    return without(notebook, ("widgets", "celltoolbar")) | {"cells": cells}


def _student_cell(part: SheetCell) -> dict[str, Any]:
    source = part.released.source
    cell = copy.deepcopy(part.released.raw) | {"source": source.splitlines(keepends=True)}
    metadata = cell["metadata"] = mapping(cell.get("metadata"))
    # A picture pasted into a model answer is stored beside the text, and must leave with it.
    attachments = mapping(cell.pop("attachments", None))
    if used := {k: v for k, v in attachments.items() if f"attachment:{k}" in unquote(source)}:
        cell["attachments"] = used
    if part.is_answer or part.is_locked:
        metadata["deletable"] = False
        if part.is_locked:
            metadata["editable"] = False
        nbgrader = metadata["nbgrader"]
        nbgrader |= {flag: part.flag(flag) for flag in ("grade", "solution", "locked")}
        nbgrader |= {"checksum": checksum(part.released), "cell_type": part.cell.kind}
        nbgrader["schema_version"] = SCHEMA_VERSION
        if part.flag("grade") and isinstance(nbgrader["points"], str):  # as in the first schema
            nbgrader["points"] = part.points
    return cell


def _numbers_in(target: Path) -> str | None:
    """An earlier release whose numbers depend on the id alone keeps them. That gives ""."""
    try:
        cells = cells_of(parse(target.read_bytes(), target.name))
    except (OSError, UserError):
        return None
    return "" if numbers_of(cells) == "" else None


def _holds_work(target: Path, released: bytes) -> bool:
    """Whether the file is anything but an untouched release, of this or an earlier version."""
    if not target.is_file() or target.read_bytes() == released:
        return False
    try:
        cells = cells_of(parse(target.read_bytes(), target.name))
    except UserError:
        return False
    answers = [cell for cell in cells if cell.nbgrader.get("solution")]
    has_run = any(cell.raw.get("execution_count") for cell in cells)
    return has_run or any(cell.nbgrader.get("checksum") != checksum(cell) for cell in answers)
