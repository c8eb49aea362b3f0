"""Show in a lesson what would otherwise stay out of sight: an algorithm's source, or a warning."""

import inspect
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from IPython.display import display

WIDTH = 80  # what fits beside JupyterLab's file list on a small laptop


def show_source(*functions: Any) -> None:
    """Display the real source of each function or class, so that text and code cannot drift."""
    source = "\n\n".join(textwrap.dedent(inspect.getsource(function)) for function in functions)
    display({"text/markdown": f"```python\n{source}```"}, raw=True)


@contextmanager
def show_warnings() -> Iterator[None]:
    """Print each different warning from a ``with`` block, without the file that it came from.

    >>> import warnings
    >>> with show_warnings():
    ...     warnings.warn("mind the gap")
    ...     warnings.warn("a matter for programmers", DeprecationWarning)
    UserWarning: mind the gap
    """
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            yield
        finally:
            for text in worth_reading(caught):
                print(textwrap.fill(text, WIDTH))


def worth_reading(caught: list[warnings.WarningMessage]) -> list[str]:
    """Each different warning once, less the deprecations that libraries tell one another of."""
    kept = [w for w in caught if not issubclass(w.category, DeprecationWarning)]
    return list(dict.fromkeys(f"{w.category.__name__}: {w.message}" for w in kept))
