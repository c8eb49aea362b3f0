"""The course that a sheet is part of, and the data and helper files that go with the sheet."""

import ast
import contextlib
import os
import posixpath
from collections.abc import Collection
from pathlib import Path

from coursekit.files.archive import open_entries
from coursekit.files.errors import UserError
from coursekit.sheets.leaks import refuse_exports, refuse_leaks
from coursekit.sheets.sheet import Sheet
from coursekit.workspace.manifest import Manifest
from coursekit.workspace.places import handout_of, is_notebook, outside_grading
from coursekit.workspace.settings import MEMORY, TIMEOUT, settings_of

HOMES = ("exercises", "solutions", "notebooks")
DEPTH = 2  # a sheet may have a folder of its own in one of them


def course_of(sheet: Path) -> Path | None:
    """The folder whose exercises/, solutions/ or notebooks/ holds the sheet."""
    above = Path(os.path.abspath(sheet)).parents[:DEPTH]  # noqa: PTH100 (a link stays where it is)
    return next((folder.parent for folder in above if folder.name in HOMES), None)


def limits_of(sheet: Path) -> tuple[float, int]:
    """The seconds for a cell and the MB for the sheet, the same at home and in grading."""
    limits = {"timeout": TIMEOUT, "memory": MEMORY}
    if (course := course_of(sheet)) and course.is_dir():
        limits |= Manifest.read(course).limits | settings_of(course).limits
    return limits["timeout"], limits["memory"]


def files_beside(path: Path, sheet: Sheet, leave_out: Collection[Path]) -> dict[str, Path]:
    """What students have beside this sheet, by the paths at which they have it.

    In a course, that is what `init` hands out there. Beside any other sheet may lie anything, so
    only those files count that the students' version names.
    """
    if course := course_of(path):
        home = (course / handout_of(Path(os.path.relpath(path, course)).as_posix())).parent
        if not home.is_dir():
            return {}
        with open_entries(home, leave_out) as entries:
            names = [entry.path for entry in outside_grading(entries)]
    else:
        home, apart = path.parent, [other.resolve() for other in leave_out]
        names = [n for n in named_in(sheet) if _is_file(home / n, apart)]
    files = {name: home / name for name in sorted(names) if not is_notebook(name)}
    return {name: file for name, file in files.items() if _may_leave(name, file, sheet)}


def named_in(sheet: Sheet) -> set[str]:
    """The paths below a sheet that its students' code may mean: short texts, and modules."""
    names: set[str] = set()
    code = [node for part in sheet.parts if part.is_code for node in part.released.statements or []]
    for node in (inner for statement in code for inner in ast.walk(statement)):
        match node:
            case ast.Constant(str(text)):
                names.add(posixpath.normpath(text))
            case ast.alias(name=module) | ast.ImportFrom(module=str(module)):
                names.add(f"{module}.py")
    return {name for name in names if not Path(name).anchor and not name.startswith(".")}


def _is_file(path: Path, apart: list[Path]) -> bool:
    with contextlib.suppress(OSError, ValueError):  # most texts are no name of a file
        return path.is_file() and not any(map(path.resolve().is_relative_to, apart))
    return False


def _may_leave(name: str, file: Path, sheet: Sheet) -> bool:
    try:
        if not file.is_file() or file.is_symlink():
            return False
        contents = {name: file.read_bytes()}
        refuse_exports(contents)
        refuse_leaks({sheet.name: sheet}, contents)
    except UserError:
        return False
    return True
