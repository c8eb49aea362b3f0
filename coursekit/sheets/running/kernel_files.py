"""Inside a kernel: find a file that was handed in, whatever folder the notebook seeks it in.

Only a file that is to be read and does not exist is sought, and only by its name. The kernel
runs this file by its path, before NumPy is imported: `loadtxt` keeps the `open` that it first saw.
"""

import builtins
import io
import os
import re
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

# What Canvas adds to a name that it has seen before, and what a browser does.
REPEATED = re.compile(r"(?:-\d+|[ +_]?\(\d+\))+(?=\.\w+$)")


def name_of(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]


def meant(path: str, files: Sequence[str]) -> str | None:
    """The one file with the path's name, or else with what an upload makes of that name."""

    def plain(name: str) -> str:
        return re.sub(r"[\s+_]|%20", "", unicodedata.normalize("NFC", name)).casefold()

    wanted = name_of(path)
    for same in (
        [file for file in files if name_of(file) == wanted],
        [file for file in files if plain(name_of(file)) == plain(wanted)],
        [file for file in files if plain(REPEATED.sub("", name_of(file))) == plain(wanted)],
    ):
        if same:
            return same[0] if len(same) == 1 else None
    return None


def redirect(shell: Any, handed_in: list[str]) -> None:
    """From now on, each reply lists under ``found`` the files that its cell found in this way."""
    files = [str(Path(name).absolute()) for name in handed_in if "." in name_of(name)]
    real_stat = os.stat

    def stand_in(path: Any) -> str | None:
        name = os.fspath(path) if isinstance(path, str | os.PathLike) else None
        if not isinstance(name, str) or name.endswith(".py") or os.access(name, os.F_OK):
            return None
        return meant(name, files)

    def opening(original: Callable[..., Any]) -> Callable[..., Any]:
        def opened(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
            if "r" in mode and (other := stand_in(file)):
                found = shell.report.setdefault("found", [])
                if (name := name_of(os.fspath(file))) not in found:
                    found.append(name)
                file = other
            return original(file, mode, *args, **options)

        return opened

    def stat(path: Any, *args: Any, **options: Any) -> Any:
        return real_stat(stand_in(path) or path, *args, **options)

    builtins.open = io.open = opening(io.open)
    shell.user_ns["open"] = opening(shell.user_ns.get("open", io.open))  # IPython has its own
    os.stat = stat
