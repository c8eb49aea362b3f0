"""A mistake as one step of the reference, done differently. Two of them can be made at once."""

import functools
import inspect
import re
import textwrap
from collections.abc import Callable
from typing import Any


class Instead:
    """In the reference's source, the text `wrong` in place of the text `right`.

    `right` must stand there exactly once. More such pairs may follow.

    >>> Instead("x @ x", "x.sum()") + Instead("np.sqrt", "abs")
    Instead('x @ x', 'x.sum()', 'np.sqrt', 'abs')
    """

    def __init__(self, right: str, wrong: str, *more: str) -> None:
        self.texts = (right, wrong, *more)
        self.pairs = tuple(zip(self.texts[::2], self.texts[1::2], strict=True))

    def __add__(self, other: "Instead") -> "Instead":
        return Instead(*self.texts, *other.texts)

    def __repr__(self) -> str:
        return f"Instead{self.texts!r}"

    def made_in(self, reference: Callable[..., Any]) -> Callable[..., Any]:
        """The reference with this mistake. It is a ValueError if that cannot be made."""
        return _changed(reference, self.pairs)


@functools.cache
def _changed(reference: Any, pairs: tuple[tuple[str, str], ...]) -> Callable[..., Any]:
    source = _source(reference)
    for right, wrong in pairs:
        if (found := source.count(right)) != 1:
            raise ValueError(
                f"{right!r} must stand once in {reference.__name__}, not {found} times."
            )
        source = source.replace(right, wrong)
    names: dict[str, Any] = {}
    exec(compile(source, "<mistake>", "exec"), inspect.unwrap(reference).__globals__, names)
    return names[reference.__name__]


@functools.cache
def _source(reference: Any) -> str:
    if written := getattr(reference, "written_source", ""):  # a model answer under a grader
        return written
    try:
        source = textwrap.dedent(inspect.getsource(reference))
    except (OSError, TypeError):
        source = ""
    if not re.match(r"def \w", source) or reference.__closure__:
        raise ValueError(
            "Instead needs a reference that is an ordinary function with its source at hand. "
            "Write the mistake as a function of its own."
        )
    return source
