"""Why students need review, grouped by cause; and the decisions that settle a whole cause.

A decision is kept as a fingerprint of each case that the instructor was shown. So it cannot
reach a student who comes later, or work that has changed.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from coursekit.files.errors import UserError
from coursekit.files.storage import digest
from coursekit.files.tables import listed
from coursekit.grading.marking.folder import GradingFolder

CODE_LENGTH = 5  # of about a million codes, so that a slip of the finger hits no other cause
KEEPS_POINTS = "keeps the automatic points"
ENTER_MARK = "Enter the mark in marks.csv."


@dataclass(frozen=True)
class Doubt:
    """One reason to look at a student's exercise; or, if that is empty, at their submission."""

    student: str
    exercise: str
    text: str
    cause: str  # in words that fit everybody who shares it
    remedy: str  # what to do for one student
    accepting: str = ""  # what --accept does; nothing, if it cannot settle this
    basis: str = ""  # the work, the task and the points that a decision would rest on

    def __str__(self) -> str:
        return f"{self.exercise}: {self.text}" if self.exercise else self.text

    @property
    def case(self) -> str:
        """A fingerprint of all that a decision about it rests on."""
        return digest(json.dumps([self.student, self.exercise, self.cause, self.basis]))[:24]


@dataclass(frozen=True)
class Cause:
    doubts: list[Doubt]

    @property
    def text(self) -> str:
        return self.doubts[0].cause

    @property
    def students(self) -> list[str]:
        return list(dict.fromkeys(doubt.student for doubt in self.doubts))

    @property
    def code(self) -> str:
        """The same for as long as its students and their work are. Empty if it needs marks."""
        cases = sorted(doubt.case for doubt in self.doubts)
        return digest(*cases)[:CODE_LENGTH] if self.doubts[0].accepting else ""

    @property
    def advice(self) -> str:
        one = self.doubts[0]
        if not self.code:
            return one.remedy
        return f"--accept {self.code} {one.accepting}. Or: {one.remedy[0].lower()}{one.remedy[1:]}"


def by_cause(doubts: Iterable[Doubt]) -> list[Cause]:
    """Each cause once, the commonest first."""
    groups = defaultdict(list)
    for doubt in doubts:
        groups[doubt.cause, doubt.accepting].append(doubt)
    return sorted(map(Cause, groups.values()), key=lambda cause: -len(cause.students))


class Decisions:
    """What has been accepted: in earlier runs, and now by the ``codes`` of the last run."""

    def __init__(self, folder: GradingFolder, codes: Sequence[str] = ()) -> None:
        self.folder = folder
        # For each code of the last run, its students and their cases.
        self.shown: dict[str, list[list[str]]] = folder.state.get("causes", {})
        typed = (code.strip().lower() for text in codes for code in text.split(","))
        self.codes = list(dict.fromkeys(filter(None, typed)))
        if unknown := [code for code in self.codes if code not in self.shown]:
            raise UserError(
                f"Nothing was accepted: the last run listed no cause '{unknown[0]}'. It is "
                "mistyped, out of date or settled already. Run without --accept to see the codes."
            )
        self.accepted = set(folder.state.get("accepted", []))
        self.accepted |= {case for code in self.codes for _, case in self.shown[code]}
        self.used: set[str] = set()

    def settle(self, doubt: Doubt) -> bool:
        """Whether a decision has been made for just this case."""
        if is_settled := bool(doubt.accepting) and doubt.case in self.accepted:
            self.used.add(doubt.case)
        return is_settled

    def notes(self) -> list[str]:
        notes = []
        for code in self.codes:
            passed_over = {s: None for s, case in self.shown[code] if case not in self.used}
            if settled := {s: None for s, _ in self.shown[code] if s not in passed_over}:
                notes.append(f"You accepted {code} for: {listed(list(settled))}.")
            if passed_over:
                notes.append(
                    f"{code} is not accepted where the work, the sheet or the mark has changed "
                    f"since it was listed: {listed(list(passed_over))}."
                )
        return notes

    def save(self, causes: Iterable[Cause]) -> None:
        shown = {
            cause.code: [[doubt.student, doubt.case] for doubt in cause.doubts]
            for cause in causes
            if cause.code
        }
        accepted = sorted({*self.folder.state.get("accepted", []), *self.used})
        self.folder.remember(causes=shown, accepted=accepted)
