"""What is handed out: the built-in course, or a lecturer's own without its secrets."""

import posixpath
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from coursekit.files import storage
from coursekit.files.archive import Entry, open_entries
from coursekit.files.errors import UserError
from coursekit.sheets.colab import with_install_cell
from coursekit.sheets.leaks import refuse_exports, refuse_leaks
from coursekit.sheets.notebook import cells_of, encoded, parse
from coursekit.sheets.release import student_version, without_outputs
from coursekit.sheets.running.recording import with_records
from coursekit.sheets.sheet import Sheet, is_handout, is_untouched, make_sheet
from coursekit.workspace.manifest import Manifest, first_release
from coursekit.workspace.merge import contents, edition_of
from coursekit.workspace.own_problems import problem_files
from coursekit.workspace.places import PARTS, course_folder
from coursekit.workspace.settings import Settings, settings_of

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

    def add_install_cells(self, address: str) -> None:
        for name in filter(_is_notebook, self.files):
            self.files[name] = with_install_cell(self.files[name], address)

    def dead_links(self) -> Iterator[str]:
        """For each notebook that is linked to but not handed out, where the links stand."""
        origins: dict[str, dict[str, None]] = {}
        for name in filter(_is_notebook, self.files):
            cells = cells_of(parse(self.files[name], name))
            for link in LINK.findall("\n".join(c.source for c in cells if c.kind == "markdown")):
                target = posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link)))
                if target not in self.files:
                    origins.setdefault(target, {})[name] = None
        for target, names in sorted(origins.items()):
            yield f"Warning, {', '.join(names)}: a link leads to {target}, which is not handed out."

    def beside(self, sheet: str, source: Path) -> dict[str, Path]:
        """The data and helpers that a student has beside a sheet, as files of the course folder."""
        home = Path(sheet).parent
        return {
            Path(name).relative_to(home).as_posix(): source / name
            for name in self.files
            if Path(name).is_relative_to(home) and not _is_notebook(name)
        }


def built_in_course(*, solutions: bool, also: Collection[str] = ()) -> Course:
    """``also`` are files that come even if they are solutions."""
    top = course_folder()
    if not (top / "notebooks").is_dir():
        raise UserError("This installation of coursekit holds no lessons. Install it again.")
    paths = [path for part in PARTS for path in storage.files_below(top / part)]
    names = [path.relative_to(top).as_posix() for path in paths]
    wanted = [name for name in names if solutions or name in also or not _is_solution(name)]
    return Course({name: (top / name).read_bytes() for name in wanted})


def read_course(source: Path, *, solutions: bool) -> Course:
    """A lecturer's folder or zip, as students may see it. Whatever might leak is refused."""
    originals, left_out = _read_parts(source)
    manifest = Manifest.of_course(source)
    settings = settings_of(source) if source.is_dir() else Settings()
    course = Course(made=manifest.made, settings=settings)
    for name in filter(_is_solution, originals):
        if solutions:
            course.files[name] = originals[name]
        if _is_worked_sheet(name, originals, manifest):
            _release_solution(name, originals, course, source)
        elif not solutions and not _is_notebook(name):
            left_out.append(name)
    for name, content in originals.items():
        if _is_solution(name) or name in course.files:
            continue
        if _is_notebook(name):
            is_as_given = manifest.files.get(name) == storage.digest(content)
            _add_notebook(name, originals, course, source, is_as_given=is_as_given)
        else:
            course.files[name] = content
    if not solutions:
        refuse_exports({n: c for n, c in course.files.items() if not _is_notebook(n)})
        refuse_leaks(course.sheets, course.files, course.lessons)
    for name, original in course.released.items():
        course.notes.append(f"Released {original}" + (f" as {name}" if name != original else ""))
        if solutions and not _is_solution(original):
            course.files.setdefault(f"solutions/{name.partition('/')[2]}", originals[original])
    unreleased = [n for n in originals if _is_solution(n) and _is_notebook(n) and not solutions]
    left_out += [name for name in unreleased if _handout_of(name) not in course.files]
    if shown := problem_files(course.files, source):
        course.files |= shown
        left_out = [name for name in left_out if name != "problems/"]
    if left_out:
        more = f", and {len(left_out) - MOST_NAMED} more" if len(left_out) > MOST_NAMED else ""
        course.notes.append(f"Not handed out: {', '.join(left_out[:MOST_NAMED])}{more}")
    if source.is_dir():  # a zip is read by students, who can do nothing about it
        course.notes += course.dead_links()
    if not any(map(_is_notebook, course.files)):
        raise UserError(f"{source} has no notebook to hand out in notebooks/ or exercises/.")
    return course


def _read_parts(source: Path) -> tuple[dict[str, bytes], list[str]]:
    """The files in the folders of a course, and the names of what else there is.

    Only those folders count, since marks and submissions tend to collect around them.
    """
    if not source.exists():
        raise UserError(f"{source} does not exist. Name the folder or the zip of a course.")
    with open_entries(source) as entries:
        files = [entry for entry in entries if entry.source]
        while not source.is_dir() and _is_wrapped(files):
            files = [Entry(entry.parts[1:], entry.source) for entry in files]
        graded = tuple(e.path.removesuffix("grading.json") for e in files if _is_grading(e))
        inside = [e for e in files if e.parts[0] in PARTS and e.parts[1:]]
        if not inside:
            raise UserError(
                f"{source} is not a course. A course has its lessons in a folder notebooks/, and "
                "its sheets in a folder exercises/."
            )
        outside = {e.parts[0] + "/" * bool(e.parts[1:]) for e in files if e.parts[0] not in PARTS}
        taken = {entry.path: entry.read() for entry in inside if not entry.path.startswith(graded)}
        return taken, sorted({*outside, *graded})


def _is_wrapped(files: list[Entry]) -> bool:
    """Whether all are in one folder, as when a zip was made of the course's folder itself."""
    tops = {entry.parts[0] for entry in files}
    return len(tops) == 1 and tops.isdisjoint(PARTS) and all(entry.parts[1:] for entry in files)


def _is_grading(entry: Entry) -> bool:
    return entry.parts[-1] == "grading.json" and len(entry.parts) > 1


def _is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def _is_solution(name: str) -> bool:
    return name.startswith("solutions/")


def _handout_of(solution: str) -> str:
    return f"exercises/{solution.removeprefix('solutions/')}"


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
    return _is_notebook(name) and not (
        has_exercises and _is_built_in(name, originals[name], manifest)
    )


def _release_solution(name: str, originals: dict[str, bytes], course: Course, source: Path) -> None:
    notebook = parse(originals[name], str(source / name))
    sheet = make_sheet(notebook, source / name)
    if not sheet.has_work or is_handout(notebook):
        return
    sheet.refuse_to_hand_out()
    course.sheets[name] = sheet
    target = _handout_of(name)
    handout = _released(sheet, target, originals)
    course.files[target], course.released[target] = handout, name
    present = originals.get(target, handout)
    if present != handout and not _is_built_in(target, present):
        course.notes.append(f"{target} is not used, since {name} is its source.")


def _released(sheet: Sheet, target: str, originals: dict[str, bytes]) -> bytes:
    """The handout of a sheet, whose solution may need the files that students have beside it."""
    home = f"{posixpath.dirname(target)}/"
    beside = {n.removeprefix(home): c for n, c in originals.items() if n.startswith(home)}
    return student_version(with_records(sheet, {}, beside))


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
        course.files[name], course.released[name] = _released(sheet, name, originals), name
        return
    course.files[name] = encoded(sheet.notebook) if sheet.withheld else content
    if name.startswith("notebooks/"):
        course.lessons.append(name)
    elif name.startswith("exercises/") and not _is_built_in(name, content):
        course.notes.append(f"Warning, {name}: no cell is marked as an answer; nothing is hidden.")
