"""Running a student's answers against a sheet's tests. ``check`` and ``grade`` both use this."""

import ast
import compileall
import contextlib
import re
import textwrap
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from coursekit.classroom.kernel import Conditions, Kernel, Outcome
from coursekit.classroom.matching import Match, Step
from coursekit.classroom.sheet import HIDDEN, Part

MOST_RESTARTS = 20  # bounds the time that one submission can take; no sheet has that many slips
CHECK_IMPORT = "from coursekit.checks import check"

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


class Run:
    """A kernel that outlives a crash: it is started again, and given the code that had worked."""

    def __init__(self, folder: Path, conditions: Conditions) -> None:
        self.folder, self.conditions = folder, conditions
        self.kernel: Kernel | None = None
        self.history: list[str] = []
        self.restarts = 0

    def execute(self, code: str) -> Outcome:
        while self.kernel is None and self.restarts <= MOST_RESTARTS:
            self.kernel = Kernel(self.folder, self.conditions)
            for index, earlier in enumerate(self.history):
                if self.kernel.run(earlier).stopped:
                    del self.history[index]
                    self.close()
                    break
        if self.kernel is None:
            return Outcome(stopped="was not run")
        outcome = self.kernel.run(code)
        if outcome.stopped:
            self.close()
        else:
            self.history.append(code)  # even if it raised: what it had defined by then is kept
        return outcome

    def close(self) -> None:
        if self.kernel:
            self.kernel.close()
            self.kernel = None
            self.restarts += 1


def run_tests(
    match: Match, folder: Path, conditions: Conditions, *, trusted: bool = False
) -> dict[str, Verdict]:
    """Run a submission in ``folder``, and give the verdict of each test by its id.

    ``trusted`` is for the instructor's own solution: nothing of a hidden test is withheld.
    """
    verdicts = {}
    troubles: list[tuple[Step, Outcome]] = []
    steps = match.steps()
    with contextlib.closing(Run(folder, conditions)) as run:
        for step in steps:
            if step.role != "test":
                outcome = run.execute(step.cell.source)
                if not outcome.succeeded:
                    troubles.append((step, outcome))
                if outcome.stopped:
                    answer = match.names(step.part) if step.role == "answer" else set()
                    run.history.append(_definitions(step.cell.source, leave_out=answer))
                continue
            if _check_is_shadowed(steps):
                run.execute(CHECK_IMPORT)
            visible, hidden = split_test(step.cell.source)
            outcome = run.execute(visible)
            verdict = _judge(outcome)
            if outcome.succeeded and hidden:
                outcome = run.execute(hidden)
                verdict = _judge(outcome) if trusted else _judge_hidden(outcome)
            if run.restarts > MOST_RESTARTS:
                reason = f"not run, after {MOST_RESTARTS} crashes and time-outs"
                verdict = Verdict("not run", f"It was {reason}.", doubt=reason)
            elif verdict.status != "passed":
                verdict = _explain(verdict, step.part, match, troubles)
            verdicts[step.part.id] = verdict
        if trusted and conditions.sandbox and run.kernel:
            # Some installers leave compiling to the first import, which a sandbox cannot store.
            for source in run.kernel.uncompiled_sources():
                compileall.compile_file(source, quiet=2)
    return verdicts


def split_test(source: str) -> tuple[str, str]:
    """Cut a test cell before the first statement that is hidden, wholly or in part."""
    lines = source.split("\n")
    cut = next((i for i, line in enumerate(lines) if f"BEGIN {HIDDEN}" in line), None)
    if cut is None:
        return source, ""
    try:
        for statement in ast.parse(source).body:
            decorators = getattr(statement, "decorator_list", [])
            first = (decorators or [statement])[0].lineno - 1
            if first < cut < (statement.end_lineno or 0):
                cut = first
    except SyntaxError:  # it uses IPython's magics, so where its statements end is unknown
        cut = 0
    return "\n".join(lines[:cut]), "\n".join(lines[cut:])


def _definitions(source: str, leave_out: set[str]) -> str:
    """The imports and helpers of a cell that had to be stopped. Other exercises may need them."""
    kinds = (ast.Import, ast.ImportFrom, ast.FunctionDef)
    try:
        kept = [node for node in ast.parse(source).body if isinstance(node, kinds)]
        return "\n".join(ast.unparse(n) for n in kept if getattr(n, "name", "") not in leave_out)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ""


def _check_is_shadowed(steps: list[Step]) -> bool:
    """Whether the student has called something of their own ``check``, as the tests' one is."""
    given = "\n".join(step.cell.source for step in steps if step.role == "given")
    theirs = [step.cell for step in steps if step.role in ("own", "answer")]
    imported = re.search(r"^from coursekit\.checks import .*\bcheck\b", given, re.MULTILINE)
    return bool(imported) and any("check" in cell.names for cell in theirs)


def _error_text(outcome: Outcome) -> str:
    if outcome.error == "StdinNotImplementedError":
        return "It calls input(), but nobody is there to type. Use the function's arguments."
    text = f"{outcome.error}: {outcome.message}".removesuffix(": ")
    return f"{text}\nin the line: {outcome.line}" if outcome.line else text


def _judge(outcome: Outcome) -> Verdict:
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


def _judge_hidden(outcome: Outcome) -> Verdict:
    """Only ``check`` is known to keep a hidden test's inputs out of what it says."""
    if outcome.error == "NotImplementedError":  # as it is when every test of the cell is hidden
        return Verdict("not started")
    if outcome.from_check or not outcome.error:
        return _judge(outcome)
    return Verdict("failed", "It fails a hidden test.", mistake="fails a hidden test")


def _explain(
    verdict: Verdict, test: Part, match: Match, troubles: list[tuple[Step, Outcome]]
) -> Verdict:
    """Add to a failed test its likely cause in an earlier cell, and any doubt about the mark."""
    answers = match.answers_behind(test)
    for step, outcome in troubles:
        if step.role == "answer" and step.part in answers:
            cause = _judge(outcome)
            if outcome.stopped:
                verdict = replace(cause, message=f"Your answer's cell {outcome.stopped}.")
            elif cause.status == "not started":
                verdict = cause if verdict.mistake == "NameError" else verdict
            else:
                first = f"Your answer's cell raised an error.\n{cause.message}"
                rest = "" if verdict.mistake == "NameError" else f"\n\n{verdict.message}"
                verdict = replace(cause, message=(first + rest).strip(), printed="")
            break
    else:
        if troubles and "NameError" in verdict.message:
            outcome = troubles[0][1]
            cause_text = outcome.stopped or f"raised an error.\n{_error_text(outcome)}"
            verdict = replace(verdict, message=f"{verdict.message}\n\nAn earlier cell {cause_text}")
    for answer in answers:
        names = ", ".join(sorted(match.names(answer)))
        if names and not match.answers[answer]:
            message = f"No code cell was found that defines {names}. Keep the names as given."
            return Verdict("failed", message, mistake="no answer found", doubt="no answer found")
        if answer in match.rivals:
            note = f"\n\nThe notebook defines {names} more than once. Keep only one version."
            message = (verdict.message + note).strip()
            return replace(verdict, message=message, doubt="there are different versions of it")
    return verdict
