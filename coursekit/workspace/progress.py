"""``coursekit check``: how far a student has come with a sheet."""

import ast
import contextlib
import textwrap
from datetime import datetime
from pathlib import Path

from tqdm import tqdm

from coursekit.files.errors import UserError
from coursekit.files.tables import number
from coursekit.sheets.fences import MARKER
from coursekit.sheets.full_answers import FullAnswer, public_answers
from coursekit.sheets.notebook import Cell, bound_by, cells_of, parse
from coursekit.sheets.plain import is_plain
from coursekit.sheets.release import notebooks_in, student_version
from coursekit.sheets.roles import first_line
from coursekit.sheets.running.causes import ELSEWHERE, leftover_stub
from coursekit.sheets.running.judging import ScoredTest, what_happened
from coursekit.sheets.running.kernel import Conditions, Outcome
from coursekit.sheets.running.matching import Match
from coursekit.sheets.running.plans import Step
from coursekit.sheets.running.proof import FREE
from coursekit.sheets.running.runner import Examination
from coursekit.sheets.sheet import Sheet, SheetCell, is_untouched, make_sheet, read_sheet
from coursekit.workspace import places
from coursekit.workspace.beside import limits_of
from coursekit.workspace.manifest import Manifest
from coursekit.workspace.project import report_project

SIGNS = {"passed": "✓", "not started": "·", "hidden": "?", "so far": "?"}
STATES = {
    "failed": "not yet",
    "partly": "in part",
    "so far": "passes the visible tests; hidden ones decide the points",
    "hidden": "its tests are hidden, and run only in grading",
}


def check(path: Path | None, *, seconds: float | None, megabytes: int | None) -> bool:
    """Report on a sheet, or on each in a folder. Return whether every automatic point is earned."""
    path = path or _default_folder()
    if not path.exists() and (from_top := places.top_of(Path()) / path).exists():
        path = from_top
    if not path.exists():
        raise UserError(f"{path} does not exist. Name a sheet, or a folder of sheets.")
    if path.is_dir() and places.is_workspace(path):
        path = path / "exercises"
    variables = {"COURSEKIT_GRADING": "1", "NBGRADER_EXECUTION": "validate"}
    usual = limits_of(path / "sheet" if path.is_dir() else path)
    conditions = Conditions(seconds or usual[0], megabytes or usual[1], variables, own_code=True)
    ours = _built_in_sheets()
    complete, unreadable = [], []
    for file in notebooks_in([path]):
        try:
            notebook = parse(file.read_bytes(), str(file))
            if _is_unreleased(cells_of(notebook)):
                sheet = make_sheet(notebook, file)
                sheet.refuse_to_hand_out()  # its author hears now what `release` would refuse
                match: Match | None = Match(
                    sheet, [p.cell for p in sheet.parts] + sheet.model_project
                )
            else:
                match = _match(cells_of(notebook), file, ours)
        except UserError as error:
            unreadable.append(f"{str(error).removesuffix('.')}.")
            continue
        if match and match.sheet.exercises:
            is_ours = any(match.sheet is sheet for sheet in ours)
            shown = _full_answers(file, match) if is_ours else {}
            complete.append(_report(file, match, conditions, shown))
    if complete:
        print("This is your work as last saved. Grading may add hidden tests.")
    if unreadable:
        raise UserError(" ".join(unreadable))
    if not complete:
        raise UserError(f"There are no exercises in {path}. The sheets are in exercises/.")
    return all(complete)


def _default_folder() -> Path:
    """This folder if it holds sheets, or else the course that it belongs to."""
    here = Path.cwd()
    root = places.enclosing_workspace(here)
    if root and (here in (root, root / "notebooks") or not any(here.glob("*.ipynb"))):
        return root.relative_to(here) if root.is_relative_to(here) else root
    return Path()


def _is_unreleased(cells: list[Cell]) -> bool:
    """Whether it is an instructor's original: plain, or with markers and no checksums yet."""
    released = any("checksum" in cell.nbgrader for cell in cells)
    has_markers = any(cell.nbgrader and MARKER.search(cell.source) for cell in cells)
    # A student may begin a cell of their own with "# answer".
    has_points = any(
        (line := first_line(cell)) and line.points for cell in cells if not cell.nbgrader
    )
    return has_points or ((is_plain(cells) or has_markers) and not released)


def _built_in_sheets() -> list[Sheet]:
    """Our sheets as they are handed out. A student's own exercises/ may have been changed."""
    sheets = []
    for path in sorted((places.course_folder() / "solutions").glob("*.ipynb")):
        notebook = parse(student_version(read_sheet(path)), path.name)
        sheets.append(_as_handed_out(cells_of(notebook), path))
    return sheets


def _as_handed_out(cells: list[Cell], path: Path) -> Sheet:
    """A sheet made of a student's version. Of a test that was copied, the first counts."""
    parts: list[SheetCell] = []
    for cell in cells:
        if not cell.grade_id or all(cell.grade_id != part.id for part in parts):
            worked = cell.nbgrader.get("solution") and not is_untouched(cell)
            given = Cell({**cell.raw, "cell_type": cell.nbgrader.get("cell_type", cell.kind)})
            parts.append(SheetCell(given, Cell({**given.raw, "source": ""}) if worked else given))
    return Sheet(path.stem, {}, parts)


def _match(cells: list[Cell], file: Path, ours: list[Sheet]) -> Match | None:
    """Take the tests from the built-in sheet if this is one, and else from the notebook itself."""
    own = _as_handed_out(cells, file)
    if own.project:
        return Match(own, cells)
    matches = [Match(sheet, cells) for sheet in ours if not own.tests or _is_release(own, sheet)]
    best = max(matches, key=Match.likeness, default=None)
    if best and best.is_this_sheet() and (own.tests or best.likeness() > 0.5):
        return best
    return Match(own, cells) if own.exercises else None


def _is_release(own: Sheet, built_in: Sheet) -> bool:
    """Whether it is our sheet rather than an instructor's variant of it, with other exercises.

    A cell's checksum is that of the release it came from, whatever has been typed into it since.
    """
    answers = [part for part in built_in.parts if part.is_answer]
    return _checksums(answers) <= _checksums(own.parts) <= _checksums(built_in.parts)


def _checksums(parts: list[SheetCell]) -> set[str]:
    return {str(part.cell.nbgrader.get("checksum")) for part in parts if part.id}


def _full_answers(file: Path, match: Match) -> dict[str, FullAnswer]:
    """Those of a built-in sheet, unless a lecturer handed it out, or has changed the question."""
    root = places.enclosing_workspace(file.resolve().parent)
    if root and Manifest.read(root).source:
        return {}
    solution = read_sheet(places.course_folder() / "solutions" / f"{match.sheet.name}.ipynb")
    texts = {cell.text for cell in match.cells}
    return {name: one for name, one in public_answers(solution).items() if one.question in texts}


def _report(
    file: Path, match: Match, conditions: Conditions, full_answers: dict[str, FullAnswer]
) -> bool:
    saved = datetime.fromtimestamp(file.stat().st_mtime)
    heading = f"{file}, last saved {saved:%Y-%m-%d %H:%M} ({_age(saved)})"
    if match.sheet.project:
        print(heading, flush=True)
        return report_project(file, match, conditions)
    verdicts, lacking = _run(file, match, conditions)
    print(heading)
    for happened in lacking:
        print(f"  ! The sheet needs a file or a module that is not here. Its given code {happened}")
    written, tests = match.written(), match.sheet.tests
    width = max(len(part.id) for part in match.sheet.exercises)
    earned = undecided = 0.0
    for part in match.sheet.exercises:
        if part.is_written:
            sign, state = ("✎", "written") if written[part] else ("·", "not started")
            score, details, full = "?", "", full_answers.get(part.id)
            if not full:
                state += "; your instructor marks this one"
            elif not written[part]:
                state += "; write an answer, and you will see what a full one says"
            else:
                state += "; tick off what your answer says"
                details = "\n".join(f"☐ {item.text} ({item.points:g})" for item in full.items)
        else:
            verdict = verdicts[part.id]
            status = _status(verdict, part, match)
            points = verdict.points(part) if status == verdict.status else 0
            earned += points
            undecided += part.points if status == "so far" else 0
            sign, state = SIGNS.get(status, "✗"), STATES.get(status, status)
            score = "?" if status in ("hidden", "so far") else number(points)
            advice = leftover_stub(part, match) if status in ("passed", "so far") else ""
            details = "\n".join(filter(None, [verdict.message, verdict.printed, advice]))
        print(f"  {sign} {part.id:<{width}}  {f'{score}/{part.points:g}':>5}  {state}")
        if details:
            print(textwrap.indent(details.rstrip(), " " * 6))
    out_of = number(sum(test.points for test in tests))
    more = f", and perhaps {number(undecided)} more" if undecided else ""
    print(f"  {number(earned)} of {out_of} automatic points{more}\n" if tests else "", flush=True)
    return number(earned + undecided) == out_of


def _run(
    file: Path, match: Match, conditions: Conditions
) -> tuple[dict[str, ScoredTest], list[str]]:
    """The verdicts, and what the given code missed."""
    lacking, done = {}, set()
    with tqdm(desc=file.name, total=len(match.sheet.tests), leave=False, disable=None) as bar:

        def watch(step: Step, outcome: Outcome) -> None:
            if step.role == "given" and ELSEWHERE.search(outcome.error):
                lacking[step.part] = what_happened(outcome).replace("\n", "\n      ")
            if step.role == "test":
                done.add(step.part)
                bar.update(len(done) - bar.n)

        here = contextlib.nullcontext(file.resolve().parent)
        run = Examination(match, lambda: here, conditions, True, watch=watch, helpful=True)
        verdicts = run.verdicts()
    return verdicts, list(lacking.values())


def _status(verdict: ScoredTest, test: SheetCell, match: Match) -> str:
    """A handout's test may have lost all that examines the answer, and then a pass is no news."""
    if verdict.status != "passed" or MARKER.search(test.cell.source) or FREE in test.cell.tags:
        return verdict.status
    if match.is_untouched(test):
        return "not started"
    answers = {name for cells in match.answers.values() for cell in cells for name in cell.names}
    statements = test.cell.statements
    if statements is None or answers & test.cell.identifiers or any(map(_may_test, statements)):
        return "so far" if test.has_hidden_part else "passed"
    return "hidden"


def _may_test(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(value=ast.Constant() | ast.Call(func=ast.Name(id="print"))) | ast.Pass():
            return False
    return not bound_by(statement)


def _age(saved: datetime) -> str:
    seconds = (datetime.now() - saved).total_seconds()
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if (count := int(seconds // length)) >= 1:
            return f"{count} {unit}{'s' * (count > 1)} ago"
    return "just now"
