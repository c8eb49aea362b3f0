"""The HTML pages: one for each student, one for each exercise, and one for the class."""

import functools
import math
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import jinja2

from coursekit.files import storage
from coursekit.files.tables import number
from coursekit.grading.marking.entries import Marks
from coursekit.grading.marking.folder import GradingFolder
from coursekit.grading.marking.other_numbers import numbers_in
from coursekit.grading.marking.reasons import unticked
from coursekit.grading.marking.regrades import Regrades
from coursekit.grading.marking.results import Result
from coursekit.grading.marking.reviews import Cause, Doubt
from coursekit.grading.marking.roster import file_name
from coursekit.grading.marking.scores import Score
from coursekit.grading.marking.versions import ADJUSTMENT
from coursekit.grading.pages.typeset import typeset
from coursekit.sheets.personal import problem_of, worked
from coursekit.sheets.rubric import question_of, rubric_of
from coursekit.sheets.sheet import Sheet, SheetCell

MOST_BARS = 20  # in the histogram of totals
MOST_MISTAKES = 12
HEADING = re.compile(r"^#{2,4} +(.*?)(?: *\([^()]*\bpoints?\))? *$", re.MULTILINE)

Mistakes = Counter[tuple[str, str]]  # how many students made it, by exercise and mistake


@functools.cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("coursekit.grading.pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"number": number, "file_name": file_name, "typeset": typeset}
    return environment


def page(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)


def write(path: Path, template: str, **values: Any) -> None:
    storage.write_text(path, _templates().get_template(template).generate(**values))


def is_ours(page: Path) -> bool:
    return b'<div class="quiet">Feedback on ' in page.read_bytes()


def write_feedback(
    folder: GradingFolder, sheet: Sheet, result: Result, score: Score, marks: Marks
) -> None:
    """A student's page. Of the sheet it is given only ids, points, the handout's words, and the
    items of a rubric that the student may see.
    """
    is_final = score.is_final and not any(marks.unread.values())
    rubrics = marks.files.rubrics if is_final else {}
    exercises = [
        {
            "id": part.id,
            "heading": heading_of(part, sheet),
            "code": result.code.get(part.id),
            "out_of": part.points,
            "points": score.points[part.id],
            "asked": question_of(part, sheet) if part.is_written else [],
            "verdict": result.tests.get(part.id),
            "worked": _worked(part, result) if is_final else "",
            "answer": result.shown(part.id) if part.is_project else result.written.get(part.id),
            "entry": marks.entry(result.student, part.id),
            "automatic": score.automatic[part.id],
            "in_review": any(doubt.exercise == part.id for doubt in score.review),
            "unticked": unticked(rubrics.get(part.id), marks.entry(result.student, part.id)),
        }
        for part in sheet.exercises
    ]
    write(
        folder.feedback(result.student),
        "student.html",
        sheet=sheet.name,
        out_of=sheet.points,
        score=score,
        problem=result.problem,
        exercises=exercises,
        overall=marks.entry(result.student, ADJUSTMENT),
    )


def _worked(test: SheetCell, result: Result) -> str:
    """A problem that the student got wrong, solved with their numbers."""
    verdict = result.tests.get(test.id)
    if not (problem_of(test.cell) and verdict and verdict.typed) or verdict.status == "passed":
        return ""
    return worked(test.cell, verdict.typed[0], numbers_in(result) or "")


def write_exercises(folder: GradingFolder, sheet: Sheet, scores: list[Score], marks: Marks) -> None:
    """The answers that a person may have to read, exercise by exercise."""

    def results() -> Iterator[Result]:
        """One at a time, so that a large class takes no more memory."""
        return filter(None, (folder.result(score.student) for score in scores))

    def write_one(place: str, part: SheetCell, template: str, **values: Any) -> None:
        path = folder.path / place / f"{file_name(part.id)}.html"
        write(
            path,
            template,
            sheet=sheet.name,
            part=part,
            results=results(),
            marks=marks,
            folder=folder,
            **values,
        )

    write(folder.path / "more.html", "more.html", sheet=sheet.name, results=results())
    for part in sheet.tests:
        write_one("code", part, "code.html")
    for part in sheet.written:
        write_one(
            "written", part, "question.html", rubric=rubric_of(part), asked=question_of(part, sheet)
        )


def heading_of(part: SheetCell, sheet: Sheet) -> str:
    """The last heading above it in the handout, other than the sheet's title."""
    above = sheet.parts[: sheet.parts.index(part)]
    prose = (p.released.source for p in above if not (p.is_code or p.is_answer))
    return ["", *HEADING.findall("\n".join(prose))][-1]


def write_class(
    folder: GradingFolder,
    sheet: Sheet,
    scores: list[Score],
    marks: Marks,
    mistakes: Mistakes,
    notes: list[str],
    causes: list[Cause],
    regrades: Regrades,
) -> None:
    totals = [score.total for score in scores if score.total is not None]
    exercises = []
    for part in sheet.exercises:
        known = [points for score in scores if (points := score.points[part.id]) is not None]
        # While only the empty answers to a question have their mark, its mean would mislead.
        waiting = any(s.points[part.id] is None for s in scores if s.total is not None)
        if known and part.points and not waiting:
            share = statistics.fmean(known) / part.points
            full = known.count(part.points)
            exercises.append({"part": part, "share": share, "full": full, "count": len(known)})
    write(
        folder.path / "class.html",
        "class.html",
        sheet=sheet,
        scores=scores,
        totals=totals,
        mean=statistics.fmean(totals) if totals else None,
        median=statistics.median(totals) if totals else None,
        bars=histogram(totals, sheet.points),
        exercises=sorted(exercises, key=lambda exercise: exercise["share"]),
        mistakes=mistakes.most_common(MOST_MISTAKES),
        state=state_of(scores, marks),
        notes=notes,
        causes=causes,
        by_name={score.student: score for score in scores},
        work={doubt: _work(folder, sheet, doubt) for cause in causes for doubt in cause.doubts},
        changes=regrades.new,
        has_history=bool(regrades.history),
        markers=folder.markers,
        rerun=folder.rerun,
        marking={part.id: _marking(folder, part, scores, marks) for part in sheet.written},
    )


def state_of(scores: list[Score], marks: Marks) -> str:
    """Whether the marks can go out, or what they still wait for."""
    left = {
        "submissions to review": sum(bool(score.review) for score in scores),
        "written answers to mark": sum(len(score.unmarked) for score in scores),
        "uncounted tables that may hold other marks": sum(map(bool, marks.unread.values())),
    }
    waiting = "; ".join(f"{what}: {count}" for what, count in left.items() if count)
    if waiting:
        return f"The marks are not final. {waiting.capitalize()}."
    return "Every mark is in. You can return the totals and the feedback pages."


def _work(folder: GradingFolder, sheet: Sheet, doubt: Doubt) -> list[tuple[str, str]]:
    """The pages that show what a student in review has handed in, as (label, address)."""
    pages = [
        (part.id, f"{'written' if part.is_written else 'code'}/{file_name(part.id)}.html")
        for part in sheet.exercises
        if part.id == doubt.exercise
    ]
    result = folder.result(doubt.student)
    return pages + [("more", "more.html")] * bool(result and (result.remarks or result.attachments))


def _marking(
    folder: GradingFolder, part: SheetCell, scores: list[Score], marks: Marks
) -> list[dict[str, Any]]:
    """For each marker of a question: how many are marked, their mean, and how many are left."""
    given = defaultdict(list)
    for score in scores:
        if (entry := marks.entry(score.student, part.id)).mark is not None:
            given[entry.marker].append(entry.mark)
    left = Counter(folder.marker_of(s.student, part.id) for s in scores if part.id in s.unmarked)
    return [
        {
            "marker": marker or "marks.csv",
            "marked": len(given[marker]),
            "mean": round(statistics.fmean(given[marker]), 2) if given[marker] else None,
            "left": left[marker],
        }
        for marker in sorted({*given, *left}) or [""]
    ]


def histogram(totals: Iterable[float], out_of: float) -> list[tuple[int, int]]:
    """Bars of equal whole width from 0, as (lowest total, number of students)."""
    totals = list(totals)
    top = max([out_of, *totals])
    width = max(1, math.ceil(top / MOST_BARS))
    counts = Counter(int(round(total, 6) // width) for total in totals)
    return [(bar * width, counts[bar]) for bar in range(int(round(top, 6) // width) + 1)]
