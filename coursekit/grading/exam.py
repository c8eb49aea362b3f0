"""A written exam: the same problems in each version, with other numbers."""

import itertools
import re
import secrets
import string
from pathlib import Path

from coursekit import problems
from coursekit.files import storage
from coursekit.files.errors import UserError
from coursekit.grading.exam_questions import written_questions
from coursekit.grading.pages.render import page
from coursekit.grading.pages.typeset import typeset
from coursekit.problems import Problem, catalogue, own, trial
from coursekit.problems.dice import Dice
from coursekit.problems.exact import tex
from coursekit.problems.problem import labelled
from coursekit.problems.ways import WAYS
from coursekit.workspace import settings
from coursekit.workspace.places import BOOK_RECORD, PARTS

FORMAT = 1
RECORD = "exam.json"
PAGE = re.compile(r"(paper|marking)-[A-Z]\.html")
HELPERS = {"typeset": typeset, "labelled": labelled, "tex": tex}  # for the templates
TRIES = 8  # draws, after which a version may share one more answer with an earlier one


def write_exam(
    out: Path,
    lessons: str,
    named: str,
    *,
    per_lesson: int | None,
    derive: str | None,
    versions: int,
    seed: str | None,
    title: str | None,
    force: bool,
    course: Path | None = None,
    questions: Path | None = None,
) -> None:
    """Write each version's paper and marking scheme, and the record of how they were drawn."""
    seed = secrets.token_hex(12) if seed is None else seed.strip()
    if not seed:
        raise UserError("--seed is empty. Give a number or a word, or leave the option out.")
    if course and not course.is_dir():
        raise UserError(f"{course} is not a folder. With --course, name your course's folder.")
    course = course or enclosing_course(Path.cwd())
    for folder in (out.resolve(), *out.resolve().parents):
        is_handed_out = folder.name in PARTS and (folder.parent / settings.SETTINGS).exists()
        if is_handed_out or (folder / BOOK_RECORD).exists():
            raise UserError(f"Students get what is in {folder}. Give an --out outside it.")
    if title is None:
        title = f"{settings.settings_of(course).title or 'Classification'}: exam"
    written = written_questions(questions) if questions else []
    names = choose(lessons, named, per_lesson, derive, seed)
    if not (names or written):
        raise UserError("Say what to examine, as in --lessons 2,5,10 or --problems smo_step.")
    try:
        columns = [draw(name, seed, versions, course / own.FOLDER) for name in names]
    except ValueError as error:
        raise UserError(str(error).replace("problems.names()", "The manual")) from None
    letters = string.ascii_uppercase[:versions]
    drawn = {letter: [column[k] for column in columns] for k, letter in enumerate(letters)}
    seeds = {version: {p.name: p.seed for p in exam} for version, exam in drawn.items()}
    exams = {version: exam + written for version, exam in drawn.items()}
    # A seed does not tell what these ask, since their files may be edited.
    asked = [storage.digest(p.statement)[:12] for p in exams["A"] if not p.lesson]

    old = [path for path in out.glob("*") if PAGE.fullmatch(path.name) or path.name == RECORD]
    record = storage.read_record(out / RECORD, FORMAT) or {}
    before = record.get("versions")
    is_same = before and in_order(before) == in_order(seeds)[: len(before)]
    if old and not force and not (is_same and record.get("own", []) == asked):
        raise UserError(
            f"{out} holds another exam, whose marking schemes would be lost. "
            "Give another --out, or add --force to replace it."
        )
    pages = {}
    for version, exam in exams.items():
        values = {"title": title, "version": version, "exam": exam, **HELPERS}
        values["derived"] = catalogue.derived()
        pages[f"paper-{version}.html"] = page("exam_paper.html", **values)
        pages[f"marking-{version}.html"] = page("exam_marking.html", seed=seed, **values)
    for path in old:  # first, so that no interruption leaves a paper beside another's scheme
        path.unlink()
    record = {"title": title, "seed": seed, "versions": seeds}
    storage.write_record(out / RECORD, FORMAT, record | ({"own": asked} if asked else {}))
    for name, text in pages.items():
        storage.write_text(out / name, [text])

    print(f"Problems: {', '.join(problem.name for problem in exams['A'])}")
    print(f"Points: {sum(problem.points for problem in exams['A']):g}")
    for version in exams:
        print(f"Wrote {out / f'paper-{version}.html'} and marking-{version}.html")
    print(f"The seed is {seed}, and is recorded in {out / RECORD}.")
    print("Hand out only the papers. Anyone who has the seed can compute the answers.")


def enclosing_course(here: Path) -> Path:
    """The course that a folder is part of, or else that folder."""
    tops = (top for top in (here, *here.parents) if (top / settings.SETTINGS).is_file())
    return next(tops, own.folder_near(here).parent)


def in_order(seeds: dict[str, dict[str, int | str]]) -> list[list[tuple[str, int | str]]]:
    return [list(version.items()) for version in seeds.values()]


def choose(
    lessons: str, named: str, per_lesson: int | None, derive: str | None, seed: str
) -> list[str]:
    """The ids of the lessons' problems, and then those that were named, each once."""
    if derive is not None and (derive := derive.strip().lower()) not in WAYS:
        raise UserError(f"--derive takes one of {', '.join(WAYS)}, and not {derive!r}.")

    def some(ids: list[str], key: str) -> list[str]:
        drawn = Dice(key).shuffled(ids)[:per_lesson]
        return [name for name in ids if name in drawn]

    names, derived = [], catalogue.derived()
    try:
        for lesson in lesson_numbers(lessons):
            names += some(problems.names(lesson), f"exam {seed} {lesson}")
            ways = [
                n
                for n, (its, _, way) in derived.items()
                if its == lesson and way is WAYS.get(derive or "")
            ]
            names += some(ways, f"exam {seed} {lesson} derivations")
        if derive and derived.keys().isdisjoint(names):
            having = ", ".join(map(str, sorted({lesson for lesson, _, _ in derived.values()})))
            raise UserError(f"--derive needs --lessons, with at least one of these: {having}.")
        names += named.replace(",", " ").split()
    except ValueError as error:
        raise UserError(str(error).replace("problems.names()", "The manual")) from None
    names = list(dict.fromkeys(names))
    for name in names:
        if len(same := [way for way in catalogue.other_ways(name).values() if way in names]) > 1:
            raise UserError(f"{' and '.join(same)} would give each other away. Set one of them.")
    return names


def lesson_numbers(text: str) -> list[int]:
    """The lessons in a list. A range passes over those that have no problems.

    >>> lesson_numbers("02, 5,11-14")
    [2, 5, 11, 12, 14]
    """
    numbers = []
    for item in re.sub(r"\s*[-–]\s*", "-", text).replace(",", " ").split():
        match = re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", item)
        if not match or int(match[1]) > int(match[2] or match[1]):
            raise UserError(f"--lessons takes numbers such as 2,5,10 or 1-6, and not {item!r}.")
        span = range(int(match[1]), int(match[2] or match[1]) + 1)
        numbers += [lesson for lesson in span if lesson in catalogue.lesson_numbers()] or [span[0]]
    return numbers


def draw(name: str, seed: str, versions: int, folder: Path) -> list[Problem]:
    """One problem for each version, such that a neighbour's answers are of little use."""
    if source := catalogue.source_of(name, folder):
        trial.try_out(source, name)
    drawn: list[Problem] = []
    for version in string.ascii_uppercase[:versions]:
        for attempt in itertools.count():
            problem = catalogue.draw(name, f"exam {seed} {version} {attempt}", source)
            if all(shared(problem, other) <= attempt // TRIES for other in drawn):
                drawn.append(problem)
                break
    return drawn


def shared(one: Problem, other: Problem) -> int:
    return sum(a.answer == b.answer for a, b in zip(one.parts, other.parts, strict=True))
