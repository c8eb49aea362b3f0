"""The exercises of the course. Each file here belongs to one sheet, and lists its EXERCISES.

These files hold the answers. Looking costs you the exercise's one benefit.
"""

import importlib
import pkgutil
from collections.abc import Iterator

from coursekit.checks.exercise import Exercise


def exercises() -> Iterator[Exercise]:
    """Every built-in exercise."""
    for module in pkgutil.iter_modules(__path__):
        yield from importlib.import_module(f"{__name__}.{module.name}").EXERCISES
