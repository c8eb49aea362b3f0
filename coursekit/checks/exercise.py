"""What it takes to check one exercise."""

import contextlib
import inspect
import itertools
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

from coursekit.checks.forbidden import refuse_if_unseen
from coursekit.checks.instead import Instead
from coursekit.checks.values import count
from coursekit.checks.variety import integer_arrays, varied

Inputs = dict[str, Any]  # a function's arguments by name, in the order that it takes them


@dataclass(frozen=True)
class Exercise:
    """A function or class to write, the inputs to try it on, and the mistakes to expect.

    ``id``
        The name in messages.
    ``reference``
        A right answer. A result counts if it is the same, up to rounding and its container.
    ``examples``
        Small inputs and edge cases, each a dictionary of the arguments in order.
    ``generate``
        ``generate(rng, size)`` makes one such dictionary from a NumPy generator. It is called
        once for each of ``sizes``.
    ``reals``, ``large``
        The arguments whose entries may be any real numbers: of a usual size, or of any size. They
        are also tried with fractions, with mixed signs and sizes, and as arrays of integers.
    ``steps``
        From a variable of the reference to the words for it. A student sees their values on the
        input that fails. By default every variable is a step, and ``{}`` withholds them.
    ``mistakes``
        From a tutor's remark to a function that makes that mistake, or to an `Instead`. A student
        whose function behaves like it on every input gets the remark.
    ``verify``
        For a task with several valid results, in place of the comparison with the reference:
        ``verify(result, **inputs)`` returns None, or what is wrong as a clause that follows
        "it returned …;", or a pair of that clause and a remark that names the mistake. With it,
        `reference` may be left out, so that students can read the exercise and learn no answer.
    ``credit``
        For ``check(..., points=6)``: ``credit(result, **inputs)`` is the share of the points, from
        0 to below 1, for a result that is not accepted. The lowest share on any input counts.
    ``use``
        For an answer that is not simply called on the inputs, such as a class:
        `use` gets the answer and then the inputs, and returns what `verify` is to judge. The
        clause of `verify` then follows "For X = … it". No line at fault is sought.
    ``forbidden``
        Functions, classes and modules that would do the work for the student. They must be
        written in Python: one in C, such as ``np.dot`` or ``sorted``, is a ValueError.
    ``rtol``, ``atol``
        A number may be off by ``atol + rtol * abs(expected)``.

    >>> from coursekit.checks import check
    >>> length = Exercise(
    ...     "length",
    ...     reference=lambda x: np.sqrt(x @ x),
    ...     examples=[{"x": np.array([3.0, 4.0])}],
    ...     generate=lambda rng, size: {"x": rng.normal(size=size + 1)},
    ...     mistakes={"That is the square of the length.": lambda x: x @ x},
    ... )
    >>> check(length, lambda x: sum(x**2))
    ✗ length: not yet
      For x = [3, 4] it returned 25; expected 5.
      That is the square of the length.
    """

    id: str
    _: KW_ONLY
    reference: Callable[..., Any] | None = None
    examples: Sequence[Inputs] = ()
    generate: Callable[[np.random.Generator, int], Inputs] | None = None
    sizes: Sequence[int] = (1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 8, 10, 12, 20)
    reals: Sequence[str] = ()
    large: Sequence[str] = ()
    steps: Mapping[str, str] | None = None
    mistakes: Mapping[str, Callable[..., Any] | Instead] = field(default_factory=dict)
    verify: Callable[..., str | tuple[str, str] | None] | None = None
    credit: Callable[..., float] | None = None
    use: Callable[..., Any] | None = None
    forbidden: Sequence[Any] = ()
    rtol: float = 1e-6
    atol: float = 1e-9

    def __post_init__(self) -> None:
        if not (self.examples or (self.generate and self.sizes)):
            raise ValueError(f"Exercise {self.id!r} has no inputs. Give it examples or generate.")
        if not (self.reference or self.verify):
            raise ValueError(f"Exercise {self.id!r} cannot judge. Give it reference or verify.")
        if self.use and (self.mistakes or not self.verify):
            raise ValueError(
                f"Exercise {self.id!r} has use, so it needs verify, which also names the mistakes."
            )
        for thing in self.forbidden:
            refuse_if_unseen(thing)
        code = self.reference and getattr(inspect.unwrap(self.reference), "__code__", None)
        variables = [*code.co_varnames, *code.co_cellvars] if code else []
        if unknown := [name for name in self.steps or () if name not in variables]:
            raise ValueError(f"The reference of {self.id!r} has no variable {unknown[0]!r}.")

    def imitation(self, mistake: Callable[..., Any] | Instead) -> Callable[..., Any]:
        """The function that makes this mistake."""
        return mistake.made_in(self.reference) if isinstance(mistake, Instead) else mistake  # type: ignore[arg-type]

    def pairs(self) -> Iterator[tuple[str, str, Callable[..., Any]]]:
        """The remarks of two mistakes that can be made at once, and the function with both."""
        yield from getattr(self.reference, "recorded_pairs", ())
        single = [(text, one) for text, one in self.mistakes.items() if isinstance(one, Instead)]
        for (first, one), (second, other) in itertools.combinations(single, 2):
            with contextlib.suppress(ValueError, SyntaxError):  # they change the same text
                yield first, second, self.imitation(one + other)


def inputs_for(exercise: Exercise, seed: int | None = None) -> list[Inputs]:
    """The examples, and generated inputs: the same for everyone, unless a seed is given."""
    own, generate = zlib.crc32(exercise.id.encode()), exercise.generate

    def drawn(key: list[int]) -> list[Inputs]:
        rng = np.random.default_rng(key)
        return [generate(rng, size) for size in exercise.sizes if generate]

    inputs = [*exercise.examples, *drawn([own] if seed is None else [own, 1, seed])]
    if (
        exercise.reals or exercise.large
    ):  # the same for every seed, so that the author has tried them
        inputs += varied(drawn([own]) or exercise.examples, exercise.reals, exercise.large, own)
    return inputs


def in_order(exercise: Exercise, seed: int | None = None) -> list[Inputs]:
    """The inputs, those first from which a student can learn most: the smallest.

    An empty one has nothing to work by hand, and integers look like any other numbers. So these
    come last, and are shown only if the answer fails on no other.
    """

    def place(inputs: Inputs) -> tuple[bool, bool, int]:
        whole = integer_arrays(inputs, [*exercise.reals, *exercise.large])
        return bool(whole), 0 in map(count, inputs.values()), count(inputs)

    return sorted(inputs_for(exercise, seed), key=place)


def floats(**inputs: Any) -> Inputs:
    """An example in which each list becomes an array of floats."""
    return {
        name: np.array(value, dtype=float) if isinstance(value, list) else value
        for name, value in inputs.items()
    }
