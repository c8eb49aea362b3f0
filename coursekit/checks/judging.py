"""Try an answer on every input, and decide what to tell the student."""

import inspect
import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from coursekit.checks.conditions import right_where
from coursekit.checks.diagnosis import Remark, diagnose
from coursekit.checks.exercise import Exercise, Inputs, in_order, inputs_for
from coursekit.checks.repair.search import find_repair
from coursekit.checks.trial import MAX_LINES, Endless, Trial, attempt
from coursekit.checks.values import count, numbers, outlined, parts, same, written
from coursekit.checks.variety import integer_arrays
from coursekit.checks.working import by_hand

BORROWED = "Calling the ready-made version does not count. Write it yourself, in NumPy."
CHANGED = "It changes its input, which the caller still needs. += and x[...] = work in place."
ENDLESS = "It does not seem to stop. Does a loop never end, or need far too many rounds?"
ROUNDING = "Your formula is right, but a rounding error decides a case exactly on a boundary."
MAX_PRINTED_LINES = 8
SEEDS_FOR_KINDS = range(2**42, 2**42 + 10)  # beyond those of any grading folder
# A loop is stopped after this many seconds, plus SLOWER times those that the reference needs.
MAX_SECONDS, SLOWER = 4, 50
DATA_SET, SECONDS_TO_TRAIN = 2_000, 30  # an input of so many entries may take a search for a model


@dataclass(frozen=True)
class Feedback:
    """`evidence` is what went wrong on which input. `mistake` names it, and `trace` shows the
    line at fault; those two hold no input."""

    passed: bool = False
    started: bool = True
    evidence: tuple[str, ...] = ()
    mistake: str = ""
    trace: tuple[str, ...] = ()
    working: tuple[str, ...] = ()  # the failing input, worked by hand
    share: float = 0  # of the points, for an answer that has not passed


def judge(exercise: Exercise, answer: Any, seed: int | None = None, work: int = 0) -> Feedback:
    """The verdict on `answer`, from the smallest input on which it fails.

    Once it has failed, up to `work` is spent on finding the line at fault.
    """
    reals = [*exercise.reals, *exercise.large]
    cases = in_order(exercise, seed)
    if problem := _uncallable(exercise, answer, list(cases[0])):
        return Feedback(evidence=(problem,))
    if exercise.use:
        answer, work = _put_to_use(exercise.use, answer), 0
    trials: list[Trial] = []
    faults: list[tuple[list[str], str]] = []
    for inputs in cases:
        if _settled(trials) and not _share(exercise, trials):
            break
        right = _reference(exercise, inputs)
        forbidden = [exercise.reference, *exercise.forbidden]
        seconds = MAX_SECONDS if count(inputs) < DATA_SET else SECONDS_TO_TRAIN
        trial = attempt(answer, inputs, forbidden, seconds + SLOWER * right.seconds)
        if isinstance(trial.error, NotImplementedError) and not trials:
            return _not_started(answer, trial)
        if trial.borrowed:
            return Feedback(evidence=(f"It calls {trial.borrowed}.",), mistake=BORROWED)
        if isinstance(trial.error, Endless) and any(earlier.wrong for earlier in trials):
            break  # a smaller input has more to tell
        trials.append(trial)
        trial.expected = right.result
        if isinstance(trial.error, Endless):
            evidence = f"{_given(trial)} was still running after {trial.error}."
            trace = _trace(exercise, answer, trials, work)
            return Feedback(evidence=(evidence,), mistake=ENDLESS, trace=trace)
        faults.append(_fault(exercise, trial))
        trial.wrong = bool(faults[-1][0])
    for trial, (fault, mistake) in zip(trials, faults, strict=True):
        if fault and integer_arrays(trial.inputs, reals) and any(t.changed for t in trials):
            break  # work in place fails on integers, but the cause is that it works in place
        if fault:
            remark = Remark(mistake, True) if mistake else diagnose(exercise, answer, trials, trial)
            if whole := integer_arrays(trial.inputs, reals):
                fault = [*fault, f"The dtype of {' and '.join(whole)} is int here."]
            working = tuple(by_hand(exercise, answer, trials, ticks=bool(work)))
            lines = _evidence(trial, fault, trials)
            share = _share(exercise, trials) if len(trials) == len(cases) else 0
            verdict = Feedback(evidence=lines, mistake=remark.text, working=working, share=share)
            return _traced(verdict, remark, exercise, answer, trials, work)
    for trial in trials:
        if trial.changed:
            evidence = f"{_given(trial)} gave the right result, but changed {trial.changed}."
            trace = _trace(exercise, answer, trials, work)
            return Feedback(evidence=(evidence,), mistake=CHANGED, trace=trace)
    return Feedback(passed=True)


def _put_to_use(use: Callable[..., Any], answer: Any) -> Callable[..., Any]:
    """A function of the inputs, which passes for the answer where lines are counted or quoted."""

    def used(*inputs: Any) -> Any:
        return use(answer, *inputs)

    used.__module__ = getattr(answer, "__module__", "__main__")
    # The stub of a class stands in its constructor.
    used.__name__ = "__init__" if inspect.isclass(answer) else getattr(answer, "__name__", "")
    return used


def _share(exercise: Exercise, trials: list[Trial]) -> float:
    """What the worst result is worth. An error, or a changed input, leaves nothing."""
    credit = exercise.credit
    if not credit or any(trial.error or trial.changed for trial in trials):
        return 0
    rated = [attempt(partial(credit, t.result, **t.inputs), {}) for t in trials if t.wrong]
    shares = [0 if one.error else float(one.result or 0) for one in rated]
    for share in shares:
        if not 0 <= share < 1:
            raise ValueError(
                f"The credit of {exercise.id} is {share:g} for a result that is not accepted. "
                "It must be at least 0, and below 1."
            )
    return min(shares, default=0)


def _settled(trials: list[Trial]) -> bool:
    """Whether it has failed, and runs too long to be worth trying on still larger inputs."""
    return any(t.wrong for t in trials) and sum(t.lines for t in trials) > MAX_LINES // 4


def _evidence(failed: Trial, fault: list[str], trials: list[Trial]) -> tuple[str, ...]:
    lines = [f"{_given(failed)} {fault[0]}", *fault[1:]]
    if changed := next(filter(None, (trial.changed for trial in trials)), ""):
        lines.append(f"Besides, it changes {changed}, which the caller still needs.")
    printed = failed.printed.splitlines()[:MAX_PRINTED_LINES]
    return *lines, *(f"It printed: {line[:200]}" for line in printed)


def _traced(
    verdict: Feedback,
    remark: Remark,
    exercise: Exercise,
    answer: Any,
    trials: list[Trial],
    work: int,
) -> Feedback:
    # A right formula that rounding trips at a boundary behaves just like a wrong comparison.
    told = re.search(r"\bround(ing|ed)", remark.text, re.IGNORECASE)
    if not told and (trace := _trace(exercise, answer, trials, work, True)):
        return replace(verdict, mistake=ROUNDING, trace=trace)
    if remark.certain or not work:
        return verdict
    if trace := _trace(exercise, answer, trials, work):
        return replace(verdict, mistake="" if remark.doubtful else remark.text, trace=trace)
    where = right_where([*trials, *_more_trials(exercise, answer)])
    return replace(verdict, mistake=f"{remark.text} {where}".strip())


def _more_trials(exercise: Exercise, answer: Any) -> Iterator[Trial]:
    """Trials on many small inputs, as long as they are quick."""
    drawn = (inputs_for(exercise, seed)[len(exercise.examples) :] for seed in SEEDS_FOR_KINDS)
    lines, seconds = 0, 0.0
    for inputs in itertools.chain.from_iterable(drawn):
        if count(inputs) >= DATA_SET or lines > MAX_LINES // 10 or seconds > 1:
            return
        trial = attempt(answer, inputs, seconds=1)
        if isinstance(trial.error, Endless):
            return
        lines, seconds = lines + trial.lines, seconds + trial.seconds
        trial.expected = _reference(exercise, inputs).result
        trial.wrong = bool(_fault(exercise, trial)[0])
        yield trial


def _trace(
    exercise: Exercise, answer: Any, trials: list[Trial], work: int, rounding: bool = False
) -> tuple[str, ...]:
    return find_repair(exercise, answer, trials, work, rounding) if work else ()


def _uncallable(exercise: Exercise, answer: Any, names: list[str]) -> str:
    if exercise.use:
        needed = f"{exercise.id} itself is needed, but got {written(answer)}."
        return "" if callable(answer) else f"{needed} Pass it without calling it."
    call = f"{exercise.id}({', '.join(names)})"
    if not callable(answer):
        return (
            f"A function {call} is needed, but got {written(answer)}. Pass it without calling it."
        )
    try:
        inspect.signature(answer).bind(*names)
    except TypeError:
        return f"It must be possible to call it as {call}. Restore its first line."
    except ValueError:  # compiled functions do not tell
        pass
    return ""


def _not_started(answer: Any, trial: Trial) -> Feedback:
    """A stub, whether it is the answer's own or that of another function which the answer calls."""
    name = getattr(answer, "__name__", "")
    if not trial.place or f"in {name}:" in trial.place + ":":
        return Feedback(started=False)
    return Feedback(started=False, evidence=(f"It needs code that is unfinished: {trial.place}",))


def _reference(exercise: Exercise, inputs: Inputs) -> Trial:
    if exercise.verify or not exercise.reference:
        return Trial(inputs)
    reference = attempt(exercise.reference, inputs)
    if reference.error:  # the fault is the exercise's, and must not pass for the student's
        raise RuntimeError(f"The reference of {exercise.id!r} fails.") from reference.error
    return reference


def _given(trial: Trial) -> str:
    arguments = ", ".join(f"{name} = {outlined(value)}" for name, value in trial.inputs.items())
    return f"For {arguments} it" if arguments else "It"


def _fault(exercise: Exercise, trial: Trial) -> tuple[list[str], str]:
    """What is wrong with one trial, if anything; and the mistake, if `verify` names it."""
    result, expected = trial.result, trial.expected
    if trial.error:
        text = str(trial.error).partition("\n")[0][:300]
        raised = f"raised {type(trial.error).__name__}" + (f": {text}" if text else ".")
        return [raised, *([f"at {trial.place}"] if trial.place else [])], ""
    if exercise.verify:
        found = attempt(lambda: exercise.verify(result, **trial.inputs), {})  # type: ignore[misc]
        misshapen = "gave a result that is" if exercise.use else "that is"
        problem = f"{misshapen} not of the form asked for" if found.error else found.result
        clause, mistake = problem if isinstance(problem, tuple) else (problem, "")
        opening = "" if exercise.use else f"returned {outlined(result)}; "
        return [f"{opening}{clause.rstrip('.')}."] if clause else [], mistake
    if same(result, expected, exercise.rtol, exercise.atol):
        return [], ""
    for part, wanted in parts(result, expected):
        got, needed = numbers(part), numbers(wanted)
        if got is not None and needed is not None and got.shape != needed.shape:
            shapes = f"{_shape(got.shape)} where {_shape(needed.shape)} is needed"
            return [f"returned {shapes}: {written(result)}; expected {written(expected)}."], ""
    digits = 4 if written(result) != written(expected) else 10
    return [f"returned {written(result, digits)}; expected {written(expected, digits)}."], ""


def _shape(shape: tuple[int, ...]) -> str:
    return f"shape {shape}" if shape else "one number"
