"""Try an answer on every input, and decide what to tell the student."""

import inspect
from dataclasses import dataclass
from typing import Any

from coursekit.checks.diagnosis import diagnose
from coursekit.checks.exercise import Exercise, inputs_for
from coursekit.checks.trial import MAX_LINES, Endless, Trial, attempt
from coursekit.checks.values import count, numbers, outlined, parts, same, written

BORROWED = "Calling the ready-made version does not count. Write it yourself, in NumPy."
CHANGED = "It changes its input, which the caller still needs. += and x[...] = work in place."
ENDLESS = "It does not seem to stop. Does a loop never end, or need far too many rounds?"
MAX_PRINTED_LINES = 8


@dataclass(frozen=True)
class Verdict:
    """`evidence` is what went wrong on which input. `mistake` names it, and holds no input."""

    passed: bool = False
    started: bool = True
    evidence: tuple[str, ...] = ()
    mistake: str = ""


def judge(exercise: Exercise, answer: Any, seed: int | None = None) -> Verdict:
    """The verdict on the function `answer`, from the smallest input on which it fails."""
    cases = sorted(inputs_for(exercise, seed), key=count)
    if problem := _uncallable(exercise, answer, list(cases[0])):
        return Verdict(evidence=(problem,))
    trials: list[Trial] = []
    for inputs in cases:
        trial = attempt(answer, inputs, [exercise.reference, *exercise.forbidden])
        if isinstance(trial.error, NotImplementedError) and not trials:
            return _not_started(answer, trial)
        if trial.borrowed:
            return Verdict(evidence=(f"It calls {trial.borrowed}.",), mistake=BORROWED)
        if isinstance(trial.error, Endless):
            evidence = f"{_given(trial)} was still running after {MAX_LINES:,} lines."
            return Verdict(evidence=(evidence,), mistake=ENDLESS)
        trials.append(trial)
    for trial in trials:
        expected = _expected(exercise, trial)
        fault, mistake = _fault(exercise, trial, expected)
        if fault:
            mistake = mistake or diagnose(exercise, trials, trial, expected)
            mistake = mistake or (CHANGED if trial.changed else "")
            printed = trial.printed.splitlines()[:MAX_PRINTED_LINES]
            lines = [f"{_given(trial)} {fault[0]}", *fault[1:]]
            lines += [f"It printed: {line[:200]}" for line in printed]
            return Verdict(evidence=tuple(lines), mistake=mistake)
    for trial in trials:
        if trial.changed:
            evidence = f"{_given(trial)} gave the right result, but changed {trial.changed}."
            return Verdict(evidence=(evidence,), mistake=CHANGED)
    return Verdict(passed=True)


def _uncallable(exercise: Exercise, answer: Any, names: list[str]) -> str:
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


def _not_started(answer: Any, trial: Trial) -> Verdict:
    """A stub, whether it is the answer's own or that of another function which the answer calls."""
    name = getattr(answer, "__name__", "")
    if not trial.place or f"in {name}:" in trial.place + ":":
        return Verdict(started=False)
    return Verdict(started=False, evidence=(f"It needs code that is unfinished: {trial.place}",))


def _expected(exercise: Exercise, trial: Trial) -> Any:
    if exercise.verify or not exercise.reference:
        return None
    reference = attempt(exercise.reference, trial.inputs)
    if reference.error:  # the fault is the exercise's, and must not pass for the student's
        raise RuntimeError(f"The reference of {exercise.id!r} fails.") from reference.error
    return reference.result


def _given(trial: Trial) -> str:
    arguments = ", ".join(f"{name} = {outlined(value)}" for name, value in trial.inputs.items())
    return f"For {arguments} it" if arguments else "It"


def _fault(exercise: Exercise, trial: Trial, expected: Any) -> tuple[list[str], str]:
    """What is wrong with one trial, if anything; and the mistake, if `verify` names it."""
    result = trial.result
    if trial.error:
        text = str(trial.error).partition("\n")[0][:300]
        raised = f"raised {type(trial.error).__name__}" + (f": {text}" if text else ".")
        return [raised, *([f"at {trial.place}"] if trial.place else [])], ""
    if exercise.verify:
        found = attempt(lambda: exercise.verify(result, **trial.inputs), {})  # type: ignore[misc]
        problem = "that is not of the form asked for" if found.error else found.result
        clause, mistake = problem if isinstance(problem, tuple) else (problem, "")
        return [f"returned {outlined(result)}; {clause.rstrip('.')}."] if clause else [], mistake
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
