"""The grading folder: what lasts from one run of ``coursekit grade`` to the next."""

import contextlib
import secrets
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import filelock

from coursekit.files import storage
from coursekit.files.errors import UserError
from coursekit.grading.marking.ledger import Ledger
from coursekit.grading.marking.results import Result
from coursekit.grading.marking.roster import file_name
from coursekit.sheets.sheet import Sheet
from coursekit.workspace.places import GRADING_RECORD

FORMAT = 3  # of the whole folder, its tables included


class GradingFolder:
    def __init__(self, path: Path, sheet: Sheet) -> None:
        self.path = path
        self.marks = path / "marks.csv"
        self.grades = path / "grades.csv"
        self.backups = path / "backups"
        self.record = path / GRADING_RECORD
        if path.exists() and not path.is_dir():
            raise UserError(f"{path} is a file. Name a folder for --out.")
        state = storage.read_record(self.record, FORMAT)
        ours = (GRADING_RECORD, "grades.csv", "marks.csv", "class.html", "results", "feedback")
        if state is None and any((path / name).exists() for name in ours):
            raise UserError(
                f"{path} holds grading files, but its grading.json is missing or damaged. "
                "Choose a new folder for --out; a marks.csv can be copied into it after one run."
            )
        ids = [part.id for part in sheet.exercises]
        answers = sorted({n for part in sheet.parts if part.is_answer for n in part.cell.names})
        # Sheets from one template share their ids, but not their name or what they ask for.
        if state and (
            _lacks_half(ids, state["exercises"])
            or (sheet.name != state["sheet"] and _lacks_half(answers, state.get("answers", [])))
        ):
            raise UserError(
                f"{path} holds the grading of other exercises, from the sheet {state['sheet']}. "
                "Choose another folder for --out."
            )
        fresh = {"seed": secrets.randbelow(2**31)}
        identity = {"sheet": sheet.name, "exercises": ids, "answers": answers}
        self.state: dict[str, Any] = (state or fresh) | identity

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keep a second run out. The system lifts the lock when this process ends, however."""
        self.path.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self.path / ".lock", blocking=False)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise UserError(f"Another coursekit grade is at work in {self.path}.") from None
        try:
            yield
        finally:
            lock.release()

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.path / "ledger.json", FORMAT)

    @property
    def markers(self) -> list[str]:
        return self.state.get("markers", [])

    def admit(self, markers: Iterable[str]) -> None:
        """Read their files from now on. A marker who leaves the team leaves their marks behind."""
        self.state["read"] = sorted({*self.state.get("read", []), *markers})

    def is_own(self, path: Path) -> bool:
        """Whether a run has put the file there."""
        top = path.relative_to(self.path).parts[0]
        tables = (self.marks.name, self.grades.name, "gradebook.csv")
        return top in (*tables, self.backups.name, "files") or path.suffix in (".html", ".json")

    def marker_of(self, student: str, exercise: str) -> str:
        return self.state.get("shares", {}).get(exercise, {}).get(student, "")

    def code(self, student: str) -> str:
        """What markers see in place of a name. It differs from one folder to the next."""
        return "s" + storage.digest(str(self.state["seed"]), student)[:10]

    def remember(self, **facts: Any) -> None:
        self.state |= facts
        storage.write_record(self.record, FORMAT, self.state)

    def store(self, result: Result) -> None:
        storage.write_record(self._result_path(result.student), FORMAT, asdict(result))

    def result(self, student: str) -> Result | None:
        return _read_result(self._result_path(student))

    def results(self) -> Iterator[Result]:
        return filter(None, map(_read_result, sorted(self.path.glob("results/*.json"))))

    def back_up(self, path: Path) -> Path:
        """Keep a copy of a table that a person has edited, unless there is one already."""
        content = path.read_bytes()
        ending = f"{storage.digest(content)[:8]}{path.suffix}"
        for copy in self.backups.glob(f"{path.stem}-*-{ending}"):
            return copy
        copy = self.backups / f"{path.stem}-{datetime.now():%Y%m%d-%H%M%S}-{ending}"
        storage.write_bytes(copy, content)
        return copy

    def feedback(self, student: str) -> Path:
        return self.path / "feedback" / f"{file_name(student)}.html"

    def _result_path(self, student: str) -> Path:
        return self.path / "results" / f"{file_name(student)}.json"


def _lacks_half(now: list[str], before: list[str]) -> bool:
    return bool(before) and 2 * len(set(now) & set(before)) <= len(before)


def _read_result(path: Path) -> Result | None:
    """A damaged result counts as none: the submission is examined again."""
    record = storage.read_record(path, FORMAT)
    try:
        return Result.from_record(record) if record else None
    except (KeyError, TypeError, AttributeError):
        return None
