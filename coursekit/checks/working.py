"""Work a failing example by hand: the values that the reference's variables take on it."""

import contextlib
import copy
import inspect
import io
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from coursekit.checks.exercise import Exercise, Inputs
from coursekit.checks.trial import Endless, Trial, copied, differs
from coursekit.checks.values import count, plain, same, written

MOST_ENTRIES = 60  # of an input that somebody could work by hand
MOST_STEPS, MOST_TURNS, WIDEST = 8, 8, 160  # rows; values of a variable in a loop; characters
MOST_LINES = 3_000  # that are followed in one call
FEWEST_INPUTS, FEWEST_VALUES = 4, 2  # for a tick: fewer agreements could be chance


@dataclass
class History:
    """The values that one variable took, in turn, and the line that set it last."""

    values: list[Any] = field(default_factory=list)
    line: int = 0
    latest: Any = None  # the object itself, by which a new but equal value is seen


Histories = dict[tuple[str, str], History]  # by the names of the function and of the variable


def by_hand(exercise: Exercise, answer: Any, trials: Sequence[Trial], ticks: bool) -> Iterator[str]:
    """The lines that work the first wrong trial. `ticks` mark what the answer has right."""
    reference, failed = exercise.reference, next(trial for trial in trials if trial.wrong)
    # Where several results are valid, a working would be a solution, unless its author wants it.
    if reference is None or exercise.use or (exercise.verify and not exercise.steps):
        return
    if count(failed.inputs) > MOST_ENTRIES or not (run := steps_on(exercise, failed.inputs)):
        return
    texts = {words: _in_turn(history.values) for words, history in run.items()}
    marks = _ticks(exercise, answer, trials) if ticks else {}
    left = max(map(len, texts))
    right = max((len(texts[words]) for words in texts if words in marks), default=0)
    yield "By hand:"
    for words, text in texts.items():
        yield f"  {words:<{left}}   {text:<{right}}   {marks.get(words, '')}".rstrip()


def steps_on(exercise: Exercise, inputs: Inputs) -> dict[str, History]:
    """The history of each step, by its words. With no `steps` given, each variable is one."""
    reference: Any = exercise.reference
    if recorded := getattr(reference, "recorded_steps", None):
        return recorded(inputs)
    code = getattr(inspect.unwrap(reference), "__code__", None)
    run = follow(reference, inputs, lambda frame: frame.f_code is code) or {}
    own = {name: history for (_, name), history in run.items()}
    if exercise.steps is None:
        return {name.replace("_", " "): own[name] for name in list(own)[:MOST_STEPS]}
    return {words: own[name] for name, words in exercise.steps.items() if name in own}


def _in_turn(values: list[Any]) -> str:
    texts = [written(value) for value in values[:MOST_TURNS]]
    while len(texts) > 1 and len(" → ".join(texts)) > WIDEST:
        texts.pop()
    if len(texts) < len(values):
        texts[-1:] = [*texts[-1:], *["…"] * (len(values) > len(texts) + 1), written(values[-1])]
    return " → ".join(texts)


def _ticks(exercise: Exercise, answer: Any, trials: Sequence[Trial]) -> dict[str, str]:
    """For each step that a variable of the answer equals on every input, that variable's place."""
    module, pairs = getattr(answer, "__module__", None), []
    for trial in trials:
        if trial.lines > MOST_LINES or isinstance(trial.error, Endless):
            return {}  # what it did there is not known
        theirs = follow(answer, trial.inputs, lambda f: f.f_globals.get("__name__") == module)
        pairs.append((steps_on(exercise, trial.inputs), theirs or {}))
    marks = {}
    for words in dict.fromkeys(words for steps, _ in pairs for words in steps):
        runs = [(steps[words].values, theirs) for steps, theirs in pairs if words in steps]
        if len(runs) < FEWEST_INPUTS or len({written(v) for v, _ in runs}) < FEWEST_VALUES:
            continue
        for key, history in runs[0][1].items():
            if all(key in its and _agree(its[key].values, v, exercise) for v, its in runs):
                function, name = key
                within = "" if function == getattr(answer, "__name__", "") else f" (in {function})"
                marks[words] = f"✓ your `{name}`, line {history.line}{within}"
                break
    return marks


def _agree(theirs: list[Any], ours: list[Any], exercise: Exercise) -> bool:
    """Whether they end alike, or go alike. A loop may hold in turn what an array holds at once."""
    ways = [(theirs, ours), (theirs[-1], ours)]
    ways += [(theirs[-1], ours[0]), (theirs, ours[0])] if len(ours) == 1 else []
    with contextlib.suppress(Exception):  # a value of the student's may refuse to be compared
        return any(same(got, wanted, exercise.rtol, exercise.atol) for got, wanted in ways)
    return False


class _TooLong(BaseException):
    pass


def follow(
    function: Callable[..., Any], inputs: Inputs, is_own: Callable[[FrameType], bool]
) -> Histories | None:
    """Call the function, and note each value that its own frames give a variable.

    If the call raises an error, this is what it had done until then. None if it takes too long.
    """
    histories: Histories = {}
    lines = 0

    def on_call(frame: FrameType, event: str, arg: Any) -> Any:
        if frame.f_code.co_name.startswith("<") or not is_own(frame):
            return None
        given = {name: History([_kept(value)], 0, value) for name, value in frame.f_locals.items()}
        previous = frame.f_lineno

        def on_line(frame: FrameType, event: str, arg: Any) -> Any:
            nonlocal lines, previous
            if (lines := lines + 1) > 2 * MOST_LINES:
                raise _TooLong
            for name, value in frame.f_locals.items():
                if _is_shown(name, value):
                    key = frame.f_code.co_name, name
                    before = given.get(name) or histories.get(key)
                    if (
                        not before
                        or value is not before.latest
                        or differs(value, before.values[-1])
                    ):
                        given.pop(name, None)
                        history = histories.setdefault(key, History())
                        history.values.append(_kept(value))
                        history.line, history.latest = previous, value
            previous = frame.f_lineno
            return on_line

        return on_line

    arguments, outer = copied(inputs), sys.gettrace()
    quiet = contextlib.redirect_stdout(io.StringIO())
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"), quiet:
        try:
            sys.settrace(on_call)
            function(*arguments.values())
        except _TooLong:
            return None
        except (Exception, SystemExit):
            pass
        finally:
            sys.settrace(outer)
    return histories


def _is_shown(name: str, value: Any) -> bool:
    """Words and numbers, never code; and no iterator, which a look would use up."""
    hidden = callable(value) or isinstance(value, ModuleType | Iterator)
    return not hidden and not name.startswith(("_", "."))


def _kept(value: Any) -> Any:
    if isinstance(value, Iterator):
        return None
    with contextlib.suppress(Exception):
        return copy.deepcopy(plain(value))
    return None
