"""Proving a sheet at both ends: the solution earns every automatic point, and the handout none."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from coursekit.sheets.rubric import shortfalls
from coursekit.sheets.running.causes import imports_of_the_model
from coursekit.sheets.running.judging import ScoredTest
from coursekit.sheets.running.kernel import Conditions
from coursekit.sheets.running.matching import Match
from coursekit.sheets.running.runner import Examination
from coursekit.sheets.running.showing import run_project, where_it_stopped
from coursekit.sheets.sheet import Sheet, SheetCell, language, read_sheet

FREE = "free-points"  # the tag of a test that is meant to pass whatever the answers


@dataclass(frozen=True)
class Proof:
    failures: list[str]  # of the solution
    warnings: list[str]
    unearned: list[str]  # the ids of tests whose points prove nothing
    uncounted: list[str]  # and of those whose final value is no score


def variables(seed: int) -> dict[str, str]:
    """By which code can tell that it is being graded, and whose work it is."""
    return {
        "COURSEKIT_STUDENT": "solution",
        "COURSEKIT_STUDENT_ID": "0",
        "COURSEKIT_GRADING": "1",
        "COURSEKIT_SEED": str(seed),
        "NBGRADER_EXECUTION": "autograde",
    }


@contextlib.contextmanager
def scratch_folder(files: Mapping[str, Path], own: Mapping[str, bytes] = {}) -> Iterator[Path]:
    """A folder with copies, never links: one run may change them, and the next must not notice."""
    with tempfile.TemporaryDirectory(prefix="coursekit-", ignore_cleanup_errors=True) as scratch:
        for name in files:
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(files[name], Path(scratch, name))
        for name, content in own.items():
            # The instructor's files prevail. If an answer misses a file, its test will say so.
            with contextlib.suppress(OSError):
                Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
                with Path(scratch, name).open("xb") as file:
                    file.write(content)
        yield Path(scratch)


def prove(sheet: Sheet, files: Mapping[str, Path], conditions: Conditions) -> Proof:
    def run(match: Match) -> dict[str, ScoredTest]:
        return Examination(match, lambda: scratch_folder(files), conditions, True).verdicts()

    model = Match(sheet, [part.cell for part in sheet.parts])
    with ThreadPoolExecutor() as pool:
        try:
            best, blank = pool.map(run, [model, Match(sheet, [p.released for p in sheet.parts])])
        except KeyboardInterrupt:
            conditions.cancel.set()
            raise
    failures = [_failure(t, best[t.id]) for t in sheet.tests if best[t.id].status != "passed"]
    # If even the solution ends on a value that cannot be points, the test is pass or fail.
    uncounted = [test.id for test in sheet.tests if best[test.id].doubt]
    unearned, warnings = [], []
    for test in sheet.tests:
        ran_through = test.id in uncounted and blank[test.id].value
        if points := test.points if ran_through else blank[test.id].points(test):
            warning = f"The blank handout earns {points:g} of {test.points:g} in '{test.id}'"
            if FREE in test.cell.tags:
                warnings.append(f"{warning}, as its tag {FREE} allows.")
            else:
                unearned.append(test.id)
                warnings.append(
                    f"{warning}, so everyone who gets points there needs review. Make the test "
                    f"fail on the stub or, if the points are a gift, tag its cell {FREE}."
                )
        warnings += [
            f"The test '{test.id}' uses {name}, which only a model answer imports. Import it in "
            "the test, or right answers will fail."
            for name in sorted(imports_of_the_model(model) & test.cell.identifiers)
        ]
    return Proof(failures, warnings, unearned, uncounted)


def misgivings(path: Path, files: Mapping[str, Path], seconds: float, megabytes: int) -> list[str]:
    """What an author should hear before a sheet goes out."""
    sheet = read_sheet(path)
    conditions = Conditions(seconds, megabytes, variables(seed=0), own_code=True)
    if language(sheet.notebook) != "python" or not (sheet.tests or sheet.model_project):
        return shortfalls(sheet)
    if sheet.model_project:
        cells = [part.cell for part in sheet.parts] + sheet.model_project
        with scratch_folder(files) as folder:
            stopped = where_it_stopped(run_project(cells, folder, conditions))
        return [f"The model project fails. {stopped}"] * bool(stopped) + shortfalls(sheet)
    proof = prove(sheet, files, conditions)
    return proof.failures + proof.warnings + shortfalls(sheet)


def _failure(test: SheetCell, verdict: ScoredTest) -> str:
    reason = " ".join((verdict.message or "It is not implemented.").split())
    if verdict.value:
        reason += " A test's final number is its points. If it is not meant so, put ; after it."
    elif "FileNotFound" in verdict.message or "No module" in verdict.message:
        reason += " (Put data and helper files beside the sheet in exercises/, or use --files.)"
    return f"The solution fails its own test '{test.id}'. {reason}"
