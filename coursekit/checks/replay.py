"""Working out a model answer in the kernel that also holds a student's work.

The statements of the solution run again, in a namespace of their own, so nothing that the student
has done to the data reaches them. Given code may be slow or random, though. So the grader notes
what each of its statements took and made, and one that would take the same again is not run: what
it made is copied. One that is run again gets the random numbers that it had the first time.
"""

import contextlib
import copy
import hashlib
import json
import pickle
import random
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, wraps
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

Namespace = dict[str, Any]

STUDENT_ID = "student_id"  # the one variable that the model answer takes from the student
ANY_NAME = "*"  # what "from x import *" or "%run" may set
NOTES = "_model_notes_"  # the variable that holds them
GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)


@dataclass(frozen=True)
class Statement:
    role: str  # "given", "answer" or "test"
    source: str
    key: str
    reads: list[str]
    sets: list[str]
    written: str = ""  # an answer's function in its author's own spelling, which `Instead` quotes


@dataclass
class Note:
    """What a statement took and made when it ran among the student's cells."""

    took: dict[str, object]  # a fingerprint of each variable that it reads
    generators: Namespace  # as they were before it
    states: Any  # of the global generators
    values: Namespace  # every variable, to tell which it sets
    made: Namespace | None = None  # None if it failed
    states_after: Any = None


def before(theirs: Namespace, key: str, reads: list[str]) -> None:
    notes = theirs.setdefault(NOTES, {})
    generators = {n: _copy(theirs[n]) for n in reads if isinstance(theirs.get(n), GENERATORS)}
    notes[key] = Note(_fingerprints(theirs, reads), generators, _states(), dict(theirs))


def after(theirs: Namespace, key: str, reads: list[str], sets: list[str]) -> None:
    note, now = theirs[NOTES][key], _fingerprints(theirs, reads)
    names = {name for name, value in theirs.items() if value is not note.values.get(name, note)}
    names |= {name for name in now if now[name] != note.took.get(name)} | set(note.generators)
    note.made = {name: _copy(theirs[name]) for name in names | set(sets) if name in theirs}
    note.values, note.states_after = {}, _states()


class Replay:
    """Called, it gives the model answer. ``theirs`` is the namespace that the test runs in."""

    def __init__(self, theirs: Namespace, program: str) -> None:
        self.theirs = theirs
        self.name, self.inputs, later, statements = json.loads(bytes.fromhex(program))
        self.later = {name: theirs.get(name) for name in later if name not in self.inputs}
        self.statements = [Statement(**statement) for statement in statements]

    def __call__(self) -> Any:
        self._take_inputs()
        answer = self.ours[self.name]
        if not (self.later and isinstance(answer, FunctionType)):
            return answer

        @wraps(answer)
        def with_inputs(*arguments: Any, **options: Any) -> Any:
            self._take_inputs()
            return answer(*arguments, **options)

        return with_inputs

    def for_model(self) -> Any:
        """Given data as an argument: a copy of them as the given code made them."""
        return _copy(self.ours.get(self.name, self.theirs.get(self.name)))

    def for_student(self) -> Any:
        """The same; but their own object while it is unspoilt, so a test can see it changed."""
        theirs, ours = self.theirs.get(self.name), self.for_model()
        return theirs if _fingerprint(theirs) == _fingerprint(ours) else ours

    def _take_inputs(self) -> None:
        """Those that the test had set up by this statement, and any that it has set since."""
        self.inputs += [n for n, value in self.later.items() if self.theirs.get(n) is not value]
        self.later = {n: value for n, value in self.later.items() if n not in self.inputs}
        self.ours.update({name: self.theirs[name] for name in self.inputs if name in self.theirs})

    @cached_property
    def ours(self) -> Namespace:
        ours = {n: self.theirs[n] for n in ("__name__", STUDENT_ID) if n in self.theirs}
        ours["get_ipython"] = lambda: None  # stands for a line such as %matplotlib
        states = _states()
        try:
            for statement in self.statements:
                self._run(statement, ours)
        finally:
            _restore(states)
        return ours

    def _run(self, statement: Statement, ours: Namespace) -> None:
        note = self.theirs.get(NOTES, {}).get(statement.key)
        if note and note.made is not None and self._repeats(statement, note, ours):
            for name, value in note.made.items():
                # A test may also have let the student's code change the data.
                if statement.role != "test" or name in {*statement.sets, *note.generators}:
                    ours[name] = self._own(value, ours)
            _restore(note.states_after)
        elif statement.role == "answer":
            exec(statement.source, ours)
            if statement.written:
                ours[statement.sets[0]].written_source = statement.written
        elif statement.role == "given" or (
            statement.sets and NOTES not in self.theirs
        ):  # as in nbgrader
            if note:
                ours.update({name: _copy(value) for name, value in note.generators.items()})
                _restore(note.states)
            with contextlib.suppress(Exception):  # as Run All goes on past an error
                exec(statement.source, ours)
            self._share_classes(statement, note, ours)

    def _repeats(self, statement: Statement, note: Note, ours: Namespace) -> bool:
        """Whether running the statement here would make what it made there."""
        if statement.role == "test" or ANY_NAME in statement.sets:
            return True
        is_class = any(isinstance((note.made or {}).get(name), type) for name in statement.sets)
        return not is_class and _fingerprints(ours, statement.reads) == note.took

    def _share_classes(self, statement: Statement, note: Note | None, ours: Namespace) -> None:
        """Only objects of one class are equal. But its methods see the student's variables."""
        reads = set(statement.reads) - set(statement.sets)
        for name in statement.sets:
            same = (note.made or {} if note else self.theirs).get(name)
            if isinstance(same, type) and isinstance(ours.get(name), type):
                is_alike = _fingerprints(ours, reads) == _fingerprints(self.theirs, reads)
                ours[name] = same if is_alike else ours[name]

    def _own(self, value: Any, ours: Namespace) -> Any:
        """A copy of a value. That of a given function looks its variables up on our side."""
        if isinstance(value, FunctionType) and value.__globals__ is self.theirs:
            return twin(value, ours)
        return _copy(value)


def twin(function: FunctionType, namespace: Namespace) -> FunctionType:
    """The function with code of its own, or `check` would say that an answer calls it."""
    code, defaults = function.__code__.replace(), function.__defaults__
    made = FunctionType(code, namespace, None, defaults, function.__closure__)
    made.__kwdefaults__ = function.__kwdefaults__
    return made


def _fingerprints(namespace: Namespace, names: Iterable[str]) -> dict[str, object]:
    values = {name: namespace[name] for name in names if name in namespace}
    return {n: _fingerprint(v) for n, v in values.items() if not isinstance(v, GENERATORS)}


def _fingerprint(value: Any) -> object:
    if isinstance(value, FunctionType):
        return value.__code__.co_filename, value.__code__
    if not isinstance(value, type | ModuleType):
        with contextlib.suppress(Exception):  # a copy, since sharing of parts shows in a pickle
            return hashlib.sha256(pickle.dumps(pickle.loads(pickle.dumps(value)))).digest()
    return id(value)


def _copy(value: Any) -> Any:
    try:
        return copy.deepcopy(value)
    except Exception:  # a module or an open file, say
        return value


def _states() -> tuple[Any, Any]:
    return np.random.get_state(), random.getstate()  # noqa: NPY002


def _restore(states: tuple[Any, Any]) -> None:
    np.random.set_state(states[0])  # noqa: NPY002
    random.setstate(states[1])
