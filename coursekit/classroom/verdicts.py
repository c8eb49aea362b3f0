"""What the outcome of a test means, and how much of it a student may be told."""

import re
import textwrap
from dataclasses import dataclass, replace
from typing import Literal

from coursekit.classroom.kernel import Outcome
from coursekit.classroom.matching import Match, Step
from coursekit.classroom.sheet import Part

UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")
# Code that fails in one of these ways may well have worked on the student's own machine.
ELSEWHERE = re.compile(r"\b(ModuleNotFoundError|FileNotFoundError|URLError)\b")

Status = Literal["passed", "not started", "failed", "stopped", "not run"]


@dataclass(frozen=True)
class Verdict:
    """The result of one test. ``message`` and ``printed`` are safe to show to the student."""

    status: Status
    message: str = ""
    printed: str = ""
    mistake: str = ""  # a name under which to count it across the class
    doubt: str = ""  # why the instructor should look at it
    value: str = ""  # the number that the cell ended on, if it did


def _error_text(outcome: Outcome) -> str:
    if outcome.error == "StdinNotImplementedError":
        return "It calls input(), but nobody is there to type. Use the function's arguments."
    text = f"{outcome.error}: {outcome.message}".removesuffix(": ")
    return f"{text}\nin the line: {outcome.line}" if outcome.line else text


def judge(outcome: Outcome) -> Verdict:
    if outcome.succeeded:
        return Verdict("passed", value=outcome.value)
    if outcome.stopped:
        return Verdict("stopped", f"It {outcome.stopped}.", mistake=outcome.stopped)
    if outcome.error == "NotImplementedError":
        return Verdict("not started")
    if not outcome.from_check:
        return Verdict("failed", _error_text(outcome), outcome.printed, mistake=outcome.error)
    # Its first line only repeats the exercise and the status, which we show ourselves.
    message = textwrap.dedent(outcome.message.partition("\n")[2])
    if outcome.error == "NotStarted":
        return Verdict("not started", message)
    mistake = message.rpartition("\n")[2] if outcome.error == "KnownMistake" else ""
    return Verdict("failed", message, mistake=mistake)


def judge_hidden(outcome: Outcome) -> Verdict:
    """Only ``check`` is known to keep a hidden test's inputs out of what it says."""
    if outcome.error == "NotImplementedError":  # as it is when every test of the cell is hidden
        return Verdict("not started")
    if outcome.from_check or not outcome.error:
        return judge(outcome)
    return Verdict("failed", "It fails a hidden test.", mistake="fails a hidden test")


def explain(
    verdict: Verdict, test: Part, match: Match, troubles: list[tuple[Step, Outcome]]
) -> Verdict:
    """Add to a failed test its likely cause in an earlier cell, and any doubt about the mark."""
    answers = match.answers_behind(test)
    verdict = _with_cause(verdict, answers, troubles)
    for answer in answers:
        names = ", ".join(sorted(match.names(answer)))
        if names and not match.answers[answer]:
            message = f"No code cell was found that defines {names}. Keep the names as given."
            return Verdict("failed", message, mistake="no answer found", doubt="no answer found")
        if answer in match.rivals:
            note = f"\n\nThe notebook defines {names} more than once. Keep only one version."
            message = (verdict.message + note).strip()
            return replace(verdict, message=message, doubt="there are different versions of it")
    if found := ELSEWHERE.search(verdict.message):
        return replace(verdict, doubt=f"it needs something that is not here ({found[1]})")
    return verdict


def _with_cause(
    verdict: Verdict, answers: list[Part], troubles: list[tuple[Step, Outcome]]
) -> Verdict:
    undefined = UNDEFINED.search(verdict.message)
    for step, outcome in troubles:
        cause = judge(outcome)
        happened = f"{outcome.stopped}." if outcome.stopped else f"raised:\n{_error_text(outcome)}"
        if step.role == "answer" and step.part in answers:
            if cause.status == "not started":
                return cause if undefined else verdict
            # That the answer is then undefined is no news; any other failure is.
            rest = "" if verdict.mistake == "NameError" else f"\n\n{verdict.message}"
            return replace(
                cause, message=f"Your answer's cell {happened}{rest}".strip(), printed=""
            )
        if undefined and re.search(rf"\b{undefined[1]}\b", step.cell.source):
            message = f"{verdict.message}\n\nAn earlier cell with {undefined[1]} in it {happened}"
            verdict, undefined = replace(verdict, message=message), None
    return verdict
