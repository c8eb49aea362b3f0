"""``coursekit grade``: the solution, then every submission, then the tables and pages."""

import json
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import psutil
from tqdm import tqdm

import coursekit
from coursekit.files import storage
from coursekit.files.archive import open_entries
from coursekit.files.errors import UserError
from coursekit.grading.command import Command
from coursekit.grading.lms import read_gradebook
from coursekit.grading.lms.download import find_submissions
from coursekit.grading.lms.submission import Submission
from coursekit.grading.marking.as_ran import Viewing, failures, model_runs
from coursekit.grading.marking.confirmed_ids import ConfirmedIds
from coursekit.grading.marking.entries import Marks
from coursekit.grading.marking.examining import examine, keep_attachments, version_of
from coursekit.grading.marking.folder import FORMAT, GradingFolder
from coursekit.grading.marking.people import people_of
from coursekit.grading.marking.results import Result
from coursekit.grading.marking.roster import file_name, match_students
from coursekit.grading.marking.shares import marker_names
from coursekit.grading.marking.upgrade import upgrade
from coursekit.grading.report import ReportOptions, publish
from coursekit.sheets.release import gather_files
from coursekit.sheets.running import sandbox
from coursekit.sheets.running.judging import ScoredTest
from coursekit.sheets.running.kernel import Cancelled, Conditions, KernelError
from coursekit.sheets.running.matching import Match
from coursekit.sheets.running.proof import prove, scratch_folder, variables
from coursekit.sheets.running.runner import Examination
from coursekit.sheets.sheet import Sheet, language, read_sheet
from coursekit.workspace.beside import course_of, files_beside


@dataclass(frozen=True)
class Options:
    seconds: float
    megabytes: int
    jobs: int | None = None  # None: as many as the cores and the memory allow
    sandbox: bool | None = None  # only False does without


def grade(command: Command, accept: Sequence[str] = ()) -> None:
    """``accept`` is no part of the command, which the folder remembers: it is for one run."""
    asked = command.options()
    solution, source, out = asked["solution"], asked["submissions"], command.out
    brought, wanted = asked.get("files", []), _report_options(asked, accept)
    options = Options(asked["timeout"], asked["memory"], asked.get("jobs"), asked["sandbox"])
    gradebook = wanted.gradebook
    if wanted.scale and not (gradebook and any(map(gradebook.maximum, gradebook.students))):
        raise UserError("--scale needs a --gradebook that states the column's maximum.")
    sheet = _gradable_sheet(solution)
    folder = GradingFolder(out, sheet)
    if out.resolve() == source.resolve():
        raise UserError("The grading folder cannot be the submissions' own. Choose another --out.")
    if options.sandbox is not False and (obstacle := sandbox.obstacle()):
        raise UserError(
            f"No sandbox: {obstacle}. To grade without one, add --no-sandbox. "
            "Students' code can then change your files and use the network."
        )
    ids = ConfirmedIds(course_of(solution) or solution.parent)
    inputs = [solution, out, ids.path, *([gradebook.path] if gradebook else [])]
    beside = files_beside(solution, sheet, [*inputs, source])
    files = gather_files(brought, [solution])
    inputs += brought
    with open_entries(source, leave_out=inputs) as entries:
        submissions = find_submissions(entries, sheet.name, source.stem)
        if not submissions:
            raise UserError(f"There are no submissions in {source}.")
        with folder.locked():
            folder = GradingFolder(out, sheet)  # again: another run may just have ended
            roster = match_students(submissions, {r.key: r.student for r in folder.results()})
            upgrade(folder, sheet, roster)
            folder.admit(wanted.markers)
            # A slip in the tables or in a code should stop us now, not later.
            Marks(folder, sheet, roster.names.values(), accept=accept)
            conditions = _conditions(options, folder.state["seed"], [solution, source, out])
            batch = Batch(sheet, files, beside, conditions, folder)
            batch.prove_sheet()
            folder.remember(command=command.record())
            folder.ledger.save()
            today = list(roster.present.values())
            people = people_of(folder, roster, gradebook, ids)
            _in_parallel(
                lambda s: batch.grade(s, roster.names[s.key], people[s.key].id),
                today,
                options,
                conditions,
                folder,
            )
            if kept := len(batch.unchanged):
                new = len(today) - kept
                print(f"Submissions that are unchanged since an earlier run: {kept}. New: {new}.")
            publish(folder, sheet, roster, people, wanted, ids.path)


class Batch:
    """What all submissions of a run share."""

    def __init__(
        self,
        sheet: Sheet,
        brought: Mapping[str, Path],
        beside: Mapping[str, Path],
        conditions: Conditions,
        folder: GradingFolder,
    ) -> None:
        files = {**beside, **brought}
        self.sheet, self.files, self.conditions, self.folder = sheet, files, conditions, folder
        self.unchanged: set[str] = set()  # the students whose stored result still holds
        cells = [
            (
                part.cell.source if part.is_code else part.released.source,
                part.cell.id,
                part.cell.nbgrader,
                part.cell.tags,
            )
            for part in sheet.parts
        ]  # a change to a model answer in prose, or to its rubric, changes no verdict
        code = [part.cell.source.encode(errors="replace") for part in sheet.parts]
        code += [path.read_bytes() for path in files.values() if path.suffix == ".py"]
        self.reads_id = any(b"COURSEKIT_STUDENT_ID" in text for text in code)
        # Another week's file must not take the place of a student's own file of the same name.
        words = b"\n".join(code).decode(errors="replace")
        self.unused = {
            n for n in beside.keys() - brought if Path(n.split("/")[0]).stem not in words
        }
        limits = [conditions.seconds, conditions.megabytes, bool(conditions.sandbox)]
        self.setting = storage.digest(
            json.dumps([coursekit.__version__, FORMAT, cells, limits, dict(conditions.variables)]),
            *(storage.digest(name, path.read_bytes()) for name, path in sorted(files.items())),
            *(cell.source for cell in sheet.model_project),
        )

    def prove_sheet(self) -> None:
        """If the solution cannot earn every point under these conditions, no mark is fair."""
        if self.folder.state.get("proven") == self.setting:
            return
        try:
            proof = prove(self.sheet, self.files, self.conditions)
        except KernelError as error:
            advice = ". If the sandbox is the cause, --no-sandbox does without it."
            raise UserError(f"{error}{advice if self.conditions.sandbox else ''}") from None
        if proof.failures:
            raise UserError(f"Nothing was graded. {proof.failures[0]}")
        runs = model_runs(self.sheet, self.files, self.conditions)
        self.folder.remember(
            proven=self.setting,
            warnings=proof.warnings + failures(runs),
            unearned=proof.unearned,
            uncounted=proof.uncounted,
            model_runs=runs,
        )

    def grade(self, submission: Submission, name: str, student_id: str) -> None:
        """Examine a submission and store the result, unless that has been done before."""
        result = Result(name, submission.key, version=version_of(submission), setting=self.setting)
        result.student_id = student_id if self.reads_id else ""
        whose = {"COURSEKIT_STUDENT": name, "COURSEKIT_STUDENT_ID": student_id}
        conditions = replace(self.conditions, variables={**self.conditions.variables, **whose})
        known = self.folder.result(name)
        if known and all(
            getattr(known, a) == getattr(result, a)
            for a in ("key", "version", "setting", "student_id")
        ):
            self.unchanged.add(name)
            return
        try:
            viewing = Viewing(self.files, conditions, self.folder.state.get("model_runs", {}))
            examine(result, submission, self.sheet, partial(self._test, conditions), viewing)
        except Cancelled:
            raise
        except Exception as error:  # whatever it is, the rest of the class is still graded
            lasting = isinstance(error, UserError) and not isinstance(error, KernelError)
            result.problem = str(error) if lasting else f"grading failed ({error!r}); run it again"
            result.setting = self.setting if lasting else ""
        if any(verdict.unsettled for verdict in result.tests.values()):
            result.setting = ""
        keep_attachments(result, submission, self.folder.path / "files" / file_name(name))
        self.folder.store(result)

    def _test(
        self, conditions: Conditions, match: Match, own_files: dict[str, bytes]
    ) -> dict[str, ScoredTest]:
        files = {n: p for n, p in self.files.items() if not (n in self.unused and n in own_files)}
        verdicts = Examination(
            match,
            lambda: scratch_folder(files, own_files),
            conditions,
            uncounted=self.folder.state["uncounted"],
        ).verdicts()
        for test in self.sheet.tests:
            if test.id in self.folder.state["unearned"] and verdicts[test.id].points(test):
                doubt = "the blank handout gets points here too"
                verdicts[test.id] = replace(verdicts[test.id], doubt=doubt)
        return verdicts


def _report_options(asked: Mapping[str, Any], accept: Sequence[str]) -> ReportOptions:
    columns = [asked.get(f"{what}_column") for what in ("id", "grade", "comment")]
    if any(columns) and "gradebook" not in asked:
        raise UserError("The options that end in -column need --gradebook FILE.")
    book = None
    if "gradebook" in asked:
        book = read_gradebook(asked["gradebook"], asked["solution"].stem, *columns)
    return ReportOptions(book, asked["scale"], marker_names(asked.get("markers", [])), accept)


def _gradable_sheet(solution: Path) -> Sheet:
    sheet = read_sheet(solution)
    if language(sheet.notebook) != "python":
        raise UserError(f"{solution} is in {language(sheet.notebook)}; only Python can be graded.")
    if not sheet.exercises:
        raise UserError(f"{solution} has no nbgrader cell with points. Name the sheet's solution.")
    return sheet


def _conditions(options: Options, seed: int, secrets: list[Path]) -> Conditions:
    if options.sandbox is False:
        where = "No sandbox: students' code runs with your rights, and can change your files."
    else:
        where = "Students' code runs in a sandbox."
    limits = f"Limits: {options.seconds:g} s a cell, {options.megabytes} MB a submission."
    print(where, limits, flush=True)
    box = None if options.sandbox is False else sandbox.Sandbox(secrets)
    return Conditions(options.seconds, options.megabytes, variables(seed), sandbox=box)


def _in_parallel(
    work: Callable[[Submission], None],
    submissions: list[Submission],
    options: Options,
    conditions: Conditions,
    folder: GradingFolder,
) -> None:
    """Threads are enough: each only waits for its kernel, which is a process."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    room = psutil.virtual_memory().total // (options.megabytes * 2**20)
    pool = ThreadPoolExecutor(options.jobs or max(1, min(cores, room)))
    try:
        futures = as_completed([pool.submit(work, submission) for submission in submissions])
        for future in tqdm(futures, "Grading", len(submissions), unit="student", disable=None):
            future.result()
    except KeyboardInterrupt:
        print(f"Interrupted. To continue, run: {folder.rerun}", file=sys.stderr)
        raise
    finally:
        conditions.cancel.set()
        pool.shutdown(cancel_futures=True)
