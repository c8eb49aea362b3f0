"""Call a function once, and record all that happens."""

import contextlib
import copy
import inspect
import io
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import FrameType
from typing import Any

import numpy as np

from coursekit.checks.exercise import Inputs
from coursekit.checks.forbidden import codes_of
from coursekit.checks.values import MAX_ITEMS, bulk, plain, same

# Counting lines instead of seconds gives the same verdict on every machine.
MAX_LINES = 2_000_000
# But a line that calls a library can take any time, so the caller may set a limit in seconds too.
LOOPING = 32  # that clock starts after so many lines: an import, or one long fit, is no loop
IMMUTABLE = int | float | str | np.number | None


class Endless(BaseException):
    """The function ran too many lines. Not an Exception, so that its own code cannot catch it."""

    resume: Callable[[], None] | None = None

    def __del__(self) -> None:
        # Python stops tracing when the hook raises. If a bare `except:` drops this, go on.
        if self.resume:
            self.resume()


@dataclass
class Trial:
    """One call: what went in, and what came of it."""

    inputs: Inputs
    result: Any = None
    error: BaseException | None = None
    place: str = ""  # the student's line at which the error arose
    printed: str = ""
    warned: str = ""  # the first warning, such as NumPy's of an overflow
    changed: str = ""  # the name of an argument that the call changed
    borrowed: str = ""  # the name of a forbidden function that it called
    lines: int = 0
    seconds: float = 0.0
    expected: Any = None  # these two are the judge's to fill in
    wrong: bool = False


def attempt(
    function: Callable[..., Any],
    inputs: Inputs,
    forbidden: Sequence[Any] = (),
    seconds: float = np.inf,
) -> Trial:
    """Call `function` on copies of the inputs, in silence. A loop is stopped after `seconds`."""
    trial, arguments, output = Trial(inputs), copied(inputs), io.StringIO()
    elapsed, watcher = stopwatch(), _Watcher(function, forbidden, seconds)
    outer = sys.gettrace()
    with (
        warnings.catch_warnings(record=True, action="default", category=Warning) as caught,
        np.errstate(all="warn", under="ignore"),
        contextlib.redirect_stdout(output),
    ):
        try:
            sys.settrace(watcher.on_call)
            trial.result = _handed_back(function(*arguments.values()))
        except (Exception, Endless, SystemExit) as error:
            trial.error = error
        finally:
            watcher.watching = False
            sys.settrace(outer)
    trial.lines, trial.seconds = watcher.lines, elapsed()
    if trial.error:
        trial.place = watcher.last_own_line(trial.error)
    trial.warned = str(caught[0].message) if caught else ""
    trial.printed, trial.borrowed = output.getvalue(), watcher.borrowed
    trial.changed = next((k for k, v in inputs.items() if differs(arguments[k], v)), "")
    return trial


def stopwatch() -> Callable[[], float]:
    """Seconds from now, counting neither a wait for the processor nor two threads twice."""
    wall, processor = time.perf_counter(), time.process_time()
    return lambda: min(time.perf_counter() - wall, time.process_time() - processor)


def _handed_back(result: Any) -> Any:
    if isinstance(result, list | tuple) and bulk(result, 10 * MAX_ITEMS) == np.inf:
        raise ValueError("the result contains itself, or has millions of items")
    return plain(result)


def copied(inputs: Inputs) -> Inputs:
    """A deep copy, made quickly for the usual numbers and arrays."""
    copies: Inputs = {}
    for name, value in inputs.items():
        if _is_flat(value):
            copies[name] = value.copy("K")
        else:
            copies[name] = value if isinstance(value, IMMUTABLE) else copy.deepcopy(value)
    return copies


def _is_flat(value: Any) -> bool:
    return type(value) is np.ndarray and not value.dtype.hasobject


def differs(after: Any, before: Any) -> bool:
    """Whether a call has changed an argument."""
    if after is before or (_is_flat(after) and _bytes(after) == _bytes(before)):
        return False
    if hasattr(before, "equals"):  # a table from pandas
        return not before.equals(after)
    is_data = isinstance(plain(before), np.ndarray | list | dict | set)
    return is_data and not same(after, before) and repr(after) != repr(before)


def _bytes(array: np.ndarray) -> tuple[Any, ...]:
    return array.shape, array.dtype, array.tobytes()


class _Watcher:
    """Follows a call through Python's tracing hook, as a debugger would."""

    def __init__(self, function: Any, forbidden: Sequence[Any], seconds: float) -> None:
        self.own_modules = {"__main__", getattr(function, "__module__", None)}
        self.modules = {thing.__name__ for thing in forbidden if inspect.ismodule(thing)}
        self.codes = {
            code: thing.__name__ for thing in filter(None, forbidden) for code in codes_of(thing)
        }
        self.lines, self.borrowed = 0, ""
        self.seconds, self.watching = seconds, True

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        module, code = frame.f_globals.get("__name__"), frame.f_code
        banned = module in self.modules or frame.f_globals.get("__package__") in self.modules
        # Equal code is not enough: a student may well write what the reference says.
        if not self.borrowed and code in self.codes and any(code is known for known in self.codes):
            self.borrowed = self.codes[code]
        elif not self.borrowed and banned and code.co_name != "<module>":
            self.borrowed = code.co_qualname.split(".")[0]
        return self.on_line if module in self.own_modules else None

    def on_line(self, frame: FrameType, event: str, arg: Any) -> Any:
        self.lines += 1
        if self.lines > MAX_LINES:
            raise self._stop(f"{MAX_LINES:,} lines")
        if self.lines == LOOPING:
            self.elapsed = stopwatch()
        elif self.lines > LOOPING and self.lines % 16 == 0 and self.elapsed() > self.seconds:
            raise self._stop("several seconds")
        return self.on_line

    def _stop(self, after: str) -> Endless:
        error = Endless(after)
        error.resume = self._resume
        return error

    def _resume(self) -> None:
        if self.watching:
            self.lines = MAX_LINES
            for frame, _ in traceback.walk_stack(sys._getframe()):
                if frame.f_code is attempt.__code__:
                    break
                if frame.f_globals.get("__name__") in self.own_modules:
                    frame.f_trace = self.on_line
            sys.settrace(self.on_call)

    def last_own_line(self, error: BaseException) -> str:
        steps = traceback.walk_tb(error.__traceback__)
        own = [step for step in steps if step[0].f_globals.get("__name__") in self.own_modules]
        if not own:
            return ""
        last = traceback.StackSummary.extract(iter(own))[-1]
        return f"line {last.lineno}, in {last.name}" + (f": {last.line}" if last.line else "")
