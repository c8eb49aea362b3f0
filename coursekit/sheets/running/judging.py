"""What the outcome of a test is worth, and how much of it a student may be told."""

import re
import textwrap
from dataclasses import dataclass, field, replace
from typing import Literal

from coursekit.sheets.fences import MARKER, openings
from coursekit.sheets.model import as_written
from coursekit.sheets.notebook import Cell
from coursekit.sheets.running.kernel import Outcome
from coursekit.sheets.running.kernel_main import HIDDEN_PART
from coursekit.sheets.sheet import SheetCell

# It goes on in the comment lines right below it, up to an empty one, a marker or another hint.
HINT = re.compile(
    r"^\s*# hint for the student: *(.*(?:\n[ \t]*#(?!#| hint for the student:)[ \t]*\S.*)*)",
    re.IGNORECASE | re.MULTILINE,
)
DIGITS = 6  # to which points are rounded, so that ten tenths make a whole

Status = Literal["passed", "partly", "not started", "failed", "stopped", "not run"]


@dataclass(frozen=True)
class ScoredTest:
    """The result of one test. Only ``message`` and ``printed`` are safe to show to the student."""

    status: Status
    message: str = ""
    printed: str = ""
    mistake: str = ""  # a name under which to count it across the class
    doubt: str = ""  # why the instructor should look at it
    value: str = ""  # the number or truth value that the cell ended on, if it did
    withheld: str = ""  # the real error of a hidden test
    unsettled: bool = False  # it may not be the student's doing, so the next run tries again
    typed: list[str] = field(default_factory=list)  # for a personal problem: the id and answers
    numbers: list[str] = field(default_factory=list)  # and which it had; see homework.Points

    def points(self, test: SheetCell) -> float:
        if self.status == "partly":
            return round(float(self.value), DIGITS)
        return test.points if self.status == "passed" else 0


def with_hidden_part_announced(test: Cell) -> tuple[str, bool]:
    """The test as one cell, with a call before its first statement that is hidden, even in part.

    The second result says that there is no place for the call, and all must count as hidden.
    """
    lines = test.source.split("\n")
    cuts = [number for number, line in enumerate(lines) if MARKER.search(line)]
    cuts += [fence.number for _, fence in openings([test])]  # nbgrader's can be configured
    if not cuts:
        return test.source, False
    if test.statements is None:
        return test.source, True
    for statement in test.statements:
        if (statement.end_lineno or 0) > min(cuts):
            first = (getattr(statement, "decorator_list", []) or [statement])[0].lineno - 1
            if statement is test.statements[0]:
                return test.source, True
            return "\n".join([*lines[:first], f"{HIDDEN_PART}()", *lines[first:]]), False
    return test.source, False


def error_text(outcome: Outcome) -> str:
    text = f"{outcome.error}: {outcome.message}".removesuffix(": ")
    line = as_written(outcome.line)
    if outcome.error == "AssertionError":  # its message need not be read twice
        line = re.sub(rf",\s*([\"']){re.escape(outcome.message)}\1$", "", line)
    return f"{text}\nin the line: {line}" if line else text


def what_happened(outcome: Outcome) -> str:
    """The end of a sentence about a cell that did not run through."""
    return f"{outcome.stopped}." if outcome.stopped else f"raised:\n{error_text(outcome)}"


def judge_test(outcome: Outcome, test: SheetCell, *, trusted: bool, counted: bool) -> ScoredTest:
    secret = outcome.hidden and not trusted
    if outcome.succeeded:
        verdict = ScoredTest("passed", value=outcome.value)
        is_discreet = test.cell.statements and not test.has_hidden_part  # only `check` is hidden
        printed = "" if secret and not is_discreet else outcome.printed
        return _by_value(verdict, test, printed) if counted else verdict
    # Only `check` is known to keep a hidden test's inputs out of what it says.
    if not secret or outcome.stopped or outcome.from_check:
        return judge_failure(outcome, test.id)
    if outcome.error == "NotImplementedError":
        return ScoredTest("not started")
    where = f": {outcome.line}" if outcome.line and outcome.line in test.cell.source else ""
    mistake, error = as_written(f"fails a hidden test{where}"), as_written(error_text(outcome))
    message = f"It fails a hidden test. {_hint(test.cell, outcome.line)}".rstrip()
    return ScoredTest("failed", message, "", mistake, withheld=error)


def _hint(test: Cell, failed: str) -> str:
    """The author's last hint above the line that failed; or the only one, if that is elsewhere."""
    above, found, _ = test.source.partition(failed) if failed else (test.source, "", "")
    hints = HINT.findall(above)
    hint = hints[-1] if hints and (found or len(hints) == 1) else ""
    return re.sub(r"\s*\n\s*#\s*", " ", hint).strip()


def _by_value(verdict: ScoredTest, test: SheetCell, printed: str) -> ScoredTest:
    """As in nbgrader, a test that ends on a number gives that many points."""
    if verdict.value in ("", "True") or not test.points:
        return verdict
    if verdict.value == "False":
        return replace(verdict, doubt="its test ends on False, but raises no error")
    earned = round(float(verdict.value), DIGITS)
    if not 0 <= earned <= test.points:
        return replace(verdict, doubt=f"its test ends on {earned:g}, which cannot be its points")
    if earned == round(test.points, DIGITS):
        return verdict
    message = f"The test gives it {earned:g} of {test.points:g}."
    return ScoredTest("partly" if earned else "failed", message, printed, value=verdict.value)


def told_by_check(message: str, test_id: str) -> str:
    """A check's message. Its first line is kept only if it names more than the test's own id."""
    head, _, rest = message.partition("\n")
    name = head.partition(" ")[2].rpartition(": ")[0]
    lines = ["" if name == test_id else head, textwrap.dedent(rest)]
    return "\n".join(filter(None, lines))


def judge_failure(outcome: Outcome, test_id: str = "") -> ScoredTest:
    if outcome.stopped:
        return ScoredTest("stopped", f"It {outcome.stopped}.", mistake=outcome.stopped)
    if outcome.error == "NotImplementedError":
        return ScoredTest("not started")
    if not outcome.from_check:
        # A message that is worked out as the test runs would be different for each student.
        asserted = outcome.message if outcome.message in outcome.line else ""
        mistake = (asserted or outcome.line) if outcome.error == "AssertionError" else ""
        return ScoredTest("failed", error_text(outcome), outcome.printed, mistake or outcome.error)
    message = told_by_check(outcome.message, test_id)
    if outcome.error == "NotStarted":
        return ScoredTest("not started", message)
    mistake = message.rpartition("\n")[2] if outcome.error == "KnownMistake" else ""
    return ScoredTest("failed", message, mistake=mistake, withheld=outcome.printed.strip())
