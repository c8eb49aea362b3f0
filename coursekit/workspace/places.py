"""Where the built-in course is, and where a copy of a course begins."""

from collections.abc import Sequence
from pathlib import Path

import coursekit
from coursekit.files.archive import Entry

MANIFEST = ".coursekit.json"
FIRST_LESSON = "notebooks/00_start_here.ipynb"
PARTS = ("notebooks", "exercises", "data", "solutions")
BOOK_RECORD = ".book.json"
GRADING_RECORD = "grading.json"  # by which a grading folder is known
CONFIRMED_IDS = "confirmed-ids.csv"  # students' names and ids, which grading keeps in the course
DEFAULT_FOLDER = "classification-course"
PACKAGE = Path(coursekit.__file__).resolve().parent


def course_folder() -> Path:
    """Where the originals are: inside an installed package, or beside the one in a checkout."""
    packaged = PACKAGE / "course"
    return packaged if packaged.is_dir() else PACKAGE.parent


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def is_solution(name: str) -> bool:
    return name.startswith("solutions/")


def handout_of(name: str) -> str:
    """Where students have the sheet whose source is at this path of a course."""
    return f"exercises/{name.removeprefix('solutions/')}" if is_solution(name) else name


def outside_grading(entries: Sequence[Entry]) -> list[Entry]:
    """The files that are in no grading folder, and are not the confirmed ids."""
    records = [e.path for e in entries if e.parts[-1] == GRADING_RECORD and e.parts[1:]]
    graded = tuple(path.removesuffix(GRADING_RECORD) for path in records)
    files = [entry for entry in entries if entry.source and entry.parts[-1] != CONFIRMED_IDS]
    return [entry for entry in files if not entry.path.startswith(graded)]


def is_workspace(folder: Path) -> bool:
    return (folder / MANIFEST).is_file() or (folder / FIRST_LESSON).is_file()


def top_of(folder: Path) -> Path:
    """The workspace if ``folder`` is one of its parts, and else ``folder``.

    A terminal from JupyterLab's launcher opens in notebooks/, and "." there means the course.
    """
    place = folder.resolve()
    inside = place.name in PARTS and is_workspace(place.parent) and not is_workspace(place)
    return place.parent if inside else folder


def enclosing_workspace(folder: Path) -> Path | None:
    """The clone or workspace that ``folder`` is part of, or that ``start`` once made in it."""
    places = [folder, *folder.parents, folder / DEFAULT_FOLDER]
    return next(filter(is_workspace, places), None)
