"""``course.toml``: what a course is called, what of it is out, and how it is graded all term."""

import difflib
import posixpath
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from bs4 import UnicodeDammit

from coursekit.files.errors import UserError

SETTINGS = "course.toml"
TEMPLATE = Path(__file__).with_name(SETTINGS)
TIMEOUT, MEMORY = 30, 2048  # seconds for a cell, and MB for a sheet; at home and in grading
SHORTEST_TIMEOUT, LEAST_MEMORY = 0.1, 100

# Each key with its kind: a type, the least that a number may be, or the keys of a table.
GRADING = {
    "markers": list,
    "gradebook": str,
    "id_column": str,
    "comment_column": str,
    "scale": bool,
    "timeout": SHORTEST_TIMEOUT,
    "memory": LEAST_MEMORY,
    "jobs": 1,
    "sandbox": bool,
}
BOOK = {"front_page": str, "playground": bool, "pages": list, "pages_heading": str}
TABLES: dict[str, dict[str, Any]] = {"grading": GRADING, "book": BOOK}
KEYS = {"title": str, "out": list, "solutions": list, "full_solutions": list, **TABLES}
EXAMPLES = {str: "a text in quotes", bool: "true or false", list: 'a list such as ["a", "b"]'}


@dataclass(frozen=True)
class Settings:
    title: str = ""
    out: list[str] | None = None  # None: every notebook
    solutions: list[str] = field(default_factory=list)
    full_solutions: list[str] = field(default_factory=list)  # with hidden tests and mark schemes
    grading: dict[str, Any] = field(default_factory=dict)  # options of `coursekit grade`
    book: dict[str, Any] = field(default_factory=dict)

    @property
    def limits(self) -> dict[str, Any]:
        return {key: self.grading[key] for key in ("timeout", "memory") if key in self.grading}

    def are_out(self, notebooks: Collection[str]) -> set[str]:
        if self.out is None:
            return set(notebooks)
        return {name for entry in self.out for name in _named(entry, notebooks, "out")}

    def posted(self, sheets: Collection[str]) -> dict[str, bool]:
        """The sheets whose solutions are out, and whether in full."""
        found: dict[str, bool] = {}
        for key in ("solutions", "full_solutions"):
            for entry in getattr(self, key):
                names = sorted(_named(entry, sheets, key))
                if len(names) > 1 or {"*", "?"} & set(entry):  # next week it would mean more
                    raise UserError(
                        f"{SETTINGS}: '{key}' lists '{entry}', which may mean several sheets. "
                        f"Name each, as in '{names[0]}'."
                    )
                is_full = key == "full_solutions"
                if found.setdefault(names[0], is_full) != is_full:
                    raise UserError(
                        f"{SETTINGS}: '{entry}' is in both 'solutions' and '{key}'. Keep one."
                    )
        return found


def settings_of(course: Path) -> Settings:
    """The settings of a course's folder. It need have none."""
    refuse_misplaced([path.name for path in course.iterdir()])
    path = course / SETTINGS
    return parse_settings(path.read_bytes(), path) if path.is_file() else Settings()


def refuse_misplaced(names: Collection[str]) -> None:
    """If the file were overlooked, notebooks would go out before their time."""
    for name in names:
        is_like = name.rpartition("/")[2].lower().startswith(SETTINGS)
        if is_like and ("/" in name or SETTINGS not in names):
            raise UserError(f"{name} is not read. Name it {SETTINGS}, at the top of the course.")


def parse_settings(content: bytes, path: Path) -> Settings:
    text = UnicodeDammit(content or b"\n", user_encodings=["utf-8", "windows-1252"]).unicode_markup
    try:
        return Settings(**_checked(tomllib.loads(text or ""), KEYS))
    except tomllib.TOMLDecodeError as error:
        raise UserError(
            f"{path} cannot be read: {error}. Give each key once, and put names in straight "
            'quotes, as in out = ["week1", "week2"]. In a path, write / for a backslash.'
        ) from None
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def _checked(table: Mapping[str, Any], kinds: Mapping[str, Any], heading: str = "") -> Any:
    checked = {}
    for typed, value in table.items():
        key = typed.lower().replace("-", "_")
        if key not in kinds:
            raise UserError(_about_unknown(key, kinds, heading))
        if key in checked:
            raise UserError(f"'{key}' is given twice.")
        checked[key] = _value(key, value, kinds[key])
    return checked


def _value(key: str, value: Any, kind: Any) -> Any:
    if isinstance(kind, dict):
        if not isinstance(value, dict):
            raise UserError(f"'{key}' is a heading. Write [{key}] on a line of its own.")
        return _checked(value, kind, key)
    if kind is list:
        items = value if isinstance(value, list) else [value]
        if all(type(item) in (str, int) for item in items):
            return [str(item).strip() for item in items]
    elif kind in EXAMPLES:
        if type(value) is kind:
            return value
    elif type(value) in (int, type(kind)) and kind <= value < 10**9:
        return value
    number = f"a {'whole ' * (type(kind) is int)}number without quotes, at least {kind}"
    raise UserError(f"'{key}' must be {EXAMPLES.get(kind, number)}, but it is {value!r}.")


def _about_unknown(key: str, kinds: Mapping[str, Any], heading: str) -> str:
    homes = [f"below the line [{name}]" for name, keys in TABLES.items() if key in keys]
    homes += ["above the first line in square brackets"] * (key in KEYS)
    if homes:
        return f"'{key}' is in the wrong place. Move it {homes[0]}."
    near = "".join(f" Did you mean '{one}'?" for one in difflib.get_close_matches(key, kinds, 1))
    where = f" under [{heading}]" if heading else ""
    return f"there is no key '{key}'{where}.{near} The keys are: {', '.join(kinds)}."


def _named(entry: str, notebooks: Collection[str], key: str) -> list[str]:
    """The notebooks that an entry of a list means: by name, path, pattern, or lesson's number."""
    pattern = posixpath.normpath(entry.replace("\\", "/")).casefold().removesuffix(".ipynb")
    pattern = pattern.replace("[", "[[]")
    endings = [pattern, *([f"{int(entry):02}_*"] if entry.isdecimal() else [])]
    paths = {name: "/" + name.casefold().removesuffix(".ipynb") for name in notebooks}
    # A * stays within one name, or "ex*" would give out all of exercises/.
    found = [
        name
        for name, path in paths.items()
        if f"/{pattern}/" in path
        or (pattern != "." and any(map(PurePosixPath(path).match, endings)))
    ]
    if not found:
        near = difflib.get_close_matches(entry, {Path(name).stem for name in notebooks}, 1)
        what = "notebook" if key == "out" else "sheet"
        advice = f" Did you mean '{near[0]}'?" if near else ""
        raise UserError(
            f"{SETTINGS}: '{key}' lists '{entry}', but there is no such {what}.{advice}"
        )
    return found
