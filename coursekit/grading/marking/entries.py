"""All that people have entered for a class, and what they should be told about it."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from coursekit.files.tables import listed, number, parse_number
from coursekit.grading.marking.folder import GradingFolder
from coursekit.grading.marking.ledger import Entry, MarksRow
from coursekit.grading.marking.marker_files import MarkerFiles, Opinion
from coursekit.grading.marking.marks import MarksTable
from coursekit.grading.marking.reviews import ENTER_MARK, Decisions, Doubt
from coursekit.grading.marking.versions import NOTHING, PASSED, Key, Version, changes
from coursekit.sheets.sheet import Sheet

CONFIRM = "empty its version in marks.csv to confirm"


class Marks:
    """``versions`` are those of today's work. Without them the tables are only checked.

    ``accept`` has the codes of the causes that the instructor settles in this run. Others may add
    to ``doubts`` what speaks against an exercise's automatic points.
    """

    def __init__(
        self,
        folder: GradingFolder,
        sheet: Sheet,
        students: Collection[str],
        versions: Mapping[Key, Version] = {},
        accept: Sequence[str] = (),
    ) -> None:
        self.decisions = Decisions(folder, accept)
        self.folder, self.ledger, self.versions = folder, folder.ledger, versions
        self.table = MarksTable(folder.marks, sheet, students, self.ledger)
        self.table.refuse_misplaced_marks()
        self.files = MarkerFiles(folder, sheet, students, folder.state["read"])
        self.ledger.keep_only(students, self.table.order)
        self.entries = dict(self.table.entries)
        self.sources = {key: Opinion(entry) for key, entry in self.entries.items()}
        self.overruled: list[str] = []
        self.followed: dict[Key, str] = {}  # marks that follow the new points of ticked items
        self.stale: dict[Key, Doubt] = {}  # marks for something that has changed
        disputes = {key: doubt for key in self.files.opinions if (doubt := self._take_in(key))}
        for key, source in self.sources.items():
            if source.entry.mark is not None and key in versions:
                self._weigh(key, source)
        self.doubts = dict(self._doubts()) | self.stale
        for key, text in disputes.items():
            self.doubts[key] = Doubt(*key, text, f"{key[1]}: markers disagree", ENTER_MARK)
        self.unread = self.files.unread(self.entries) if versions else {}

    def accepts(self, doubt: Doubt, automatic: float) -> bool:
        """Whether the instructor has set a doubt aside: by --accept, or by typing the same points.

        A typed 0 may as well be a penalty.
        """
        key = doubt.student, doubt.exercise
        mark = self.entry(*key).mark
        if mark is None:
            return self.decisions.settle(doubt)
        return key not in self.stale and mark > 0 and number(mark) == number(automatic)

    def basis(self, key: Key, points: float | None) -> str:
        """What a decision about automatic points rests on."""
        return f"{self.versions[key]} {number(points)}"

    def _doubts(self) -> Iterator[tuple[Key, Doubt]]:
        for key, mark in self.ledger.lost(self.entries).items():
            if key not in self.table.confirmed:
                gone = "has gone from marks.csv or a marker's file"
                text = f"its mark {mark:g} {gone}; enter it again, or {CONFIRM}"
                remedy = f"Enter it again, or {CONFIRM} that."
                yield key, Doubt(*key, text, f"{key[1]}: its mark {gone}", remedy)
        for key, entry in self.entries.items():
            if entry.mark is None and parse_number(entry.comment) is not None:
                where = "stands under comment, and not under mark"
                text, cause = f"{entry.comment} {where}", f"{key[1]}: a number {where}"
                yield key, Doubt(*key, text, cause, ENTER_MARK)

    def _take_in(self, key: Key) -> str:
        """Add what the markers have entered, where marks.csv is silent. Return any doubt."""
        opinion, doubt = self.files.agreed(key, str(self.versions.get(key)))
        own, theirs = self.entry(*key), opinion.entry
        comment = own.comment or theirs.comment
        marks_differ = own.mark is not None and theirs.mark not in (None, own.mark)
        if marks_differ or theirs.comment not in ("", comment):
            self.overruled.append(f"{key[0]}, {key[1]} ({theirs.marker})")
        self.entries[key] = replace(theirs if own.mark is None else own, comment=comment)
        if own.mark is None:
            self.sources[key] = opinion
        return doubt if own.mark is None else ""

    def _weigh(self, key: Key, source: Opinion) -> None:
        """Compare what a mark judged with what there is today."""
        entry, now = self.entries[key], self.versions[key]
        then = self._judged(key, source)
        self.ledger.note_judged(key, entry, then)
        rubric = self.files.rubrics.get(key[1])
        if rubric and entry.ticked and (mark := entry.mark) is not None:
            by_ticks = rubric.mark(entry.ticked)
            if source.is_by_ticks and then.differences(now) == ["weights"]:
                if mark != by_ticks:
                    self.followed[key] = f"{key[0]}, {key[1]}: {mark:g} is {by_ticks:g}"
                entry, then = replace(entry, mark=by_ticks), now
            else:
                entry = replace(entry, extra=round(mark - by_ticks, 6))
        if then != now:
            doubt = self._why_stale(key, source.entry, then)
            if self.decisions.settle(doubt) or self._is_borne_out(key, entry, then):
                self.ledger.note_judged(key, source.entry, then := now)
            else:
                self.stale[key] = doubt
        self.entries[key] = replace(entry, version=str(then))

    def _is_borne_out(self, key: Key, entry: Entry, then: Version) -> bool:
        """Whether it gave full points to the very work that the test now passes."""
        now = self.versions[key]
        is_full = now.beside == PASSED and entry.mark == self.table.out_of.get(key[1])
        return is_full and set(then.differences(now)) <= {"task", "beside"}

    def _judged(self, key: Key, source: Opinion) -> Version:
        """What a mark stands for: its version, unless it has none or has been confirmed since."""
        entry, now, ledger = source.entry, self.versions[key], self.ledger
        before, judged = ledger.judged(key)
        is_same = (before.marker, before.mark) == (entry.marker, entry.mark)
        is_known = judged and is_same and entry.version in ("", before.version)
        # The instructor can confirm only what the last run showed, and not what came since.
        is_emptied = key in self.table.confirmed and (is_known or not entry.marker)
        is_revised = key in self.table.questioned and not (is_same or entry.marker)
        if is_emptied or (is_revised and entry.version == judged):
            return ledger.completed(key, ledger.offered(key)[-1], now)
        if is_known:
            return Version.parse(judged)
        # A marker's first mark that names no version may be for any that was ever shown.
        offered = ledger.offered(key)[0 if entry.marker and not ledger.has_mark(key) else -1]
        then = ledger.completed(key, entry.version or offered, now, by_marker=bool(entry.marker))
        # The ticks themselves can show a change of the rubric that the version does not.
        if source.unknown and then.rubric == now.rubric:
            return then._replace(rubric=NOTHING)
        is_reweighted = entry.ticked and source.by_rubric not in (None, self._by_ticks(key, entry))
        if is_reweighted and then.weights == now.weights:
            return then._replace(weights=NOTHING)
        return then

    def _by_ticks(self, key: Key, entry: Entry) -> float:
        return self.files.rubrics[key[1]].mark(entry.ticked)

    def entry(self, student: str, exercise: str) -> Entry:
        return self.entries.get((student, exercise), Entry())

    def _why_stale(self, key: Key, entry: Entry, then: Version) -> Doubt:
        if entry.version and not self.ledger.wrote(key, "version", entry.version):
            for student in self.ledger.rows:
                if any(
                    self.ledger.wrote((student, e), "version", entry.version)
                    for e in self.table.order
                ):
                    sorted_ = "only some columns were sorted, take the table from backups/"
                    text = f"its row has the version of {student}'s work, so the mark may be theirs"
                    cause = "its row has the version of another student's work"
                    remedy = f"If {sorted_}. Otherwise, {CONFIRM} the mark."
                    return Doubt(*key, f"{text}; if {sorted_}", cause, remedy)
        now = self.versions[key]
        what = ", ".join(changes(then, now, is_written=key[1] in self.files.rubrics))
        remedy = "have it marked again" if entry.marker else "change the mark"
        since = f"changed since {entry.marker or 'you'} marked it"
        is_possible = (entry.mark or 0) <= self.table.out_of.get(key[1], math.inf)
        return Doubt(
            *key,
            f"{since}: {what}; {remedy}, or {CONFIRM} the mark",
            f"{key[1]}: changed since it was marked: {what}",
            "Change the mark in marks.csv, or have it marked again.",
            "keeps the earlier marks" if is_possible else "",
            f"{then} {now} {entry.mark} {entry.marker}",
        )

    def save(self, table_rows: Iterable[MarksRow]) -> list[str]:
        """Refresh marks.csv, and say whatever in it is not counted as it was typed."""
        table, notes = self.table, self.decisions.notes() + self.files.notes()
        for path in self.files.paths:
            self.folder.back_up(path)
        if self.unread:
            tables = [f"{name} ({why})" if why else name for name, why in self.unread.items()]
            notes.append(
                f"These tables are not counted: {'; '.join(tables)}.\n"
                "Only marks.csv counts, and next to it marks-NAME.csv for each NAME in --markers."
            )
        if self.followed:
            followed = listed(list(self.followed.values()))
            notes.append(f"These marks follow the new points of their ticked items: {followed}.")
        if self.overruled:
            notes.append(f"marks.csv overrides a marker's entry for: {listed(self.overruled)}.")
        if table.strays or table.misplaced or set(table.entries.values()) - {Entry()}:
            self.folder.back_up(table.path)
        if changed := self.ledger.changes(self.entries):
            notes.append(
                f"These marks have changed since the last run: {listed(changed)}.\n"
                "If you did not expect that, the earlier table is in backups/."
            )
        if table.strays:
            notes.append(
                "These rows of marks.csv do not match exactly one student and exercise. They are "
                f"kept, but not counted: {listed(table.strays)}."
            )
        if table.misplaced:
            cells = [f"'{text}' under {name}, line {n}" for _, name, text, n in table.misplaced]
            notes.append(
                "In marks.csv, type only under mark and comment. "
                f"These entries were moved to backups/: {listed(cells)}."
            )
        table_rows = list(table_rows)
        self.ledger.note_rows(table_rows)
        self.ledger.save()  # first, or after an interruption our numbers would seem typed
        table.save(table_rows, self.entries, self.stale)
        self.ledger.note_entries(self.entries, table.confirmed)
        return notes
