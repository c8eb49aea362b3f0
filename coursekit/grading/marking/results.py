"""The record that is kept of one submission."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from coursekit.sheets.notebook import Cell, joined, mapping
from coursekit.sheets.running.judging import ScoredTest
from coursekit.sheets.running.kernel_displays import PICTURES as PICTURES
from coursekit.sheets.sheet import SheetCell

TEXT_LIMIT = 20_000  # characters shown of one cell of a written answer
OUTPUT_LIMIT = 4000  # and of one of its saved outputs
ANSWER_LIMIT = 3 * 10**6  # characters in a whole answer, pictures included
CUT = "[cut: the rest is in the notebook]"
CODE = re.compile(r"\.py$")

# "markdown", "code", "output", a picture's type, or our own "label" or "notice"; and its text
Block = tuple[str, str]
SAVED = ("label", "Saved with the notebook, and not from the grading run:")


@dataclass
class Result:
    """What is known of one student's submission, before the instructor's marks."""

    student: str
    key: str
    file: str = ""
    version: str = ""  # of the submitted files
    setting: str = ""  # of all else that can change a verdict; "" means: examine it again
    student_id: str = ""  # as the tests were told it, if they read it
    problem: str = ""  # why it could not be graded at all
    doubt: str = ""
    outdated: bool = False  # whether the sheet's wording has been corrected since this copy
    tests: dict[str, ScoredTest] = field(default_factory=dict)
    written: dict[str, list[Block] | None] = field(default_factory=dict)
    # Written answers as they ran. No mark's version covers this, since each run may draw anew.
    ran: dict[str, list[Block]] = field(default_factory=dict)
    code: dict[str, list[Block]] = field(default_factory=dict)  # of attempts that did not pass
    work: dict[str, str] = field(default_factory=dict)  # each answer's code; under "", added cells
    remarks: list[Block] = field(default_factory=list)  # prose that stands at no question
    attachments: dict[str, str] = field(default_factory=dict)  # other files, and their copies
    contents: list[str] = field(default_factory=list)  # a fingerprint of each of those

    def covers(self, part: SheetCell) -> bool:
        """Whether it has anything to say of the exercise, which may be newer than it is."""
        return bool(self.problem) or part.id in (self.written if part.is_written else self.tests)

    def may_answer(self, question: str) -> bool:
        """Whether a marker has anything to read: at the question, elsewhere, or in another file."""
        elsewhere = self.remarks or any(not CODE.search(name) for name in self.attachments)
        return not self.problem and bool(self.written.get(question) or elsewhere)

    def shown(self, question: str) -> list[Block]:
        """The answer for a marker: as it ran, or else as it was saved."""
        if question in self.ran:
            return list(self.ran[question])
        saved = self.written.get(question) or []
        return [one for block in saved for one in [SAVED] * draws([block]) + [block]]

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Result":
        tests = {name: ScoredTest(**verdict) for name, verdict in record["tests"].items()}
        return replace(cls(**record), tests=tests)


def answer_blocks(cells: list[Cell]) -> list[Block]:
    """A written answer as plain texts and pictures, with the outputs that were saved with it."""
    blocks: list[Block] = []
    room = ANSWER_LIMIT
    for cell in cells:
        for kind, text in _blocks(cell):
            if kind not in PICTURES:
                text = _cut(text, OUTPUT_LIMIT if kind == "output" else TEXT_LIMIT)
            if (room := room - len(text)) < 0:
                return [*blocks, ("output", CUT)]
            blocks.append((kind, text))
    return blocks


def draws(blocks: list[Block]) -> bool:
    return any(kind in PICTURES for kind, _ in blocks)


def code_blocks(cells: list[Cell]) -> list[Block]:
    return [("code", _cut(cell.source, TEXT_LIMIT)) for cell in cells]


def source_of(cells: list[Cell]) -> str:
    return _cut("\n".join(cell.source for cell in cells), TEXT_LIMIT)


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}\n{CUT}"


def _blocks(cell: Cell) -> Iterator[Block]:
    yield "code" if cell.kind == "code" else "markdown", cell.source
    outputs = cell.raw.get("outputs")
    bundles = list(mapping(cell.raw.get("attachments")).values())
    for output in map(mapping, outputs if isinstance(outputs, list) else []):
        printed = output.get("text", output.get("ename"))
        bundles.append(output.get("data") or {"text/plain": printed})
    for bundle in map(mapping, bundles):
        if kind := next((kind for kind in PICTURES if kind in bundle), None):
            yield kind, re.sub(r"[^A-Za-z0-9+/=]", "", joined(bundle[kind]))
        elif text := joined(bundle.get("text/plain")):
            yield "output", text
