"""Running a student's notebook against a sheet's tests. ``check`` and ``grade`` both use this."""

import ast
import compileall
import contextlib
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path

from coursekit.sheets.notebook import Cell, code_cell
from coursekit.sheets.running import plans
from coursekit.sheets.running.causes import Trouble, explain, outside_cause
from coursekit.sheets.running.judging import (
    ScoredTest,
    judge_test,
    told_by_check,
    with_hidden_part_announced,
)
from coursekit.sheets.running.kernel import CRASHED, Conditions, Kernel, KernelError, Outcome
from coursekit.sheets.running.kernel_main import OUTPUT_LIMIT
from coursekit.sheets.running.matching import Match
from coursekit.sheets.running.plans import Step
from coursekit.sheets.sheet import SheetCell

MOST_RESTARTS = 20  # bounds the time that one submission can take; no sheet has that many slips
CHECK_IMPORT = "from coursekit.checks import check"
WITH_HELP = '__import__("coursekit.checks.feedback", fromlist="_").print_with_help'
SECONDS_TO_HELP = 20  # beyond a test's limit; the search for a line takes about two
RESCUED = (
    "The points count. The notebook earns them with its cells in the sheet's order and the sheet's "
    "latest given code, although not as it was saved."
)

Verdicts = dict[SheetCell, ScoredTest]


class Run:
    """A kernel that outlives a crash: it is started again, and given the code that had worked."""

    def __init__(self, folder: Path, conditions: Conditions) -> None:
        self.folder, self.conditions = folder, conditions
        self.kernel: Kernel | None = None
        self.history: list[str] = []
        self.restarts = 0
        self.upset = ""  # what has gone wrong through no fault of the student's

    def execute(self, code: str) -> Outcome:
        while self.kernel is None and self.restarts <= MOST_RESTARTS:
            self.kernel = Kernel(self.folder, self.conditions)
            for index, earlier in enumerate(self.history):
                if stopped := self.kernel.run(earlier).stopped:
                    self.upset = self.upset or f"after a restart, an earlier cell {stopped}"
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

    def with_help(self, message: str) -> str:
        """A failed check's message as a notebook gives it, or "" if that cannot be had."""
        self.execute("")  # starts the kernel again, if need be
        if self.kernel is None:
            return ""
        start = message[: OUTPUT_LIMIT // 2]  # a long one has reached us cut
        outcome = self.kernel.run(f"{WITH_HELP}({start!r})", SECONDS_TO_HELP)
        if outcome.stopped:
            self.close()
        return outcome.printed.rstrip() if outcome.succeeded else ""

    def close(self) -> None:
        if self.kernel:
            self.kernel.close()
            self.kernel = None
            self.restarts += 1


@dataclass(frozen=True)
class Examination:
    """One notebook under test.

    ``workplace`` gives the folder for a run. ``trusted`` is for whoever has the hidden tests
    anyway: nothing of them is withheld. ``uncounted`` are the ids of tests whose final value is
    no score. ``watch`` is told of each cell that has run. ``helpful`` adds to each failed `check`
    what a notebook would show. That is sought after the last test, so it cannot change a mark.
    """

    match: Match
    workplace: Callable[[], contextlib.AbstractContextManager[Path]]
    conditions: Conditions
    trusted: bool = False
    uncounted: Collection[str] = ()
    watch: Callable[[Step, Outcome], None] = lambda step, outcome: None
    helpful: bool = False

    def verdicts(self) -> dict[str, ScoredTest]:
        """The verdict of each test by its id: as written, or mended where that earns more."""
        written, mended = plans.as_written(self.match), plans.mended(self.match)
        verdicts = self._persist(written)
        altered = plans.altered(self.match)
        differs = [step.cell.text for step in written] != [step.cell.text for step in mended]
        if differs and (altered or not _all_passed(verdicts)):
            others = self._persist(mended)
            verdicts = {t: _reconcile(t, verdicts[t], others[t], altered) for t in verdicts}
        return {test.id: verdicts[test] for test in self.match.sheet.tests}

    def _persist(self, steps: list[Step]) -> Verdicts:
        """Run a second time if points were lost to something that may not happen again."""
        try:
            first, disturbed = self._run(steps)
        except KernelError:
            return self._run(steps)[0]
        if not disturbed or _all_passed(first):
            return first
        second = self._run(steps)[0]
        return {test: _better(test, first[test], second[test]) for test in first}

    def _run(self, steps: list[Step]) -> tuple[Verdicts, bool]:
        verdicts = {}
        troubles: list[Trouble] = []
        refused: dict[SheetCell, Outcome] = {}
        crashed = False
        with self.workplace() as folder, contextlib.closing(Run(folder, self.conditions)) as run:
            for step in steps:
                outcome = self._execute(step, steps, run)
                run.upset = run.upset or outside_cause(step, outcome, self.match)
                crashed |= outcome.stopped == CRASHED
                if step.part and step.role == "test":
                    verdicts[step.part] = self._judge(step.part, outcome, run, troubles)
                    if outcome.from_check and verdicts[step.part].status == "failed":
                        refused[step.part] = outcome
                elif not outcome.succeeded:
                    troubles.append((step, outcome))
                self.watch(step, outcome)
            disturbed = crashed or bool(run.upset)
            for test, outcome in refused.items() if self.helpful else ():
                if full := run.with_help(outcome.message):
                    old, new = (told_by_check(text, test.id) for text in (outcome.message, full))
                    message = verdicts[test].message.replace(old, new, 1)
                    verdicts[test] = replace(verdicts[test], message=message)
            if self.trusted and self.conditions.sandbox and run.kernel:
                # Some installers leave compiling to the first import, which a sandbox cannot store.
                for source in run.kernel.uncompiled_sources():
                    compileall.compile_file(source, quiet=2)
        return verdicts, disturbed

    def _execute(self, step: Step, steps: list[Step], run: Run) -> Outcome:
        is_ours = step.role in ("given", "test")
        source = self.match.sheet.solution.watched(step.cell) if is_ours else step.cell.source
        if step.role == "test":
            if self._check_is_shadowed(steps):
                run.execute(CHECK_IMPORT)
            source, all_hidden = with_hidden_part_announced(code_cell(source))
            outcome = run.execute(source)
            return replace(outcome, hidden=True) if all_hidden else outcome
        outcome = run.execute(source)
        if outcome.stopped:
            answer = self.match.names(step.part) if step.part and step.role == "answer" else set()
            run.history.append(_definitions(step.cell, leave_out=answer))
        return outcome

    def _judge(
        self, test: SheetCell, outcome: Outcome, run: Run, troubles: list[Trouble]
    ) -> ScoredTest:
        if run.restarts > MOST_RESTARTS:
            reason = f"not run, after {MOST_RESTARTS} crashes and time-outs"
            return ScoredTest(
                "not run", f"It was {reason}.", doubt=reason, unsettled=bool(run.upset)
            )
        counted = test.id not in self.uncounted
        verdict = judge_test(outcome, test, trusted=self.trusted, counted=counted)
        verdict = replace(verdict, typed=outcome.typed, numbers=outcome.numbers)
        if verdict.status == "passed":
            return verdict
        verdict = explain(verdict, outcome, test, self.match, troubles)
        return replace(verdict, doubt=run.upset, unsettled=True) if run.upset else verdict

    def _check_is_shadowed(self, steps: list[Step]) -> bool:
        """Whether the student has called something of their own ``check``, as the tests' one is."""
        given = "\n".join(part.released.source for part in self.match.sheet.parts if part.is_code)
        theirs = [step.cell for step in steps if step.role in ("own", "answer")]
        imported = re.search(r"^from coursekit\.checks import .*\bcheck\b", given, re.MULTILINE)
        return bool(imported) and any("check" in cell.names for cell in theirs)


def _all_passed(verdicts: Verdicts) -> bool:
    return all(verdict.status == "passed" for verdict in verdicts.values())


def _better(test: SheetCell, first: ScoredTest, second: ScoredTest) -> ScoredTest:
    """The one with more points, or else the one that says more about the answer itself."""

    def merit(verdict: ScoredTest) -> tuple[float | bool, ...]:
        vague = verdict.status in ("stopped", "not started") or verdict.mistake == "NameError"
        return verdict.points(test), verdict.status == "passed", not verdict.unsettled, not vague

    return max(first, second, key=merit)


def _reconcile(
    test: SheetCell, written: ScoredTest, mended: ScoredTest, altered: list[SheetCell]
) -> ScoredTest:
    if altered and written.points(test) > mended.points(test):
        names = ", ".join(part.id for part in altered)
        message = f"This rests on a change to given code ({names}). Put that back as it was."
        doubt = f"it earns less once the given cell {names} is restored"
        return replace(written, message=message, doubt=doubt, unsettled=mended.unsettled)
    best = _better(test, written, mended)
    if best.points(test) > written.points(test):
        message = f"{best.message}\n\n{RESCUED}".strip()
        best = replace(best, message=message, mistake="earns its points only when mended")
    # Either run might have earned more, had nothing got in its way.
    doubtful = [verdict for verdict in (written, mended) if verdict.doubt]
    if best.status != "passed" and doubtful:
        unsettled = written.unsettled or mended.unsettled
        return replace(best, doubt=doubtful[0].doubt, unsettled=unsettled)
    return best


def _definitions(cell: Cell, leave_out: set[str]) -> str:
    """The imports and helpers of a cell that had to be stopped. Other exercises may need them."""
    kinds = (ast.Import, ast.ImportFrom, ast.FunctionDef)
    kept = [node for node in cell.statements or [] if isinstance(node, kinds)]
    return "\n".join(ast.unparse(n) for n in kept if getattr(n, "name", "") not in leave_out)
