"""Put a finished site into its folder. Only files that an earlier book wrote there are replaced."""

import contextlib
import shutil
from pathlib import Path

from coursekit.files import storage
from coursekit.files.errors import UserError
from coursekit.workspace.places import BOOK_RECORD, PARTS

FORMAT = 1


def refuse_unfit(out: Path, course: Path) -> None:
    if any(out.resolve().is_relative_to(course.resolve() / part) for part in (*PARTS, "problems")):
        raise UserError(f"{out} would become part of the course. Name a folder outside it.")
    if out.is_file() or (_visible_files(out) and not _earlier_files(out)):
        raise UserError(f"{out} holds something other than a book. Name a new folder.")


def replace(out: Path, site: Path) -> None:
    """What somebody has added, such as .git or CNAME, stays."""
    old = _earlier_files(out)
    new = {path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file()}
    for name in sorted(new - old):
        if (out / name).exists() and (out / name).read_bytes() != (site / name).read_bytes():
            raise UserError(f"{out / name} is not the book's, and would be lost. Move it away.")
    # So that after an interruption the next build still knows every file.
    storage.write_record(out / BOOK_RECORD, FORMAT, {"files": sorted(old | new)})
    for name in old - new:
        (out / name).unlink()
        for folder in Path(name).parents[:-1]:
            with contextlib.suppress(OSError):  # unless it is empty
                (out / folder).rmdir()
    for name in new:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(site / name, out / name)
    storage.write_record(out / BOOK_RECORD, FORMAT, {"files": sorted(new)})


def _visible_files(out: Path) -> set[str]:
    return {path.relative_to(out).as_posix() for path in storage.files_below(out)}


def _earlier_files(out: Path) -> set[str]:
    present = {path.relative_to(out).as_posix() for path in out.rglob("*") if path.is_file()}
    record = storage.read_record(out / BOOK_RECORD, FORMAT) or {}
    return present.intersection(map(str, record.get("files", [])))
