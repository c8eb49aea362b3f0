"""An exercise as recorded values, so that a handout gives feedback without holding the answer.

A record is JSON, compressed, in base 64. It lists inputs, and for each the right result, the steps,
and the result of every known mistake, and of two at once. Reading one runs no code.
"""

import base64
import builtins
import contextlib
import json
import os
import pkgutil
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from coursekit.checks.exercise import Exercise, Inputs, inputs_for
from coursekit.checks.feedback import check
from coursekit.checks.trial import attempt, stopwatch
from coursekit.checks.working import History, steps_on

FORMAT = 1
FOLDER_VARIABLE = "COURSEKIT_RECORDS"  # set while a sheet is released
MORE_SEEDS = range(2**43, 2**43 + 3)  # on these draws, a repair must hold too
LARGEST = 300_000  # characters of a record; it stands in a cell
SECONDS_FOR_PAIRS = 30  # their number grows with the square of that of the mistakes
COLLECTIONS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}


class Unrecordable(ValueError):
    """The message says why, as a clause."""


def check_recorded(answer: Any, record: str) -> None:
    """As `check`, for an exercise that ``coursekit release`` has recorded. It writes this call."""
    if record:  # in grading it is empty, and the model answer itself judges
        check(_exercise(json.loads(zlib.decompress(base64.b64decode(record)))), answer)


def with_model(key: str, exercise: Exercise, answer: Any) -> None:
    """What the author's `check` becomes: it makes the record, or else it grades."""
    if not (folder := os.environ.get(FOLDER_VARIABLE)):
        check(exercise, answer)
        check(exercise, answer, fresh=True)
        return
    try:
        Path(folder, f"{key}.record").write_text(record_of(exercise), encoding="utf-8")
    except Unrecordable as error:
        Path(folder, f"{key}.refusal").write_text(str(error), encoding="utf-8")


def record_of(exercise: Exercise) -> str:
    if exercise.verify or not exercise.reference:
        raise Unrecordable("it has verify, which is code")
    if not exercise.generate:
        raise Unrecordable("it has no generate, so a table of its results would earn the points")
    visible, examples = inputs_for(exercise), len(exercise.examples)
    more = [inputs_for(exercise, seed)[examples:][: len(exercise.sizes)] for seed in MORE_SEEDS]
    tried = [inputs for draw in [visible, *more] for inputs in draw]
    record = {
        "format": FORMAT,
        "id": exercise.id,
        "tolerances": [exercise.rtol, exercise.atol],
        "forbidden": list(map(_path_of, exercise.forbidden)),
        "remarks": list(exercise.mistakes),
        "visible": len(visible),
        "cases": [_case(exercise, inputs) for inputs in tried],
    }
    if len(text := _packed(record)) > LARGEST:
        raise Unrecordable(f"its values take over {LARGEST // 1000} kB; give it smaller sizes")
    fuller = _packed(record | {"pairs": _pairs(exercise, tried)})
    return fuller if len(fuller) <= LARGEST else text


def _packed(record: dict[str, Any]) -> str:
    return base64.b64encode(zlib.compress(json.dumps(record).encode(), 9)).decode()


def _pairs(exercise: Exercise, tried: list[Inputs]) -> list[Any]:
    """For two mistakes at once, both remarks and the result on each input. None if that is slow."""
    elapsed, pairs = stopwatch(), []
    for first, second, both in exercise.pairs():
        results = []
        with contextlib.suppress(Unrecordable):
            for inputs in tried:
                if elapsed() > SECONDS_FOR_PAIRS:
                    return []
                if (trial := attempt(both, inputs, seconds=SECONDS_FOR_PAIRS)).error:
                    break  # an error is no evidence of two mistakes
                results.append(_data(trial.result))
            else:
                pairs.append([first, second, results])
    return pairs


def _case(exercise: Exercise, inputs: Inputs) -> dict[str, Any]:
    functions: list[Any] = [
        exercise.reference,
        *map(exercise.imitation, exercise.mistakes.values()),
    ]
    trials = [attempt(function, inputs) for function in functions]
    if error := trials[0].error:
        raise Unrecordable(f"its model answer raises {error!r} on one of its inputs")
    steps = {}
    for words, history in steps_on(exercise, inputs).items():
        with contextlib.suppress(Unrecordable):  # the example can be followed without that step
            steps[words] = _data(history.values)
    return {
        "inputs": {name: _data(value) for name, value in inputs.items()},
        "steps": steps,
        "outcomes": [
            {"error": [type(t.error).__name__, str(t.error)]}
            if t.error
            else {"result": _data(t.result)}
            for t in trials
        ],
    }


def _exercise(record: dict[str, Any]) -> Exercise:
    if record["format"] > FORMAT:
        raise ValueError("This sheet was released by a newer coursekit. Install that version.")
    places = {json.dumps(list(c["inputs"].values())): k for k, c in enumerate(record["cases"])}
    inputs = [{k: _value(v) for k, v in case["inputs"].items()} for case in record["cases"]]
    more = inputs[record["visible"] :]

    def place_of(arguments: Any) -> int:
        return places[json.dumps(list(map(_data, arguments)))]

    def case_of(arguments: Any) -> dict[str, Any]:
        return record["cases"][place_of(arguments)]

    def listed(results: list[Any]) -> Callable[..., Any]:
        return lambda *arguments: _value(results[place_of(arguments)])

    def looked_up(k: int) -> Callable[..., Any]:
        def recorded(*arguments: Any) -> Any:
            outcome = case_of(arguments)["outcomes"][k]
            if "result" in outcome:
                return _value(outcome["result"])
            kind = getattr(builtins, outcome["error"][0], None)
            is_error = isinstance(kind, type) and issubclass(kind, Exception)
            raise (kind if is_error else RuntimeError)(outcome["error"][1])  # type: ignore[misc]

        return recorded

    def steps(inputs: Inputs) -> dict[str, History]:
        found = case_of(inputs.values())["steps"]
        return {words: History(_value(values)) for words, values in found.items()}

    reference: Any = looked_up(0)
    reference.recorded_steps = steps
    reference.recorded_pairs = [(a, b, listed(both)) for a, b, both in record.get("pairs", [])]
    return Exercise(
        record["id"],
        reference=reference,
        examples=inputs[: record["visible"]],
        generate=(lambda rng, size: more[rng.integers(len(more))]) if more else None,
        mistakes={remark: looked_up(k) for k, remark in enumerate(record["remarks"], start=1)},
        forbidden=list(map(pkgutil.resolve_name, record["forbidden"])),
        rtol=record["tolerances"][0],
        atol=record["tolerances"][1],
    )


def _path_of(thing: Any) -> str:
    """Where a student's Python finds a forbidden function, class or module."""
    module = getattr(thing, "__module__", None)
    path = (
        f"{module}:{getattr(thing, '__qualname__', thing.__name__)}" if module else thing.__name__
    )
    with contextlib.suppress(ImportError, AttributeError, ValueError):
        if module != "__main__" and pkgutil.resolve_name(path) is thing:
            return path
    raise Unrecordable(f"it forbids {thing.__name__}, which cannot be imported")


def _data(value: Any) -> Any:
    """The value as JSON can hold it, with the kind of each container."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or type(value) in (bool, int, float, str):
        return value
    if type(value) is np.ndarray and value.dtype.kind in "biufU":
        return {"array": [value.ravel().tolist(), value.dtype.str, value.shape]}
    if isinstance(value, dict):
        return {"dict": [[_data(key), _data(item)] for key, item in value.items()]}
    for name, kind in COLLECTIONS.items():
        if isinstance(value, kind):
            items = list(map(_data, value))
            return {name: sorted(items, key=json.dumps) if "set" in name else items}
    raise Unrecordable(
        f"it takes or returns a {type(value).__name__}, and only numbers, texts, arrays, lists, "
        "tuples, sets and dictionaries can be recorded"
    )


def _value(data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    ((kind, content),) = data.items()
    if kind == "array":
        return np.array(content[0], dtype=content[1]).reshape(content[2])
    if kind == "dict":
        return {_value(key): _value(item) for key, item in content}
    return COLLECTIONS[kind](map(_value, content))
