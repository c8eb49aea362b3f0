"""A student's code as syntax trees, from which edited copies are built and run."""

import ast
import builtins
import copy
import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from coursekit.checks.repair.meter import FILENAME, PLACE, Meter, metered
from coursekit.checks.repair.source import Definition, definitions
from coursekit.checks.repair.trees import size

Trees = list[Any]  # one for each definition, the answer first

WORK_TO_BUILD = 90  # and this much more for each expression that is compiled:
WORK_PER_EXPRESSION = 5
WORK_TO_DEFINE = 10_000  # for default arguments, decorators and the bodies of classes
SURE_DIGITS = 12  # of a float's sixteen, those that rounding errors leave alone


def snapped(value: Any) -> Any:
    """`value` without its rounding errors, if it is a float or an array of them.

    >>> snapped(0.1 + 0.2), snapped(0.1 + 0.2 - 0.3)
    (0.3, 0.0)
    """
    if isinstance(value, float):
        return type(value)(float(f"{value:.{SURE_DIGITS}g}") if abs(value) > 1e-13 else value * 0)
    if isinstance(value, np.ndarray) and value.dtype == float:
        return np.reshape([snapped(entry) for entry in value.flat], value.shape)
    return [snapped(entry) for entry in value] if isinstance(value, list) else value


class Watch:
    """Notes which expressions are reached, and the last value of each, by the id of its node."""

    def __init__(self) -> None:
        self.reached: set[int] = set()
        self.values: dict[int, Any] = {}

    def enter(self, key: int) -> int:
        self.reached.add(key)
        return key

    def leave(self, key: int, value: Any) -> Any:
        self.values[key] = value
        return value


class Program:
    """Builds functions from edits of `answer`. Raises `Unreadable` if it has no safe source."""

    def __init__(self, answer: Any, meter: Meter) -> None:
        self.bound = answer if isinstance(answer, functools.partial) else functools.partial(answer)
        self.definitions = definitions(self.bound.func)
        self.trees: Trees = [definition.tree for definition in self.definitions]
        self.meter = meter
        self._sizes = [size(tree) for tree in self.trees]
        self._metered: dict[int, Any] = {}
        self._compiled = [self._compile(k, tree) for k, tree in enumerate(self.trees)]
        silent = {"print": lambda *given, **options: None}
        ours = {"_m": meter, "_np": np, "_snap": snapped}
        self._builtins = vars(builtins) | silent | ours

    def function(
        self, trees: Trees, watch: Watch | None = None, light: bool = False
    ) -> Callable[..., Any]:
        """What `trees` define, among fresh copies of their data. Call it in `meter.run`."""
        spaces = [self._space(definition, watch) for definition in self.definitions]
        made: dict[int, Any] = {}
        for k in reversed(range(len(trees))):  # helpers first, since one may be a base class
            untouched = trees[k] is self.trees[k] and not (watch or light)
            code = (
                self._compiled[k] if untouched else self._compile(k, trees[k], bool(watch), light)
            )
            self.meter.run(functools.partial(exec, code, spaces[k]), WORK_TO_DEFINE)
            made[k] = spaces[k].pop(getattr(trees[k], "name", "_lambda"))
            for space, definition in zip(spaces, self.definitions, strict=True):
                space.update({name: made[k] for name, j in definition.helpers.items() if j == k})
        return functools.partial(made[0], *self.bound.args, **self.bound.keywords)

    def _space(self, definition: Definition, watch: Watch | None) -> dict[str, Any]:
        values = {
            name: value if callable(value) or isinstance(value, type(np)) else copy.deepcopy(value)
            for name, value in definition.values.items()
        }
        return values | {"__builtins__": self._builtins, "__name__": FILENAME, "_w": watch}

    def _compile(self, k: int, tree: Any, watch: bool = False, light: bool = False) -> Any:
        self.meter.work += (WORK_TO_BUILD + WORK_PER_EXPRESSION * self._sizes[k]) * (1 + 5 * watch)
        new = metered(tree, {} if watch or light else self._metered, watch, light)
        if isinstance(tree, ast.Lambda):
            new = ast.Assign([ast.Name("_lambda", ast.Store(), **PLACE)], new, **PLACE)
        return compile(ast.Module([new], []), FILENAME, "exec", dont_inherit=True)
