"""The files of a course as its author keeps them, before anything is taken out."""

import contextlib
import re
from pathlib import Path

from coursekit.files.archive import Entry, open_entries
from coursekit.files.errors import UserError
from coursekit.problems.own import FOLDER as PROBLEMS
from coursekit.sheets.notebook import cells_of, parse
from coursekit.workspace.manifest import Manifest, first_release
from coursekit.workspace.merge import contents, edition_of
from coursekit.workspace.own_problems import is_example
from coursekit.workspace.places import (
    CONFIRMED_IDS,
    GRADING_RECORD,
    PARTS,
    course_folder,
    handout_of,
    is_notebook,
    is_solution,
    outside_grading,
)
from coursekit.workspace.settings import SETTINGS, Settings, parse_settings, refuse_misplaced


def read_parts(source: Path) -> tuple[dict[str, bytes], list[str], Settings]:
    """The files in the folders of a course, the names of what else there is, and its settings.

    Only those folders count, since marks and submissions tend to collect around them.
    """
    if not source.exists():
        raise UserError(f"{source} does not exist. Name the folder or the zip of a course.")
    with open_entries(source) as entries:
        files = [entry for entry in entries if entry.source]
        while not source.is_dir() and _is_wrapped(files):
            files = [Entry(entry.parts[1:], entry.source) for entry in files]
        inside = [e for e in files if e.parts[0] in PARTS and e.parts[1:]]
        if not inside:
            raise UserError(
                f"{source} is not a course. A course has its lessons in a folder notebooks/, and "
                "its sheets in a folder exercises/."
            )
        outside = {e.parts[0] + "/" * bool(e.parts[1:]) for e in files if e.parts[0] not in PARTS}
        refuse_misplaced([*outside, *(entry.path for entry in inside)])
        own = [parse_settings(e.read(), source / SETTINGS) for e in files if e.path == SETTINGS]
        taken = {entry.path: entry.read() for entry in outside_grading(inside)}
        graded = {e.path.removesuffix(GRADING_RECORD) for e in inside if e.path not in taken}
        settings = own[0] if own else Settings()
        pages = [settings.book.get("front_page", ""), *settings.book.get("pages", [])]
        in_book = {page.partition("/")[0] + end for page in pages for end in ("", "/")}
        left_out = outside - {SETTINGS, CONFIRMED_IDS, f"{PROBLEMS}/", *in_book}
        left_out |= {e.path for e in files if e.parts[0] == PROBLEMS and not is_example(e)}
        left_out |= {path for path in graded if path.endswith("/")}
        return taken, sorted(left_out), settings


def _is_wrapped(files: list[Entry]) -> bool:
    """Whether all are in one folder, as when a zip was made of the course's folder itself."""
    tops = {entry.parts[0] for entry in files}
    return len(tops) == 1 and tops.isdisjoint(PARTS) and all(entry.parts[1:] for entry in files)


def is_built_in(name: str, content: bytes, manifest: Manifest | None = None) -> bool:
    """Whether a notebook is ours, of this release or as it was copied; at most run and saved."""
    if not (ours := course_folder() / name).is_file():
        return False
    theirs, now = parse(content, name), parse(ours.read_bytes(), name)
    editions = [edition_of(now), *first_release().get(name, [])]
    editions += manifest.editions.get(name, []) if manifest and not manifest.source else []
    points = {cell.grade_id: cell.nbgrader.get("points") for cell in cells_of(now)}
    return contents(edition_of(theirs)) in map(contents, editions) and all(
        points.get(cell.grade_id, own := cell.nbgrader.get("points")) == own
        for cell in cells_of(theirs)
    )


def is_worked_sheet(name: str, originals: dict[str, bytes], manifest: Manifest) -> bool:
    """Whether a file in solutions/ is the source of a handout.

    A built-in solution that was left alone is not: exercises/ says if its sheet was changed or
    dropped.
    """
    has_exercises = any(other.startswith("exercises/") for other in (*originals, *manifest.files))
    return (
        is_solution(name)
        and is_notebook(name)
        and not (has_exercises and is_built_in(name, originals[name], manifest))
    )


def wanted_later(originals: dict[str, bytes], waiting: set[str]) -> set[str]:
    """The data and helpers that only notebooks which are not out yet name."""
    code = {
        name: "\n".join(_sources(name, content))
        for name, content in originals.items()
        if is_notebook(name) or name.endswith(".py")
    }
    later = set()
    for file in (name for name in originals if not is_notebook(name)):
        word = Path(file).name.removesuffix(".py")
        pattern = re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])")
        users = {handout_of(n) if is_solution(n) else n for n in code if pattern.search(code[n])}
        if users - {file} and users - {file} <= waiting:
            later.add(file)
    return later


def _sources(name: str, content: bytes) -> list[str]:
    with contextlib.suppress(UserError):  # a draft may be unreadable
        return [cell.source for cell in cells_of(parse(content, name))]
    return [content.decode(errors="replace")]
