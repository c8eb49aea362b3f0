"""Finding a student's work in a submitted notebook.

A cell is recognised by its nbgrader id, then by Jupyter's id, then by its text; an answer also by
the names that it defines.
"""

import re
from collections import Counter

from coursekit.sheets.notebook import Cell
from coursekit.sheets.personal import for_nbgrader, problem_of
from coursekit.sheets.records import CALL, filled
from coursekit.sheets.sheet import Sheet, SheetCell

PROSE = re.compile(r"""#.*|"{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"[^"\n]*"|'[^'\n]*'""")
WORD = re.compile(r"[^\W_]+|[-+−*/^<>=≤≥]")  # in a formula, a sign says as much as a word
SENTENCE = 5  # words


class Match:
    """The correspondence between the cells of a submission and those of the sheet."""

    def __init__(self, sheet: Sheet, cells: list[Cell]) -> None:
        self.sheet = sheet
        # Recorded values are for feedback at home. Whichever a copy has, that is no edit.
        ours = {c[4]: c[2] for part in sheet.tests for c in CALL.finditer(part.released.source)}
        cells = [filled(cell, ours) for cell in cells] if ours else cells
        self.cells = [cell for cell in cells if cell.text or cell.grade_id]
        self.place = {part: number for number, part in enumerate(sheet.parts)}
        self.origin = {cell: part for cell in self.cells if (part := self._recognise(cell))}
        self._recognise_edits()
        self.answers: dict[SheetCell, list[Cell]] = {}
        self.rivals: set[SheetCell] = (
            set()
        )  # answers of which there is a version that goes untested
        for part in sheet.parts:
            if part.is_answer and part.is_code:
                self.answers[part] = self._find_answer(part)

    def is_this_sheet(self) -> bool:
        """Whether the notebook is an attempt at this sheet at all."""
        ids = {cell.grade_id for cell in self.cells} - {""}
        if 2 * len(ids - {part.id for part in self.sheet.parts}) > len(ids):
            return False
        # Sheets from one template share their ids, but neither their prose nor their tests.
        prose = [part for part in self.sheet.parts if not (part.is_code or part.is_answer)]
        if self._mostly_rewritten(prose) and self._mostly_rewritten(self.sheet.tests):
            return False
        if any(c.names & self.names(part) for part, cells in self.answers.items() for c in cells):
            return True
        fixed = {part.released.text for part in self.sheet.parts if not part.is_answer}
        texts = {cell.text for cell in self.cells}
        if any(map(self.names, self.answers)):
            return 2 * len(fixed & texts) > len(fixed)
        return bool(ids or fixed & texts)

    def likeness(self) -> float:
        """The share of the sheet's cells that are here."""
        found = {*self.origin.values(), *(part for part, cells in self.answers.items() if cells)}
        return len(found) / len(self.sheet.parts)

    def names(self, answer: SheetCell) -> set[str]:
        """What an answer has to define: the stub's functions, or else what the tests mention."""
        later = [test for test in self.sheet.tests if self.place[test] > self.place[answer]]
        mentioned = {word for test in later for word in test.cell.words}
        return (
            answer.released.functions & mentioned
            or answer.released.functions
            or answer.cell.functions & mentioned
            or answer.cell.names & mentioned
        )

    def answers_behind(self, test: SheetCell) -> list[SheetCell]:
        """The answers that a test examines: the last one before it, and those that it names."""
        earlier = [part for part in self.answers if self.place[part] < self.place[test]]
        return [part for part in earlier if self.names(part) & test.cell.words] or earlier[-1:]

    def work_behind(self, test: SheetCell) -> list[Cell]:
        """The student's cells for those answers, and the cells with helpers that these use."""
        cells = [cell for part in self.answers_behind(test) for cell in self.answers[part]]
        needed = {word for cell in cells for word in cell.words}
        given = {name for part in self.sheet.parts for name in part.released.functions}
        given |= {name for cell in cells for name in cell.functions}
        return cells + [cell for cell in self.cells if (cell.functions - given) & needed]

    def is_untouched(self, test: SheetCell) -> bool:
        """Whether every answer that a test examines is still a stub."""
        stubs = {part.released.text for part in self.answers}
        cells = [cell for part in self.answers_behind(test) for cell in self.answers[part]]
        return bool(cells) and all(cell.text in stubs for cell in cells)

    def written(self) -> dict[SheetCell, list[Cell] | None]:
        """What the student wrote for each question: [] if nothing, None if it cannot be found.

        Besides the question's own cell, that is every new cell that stands where it stood.
        """
        found: dict[SheetCell, list[Cell]] = {}
        last = -1
        for index, cell in enumerate(self.cells):
            question = self.origin.get(cell)
            if question and not question.is_code and not question.is_written:
                question = question if self.is_unchanged(cell) else None  # typed into the prose
            if question:
                last = self.place[question]
            else:
                after = (
                    self.place[self.origin[c]] for c in self.cells[index + 1 :] if c in self.origin
                )
                end = max(next(after, len(self.place)), last + 1)
                near = [part for part in self.sheet.written if last <= self.place[part] <= end]
                unfilled = [part for part in near if part not in found]
                question = next(iter(unfilled or near[::-1]), None)
            if question and question.is_written:
                found.setdefault(question, [])
                if cell.text not in ("", question.released.text):
                    found[question].append(cell)
        return {question: found.get(question) for question in self.sheet.written}

    def remarks(self) -> list[Cell]:
        """The prose that the student added anywhere else. It may be an answer all the same."""
        written = self.written().values()
        placed = {cell for cells in written for cell in cells or []}
        return [
            cell
            for cell in self.cells
            if cell.text and cell not in placed and not self.is_unchanged(cell)
            if cell.kind != "code"
            or cell.statements == []
            or (not all(written) and self._has_prose(cell))
        ]

    def _has_prose(self, cell: Cell) -> bool:
        """Whether the student has put a sentence of their own into a comment or a string."""
        parts = self.sheet.parts
        given = [c for p in parts for c in (p.cell, p.released, Cell(for_nbgrader(p.cell)))]
        known = "\n".join(c.text for c in given)
        own = (text for text in PROSE.findall(cell.text) if text not in known)
        return any(len(re.findall(r"[^\W\d_]+", text)) >= SENTENCE for text in own)

    def _recognise(self, cell: Cell) -> SheetCell | None:
        parts = self.sheet.parts
        for same in (
            [part for part in parts if cell.grade_id and part.id == cell.grade_id],
            [part for part in parts if cell.id and part.cell.id == cell.id and not cell.grade_id],
            [part for part in parts if cell.text in (part.released.text, part.cell.text)],
        ):
            if len(same) == 1:
                return same[0]
        return None

    def _recognise_edits(self) -> None:
        """Given code or a test that seems to be missing may have been edited instead."""
        present = set(self.origin.values())
        for part in self.sheet.parts:
            if part not in present and not part.is_answer:
                edits = (cell for cell in self.cells if _is_edit_of(cell, part.released))
                if cell := next((cell for cell in edits if cell not in self.origin), None):
                    self.origin[cell] = part

    def is_unchanged(self, cell: Cell) -> bool:
        """Whether it is a cell of the sheet's own, as it was handed out."""
        return self.is_outdated(cell) or any(
            cell.text == part.released.text or (cell.text == part.cell.text and not part.is_answer)
            for part in self.sheet.parts
        )

    def is_outdated(self, cell: Cell) -> bool:
        """Whether it is the sheet's prose as that stood before a correction.

        A student who types into it adds words. A correction brings words that their copy lacks.
        """
        part = self.origin.get(cell)
        if not part or part.is_code or part.is_answer or cell.kind == "code":
            return False
        now, then = (Counter(WORD.findall(c.text)) for c in (part.released, cell))
        lacks, adds = now - then, then - now
        if any(map(str.isalnum, adds)) and not any(map(str.isalnum, lacks)):
            return False  # perhaps an answer, typed over a dash
        return bool(lacks) and adds.total() < min(SENTENCE, (now & then).total())

    def was_asked_otherwise(self, test: SheetCell) -> bool:
        """Whether the prose that sets a test's task reads otherwise in this copy."""
        if problem_of(test.cell):  # it states its own task
            return False
        first = min(self.place[part] for part in [test, *self.answers_behind(test)])
        earlier = (self.place[part] for part in self.sheet.exercises if self.place[part] < first)
        task = self.sheet.parts[max(earlier, default=0) : self.place[test]]
        prose = [part for part in task if not (part.is_code or part.is_answer)]
        if any(c.text != part.released.text for c, part in self.origin.items() if part in prose):
            return True
        # A text that is not recognised may stand in the place of one that is missing.
        missing = {part.released.text for part in prose} - {cell.text for cell in self.cells}
        answers = [cell for part in self.answers_behind(test) for cell in self.answers[part]]
        above = [self._text_above(cell) for cell in answers]
        return any(cell and not self.is_unchanged(cell) for cell in above) and bool(missing)

    def misplaced(self) -> list[SheetCell]:
        """The answers that stand here under another's task, or whose task stands above another.

        That happens when exercises have exchanged their ids since this copy was handed out.
        """
        tasks: dict[SheetCell, str] = {}
        text = ""
        for part in self.sheet.parts:
            text = part.released.text if part.cell.is_prose else text
            tasks |= {part: text} if part.is_answer else {}
        found = [
            (self.origin.get(cell), above.text)
            for cell in self.cells
            if cell.nbgrader.get("solution") and (above := self._text_above(cell))
        ]
        at_home = {text for part, text in found if part in tasks and text == tasks[part]}
        usurped = {text for _, text in found} & set(tasks.values()) - at_home
        return [part for part, text in found if part in tasks and {text, tasks[part]} & usurped]

    def _text_above(self, cell: Cell) -> Cell | None:
        above = self.cells[: self.cells.index(cell)]
        answers = {other for other, part in self.origin.items() if part.is_answer}
        return next((c for c in reversed(above) if c.is_prose and c not in answers), None)

    def _mostly_rewritten(self, parts: list[SheetCell]) -> bool:
        cells = [cell for cell, part in self.origin.items() if part in parts]
        same = [cell for cell in cells if self.is_unchanged(cell) and not self.is_outdated(cell)]
        return 2 * len(same) < len(cells)

    def _find_answer(self, part: SheetCell) -> list[Cell]:
        code = [cell for cell in self.cells if cell.kind == "code"]
        labelled = [cell for cell in code if self.origin.get(cell) is part]
        worked = [cell for cell in code if not self.is_unchanged(cell)]
        chosen: list[Cell] = []
        for name in sorted(self.names(part)):
            # A variable may be set again by a later answer; that is no second version of this one.
            versions = [cell for cell in worked if name in cell.names]
            if name not in part.cell.functions:
                versions = [cell for cell in versions if self.origin.get(cell, part) is part]
            if not versions:
                continue
            # Of several, take the one that the student's own test saw: the last before it.
            in_time = [cell for cell in versions if self._precedes_test(cell, part)] or versions
            chosen.append(([cell for cell in in_time if cell in labelled] or in_time)[-1])
            if name in part.cell.functions and len({cell.text for cell in versions}) > 1:
                self.rivals.add(part)
        if len({cell.text for cell in labelled if cell in worked and cell.grade_id}) > 1:
            self.rivals.add(part)
        found = [cell for cell in code if cell in chosen]
        stubs = [cell for cell in code if cell.text == part.released.text and cell.names]
        return found or [cell for cell in labelled if cell in worked] or (labelled + stubs)[:1]

    def _precedes_test(self, cell: Cell, answer: SheetCell) -> bool:
        before = self.cells[: self.cells.index(cell)]
        passed = [self.origin[earlier] for earlier in before if earlier in self.origin]
        return not any(part.is_test and self.place[part] > self.place[answer] for part in passed)


def _is_edit_of(cell: Cell, original: Cell) -> bool:
    """Whether a code cell holds most lines of the original."""
    lines = set(original.text.split("\n"))
    shared = lines & set(cell.text.split("\n"))
    return cell.kind == original.kind == "code" and 2 * len(shared) > len(lines)
