"""Data."""

import importlib
import pkgutil
from typing import Any


def __getattr__(name: str) -> Any:
    for module in pkgutil.iter_modules(__path__):
        path = f"{__path__[0]}/{module.name}.py"
        if not module.ispkg and not name.startswith("_"):
            with open(path, encoding="utf-8") as file:  # noqa: PTH123
                text = file.read()
            if f"\ndef {name}(" in text or f"\nclass {name}(" in text or f"\nclass {name}:" in text:
                return getattr(importlib.import_module(f"{__name__}.{module.name}"), name)
    raise AttributeError(name)
