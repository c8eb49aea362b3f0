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
from coursekit.files.errors import UserError
from coursekit.sheets.colab import with_install_cell
from coursekit.sheets.leaks import refuse_exports, refuse_leaks
from coursekit.sheets.notebook import cells_of, encoded, parse
from coursekit.sheets.posting import solution_notebook, with_answers_shown
from coursekit.sheets.release import student_version, without_outputs
from coursekit.sheets.running.recording import with_records
from coursekit.sheets.sheet import Sheet, is_handout, is_untouched, make_sheet, read_sheet
from coursekit.workspace.beside import named_in
from coursekit.workspace.manifest import Manifest, is_packed
from coursekit.workspace.originals import is_built_in, is_worked_sheet, read_parts, wanted_later
from coursekit.workspace.own_problems import problem_files
from coursekit.workspace.places import (
    PARTS,
    course_folder,
    handout_of,
    is_notebook,
    is_solution,
)
from coursekit.workspace.settings import SETTINGS, Settings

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
    originals, left_out, settings = read_parts(source)
    manifest = Manifest.of_course(source)
    course = Course(made=manifest.made, settings=settings, limits=manifest.limits | settings.limits)
    as_given = {n for n, c in originals.items() if manifest.files.get(n) == storage.digest(c)}
    # What a handout holds of solutions has been posted before.
    public = set(filter(is_solution, as_given)) if solutions and is_packed(source) else set()
    public |= as_given.intersection(manifest.posted)
    worked = [n for n in originals if n not in public and is_worked_sheet(n, originals, manifest)]
    notebooks = {n for n in originals if is_notebook(n) and not is_solution(n)}
    notebooks |= set(map(handout_of, worked))
    course.waiting = notebooks - settings.are_out(notebooks)
    later = wanted_later(originals, course.waiting) if course.waiting else set()
    for name in worked:
        _release_solution(name, originals, course, source)
    for name, content in originals.items():
        if is_solution(name) or name in course.files:
            continue
        if name in course.waiting:
            _keep_back(name, content, course, source)
        elif is_notebook(name):
            _add_notebook(name, originals, course, source, is_as_given=name in as_given)
        elif name not in later:
            course.files[name] = content
    refuse_exports({n: c for n, c in course.files.items() if not is_notebook(n)})
    course.posted = {name: originals[name] for name in sorted(public)}
    if solutions:
        course.posted = _built_in_solutions(course) | course.posted
    shown = [*course.lessons, *course.posted]
    _post_solutions(course, source)
    course.files |= course.posted
    refuse_leaks(course.sheets, course.files, shown)
    course.files |= problem_files(course.files, source, course.notes)
    left_out = [name for name in left_out if name not in course.files]
    unused = [n for n in originals if is_solution(n) and n not in course.files]
    left_out += [n for n in unused if handout_of(n) not in {*course.files, *course.waiting}]
    course.notes += _report(course, left_out, later, solutions=solutions)
    if source.is_dir():  # a zip is read by students, who can do nothing about it
        course.notes += course.dead_links()
    if not any(map(is_notebook, course.files)):
        where = f"that {SETTINGS} lists as out" if course.waiting else "in notebooks/ or exercises/"
        raise UserError(f"{source} has no notebook to hand out {where}.")
    return course


def _report(
    course: Course, left_out: list[str], later: set[str], *, solutions: bool
) -> Iterator[str]:
    for name, original in course.released.items():
        yield f"Released {original}" + (f" as {name}" if name != original else "")
    secret = [name for name in course.released if _solution_of(name) not in course.posted]
    if solutions and secret:
        yield (
            f"Your own solutions stay secret until {SETTINGS} names them, as in: "
            f'solutions = ["{Path(secret[0]).stem}"]'
        )
    waiting = sorted(
        course.waiting | later, key=lambda name: ((course_folder() / name).exists(), name)
    )
    for title, names in (("Not out yet", waiting), ("Not handed out", left_out)):
        more = f", and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
        yield from [f"{title}: {', '.join(names[:MOST_NAMED])}{more}"] * bool(names)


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
    if present != handout and not is_built_in(target, present):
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
    elif name.startswith("exercises/") and not is_built_in(name, content):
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
