"""Whose total differs from that of the last run, and why."""

import csv
import io
from collections.abc import Iterable
from dataclasses import asdict, astuple, dataclass, fields
from datetime import datetime
from typing import Any

from coursekit.files import storage
from coursekit.files.tables import as_text, number
from coursekit.grading.marking.entries import Marks
from coursekit.grading.marking.folder import FORMAT, GradingFolder
from coursekit.grading.marking.scores import Score
from coursekit.grading.marking.versions import Version, changes

Record = dict[str, Any]


@dataclass(frozen=True)
class Change:
    """The totals are those of points_so_far. An empty one is not known."""

    time: str
    student: str
    before: str
    after: str
    why: str

    def __str__(self) -> str:
        return f"{self.student}: {_from_to(self.before, self.after)}. {self.why}"


class Regrades:
    """``new`` has this run's changes, and ``history`` those of all runs, the latest last."""

    def __init__(self, folder: GradingFolder, scores: Iterable[Score], marks: Marks) -> None:
        self.path, self.marks = folder.path / "totals.json", marks
        record = storage.read_record(self.path, FORMAT) or {}
        self.students: dict[str, Record] = record.get("students", {})
        self.setting = folder.state["proven"]
        self.time = f"{datetime.now():%Y-%m-%d %H:%M:%S}"
        self.new = [change for row in scores if (change := self._compare(row))]
        self.history = [Change(**change) for change in record.get("changes", [])] + self.new

    def save(self) -> None:
        history = list(map(asdict, self.history))
        storage.write_record(self.path, FORMAT, {"students": self.students, "changes": history})

    def table(self) -> bytes:
        text = io.StringIO(newline="")
        writer = csv.writer(text)
        writer.writerow(column.name for column in fields(Change))
        writer.writerows(map(as_text, astuple(change)) for change in self.history)
        return text.getvalue().encode("utf-8-sig", "replace")

    def _compare(self, row: Score) -> Change | None:
        last = self.students.get(row.student)
        before: dict[str, Record] = last["exercises"] if last else {}
        now = {name: self._record(row, name, before.get(name)) for name in row.points}
        total, adjustment = number(row.total), number(row.adjustment)
        self.students[row.student] = {"total": total, "adjustment": adjustment, "exercises": now}
        if not last:
            return None
        reasons, first_marks = [], []
        for name in now | before:
            old, new = before.get(name), now.get(name)
            if not (old and new):
                if (points := (old or now[name])["points"]) not in ("", "0"):
                    reasons.append(f"{name}: {'removed' if old else 'added'}, with {points}")
            elif old["points"] != new["points"] and not old["had_points"]:
                first_marks.append(f"{name}: first marked, with {new['points']}")
            elif old["points"] != new["points"]:
                why = self._why(row, name, old, new)
                reasons.append(f"{name}: {_from_to(old['points'], new['points'])} ({why})")
        if last["adjustment"] != adjustment:
            reasons.append(f"adjustment: {_from_to(last['adjustment'], adjustment)}")
        # A first mark is no change, but it may hide one, and it is needed to explain the total.
        if not reasons or (last["total"] == total and not first_marks):
            return None
        why = "; ".join(reasons + first_marks)
        return Change(self.time, row.student, last["total"], total, why)

    def _record(self, row: Score, exercise: str, before: Record | None) -> Record:
        points = number(row.points[exercise])
        return {
            "points": points,
            "had_points": bool(points or (before and before["had_points"])),
            "mark": self.marks.entry(row.student, exercise).mark,
            "version": str(self.marks.versions[row.student, exercise]),
            "setting": self.setting,
        }

    def _why(self, row: Score, exercise: str, old: Record, new: Record) -> str:
        if (row.student, exercise) in self.marks.followed:
            return "changed: the rubric"
        if not new["points"] and (open_ := [d for d in row.review if not d.exercise]):
            return open_[0].text
        is_written = exercise in self.marks.files.rubrics
        then, now = Version.parse(old["version"]), Version.parse(new["version"])
        if not is_written:  # a test's result is what is to be explained
            then = then._replace(beside=now.beside)
        what = changes(then, now, is_written=is_written)
        if old["mark"] != new["mark"]:
            what.append("the mark")
        elif not what and old["setting"] != new["setting"]:
            what.append("other parts of the sheet, its files, the limits or coursekit")
        return f"changed: {', '.join(what)}" if what else "another run gave another result"


def _from_to(before: str, after: str) -> str:
    return f"from {before or 'none'} to {after or 'none'}"
