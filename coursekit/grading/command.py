"""What ``coursekit grade`` is asked to do: by its arguments, a grading folder, or course.toml."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from coursekit.files import storage
from coursekit.files.errors import UserError
from coursekit.grading.marking.folder import FORMAT
from coursekit.workspace.beside import course_of
from coursekit.workspace.places import GRADING_RECORD
from coursekit.workspace.settings import MEMORY, TIMEOUT, settings_of

DEFAULT_FOLDER = "graded"
DEFAULTS = {"timeout": TIMEOUT, "memory": MEMORY, "sandbox": True, "scale": False}
PATHS = ("solution", "submissions", "gradebook", "files")
WHOLE = "coursekit grade SHEET SUBMISSIONS --out"


@dataclass(frozen=True)
class Command:
    """``given`` has the solution, the submissions and the options that somebody has typed."""

    out: Path
    given: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(
        cls, first: Path, submissions: Path | None, out: Path | None, options: Mapping[str, Any]
    ) -> Self:
        """``first`` is a solution, or a grading folder whose command is to be run again."""
        given = {"submissions": submissions, **options}
        given = {key: value for key, value in given.items() if value not in (None, [])}
        if first.is_dir():
            if out:
                raise UserError(f"{first} is a folder, and not a sheet. To rerun it, drop --out.")
            given = _remembered(first) | given
            if gone := [given[key] for key in PATHS[:2] if not given[key].exists()]:
                raise UserError(
                    f"{first} remembers {gone[0]}, which is not there. If something has moved, run "
                    f"the whole command, which keeps the marks: {WHOLE} {first}"
                )
            return cls(first, given)
        if not submissions:
            raise UserError(
                "Name a sheet and its submissions, or a grading folder to run again."
                + f" {first} does not exist." * (not first.exists())
            )
        if not out and Path(DEFAULT_FOLDER, GRADING_RECORD).exists():
            raise UserError(f"{DEFAULT_FOLDER} is the grading folder of one sheet. Give --out.")
        return cls(out or Path(DEFAULT_FOLDER, first.stem), {"solution": first, **given})

    def options(self) -> dict[str, Any]:
        """What was typed prevails over course.toml, which is read anew at each run."""
        course = course_of(self.given["solution"])
        of_term = dict(settings_of(course).grading) if course else {}
        if course and "gradebook" in of_term:
            of_term["gradebook"] = course / Path(of_term["gradebook"]).expanduser()
        if "gradebook" not in of_term | self.given:  # these wait for a run that has one
            for key in ("id_column", "comment_column", "scale"):
                of_term.pop(key, None)
        return DEFAULTS | of_term | self.given

    def record(self) -> dict[str, Any]:
        """With paths as seen from the grading folder, so that the term's folder can be moved."""

        def stored(path: Path) -> str:
            place, out = path.parent.resolve() / path.name, self.out.resolve()
            return Path(
                os.path.relpath(place, out) if place.drive == out.drive else place
            ).as_posix()

        return _with_paths(self.given, stored)


def _remembered(folder: Path) -> dict[str, Any]:
    state = storage.read_record(folder / GRADING_RECORD, FORMAT)
    if state is None:
        inside = sorted(str(path.parent) for path in folder.glob(f"*/{GRADING_RECORD}"))
        advice = f"Did you mean {' or '.join(inside)}?" if inside else "Name a sheet first."
        raise UserError(f"{folder} is not a grading folder. {advice}")
    if not isinstance(state.get("command"), dict):
        raise UserError(
            f"{folder} is from an earlier version, which did not remember its command. Run the "
            f"whole command once more: {WHOLE} {folder}"
        )

    def found(stored: str) -> Path:
        path = Path(os.path.normpath(folder.resolve() / stored))
        return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path

    return _with_paths(state["command"], found)


def _with_paths(command: Mapping[str, Any], convert: Any) -> dict[str, Any]:
    def converted(value: Any) -> Any:
        return list(map(convert, value)) if isinstance(value, list) else convert(value)

    return {key: converted(value) if key in PATHS else value for key, value in command.items()}
