"""What a sheet calls: `check` after each answer, and `ready` before it uses the answers."""

import difflib
import os
from collections.abc import Iterator
from typing import Any

from coursekit import lessons
from coursekit.checks.exercise import Exercise
from coursekit.checks.judging import Feedback, judge
from coursekit.checks.repair.search import FULL_SEARCH
from coursekit.checks.trial import stopwatch

GRADER_VARIABLES = ("NBGRADER_EXECUTION", "COURSEKIT_GRADING")
SEED_VARIABLE = "COURSEKIT_SEED"
MORE_SEEDS = range(2**41, 2**41 + 10)  # beyond those of any grading folder
SECONDS_FOR_MORE = 0.4

_passed: dict[str, bool] = {}  # the latest check of each exercise in this kernel
_shares: dict[str, float] = {}  # of its points, in the latest visible check that had any
# What a grader's checks have refused, by the message that each raised.
_refused: dict[str, tuple[Exercise, Any, int | None, Feedback]] = {}


class CheckFailed(AssertionError):
    """How a grader learns of a wrong answer. The message is fit for the student to read."""


class NotStarted(CheckFailed):
    """The answer is still a stub."""


class KnownMistake(CheckFailed):
    """The last line of the message names the mistake."""


def check(
    exercise: str | Exercise, answer: Any, *, fresh: bool = False, points: float | None = None
) -> float | None:
    """Try the function or class `answer` on many inputs, and print what a tutor would say.

    `exercise` is the id of a built-in exercise, or an `Exercise` of your own. A wrong answer
    raises an error only under a grader, so "Run All" reaches the end of an unfinished sheet.
    ``fresh=True`` is for hidden tests: it draws other inputs, and never shows them.

    ``points`` are those of the test cell, for an exercise with ``credit``. An answer that earns a
    part of them raises nothing, and that part is returned: a test's final number is its points.
    The check with ``fresh=True`` gives no more than the visible one before it.

    >>> check("row_lengths", lambda X: (X**2).sum(axis=1) ** 0.5)
    ✓ row_lengths: passed
    """
    exercise = exercise if isinstance(exercise, Exercise) else _find(exercise)
    grading = any(map(os.environ.get, GRADER_VARIABLES))
    seed = int(os.environ.get(SEED_VARIABLE, 0)) if fresh else None
    # Under a grader a whole class is waiting, so it gets only what decides the mark.
    if grading or points:  # points come from the same inputs everywhere
        verdict = judge(exercise, answer, seed, 0 if grading else FULL_SEARCH)
    else:
        verdict = _at_home(exercise, answer, seed)
    _passed[exercise.id] = verdict.passed
    share = 1 if verdict.passed else verdict.share if points else 0
    if grading and not share:
        message = _message(_label(exercise, answer), verdict, fresh)
        _refused[message] = exercise, answer, seed, verdict
        if fresh and os.environ.get("COURSEKIT_GRADING"):  # for the instructor's page alone
            print(*verdict.evidence, sep="\n")
        failure = KnownMistake if verdict.mistake else CheckFailed
        raise (failure if verdict.started else NotStarted)(message)
    print(_message(exercise.id, verdict, fresh))
    if not points:
        return None
    if fresh:
        share = min(share, _shares.get(exercise.id, 1))
    else:
        _shares[exercise.id] = share
    if not 0 < share < 1:
        return None
    earned = round(share * points, 6)
    print(f"  It comes close, and earns {earned:g} of {points:g} points.")
    return earned


def print_with_help(message: str) -> None:
    """Print a grader's message again, with the ticks and the line at fault that it left out.

    The start of the message will do. Nothing is printed if the answer fails in another way by now.
    """
    for raised, (exercise, answer, seed, brief) in _refused.items():
        if raised.startswith(message) and not exercise.use:
            full = judge(exercise, answer, seed, FULL_SEARCH)
            if full.evidence == brief.evidence:
                print(_message(_label(exercise, answer), full, seed is not None))
            return


def ready(*ids: str) -> bool:
    """Whether the checks of all these exercises have passed. If not, print what is missing.

    >>> ready("an_unsolved_exercise")
    Waiting for an_unsolved_exercise. Run this cell again when its check has passed.
    False
    """
    waiting = [name for name in ids if not _passed.get(name)]
    if waiting:
        when = "its check has" if len(waiting) == 1 else "their checks have"
        print(f"Waiting for {', '.join(waiting)}. Run this cell again when {when} passed.")
    return not waiting


def exercises() -> Iterator[Exercise]:
    """Every built-in exercise."""
    return (exercise for _, module in lessons.each("exercises") for exercise in module.EXERCISES)


def _at_home(exercise: Exercise, answer: Any, seed: int | None) -> Feedback:
    """With the line at fault, and on more draws than grading makes: a slip that only a rare input
    shows should come out here, and not in the marks."""
    elapsed = stopwatch()
    verdict = judge(exercise, answer, seed, FULL_SEARCH)
    for other in MORE_SEEDS if exercise.generate and seed is None else ():
        if not verdict.passed or elapsed() > SECONDS_FOR_MORE:
            break
        verdict = judge(exercise, answer, other, FULL_SEARCH)
    return verdict


def _find(name: str) -> Exercise:
    known = []
    for exercise in exercises():
        if exercise.id == name:
            return exercise
        known.append(exercise.id)
    close = difflib.get_close_matches(str(name), known, n=1)
    advice = f"Did you mean {close[0]!r}?" if close else 'Call it as check("its_id", function).'
    raise ValueError(f"There is no exercise {name!r}. {advice}")


def _label(exercise: Exercise, answer: Any) -> str:
    """One test may try several functions on one exercise."""
    name = str(getattr(answer, "__name__", ""))
    return f"{exercise.id} ({name})" if name.isidentifier() and name != exercise.id else exercise.id


def _message(name: str, verdict: Feedback, fresh: bool) -> str:
    if verdict.passed:
        return f"✓ {name}: passed" + (" on fresh inputs" if fresh else "")
    head = f"✗ {name}: not yet" if verdict.started else f"○ {name}: not started"
    hidden = fresh and verdict.started
    evidence = ["It fails on inputs that are drawn for grading."] if hidden else verdict.evidence
    working = () if hidden else verdict.working
    mistake = " ".join(verdict.mistake.split())
    return "\n  ".join(filter(None, [head, *evidence, *working, mistake, *verdict.trace]))
