"""A written question's rubric: the lines of its mark scheme that carry points."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from coursekit.sheets.fences import MARKER, SCHEME
from coursekit.sheets.roles import SECRET_RUBRIC
from coursekit.sheets.sheet import Sheet, SheetCell

BULLET = re.compile(r"(?:[-*+]|\d+[.)])\s+")
CONTINUES = re.compile(r"#? {2,}[^\s\d#*+-]")  # an indented line goes on with the item above it
NUMBER = r"(?P<points>[+−-]?\d*[.,]?\d+)"
UNIT = r"\s*(?:points?|pts?|marks?)\b"
ITEMS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{NUMBER}(?:{UNIT}\s*[:–—-]?|\s*:)\s*(?P<text>.+)",  # 1 point: text
        rf"[(\[]{NUMBER}(?:{UNIT})?[)\]]:?\s+(?P<text>.+)",  # (1) text
        rf"(?P<text>.+?)[\s:]+[(\[]?{NUMBER}{UNIT}[)\]]?\.?",  # text (1 point)
    )
]
# What only gets in the way of reading a question: a link's address, a hint's tags.
MARKUP = re.compile(r"\[([^][]+)\]\([^)\s]+\)|</?(?:details|summary)>")


@dataclass(frozen=True)
class Item:
    points: float
    text: str


@dataclass(frozen=True)
class Rubric:
    """``model`` is all else that the cell says: the model answer, and advice to the marker."""

    out_of: float
    items: list[Item]
    model: str
    is_secret: bool = False  # students see only the items that were ticked for them

    @property
    def start(self) -> float:
        """The mark with nothing ticked. A rubric of nothing but deductions starts from the top."""
        return self.out_of if self.items and all(item.points <= 0 for item in self.items) else 0

    def mark(self, ticked: Iterable[Item]) -> float:
        total = self.start + sum(item.points for item in ticked)
        return round(min(max(total, 0), self.out_of), 6)


def question_of(part: SheetCell, sheet: Sheet) -> list[str]:
    """The words of the handout that ask it, if there are any."""
    before = sheet.parts[: sheet.parts.index(part)]
    asked = (
        [part] if part.flag("task") else [p for p in before[-1:] if not (p.is_code or p.is_answer)]
    )
    return [MARKUP.sub(r"\1", question.released.source) for question in asked]


def task_of(exercise: SheetCell, sheet: Sheet) -> str:
    """The prose that leads up to an exercise, from the last exercise before its answer."""
    before = sheet.parts[: sheet.parts.index(exercise)]
    answer = max((k for k, part in enumerate(before) if part.is_answer and part.is_code), default=0)
    start = max((k for k, part in enumerate(before[:answer]) if part in sheet.exercises), default=0)
    return "\n".join(p.released.text for p in before[start:] if not (p.is_code or p.is_answer))


def rubric_of(question: SheetCell) -> Rubric:
    model: list[str] = []
    scheme: list[str] = []
    lines = model
    for line in question.cell.source.split("\n"):
        if marker := MARKER.search(line):
            lines = scheme if marker.groups() == ("BEGIN", SCHEME) else model
        elif lines is scheme and scheme and CONTINUES.match(line):
            scheme[-1] += f"\n{line}"
        else:
            lines.append(line)
    items: dict[str, Item] = {}
    for line in scheme:
        if (item := _item(line)) and item.text not in items:
            items[item.text] = item
        else:
            model.append(line)
    is_secret = SECRET_RUBRIC in question.cell.tags
    return Rubric(question.points, list(items.values()), "\n".join(model).strip(), is_secret)


def shortfalls(sheet: Sheet) -> list[str]:
    """A warning for each rubric by which nobody can get full marks."""
    warnings = []
    for question in sheet.written:
        rubric = rubric_of(question)
        best = rubric.mark(item for item in rubric.items if item.points > 0)
        if rubric.items and best < question.points:
            warnings.append(
                f"The rubric of '{question.id}' reaches only {best:g} of {question.points:g}."
            )
    return warnings


def _item(lines: str) -> Item | None:
    text = " ".join(re.sub(r"(?m)^\s*#+", "", lines).split())
    text = text[bullet.end() :] if (bullet := BULLET.match(text)) else text
    for pattern in ITEMS:
        if found := pattern.fullmatch(text):
            return Item(float(found["points"].replace("−", "-").replace(",", ".")), found["text"])
    return None
