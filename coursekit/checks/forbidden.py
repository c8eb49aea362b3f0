"""What a check can forbid. Python's tracing hook sees only code that is written in Python."""

import inspect
from types import CodeType, ModuleType
from typing import Any


def codes_of(thing: Any) -> list[CodeType]:
    """The code of a function, or of a class's methods."""
    members = vars(thing).values() if inspect.isclass(thing) else [thing]
    return [one.__code__ for one in map(inspect.unwrap, members) if hasattr(one, "__code__")]


def refuse_if_unseen(thing: Any) -> None:
    """Raise a ValueError if an answer could use `thing` and not be noticed."""
    name = getattr(thing, "__name__", repr(thing))
    if inspect.ismodule(thing):
        if unseen := [key for key, function in _functions(thing).items() if not codes_of(function)]:
            raise ValueError(
                f"forbidden cannot hold the module {name}: its function {unseen[0]} is not written "
                "in Python, so a call would not be noticed. List the functions that you mean."
            )
    elif not callable(thing):
        raise ValueError(f"forbidden takes functions, classes and modules, but got {thing!r}.")
    elif not codes_of(thing):
        raise ValueError(
            f"forbidden cannot hold {name}: it has no Python code of its own, so a call would not "
            "be noticed. Take it out, and look for it when you read the answers."
        )


def _functions(module: ModuleType) -> dict[str, Any]:
    """Those that the module offers, without what it only imports for its own use."""
    own = [k for k, v in vars(module).items() if getattr(v, "__module__", "") == module.__name__]
    offered = {name: getattr(module, name, None) for name in getattr(module, "__all__", own)}
    return {
        name: value
        for name, value in offered.items()
        if callable(value) and not inspect.isclass(value) and not name.startswith("_")
    }
