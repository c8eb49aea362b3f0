"""Look for a few edits with which an answer passes, on fresh inputs too."""

import contextlib
import functools
import itertools
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from coursekit.checks.exercise import Exercise, inputs_for
from coursekit.checks.repair import edits
from coursekit.checks.repair.bench import Bench, Case, Outcome, isolated
from coursekit.checks.repair.edits.calls import STEP
from coursekit.checks.repair.edits.sites import Edit, Site, cannot_run, sites
from coursekit.checks.repair.floats import bares_overflow, cures, roundings
from coursekit.checks.repair.fresh import fresh_inputs
from coursekit.checks.repair.meter import Spent
from coursekit.checks.repair.program import Trees, Watch
from coursekit.checks.repair.report import Repair, report
from coursekit.checks.repair.source import Unreadable
from coursekit.checks.trial import Endless, Trial
from coursekit.checks.values import count, numbers, parts, same

FULL_SEARCH = 2_000_000  # units of the meter's work: about two seconds
COMBINED = edits.SLIPS + edits.OMISSIONS + edits.NEW_LINES
WORK_PER_SITE = 40
MOST_CRASHES = 4  # that are mended in a row
LEAST_MENDED = 8  # failures, for an edit that leaves some to count as more than chance


@dataclass
class Variant:
    """A program, the edits that led to it, and how it does on each case."""

    trees: Trees
    edits: tuple[Edit, ...]
    outcomes: list[Outcome]
    score: float = 0.0
    before: "Variant | None" = None  # without the last edit


class OutOfWork(Exception):
    """The search has used up its budget."""


def find_repair(
    exercise: Exercise, answer: Any, trials: list[Trial], budget: int, rounding: bool = False
) -> Repair:
    """Which lines to look at, if edits of them mend `answer`. With `rounding`, try only whether
    rounding errors are all that is wrong."""
    if any(isinstance(v, os.PathLike) for trial in trials for v in trial.inputs.values()):
        return ()
    # Whatever goes wrong here, the student must still get the verdict.
    with isolated(), contextlib.suppress(Exception, Spent):
        search = Search(exercise, answer, trials, budget)
        found = search.rounding() if rounding else search.run()
        return report(found, search.bench.program.definitions) if found else ()
    return ()


class Search:
    def __init__(self, exercise: Exercise, answer: Any, trials: list[Trial], budget: int) -> None:
        self.exercise, self.budget = exercise, budget
        self.bench = bench = Bench(exercise, answer, keep_inputs=False)
        self.cases: list[Case] = []
        self.root = Variant(bench.program.trees, (), [])
        function = bench.build(self.root.trees)
        for trial in trials:
            self._spend()
            for case in bench.cases([trial.inputs]):
                outcome = bench.measure(function, case) if function else None
                if not outcome or not _agree(outcome, trial):
                    raise Unreadable("the source does not behave as the function does")
                self.cases.append(case)
                self.root.outcomes.append(outcome)
        if len(self.cases) < len(trials):
            raise OutOfWork
        rest = sorted(inputs_for(exercise), key=count)[len(trials) :]  # after an endless loop
        for case in bench.cases(rest):
            self.cases.append(case)
            self.root.outcomes.append(Outcome(error=Spent()))
        # One fault at a time: a changed input matters once the results are right.
        if function and all(outcome.passed for outcome in self.root.outcomes):
            bench.keep_inputs = True
            self.root.outcomes = [bench.run(function, case, ample=True) for case in self.cases]
        if all(outcome.passed for outcome in self.root.outcomes):
            raise Unreadable("the source does not fail as the function does")
        self.root.score = self._score(self.root.outcomes)
        self.mended = self.root  # the last one that `_try` found to pass
        self.helpful: list[Variant] = []  # those with one edit that come nearer, but still fail

    def rounding(self) -> tuple[Edit, ...] | None:
        snaps = roundings(sites(self.root.trees, Watch()))
        if not self._try(self.root, snaps[:1]):
            return None
        return self._try(self.root, snaps[1:]) or (snaps[0],)

    def run(self) -> tuple[Edit, ...] | None:
        cure = self._bad_cure()
        with contextlib.suppress(OutOfWork):
            if found := self._one_edit(self.root) or self._past_crashes() or self._two_edits():
                last = self.mended
                shown = [e._replace(lines=()) if self._has_rival(last, e) else e for e in found]
                return tuple(shown) if any(edit.lines for edit in shown) else None
        return cure or self._most_of_it()

    def _one_edit(self, start: Variant) -> tuple[Edit, ...] | None:
        places = self._sites(start)
        slips = edits.edits(places, COMBINED)
        new = (edit for edit in slips if all(edit.path != old.path for old in start.edits))
        found = self._try(start, new, keep=True)
        end = self.bench.meter.work + self.budget / 3  # the rest is for pairs of edits
        terms = edits.edits(places, () if start.edits else edits.ONLY_ALONE)
        terms = itertools.takewhile(lambda _: self.bench.meter.work < end, terms)
        return found or self._try(start, terms)

    def _past_crashes(self) -> tuple[Edit, ...] | None:
        """Mend the lines that cannot run, and go on from there.

        Such lines are certainly wrong, so their edits do not count among the two.
        """
        for start in sorted(self._runnable(self.root, {}), key=lambda variant: -variant.score):
            if not self._failing(start):
                if self._holds(self.bench.build(start.trees)):
                    return start.edits
            elif start.edits and (found := self._one_edit(start)):
                return found
        return None

    def _runnable(self, start: Variant, renamed: dict[str, Any]) -> Iterator[Variant]:
        """Each way to make every line run. An unknown name gets the same new name everywhere."""
        crash = next(filter(cannot_run, self._sites(start)), None) if self._failing(start) else None
        if not crash or len(start.edits) == MOST_CRASHES:
            yield start
            return
        name = getattr(crash.node, "id", "")
        for edit in edits.edits([crash], edits.FOR_CRASHES):
            self._spend()
            is_consistent = not name or renamed.get(name, edit.new) == edit.new
            if is_consistent and (function := self.bench.build(trees := edit.apply(start.trees))):
                outcomes = [self.bench.run(function, case) for case in self.cases]
                made = (*start.edits, edit._replace(certain=True))
                variant = Variant(trees, made, outcomes, self._score(outcomes), start)
                yield from self._runnable(variant, renamed | {name: edit.new})

    def _two_edits(self) -> tuple[Edit, ...] | None:
        """Go on from the edits that came nearest. No third is tried: it would work by chance."""
        seen = set()
        for start in sorted(self.helpful, key=lambda variant: -variant.score):
            behaviour = repr([(o.result, type(o.error)) for o in start.outcomes[:8]]), start.score
            if behaviour not in seen:
                seen.add(behaviour)
                if found := self._try(start, edits.edits(self._sites(start), COMBINED)):
                    return found
        return None

    def _has_rival(self, found: Variant, edit: Edit) -> bool:
        """Whether an edit of another line would do in place of this one, whose line may be right.

        To add a line blames no line. So such an edit has no rival, and is none.
        """
        if edit.certain or "{}" in edit.hint:
            return False
        self.budget = self.bench.meter.work + FULL_SEARCH // 4

        def is_rival(other: Edit) -> bool:
            return other.lines != edit.lines and "{}" not in other.hint

        def mended(start: Variant, wanted: Callable[[Edit], bool]) -> bool:
            every = edits.edits(self._sites(start), COMBINED + edits.ONLY_ALONE)
            return bool(self._try(start, filter(wanted, every)))

        def is_like_last(other: Edit) -> bool:
            return (other.lines, other.hint) == (found.edits[-1].lines, found.edits[-1].hint)

        with contextlib.suppress(OutOfWork):
            if edit is found.edits[-1]:
                return mended(found.before or self.root, is_rival)
            return any(mended(v, is_like_last) for v in self.helpful if is_rival(v.edits[-1]))
        return False

    def _most_of_it(self) -> tuple[Edit, ...] | None:
        """One edit that mends most of the failures, on fresh inputs too, and spoils nothing."""
        most = [one for one in self.helpful if _mends_most(self.root.outcomes, one.outcomes)]
        if not (
            most := [one for one in most if len(one.edits) == 1 and "{}" not in one.edits[0].hint]
        ):
            return None
        nearest = max(most, key=lambda variant: variant.score)
        both = (self.bench.program.function(one.trees) for one in (self.root, nearest))
        runs = ([self.bench.run(f, case, ample=True) for case in self._fresh] for f in both)
        return (nearest.edits[0]._replace(partly=True),) if _mends_most(*runs) else None

    def _bad_cure(self) -> tuple[Edit, ...] | None:
        """A guard against overflow, without which each case passes or does overflow."""
        given = (numbers(value) for case in self.cases for value in case.inputs.values())
        if any(array is not None and np.isnan(array).any() for array in given):
            return None  # then a nan in the result need not come from an overflow
        for edit in cures(sites(self.root.trees, Watch())):
            self._spend()
            if function := self.bench.build(edit.apply(self.root.trees)):
                outcomes = (self.bench.run(function, case, ample=True) for case in self.cases)
                if all(map(bares_overflow, outcomes, self.root.outcomes, self.cases)):
                    return (edit,)
        return None

    def _sites(self, variant: Variant) -> list[Site]:
        watch = Watch()
        if function := self.bench.build(variant.trees, watch):
            failing = self._failing(variant)
            for k in [*failing[:3], failing[len(failing) // 2]]:
                self.bench.run(function, self.cases[k], ample=True)
        found = sites(variant.trees, watch)
        self.bench.meter.work += WORK_PER_SITE * len(found)
        return found

    def _failing(self, variant: Variant) -> list[int]:
        return [k for k, outcome in enumerate(variant.outcomes) if not outcome.passed]

    def _try(
        self, start: Variant, candidates: Iterable[Edit], keep: bool = False
    ) -> tuple[Edit, ...] | None:
        """The first of `candidates` that mends `start`. With `keep`, note those that only help."""
        failing = self._failing(start)
        probes = dict.fromkeys([failing[len(failing) // 3], *failing[: 1 * keep]])
        for edit in candidates:
            self._spend()
            if self.exercise.verify and edit.hint == STEP:
                continue  # where many results are right, a new step makes another plan
            trees = edit.apply(start.trees)
            function = self.bench.build(trees)
            if not function or not any(self._helps(function, start, k, keep) for k in probes):
                continue
            outcomes = self._outcomes(function, start, keep)
            if len(outcomes) < len(self.cases):
                continue
            variant = Variant(trees, (*start.edits, edit), outcomes, self._score(outcomes), start)
            if not self._failing(variant):
                if self._holds(function):
                    self.mended = variant
                    return variant.edits
            elif variant.score > start.score:
                self.helpful.append(variant)
        return None

    def _helps(self, function: Any, start: Variant, k: int, keep: bool) -> bool:
        outcome, case = self.bench.run(function, self.cases[k]), self.cases[k]
        if outcome.passed or not keep:
            return outcome.passed
        return _nearness(outcome, case) > _nearness(start.outcomes[k], case)

    def _outcomes(self, function: Any, start: Variant, keep: bool) -> list[Outcome]:
        """On each case; but broken off where the edit spoils more than chance had got right."""
        outcomes: list[Outcome] = []
        spoilt = 0
        for case, before in zip(self.cases, start.outcomes, strict=True):
            self._spend()
            outcome = self.bench.run(function, case, ample=len(outcomes) > 2)
            spoilt += (before.passed and not outcome.passed) + 2 * isinstance(outcome.error, Spent)
            if spoilt > 2 or not (keep or outcome.passed):
                break
            outcomes.append(outcome)
        return outcomes

    def _score(self, outcomes: list[Outcome]) -> float:
        return sum(map(_nearness, outcomes, self.cases))

    def _holds(self, function: Any) -> bool:
        """Whether a program that passes does so on fresh inputs too."""
        guessed = not self.exercise.generate  # such inputs may be ones that the task rules out
        for case in self._fresh:
            self._spend(slack=2)
            outcome = self.bench.run(function, case, ample=True)
            if not (outcome.passed or (guessed and outcome.error)):
                return False
        return bool(self._fresh)

    @functools.cached_property
    def _fresh(self) -> list[Case]:
        cases = []
        for inputs in fresh_inputs(self.exercise):
            self._spend(slack=2)
            cases += self.bench.cases([inputs])
        for case in cases:
            case.allowance = max(case.allowance, *(known.allowance for known in self.cases))
        return cases

    def _spend(self, slack: float = 1) -> None:
        if self.bench.meter.work > self.budget * slack:
            raise OutOfWork


def _mends_most(before: list[Outcome], after: list[Outcome]) -> bool:
    changes = Counter((old.passed, new.passed) for old, new in zip(before, after, strict=True))
    mended, left, spoilt = changes[False, True], changes[False, False], changes[True, False]
    return not spoilt and mended >= max(LEAST_MENDED, 3 * left)


def _agree(outcome: Outcome, trial: Trial) -> bool:
    if isinstance(trial.error, Endless | RecursionError):
        return isinstance(outcome.error, Spent | RecursionError)
    if isinstance(outcome.error, Spent):  # the meter gives up sooner than a check
        return trial.wrong
    if trial.error or outcome.error:
        return type(trial.error) is type(outcome.error)
    return same(outcome.result, trial.result) or type(trial.result).__eq__ is object.__eq__


def _nearness(outcome: Outcome, case: Case) -> float:
    """1 for a pass, and a little for each step towards one: a result, its shape, some entries."""
    if outcome.passed or outcome.error or outcome.result is None:
        return float(outcome.passed)
    near, pairs = 0.1, parts(outcome.result, case.expected)
    for result, expected in pairs:
        got, wanted = numbers(result), numbers(expected)
        if got is not None and wanted is not None and got.shape == wanted.shape and got.size:
            right = np.count_nonzero(abs(got - wanted) <= 1e-6 * abs(wanted)) / got.size
            near += (0.1 + 0.3 * right) / len(pairs)
    return near
