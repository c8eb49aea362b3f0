"""The pages of signatures and docstrings, and the links to them from docs/reference.md."""

import importlib
import inspect
import re

MODULE_HEADING = re.compile(r"^## `(coursekit(?:\.\w+)*)`$", flags=re.MULTILINE)


def module_page(name: str) -> str:
    """reStructuredText that documents each name in the module's ``__all__``."""
    module = importlib.import_module(name)
    title = f"Module {name}"
    blocks = [f"{title}\n{'=' * len(title)}", f".. automodule:: {name}"]
    for member in module.__all__:
        value = getattr(module, member)
        if inspect.isclass(value):
            options = ["members"]
            if not issubclass(value, Exception):
                options += ["inherited-members"]
            flags = "".join(f"\n   :{option}:" for option in options)
            shared = "\n   :exclude-members: get_params, set_params"  # under "Conventions"
            blocks.append(f".. autoclass:: {member}{flags}{shared}")
        elif callable(value):
            blocks.append(f".. autofunction:: {member}")
        else:
            blocks.append(f".. py:data:: {member}\n   :value: {value!r}")
    return "\n\n".join(blocks) + "\n"


def link_names(text: str) -> str:
    """Link the names in each table's first column to the module that its section is about."""
    lines, module = [], None
    for line in text.splitlines():
        if line.startswith("## "):
            heading = MODULE_HEADING.match(line)
            module = heading[1] if heading else None
        elif module and line.startswith("| `"):
            names, rest = line.split(" | ", 1)
            line = re.sub(r"`(\w+)`", rf"{{py:obj}}`~{module}.\1`", names) + " | " + rest
        lines.append(line)
    return "\n".join(lines) + "\n"
