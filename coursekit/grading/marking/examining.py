"""From the files that a student handed in to a result."""

import re
import shutil
import sys
from collections.abc import Callable, Iterator
from importlib.machinery import PathFinder
from pathlib import Path

from coursekit.files import storage
from coursekit.files.archive import FILE_LIMIT, Entry, Parts
from coursekit.files.errors import UserError
from coursekit.files.storage import digest
from coursekit.grading.lms.submission import NOTEBOOK, Submission
from coursekit.grading.marking.as_ran import Viewing
from coursekit.grading.marking.results import CODE, Result, answer_blocks, code_blocks, source_of
from coursekit.grading.marking.roster import file_name
from coursekit.sheets.notebook import Cell, cells_of, parse
from coursekit.sheets.running.judging import ScoredTest
from coursekit.sheets.running.kernel_files import REPEATED
from coursekit.sheets.running.matching import Match
from coursekit.sheets.running.showing import is_started, project_of
from coursekit.sheets.sheet import Sheet

# A click on any other kind of file might run it, so its copy ends in .txt.
INERT = re.compile(
    r"\.(pdf|png|jpe?g|gif|heic|txt|docx|xlsx|pptx|od[tsp]|zip|ipynb)$", re.IGNORECASE
)

Tester = Callable[[Match, dict[str, bytes]], dict[str, ScoredTest]]


def version_of(submission: Submission) -> str:
    """A fingerprint of what was handed in. Where it stood in the download makes no difference."""
    fingerprints = []
    for parts, entry in submission.files:
        try:
            fingerprints.append(digest(*parts, entry.read()))
        except UserError as error:
            fingerprints.append(str(error))
    return digest(*sorted(fingerprints))


def examine(
    result: Result, submission: Submission, sheet: Sheet, test: Tester, viewing: Viewing
) -> None:
    """Fill in the result, or raise a UserError that says why there can be none."""
    parts, entry, match, result.doubt = _choose(submission, sheet)
    result.file = entry.path
    if sheet.project:
        cells = [Cell(cell.raw | {"outputs": []}) for cell in project_of(match)]
        result.written = {sheet.project.id: answer_blocks(cells) if is_started(match) else []}
        viewing.project(result, match, _project_files(submission, parts[:-1]), sheet.project.id)
        return
    if misplaced := ", ".join(part.id for part in match.misplaced()):
        moved = f"ids may have been exchanged, since this copy has another task above: {misplaced}"
        result.doubt = "; ".join(filter(None, [result.doubt, moved]))
    result.written = {
        question.id: None if cells is None else answer_blocks(cells)
        for question, cells in match.written().items()
    }
    result.remarks = answer_blocks(match.remarks())
    result.outdated = any(map(match.is_outdated, match.cells))
    result.work = work_of(match)
    own_files = _own_files(submission, parts[:-1])
    result.tests = test(match, own_files)
    viewing.answers(result, match, own_files)
    for part in sheet.tests:
        verdict = result.tests[part.id]
        if verdict.doubt or not (verdict.status == "passed" or match.is_untouched(part)):
            result.code[part.id] = code_blocks(match.work_behind(part))


def work_of(match: Match) -> dict[str, str]:
    taken = {*match.origin, *(cell for cells in match.answers.values() for cell in cells)}
    added = [cell for cell in match.cells if cell.kind == "code" and cell not in taken]
    answers = {part.id: source_of(cells) for part, cells in match.answers.items()}
    return answers | {"": source_of(added)}


def keep_attachments(result: Result, submission: Submission, folder: Path) -> None:
    """Copy each file but the graded notebook to where a marker can open it."""
    shutil.rmtree(folder, ignore_errors=True)
    others = [(parts, entry) for parts, entry in submission.files if entry.path != result.file]
    for number, (parts, entry) in enumerate(others, start=1):
        name = file_name(f"{number} {parts[-1]}")
        name += "" if INERT.search(name) else ".txt"
        try:
            storage.write_bytes(folder / name, content := entry.read())
            result.contents.append(digest(content))
            result.attachments[entry.path] = name
        except UserError:
            result.attachments[entry.path] = ""


def _choose(submission: Submission, sheet: Sheet) -> tuple[Parts, Entry, Match, str]:
    """The one notebook that is this sheet, whatever it is called; and any doubt about that."""
    if not submission.notebooks:
        names = ", ".join(entry.path for _, entry in submission.files[:3])
        raise UserError(f"no notebook was handed in, only {names}" if names else "no notebook")
    candidates, damaged, others = [], [], []
    for parts, entry in submission.notebooks:
        try:
            match = Match(sheet, cells_of(parse(entry.read(), entry.path)))
        except UserError as error:
            damaged.append(str(error))
            continue
        if sheet.project or match.is_this_sheet():  # a project may begin as an empty notebook
            candidates.append((parts, entry, match))
        else:
            others.append(f"{entry.path} is not the sheet {sheet.name}")
    if sheet.project:  # the blank brief may have come along
        candidates = [one for one in candidates if is_started(one[2])] or candidates[:1]
    # A lesson may define a function of the same name, but has none of the sheet's own cells.
    elif any(match.likeness() > 0.5 for *_, match in candidates):
        candidates = [candidate for candidate in candidates if candidate[2].origin]
    if not candidates:
        raise UserError("; ".join((damaged + others)[:3]))
    if len(candidates) > 1:
        names = ", ".join(entry.path for _, entry, _ in candidates)
        raise UserError(f"{len(candidates)} notebooks could be the one meant: {names}")
    return *candidates[0], "; ".join(damaged[:3])


def _own_files(submission: Submission, folder: Parts) -> dict[str, bytes]:
    """The helper and data files that stood beside the student's notebook, or below it."""
    files = dict(_beside(submission, folder))
    for name in sorted(files, key=lambda name: (len(name), name), reverse=True):  # the latest first
        files.setdefault(REPEATED.sub("", name), files[name])
    # Such a file would take the place of numpy, say, or of the checks.
    return {name: content for name, content in files.items() if not _shadows_a_library(name)}


def _project_files(submission: Submission, folder: Parts) -> dict[str, bytes]:
    """Every file that was handed in, each once. The kernel finds a table by its name."""
    files = {
        name: content
        for name, content in _own_files(submission, folder).items()
        if CODE.search(name)
    }
    beside = "".join(f"{part}/" for part in folder)
    for name, content in _beside(submission, ()):
        if not (CODE.search(name) or _shadows_a_library(name.removeprefix(beside))):
            files[name.removeprefix(beside) if name.startswith(beside) else f"other/{name}"] = (
                content
            )
    return files


def _beside(submission: Submission, folder: Parts) -> Iterator[tuple[str, bytes]]:
    room = FILE_LIMIT
    for parts, entry in submission.files:
        name = "/".join(parts[len(folder) :])
        if parts[: len(folder)] != folder or NOTEBOOK.search(name) or re.search(r"[:\\]", name):
            continue
        try:
            content = entry.read()
        except UserError:
            continue  # if an answer needs it, its test will say that it is missing
        if len(content) <= room and ".." not in parts:
            room -= len(content)
            yield name, content


def _shadows_a_library(name: str) -> bool:
    module = re.split(r"[./]", name)[0]
    libraries = [entry for entry in sys.path if entry.endswith("-packages")]
    return name.endswith((".py", ".pyc", ".so", ".pyd")) and (
        module == "coursekit" or PathFinder.find_spec(module, libraries) is not None
    )
