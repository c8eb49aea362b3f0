"""Problems with personal numbers: whether the id and the answers are the student's own."""

import functools
from collections.abc import Iterable, Mapping

from coursekit.files.tables import listed
from coursekit.grading.lms.names import orders
from coursekit.grading.marking.other_numbers import doubts_about_numbers, numbers_in
from coursekit.grading.marking.people import Person
from coursekit.grading.marking.results import Result
from coursekit.grading.marking.versions import Key
from coursekit.problems import Problem, homework
from coursekit.sheets.notebook import Cell
from coursekit.sheets.personal import drawn_for, problem_of
from coursekit.sheets.sheet import Sheet

# A wrong number may be a classmate's right one by chance, as the numbers are small. It is taken to
# be so one time in four, and a coincidence must be unlikely even among all classmates.
CHANCE, UNLIKELY = 1 / 4, 1 / 2
UNKNOWN_ID = "not known to be this student's (if you accept it, it is theirs in later weeks too)"


def doubts_about_copying(
    results: Iterable[Result], people: Mapping[str, Person], sheet: Sheet
) -> dict[Key, str]:
    """Why each answer needs a look, if it does."""
    problems = {part.id: part.cell for part in sheet.tests if problem_of(part.cell)}
    if not problems:
        return {}
    results = list(results)
    numbers = {result.student: numbers_in(result) for result in results}
    typed: dict[str, dict[str, list[str]]] = {}  # the id and then the answers
    known: dict[str, Person] = {}
    for result in results:
        known[result.student] = people[result.key]
        typed[result.student] = {
            e: v.typed for e, v in result.tests.items() if e in problems and v.typed
        }
    typists: dict[frozenset[str], set[str]] = {}
    for student, entries in typed.items():
        for claimed, *_ in entries.values():
            typists.setdefault(frozenset(_forms(claimed)), set()).add(student)
    owners: dict[str, list[str]] = {}
    for student, person in known.items():
        for alias in [student, *person.id.split(), *person.aliases]:
            for form in _forms(alias):
                owners.setdefault(form, []).append(student)
    ids = {said[0]: student for student in typed for said in typed[student].values()}
    classmates = functools.cache(lambda sheet: _Classmates(problems, ids, sheet))
    doubts = doubts_about_numbers(results, sheet)
    for student, entries in typed.items():
        copied = _copied_answers(entries, classmates(numbers[student] or ""))
        for exercise, (claimed, *_) in entries.items():
            whose = sorted({owner for form in _forms(claimed) for owner in owners.get(form, [])})
            others = sorted(typists[frozenset(_forms(claimed))] - {student})
            if student not in whose:
                doubts[student, exercise] = _foreign(claimed, whose, others)
            elif rivals := [other for other in others if other in whose]:  # by a confirmed id
                doubts[student, exercise] = _foreign(claimed, [], rivals)
            elif exercise in copied:
                doubts[student, exercise] = copied[exercise]
    return doubts


def _forms(alias: str) -> set[str]:
    """An id whatever its case, punctuation and leading zeros; a name in either order."""
    whole = "".join(filter(str.isalnum, alias.casefold())).lstrip("0")
    return {whole} - {""} if any(map(str.isdigit, alias)) else orders(alias)


def _foreign(claimed: str, whose: list[str], others: list[str]) -> str:
    if not claimed:
        return "it has answers, but no id was typed"
    if whose:
        return f"it has the numbers of the id '{claimed}', which is that of {' or '.join(whose)}"
    if others:
        return f"it has the numbers of the id '{claimed}', which {listed(others)} typed too"
    return f"it has the numbers of the id '{claimed}', {UNKNOWN_ID}"


class _Classmates:
    """The problems of all the ids in a class, with one sheet's numbers."""

    def __init__(self, tests: Mapping[str, Cell], ids: Mapping[str, str], sheet: str) -> None:
        self.tests, self.ids, self.sheet = tests, ids, sheet
        self._keys = functools.cache(self._answer_keys)

    def problem(self, exercise: str, student_id: str) -> Problem:
        return drawn_for(self.tests[exercise], student_id, self.sheet)

    def _answer_keys(self, exercise: str) -> homework.AnswerKeys:
        return homework.AnswerKeys({id: self.problem(exercise, id) for id in self.ids if id})

    def right_for(self, exercise: str, answers: list[str]) -> list[str]:
        return self._keys(exercise).right_for(answers)


def _copied_answers(entries: Mapping[str, list[str]], classmates: _Classmates) -> dict[str, str]:
    """The exercises whose answers are wrong for the student, and right for one classmate."""

    def is_telling(wrong: Mapping[str, int]) -> bool:
        return bool(wrong) and len(classmates.ids) * CHANCE ** sum(wrong.values()) <= UNLIKELY

    wrong = {
        exercise: count
        for exercise, (claimed, *answers) in entries.items()
        if (count := homework.unexplained(classmates.problem(exercise, claimed), answers))
    }
    evidence: dict[str, dict[str, int]] = {}
    for exercise in wrong if is_telling(wrong) else ():
        for other in classmates.right_for(exercise, entries[exercise][1:]):
            evidence.setdefault(other, {})[exercise] = wrong[exercise]
    best = max(evidence, key=lambda other: sum(evidence[other].values()), default="")
    if not is_telling(evidence.get(best, {})):
        return {}
    whose = classmates.ids[best]
    doubt = f"the answers are wrong for this student's numbers, but right for those of {whose}"
    return dict.fromkeys(evidence[best], doubt)
