"""A sheet's written questions, as problems of an exam."""

import re
from dataclasses import dataclass
from pathlib import Path

from coursekit.files.errors import UserError
from coursekit.problems import Part, Problem
from coursekit.sheets.rubric import question_of, rubric_of, shortfalls
from coursekit.sheets.sheet import TEXT_STUB, Sheet, SheetCell, is_handout, read_sheet

PICTURE = re.compile(r"!\[[^]]*\]\(|<img\b")


@dataclass(frozen=True, eq=False)
class Written(Part):
    """It has no value. Its `working` is the model answer and the rubric."""

    @property
    def result(self) -> str:
        return ""

    @property
    def shape(self) -> str:
        return ""


def written_questions(path: Path) -> list[Problem]:
    sheet = read_sheet(path)
    if is_handout(sheet.notebook):
        raise UserError(f"{path} is a handout, without model answers. Name your own notebook.")
    sheet.refuse_to_hand_out()
    if not sheet.written:
        raise UserError(
            f"{path} has no written question. Below each question, put a Markdown cell that "
            "begins with a line such as '# written: 3 points', and holds the model answer."
        )
    for warning in shortfalls(sheet):
        print(f"Warning: {warning}")
    if sheet.tests:
        print(
            f"Left out, as they are not written questions: {', '.join(t.id for t in sheet.tests)}"
        )
    return [_problem(question, sheet, path) for question in sheet.written]


def _problem(question: SheetCell, sheet: Sheet, path: Path) -> Problem:
    asked = question_of(question, sheet)
    if question.is_code:
        stub = question.released.source.partition("# YOUR CODE HERE")[0].rstrip()
        asked += [f"```\n{stub}\n```"] if stub and question.is_answer else []
    elif question.is_answer:
        asked.append(question.released.source.replace(TEXT_STUB, ""))
    text = "\n\n".join(asked).strip()
    if not text:
        raise UserError(f"{path}: '{question.id}' needs its question in the Markdown cell above.")
    if PICTURE.search(text):
        raise UserError(f"{path}: '{question.id}' has a picture, which an exam cannot show.")
    rubric = rubric_of(question)
    model = f"```\n{rubric.model}\n```" if question.is_code else rubric.model
    items = "\n".join(f"- **{item.points:+g}** {item.text}" for item in rubric.items)
    working = f"{model}\n\n**Rubric**, from {rubric.start:g} points:\n\n{items}" if items else model
    part = Written(text, None, working, points=question.points)
    return Problem(question.id, "", 0, "Written question", "", (part,), {})
