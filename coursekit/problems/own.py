"""A course's own problems: finding the file in ``problems/`` that has a recipe, and loading it."""

import contextlib
import functools
import importlib.util
import re
import sys
import time
import traceback
import types
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coursekit.problems.recipe import Recipe

FOLDER = "problems"
NOTEBOOK_FOLDERS = ("notebooks", "exercises", "solutions")
DEFINITION = re.compile(r"^def +(\w+)", re.MULTILINE)  # which a syntax error elsewhere cannot hide
SECONDS_TO_LOAD = 30  # a file may import a large library

_chosen: Path | None = None


class RecipeError(ValueError):
    """A fault in a course's own problem. The message names the file, and the line."""


class TooLong(BaseException):
    """Not an Exception, so that no ``except`` in an endless loop catches it."""


@dataclass(frozen=True)
class Source:
    """A file of recipes. It imports no other file of the course, so it can travel alone."""

    file: str
    text: str

    @classmethod
    def decoded(cls, file: str, content: bytes) -> "Source":
        try:
            return cls(file, importlib.util.decode_source(content))
        except (SyntaxError, UnicodeError):  # only an error for whoever needs this file
            return cls(file, content.decode("utf-8", "surrogateescape").replace("\r\n", "\n"))

    @classmethod
    def unpacked(cls, packed: str) -> "Source":
        file, _, text = zlib.decompress(bytes.fromhex(packed)).decode().partition("\n")
        return cls(file, text)

    def packed(self) -> str:
        """As one word, which cannot be read at a glance."""
        return zlib.compress(f"{self.file}\n{self.text}".encode()).hex()

    @property
    def functions(self) -> list[str]:
        return DEFINITION.findall(self.text)

    def place(self, error: BaseException) -> str:
        """The file, and its last line that led to the error."""
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == self.file]
        if isinstance(error, SyntaxError) and error.filename == self.file:
            lines.append(error.lineno or 1)
        if not lines:
            return self.file
        code = "".join(self.text.split("\n")[lines[-1] - 1 : lines[-1]]).strip()
        return f"{self.file}, line {lines[-1]} ({code})"

    def place_of(self, name: str) -> str:
        """The file, and the line that defines a function."""
        starts = [found.start() for found in DEFINITION.finditer(self.text) if found[1] == name]
        line = self.text.count("\n", 0, starts[-1] if starts else 0) + 1
        return f"{self.file}, line {line}"

    @contextlib.contextmanager
    def watched(self, seconds: float) -> Iterator[None]:
        """Run this file's code for a limited time. Whatever goes wrong is a RecipeError."""
        end, before = time.monotonic() + seconds, sys.gettrace()

        def watch(frame: types.FrameType, event: str, argument: Any) -> Any:
            if frame.f_code.co_filename != self.file:
                return None
            frame.f_trace_opcodes = True  # "while True: pass" never begins a new line
            if time.monotonic() > end:
                raise TooLong
            return watch

        sys.settrace(watch)  # unlike a signal, it works in a thread, on Windows and in a browser
        try:
            yield
        except RecipeError:
            raise
        except TooLong as error:
            why = f"it was still running after {seconds:g} seconds. Does a loop never end?"
            raise RecipeError(f"{self.place(error)}: {why}") from None
        except (Exception, SystemExit) as error:
            why = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
            if isinstance(error, ImportError):
                why += ". A file of problems cannot import another file of the course"
            raise RecipeError(f"{self.place(error)}: {why}.") from None
        finally:
            sys.settrace(before)


def load(source: Source) -> dict[str, Recipe]:
    """Run the file afresh, and give its recipes by their ids."""
    if re.search("[\0\ud800-\udfff]", source.text):
        raise RecipeError(f"{source.file} is not in UTF-8. Save it with that encoding.")
    module = types.ModuleType(f"_problems_{zlib.crc32(source.text.encode())}")
    sys.modules[module.__name__] = module  # where a dataclass looks for it
    with source.watched(SECONDS_TO_LOAD):
        exec(compile(source.text, source.file, "exec"), vars(module))
    listed = getattr(module, "RECIPES", [])
    listed = listed if isinstance(listed, list | tuple | set) else [listed]
    for one in listed:
        if getattr(one, "__name__", None) not in source.functions:
            raise RecipeError(
                f"{source.file}: RECIPES lists {one!r}. List functions that this file defines "
                "with def, without quotes or brackets after them."
            )
        if not re.fullmatch(r"[a-z][a-z0-9_]*", name := one.__name__):
            raise RecipeError(
                f"{source.place_of(name)}: rename '{name}'. An id begins with a letter, and has "
                "only the small letters a to z, digits and _."
            )
        if source.functions.count(name) > 1:
            raise RecipeError(f"{source.place_of(name)}: '{name}' is defined twice. Rename one.")
    return {one.__name__: one for one in listed}


recipes_in = functools.lru_cache(maxsize=128)(load)  # by its text, so an edit is seen at once


def use_folder(path: str | Path | None) -> None:
    """Take the course's own problems from this folder, such as ``"course/problems"``.

    A notebook inside a course does not need this. With None, the folder is found by itself again.
    """
    global _chosen
    if path is not None and not Path(path).is_dir():
        raise ValueError(f"{path} is not a folder. Name the course's folder {FOLDER}/.")
    _chosen = None if path is None else Path(path).resolve()
    if _chosen and (_chosen / FOLDER).is_dir():
        _chosen /= FOLDER


def folder_near(place: Path) -> Path:
    """Where the problems are for a notebook in this folder: in its course, or else beside it."""
    place = place.resolve()
    tops = [part.parent for part in (place, *place.parents) if part.name in NOTEBOOK_FOLDERS]
    return next((top / FOLDER for top in tops if (top / FOLDER).is_dir()), place / FOLDER)


def sources(folder: Path | None = None) -> list[Source]:
    """The files in the folder as they are now. By default it is the folder that is in use."""
    folder = folder or _chosen or folder_near(Path())
    if folder == Path(__file__).resolve().parent:
        return []
    paths = [p for p in sorted(folder.glob("*.py")) if p.is_file() and p.name[0] not in ".~"]
    return [Source.decoded(f"{FOLDER}/{path.name}", path.read_bytes()) for path in paths]


def find(name: str, folder: Path | None, *, is_built_in: bool) -> Source | None:
    """The file that has this problem. No other is run, so a fault in another does no harm."""
    defining = [one for one in sources(folder) if name.lower() in map(str.lower, one.functions)]
    found = [one for one in defining if name in recipes_in(one)]
    places = " and ".join(one.place_of(name) for one in found)
    if found and is_built_in:
        raise RecipeError(f"{places}: '{name}' is the id of a built-in problem. Rename yours.")
    if len(found) > 1:
        raise RecipeError(f"{places} both have a problem '{name}'. Rename one.")
    if not (found or is_built_in) and (unlisted := [s for s in defining if name in s.functions]):
        raise RecipeError(
            f"{unlisted[0].place_of(name)}: '{name}' is not listed as a problem. "
            f"List it at the end of the file, as in RECIPES = [{name}]."
        )
    return found[0] if found else None
