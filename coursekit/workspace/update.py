"""``coursekit init``: making a copy of a course, or bringing one up to date.

Each file is dealt with in this order: the student's old file is kept, the new one takes its place,
the student is told, and the manifest records it. Doing any of that twice does no harm, so the same
command finishes an update that was interrupted.
"""

import contextlib
import io
import zipfile
from collections import Counter
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import coursekit
from coursekit.files import storage
from coursekit.files.errors import UserError
from coursekit.sheets.notebook import encoded, parse
from coursekit.workspace.course import Course, built_in_course, read_course
from coursekit.workspace.earlier_numbers import with_earlier_numbers
from coursekit.workspace.manifest import Manifest, first_release, is_packed
from coursekit.workspace.merge import (
    Edition,
    contents,
    edition_of,
    fingerprint,
    merge,
    stamped,
    stamps_in,
)
from coursekit.workspace.own_problems import add_example
from coursekit.workspace.places import MANIFEST, PARTS
from coursekit.workspace.settings import SETTINGS, TEMPLATE

BACKUPS, NEWS = "backups", "updates.txt"
KEPT = "kept with your changes"


def init(
    folder: Path,
    source: Path | None = None,
    *,
    solutions: bool = False,
    colab: str | None = None,
    force: bool = False,
    example: bool = False,
) -> Course:
    """Hand a course out into a folder or a zip. By default it is the course that is there.

    With ``example``, a new copy of the built-in course gets a problem for a lecturer to change.
    """
    is_zip = folder.suffix.lower() == ".zip" and not folder.is_dir()
    manifest = Manifest() if is_zip else Manifest.read(folder)
    if not source and manifest.source and not (source := Path(manifest.source)).exists():
        raise UserError(
            f"The course in {folder} came from {source}, which is not there now. "
            "Name its latest folder or zip with --from."
        )
    if source:
        _refuse_overlap(folder, source)
        course = read_course(source, solutions=solutions)
    else:
        had = [name for name in manifest.files if (folder / name).exists()]
        course = built_in_course(solutions=solutions, also=had)
    course.files = with_earlier_numbers(course.files, folder)
    if colab is not None:
        course.add_install_cells(colab)
    for note in course.notes:
        print(note)
    if is_zip:
        _write_zip(folder, course, folder.name if source else "")
    else:
        if source and not force:
            _refuse_older(course, manifest, source)
        manifest.source = str(source.resolve()) if source else ""
        manifest.made, manifest.limits = course.made, course.limits
        # A copy of the built-in course may become a lecturer's, whose solutions are not yet out.
        manifest.posted = list(course.posted) if source else []
        if not (source or (folder / SETTINGS).exists()):
            if example:
                add_example(folder)
            storage.write_bytes(folder / SETTINGS, TEMPLATE.read_bytes())
        Update(folder, manifest).run(course)
    return course


def _refuse_overlap(folder: Path, source: Path) -> None:
    place, course = folder.resolve(), source.resolve()
    parts = [(place, course / part) for part in PARTS] + [(course, place / part) for part in PARTS]
    if place == course or any(inner.is_relative_to(outer) for inner, outer in parts):
        raise UserError(f"{folder} and {source} overlap. Keep the copy apart from the original.")


def _refuse_older(course: Course, manifest: Manifest, source: Path) -> None:
    """A handout says when it was packed. Of any other zip, only its notebooks can tell."""
    if course.made:
        is_older = course.made < manifest.made
    else:
        editions = {name: _edition(name, content) for name, content in course.files.items()}
        is_older = source.is_file() and (
            bool(manifest.made and is_packed(source))
            or any(manifest.is_superseded(name, one) for name, one in editions.items() if one)
        )
    if is_older:
        raise UserError(
            f"{source} is older than the course that you have, and would undo corrections. Nothing "
            "was changed. Name the newest handout; or, to go back on purpose, add --force."
        )


def packed(course: Course, source: str) -> bytes:
    """A handout's zip. With a manifest in it, so that unpacked it is a copy that can be updated."""
    made = datetime.now(UTC).isoformat(timespec="microseconds")
    manifest = Manifest(coursekit.__version__, source, complete=True, made=made)
    manifest.posted, manifest.limits = list(course.posted), course.limits
    for name, content in course.files.items():
        manifest.remember(name, content, _edition(name, content))
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {**course.files, MANIFEST: manifest.encoded()}.items():
            archive.writestr(name, content)
        archive.comment = b"coursekit"
    return file.getvalue()


def _write_zip(path: Path, course: Course, source: str) -> None:
    if path.exists() and not is_packed(path):
        raise UserError(f"{path} is not a zip that coursekit wrote. Choose another name.")
    storage.write_bytes(path, packed(course, source))
    print(f"Wrote {path}, with {len(course.files)} files.")
    print("Give it to your students. They install it with this command, also after a correction:")
    print(f'  coursekit init course --from "{path.name}"')


def _edition(name: str, content: bytes) -> Edition | None:
    """None for anything but a sound notebook."""
    with contextlib.suppress(UserError):
        return edition_of(parse(content, name)) if name.lower().endswith(".ipynb") else None
    return None


class Update:
    """One run over a student's folder."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self.time = datetime.now()
        self.counts: Counter[str] = Counter()

    def run(self, course: Course) -> None:
        manifest = self.manifest
        manifest.write(self.folder)  # so that even half a copy knows its course
        for name in sorted(manifest.files.keys() - course.files.keys()):
            self._withdraw(name)
            manifest.forget(name)
            manifest.write(self.folder)
        for name, content in course.files.items():
            edition = _edition(name, content)
            if edition is not None:
                content = self._prepare(name, content, edition)
            self._bring(name, content, edition)
            is_news = manifest.files.get(name) != storage.digest(content)
            manifest.remember(name, content, edition)
            if is_news:
                manifest.write(self.folder)
        manifest.coursekit, manifest.complete = coursekit.__version__, True
        manifest.write(self.folder)
        done = [f"{what}: {count}" for what, count in sorted(self.counts.items())]
        news = f"Files {', '.join(done)}" if done else "It is up to date"
        print(f"The course is in {self.folder.resolve()}. {news}.")
        if self.counts["updated"]:
            print(
                "If an updated file is open in JupyterLab, choose File → Reload Notebook from Disk."
            )

    def _prepare(self, name: str, content: bytes, edition: Edition) -> bytes:
        """The notebook as it is written into this copy: stamped, if it is not the first edition."""
        manifest, stamp = self.manifest, fingerprint(edition)
        self._recall(name, content, edition)
        if manifest.is_superseded(name, edition):
            self._tell(name, ["The course has gone back to an earlier edition of it."])
        if {stamp} >= set(map(fingerprint, manifest.editions.get(name, []))):
            return content
        return encoded(stamped(parse(content, name), stamp))

    def _bring(self, name: str, content: bytes, edition: Edition | None) -> None:
        target = self.folder / name
        mine = target.read_bytes() if target.exists() else None
        given = self.manifest.files.get(name)
        if mine == content:
            return
        if mine is None or storage.digest(mine) == given:
            storage.write_bytes(target, content)
            self.counts["added" if mine is None else "updated"] += 1
            return
        is_news = given != storage.digest(content)
        own = _edition(name, mine)
        base = None if own is None else self.manifest.base(name, stamps_in(parse(mine, name)))
        if base is None or edition is None:
            self.counts[KEPT] += 1
            if is_news and not (own and edition and contents(own) == contents(edition)):
                why = "Yours differs from the course's, and the two cannot be merged; yours stays."
                self._tell(name, [why, self._offer(name, content)])
            return
        merged = merge(base, parse(mine, name), parse(content, name))
        is_behind = fingerprint(base) != fingerprint(edition)
        notes = [*merged.notes, *self._earlier_cells(name, parse(mine, name), base)]
        lines = [*notes, self._offer(name, content)] if notes and (is_news or is_behind) else []
        is_stamped = is_behind or fingerprint(edition) in stamps_in(parse(content, name))
        result = stamped(merged.notebook, fingerprint(edition)) if is_stamped else merged.notebook
        is_changed = merged.changes or is_behind or (is_news and result != parse(mine, name))
        if is_changed:
            backup = self._keep(name, mine)
            storage.write_bytes(target, encoded(result))
            lines.insert(0, f"Cells updated: {merged.changes}. Your file as it was: {backup}")
        self.counts["updated" if is_changed else KEPT] += 1
        self._tell(name, lines)

    def _withdraw(self, name: str) -> None:
        """Remove a file that has left the course, unless it holds work of the student's."""
        target = self.folder / name
        if not target.is_file():
            return
        mine = target.read_bytes()
        if storage.digest(mine) != self.manifest.files[name]:
            self._recall(name)
            own = _edition(name, mine)
            base = own and self.manifest.base(name, stamps_in(parse(mine, name)))
            if not (own and base and contents(own) == contents(base)):
                self.counts[KEPT] += 1
                self._tell(name, ["It has left the course. You had changed it, so yours stays."])
                return
            self._tell(name, [f"It has left the course. Your file is now {self._keep(name, mine)}"])
        else:
            self._tell(name, ["It has left the course."])
        target.unlink()
        self.counts["removed"] += 1

    def _recall(self, name: str, content: bytes = b"", edition: Edition | None = None) -> None:
        """Format 1 stored no cells: its notebooks are today's, or those of the first release."""
        manifest, target = self.manifest, self.folder / name
        own = _edition(name, target.read_bytes()) if target.is_file() else None
        if name in manifest.editions or own is None:
            return
        is_todays = edition and manifest.files.get(name) == storage.digest(content)
        for known in [edition] if edition and is_todays else first_release().get(name, []):
            if is_todays or 2 * len({*contents(known)} & {*contents(own)}) > len(known):
                manifest.editions[name], manifest.unstamped[name] = [known], fingerprint(known)

    def _earlier_cells(self, name: str, mine: dict[str, Any], base: Edition) -> list[str]:
        """Format 2 stamped nothing. An older text there may be an edit, or a lost correction."""
        editions = self.manifest.editions[name]
        earlier = {
            text for edition in editions[: editions.index(base)] for text in contents(edition)
        }
        if fingerprint(base) in stamps_in(mine):
            return []
        return [
            f"Cell {number} reads as in an earlier edition; yours stays."
            for number, text in enumerate(contents(edition_of(mine)), start=1)
            if text in earlier - set(contents(base))
        ]

    @cached_property
    def _backups(self) -> Path:
        """A folder of this run's own."""
        stamp = f"{self.time:%Y-%m-%d_%H%M%S}"
        earlier = len(list(self.folder.glob(f"{BACKUPS}/{stamp}*")))
        return Path(BACKUPS, f"{stamp}_{earlier + 1}" if earlier else stamp)

    def _keep(self, name: str, content: bytes) -> str:
        storage.write_bytes(self.folder / self._backups / name, content)
        return (self._backups / name).as_posix()

    def _offer(self, name: str, content: bytes) -> str:
        return f"The course's version, to compare: {self._keep(f'new/{name}', content)}"

    def _tell(self, name: str, lines: list[str]) -> None:
        """In a file too, since on a hub nobody sees what is printed."""
        if lines:
            text = "\n  ".join([name, *lines])
            print(text)
            news = self.folder / NEWS
            earlier = news.read_bytes() if news.exists() else b""
            entry = f"{self.time:%Y-%m-%d %H:%M}  {text}\n\n".encode(errors="replace")
            storage.write_bytes(news, entry + earlier)
