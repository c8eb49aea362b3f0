"""What is handed out: the built-in course, or a lecturer's own without its secrets."""

import contextlib
import posixpath
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from coursekit.files import storage
from coursekit.files.archive import Entry, open_entries
from coursekit.files.errors import UserError
from coursekit.sheets.colab import with_install_cell
from coursekit.sheets.leaks import refuse_exports, refuse_leaks
from coursekit.sheets.notebook import cells_of, encoded, parse
from coursekit.sheets.posting import solution_notebook, with_answers_shown
from coursekit.sheets.release import student_version, without_outputs
from coursekit.sheets.running.recording import with_records
from coursekit.sheets.sheet import Sheet, is_handout, is_untouched, make_sheet, read_sheet
from coursekit.workspace.beside import named_in
from coursekit.workspace.manifest import Manifest, first_release, is_packed
from coursekit.workspace.merge import contents, edition_of
from coursekit.workspace.places import (
    GRADING_RECORD,
    PARTS,
    course_folder,
    handout_of,
    is_notebook,
    is_solution,
    outside_grading,
)
from coursekit.workspace.settings import SETTINGS, Settings, parse_settings, refuse_misplaced

MOST_NAMED = 8  # in one line of a report
LINK = re.compile(r"\]\(([^():#]+\.ipynb)[#)]")  # to a notebook, and on no other host


@dataclass
class Course:
    files: dict[str, bytes] = field(default_factory=dict)  # by their paths in a student's copy
    released: dict[str, str] = field(default_factory=dict)  # the original of each sheet made here
    notes: list[str] = field(default_factory=list)  # for the lecturer
    made: str = ""  # when it was packed into a handout, if it was
    sheets: dict[str, Sheet] = field(default_factory=dict)  # the originals, with their secrets
    lessons: list[str] = field(default_factory=list)
    settings: Settings = field(default_factory=Settings)
    waiting: set[str] = field(default_factory=set)  # the notebooks that are not out yet
    posted: dict[str, bytes] = field(default_factory=dict)  # those of the files that are solutions
    limits: dict[str, Any] = field(default_factory=dict)  # of grading, for `check` to use too

    def add_install_cells(self, address: str) -> None:
        for name in filter(is_notebook, self.files):
            self.files[name] = with_install_cell(self.files[name], address)

    def dead_links(self) -> Iterator[str]:
        """For each notebook that is linked to but not in the course, where the links stand."""
        origins: dict[str, dict[str, None]] = {}
        for name in filter(is_notebook, self.files):
            cells = cells_of(parse(self.files[name], name))
            for link in LINK.findall("\n".join(c.source for c in cells if c.kind == "markdown")):
                target = posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link)))
                if target not in self.files and target not in self.waiting:
                    origins.setdefault(target, {})[name] = None
        for target, names in sorted(origins.items()):
            yield f"Warning, {', '.join(names)}: a link leads to {target}, which is not handed out."

    def beside(self, sheet: str, source: Path) -> dict[str, Path]:
        """The data and helpers that a student has beside a sheet, as files of the course folder."""
        home = Path(sheet).parent
        return {
            Path(name).relative_to(home).as_posix(): source / name
            for name in self.files
            if Path(name).is_relative_to(home) and not is_notebook(name)
        }


def built_in_course(*, solutions: bool, also: Collection[str] = ()) -> Course:
    """``also`` are files that come even if they are solutions."""
    top = course_folder()
    if not (top / "notebooks").is_dir():
        raise UserError("This installation of coursekit holds no lessons. Install it again.")
    paths = [path for part in PARTS for path in storage.files_below(top / part)]
    names = [path.relative_to(top).as_posix() for path in paths]
    wanted = [name for name in names if solutions or name in also or not is_solution(name)]
    files = {name: (top / name).read_bytes() for name in wanted}
    return Course(files, posted={name: files[name] for name in filter(is_solution, files)})


def read_course(source: Path, *, solutions: bool) -> Course:
    """A lecturer's folder or zip, as students may see it. Whatever might leak is refused.

    With ``solutions``, the built-in ones go along. The lecturer's own go only if they are named.
    """
    originals, left_out, settings = _read_parts(source)
    manifest = Manifest.of_course(source)
    course = Course(made=manifest.made, settings=settings, limits=manifest.limits | settings.limits)
    as_given = {n for n, c in originals.items() if manifest.files.get(n) == storage.digest(c)}
    # What a handout holds of solutions has been posted before.
    public = set(filter(is_solution, as_given)) if solutions and is_packed(source) else set()
    public |= as_given.intersection(manifest.posted)
    worked = [n for n in originals if n not in public and _is_worked_sheet(n, originals, manifest)]
    notebooks = {n for n in originals if is_notebook(n) and not is_solution(n)}
    notebooks |= set(map(handout_of, worked))
    course.waiting = notebooks - settings.are_out(notebooks)
    for name in worked:
        _release_solution(name, originals, course, source)
    for name, content in originals.items():
        if is_solution(name) or name in course.files:
            continue
        if name in course.waiting:
            _keep_back(name, content, course, source)
        elif is_notebook(name):
            _add_notebook(name, originals, course, source, is_as_given=name in as_given)
        else:
            course.files[name] = content
    refuse_exports({n: c for n, c in course.files.items() if not is_notebook(n)})
    course.posted = {name: originals[name] for name in sorted(public)}
    if solutions:
        course.posted = _built_in_solutions(course) | course.posted
    shown = [*course.lessons, *course.posted]
    _post_solutions(course, source)
    course.files |= course.posted
    refuse_leaks(course.sheets, course.files, shown)
    unused = [n for n in originals if is_solution(n) and n not in course.files]
    left_out += [n for n in unused if handout_of(n) not in {*course.files, *course.waiting}]
    course.notes += _report(course, left_out, solutions=solutions)
    if source.is_dir():  # a zip is read by students, who can do nothing about it
        course.notes += course.dead_links()
    if not any(map(is_notebook, course.files)):
        where = f"that {SETTINGS} lists as out" if course.waiting else "in notebooks/ or exercises/"
        raise UserError(f"{source} has no notebook to hand out {where}.")
    return course


def _report(course: Course, left_out: list[str], *, solutions: bool) -> Iterator[str]:
    for name, original in course.released.items():
        yield f"Released {original}" + (f" as {name}" if name != original else "")
    secret = [name for name in course.released if _solution_of(name) not in course.posted]
    if solutions and secret:
        yield (
            f"Your own solutions stay secret until {SETTINGS} names them, as in: "
            f'solutions = ["{Path(secret[0]).stem}"]'
        )
    waiting = sorted(course.waiting, key=lambda name: (course_folder() / name).exists())
    for title, names in (("Not out yet", waiting), ("Not handed out", left_out)):
        more = f", and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
        yield from [f"{title}: {', '.join(names[:MOST_NAMED])}{more}"] * bool(names)


def _read_parts(source: Path) -> tuple[dict[str, bytes], list[str], Settings]:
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
        left_out = (outside - {SETTINGS}) | {path for path in graded if path.endswith("/")}
        return taken, sorted(left_out), own[0] if own else Settings()


def _is_wrapped(files: list[Entry]) -> bool:
    """Whether all are in one folder, as when a zip was made of the course's folder itself."""
    tops = {entry.parts[0] for entry in files}
    return len(tops) == 1 and tops.isdisjoint(PARTS) and all(entry.parts[1:] for entry in files)


def _is_built_in(name: str, content: bytes, manifest: Manifest | None = None) -> bool:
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


def _is_worked_sheet(name: str, originals: dict[str, bytes], manifest: Manifest) -> bool:
    """Whether a file in solutions/ is the source of a handout.

    A built-in solution that was left alone is not: exercises/ says if its sheet was changed or
    dropped.
    """
    has_exercises = any(other.startswith("exercises/") for other in (*originals, *manifest.files))
    return (
        is_solution(name)
        and is_notebook(name)
        and not (has_exercises and _is_built_in(name, originals[name], manifest))
    )


def _release_solution(name: str, originals: dict[str, bytes], course: Course, source: Path) -> None:
    if handout_of(name) in course.waiting:
        _keep_back(name, originals[name], course, source)
        return
    notebook = parse(originals[name], str(source / name))
    sheet = make_sheet(notebook, source / name)
    if not sheet.has_work or is_handout(notebook):
        return
    sheet.refuse_to_hand_out()
    target = handout_of(name)
    course.sheets[name] = sheet = _recorded(sheet, target, originals)
    handout = student_version(sheet)
    course.files[target], course.released[target] = handout, name
    present = originals.get(target, handout)
    if present != handout and not _is_built_in(target, present):
        course.notes.append(f"{target} is not used, since {name} is its source.")


def _keep_back(name: str, content: bytes, course: Course, source: Path) -> None:
    """A notebook that is not out may be a draft. If it can be read, its secrets are guarded."""
    with contextlib.suppress(UserError):
        if not is_handout(notebook := parse(content, name)):
            course.sheets[name] = make_sheet(notebook, source / name)


def _recorded(sheet: Sheet, target: str, originals: dict[str, bytes]) -> Sheet:
    """Ready to be handed out. Its solution may need the files that students have beside it."""
    home = f"{posixpath.dirname(target)}/"
    beside = {n.removeprefix(home): c for n, c in originals.items() if n.startswith(home)}
    return with_records(sheet, {}, beside)


def _add_notebook(
    name: str, originals: dict[str, bytes], course: Course, source: Path, *, is_as_given: bool
) -> None:
    path, content = source / name, originals[name]
    notebook = parse(content, str(path))
    if is_as_given and is_handout(notebook):  # it was checked when it was released
        course.files[name] = content
        return
    sheet = make_sheet(notebook, path)
    sheet.refuse_to_hand_out()
    if is_handout(notebook):
        for number, cell in enumerate(cells_of(notebook), start=1):
            if cell.nbgrader.get("solution") and not is_untouched(cell):
                raise UserError(
                    f"{path}, cell {number} ({cell.label}) has been answered or changed since the "
                    "sheet was released. Put the sheet's solution in its place, or a blank copy."
                )
        blank = without_outputs(notebook)  # they may be those of answers that were tried in it
        course.files[name] = content if blank == notebook else encoded(blank)
        return
    course.sheets[name] = sheet
    if sheet.has_work:
        course.sheets[name] = sheet = _recorded(sheet, name, originals)
        course.files[name], course.released[name] = student_version(sheet), name
        return
    course.files[name] = encoded(sheet.notebook) if sheet.withheld else content
    if name.startswith("notebooks/"):
        course.lessons.append(name)
    elif name.startswith("exercises/") and not _is_built_in(name, content):
        course.notes.append(f"Warning, {name}: no cell is marked as an answer; nothing is hidden.")


def _solution_of(sheet: str) -> str:
    return f"solutions/{sheet.partition('/')[2]}"


def _built_in_solutions(course: Course) -> dict[str, bytes]:
    """Those of the built-in sheets that are out. Anybody can get them."""
    blank = [n for n in course.files if n.startswith("exercises/") and n not in course.released]
    ours = {name: course_folder() / name for name in map(_solution_of, blank)}
    return {name: path.read_bytes() for name, path in ours.items() if path.is_file()}


def _post_solutions(course: Course, source: Path) -> None:
    """Add the solutions that the settings name, each with the files that its code names."""
    sheets = {n for n in {*course.files, *course.waiting} if n.startswith("exercises/")}
    sheets = set(filter(is_notebook, sheets)) | course.released.keys()
    for name, full in course.settings.posted(sheets).items():
        target = _solution_of(name)
        if name in course.waiting:
            raise UserError(f"{SETTINGS} posts the solution of {name}, but 'out' does not list it.")
        if origin := course.released.get(name):
            sheet = course.sheets[origin] = with_answers_shown(course.sheets[origin], full=full)
        elif target in _built_in_solutions(course):
            sheet = with_answers_shown(read_sheet(course_folder() / target), full=full)
        else:
            raise UserError(f"{SETTINGS} posts the solution of {name}, but {source} has none.")
        course.posted[target] = solution_notebook(sheet)
        for file in (f"{posixpath.dirname(name)}/{path}" for path in named_in(sheet)):
            if file in course.files and not is_notebook(file):
                course.posted[_solution_of(file)] = course.files[file]
        secrets = f"{'with' if full else 'without'} hidden tests and mark schemes"
        course.notes.append(f"Posted {target}, {secrets}")
