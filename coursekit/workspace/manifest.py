"""What a copy of the course has been given, by which a student's edits are told from ours."""

import contextlib
import functools
import json
import zipfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from coursekit.files import storage
from coursekit.files.errors import UserError
from coursekit.sheets.notebook import mapping
from coursekit.workspace.merge import CellRecord, Edition, fingerprint
from coursekit.workspace.places import MANIFEST

FORMAT = 3
# Format 1 knew files but not cells, so the cells of the release that wrote it come with us.
FIRST_RELEASE = Path(__file__).with_name("first_release.json")


@dataclass
class Manifest:
    coursekit: str = ""
    source: str = ""  # the folder or zip that the course came from; "" for the built-in one
    complete: bool = False  # whether the first copying came to its end
    files: dict[str, str] = field(default_factory=dict)  # the fingerprint of each, as last given
    editions: dict[str, list[Edition]] = field(default_factory=dict)  # of each notebook, in order
    made: str = ""  # when the handout that it came from was packed, in UTC
    # The edition of each notebook whose cells carry no stamp: the one that was given first.
    unstamped: dict[str, str] = field(default_factory=dict)
    posted: list[str] = field(default_factory=list)  # the solutions that were given on purpose
    limits: dict[str, Any] = field(default_factory=dict)  # of grading, where the course sets them

    @classmethod
    def read(cls, folder: Path) -> Self:
        if folder.is_file():
            raise UserError(f"{folder} is a file. Name a folder for the course.")
        return cls._of(storage.read_record(folder / MANIFEST, FORMAT) or {})

    @classmethod
    def of_course(cls, source: Path) -> Self:
        """That of a folder or a zip to be handed out. It is empty if there is none."""
        if not zipfile.is_zipfile(source):
            return cls.read(source)
        with zipfile.ZipFile(source) as archive:
            found = [name for name in archive.namelist() if Path(name).name == MANIFEST]
            path = zipfile.Path(archive, min(found, key=len, default=MANIFEST))
            return cls._of((found and storage.read_record(path, FORMAT)) or {})

    @classmethod
    def _of(cls, record: dict[str, Any]) -> Self:
        """What is damaged counts as not known, and then nothing of the student's is replaced."""
        files, editions = mapping(record.get("files")), _editions(record.get("editions"))
        latest = {name: fingerprint(known[-1]) for name, known in editions.items() if known}
        return cls(
            str(record.get("coursekit", "")),
            str(record.get("source", "")),
            bool(record.get("complete", record)),
            {name: files[name] for name in files if _is_within(name)},
            editions,
            str(record.get("made", "")),
            latest | mapping(record.get("unstamped")),  # format 2 stamped nothing
            [name for name in files if name in (record.get("posted") or [])],
            {k: v for k, v in mapping(record.get("limits")).items() if type(v) in (int, float)},
        )

    def base(self, name: str, stamps: set[str]) -> Edition | None:
        """The edition that a student's notebook was made from, by the stamps on its cells."""
        known = {fingerprint(edition): edition for edition in self.editions.get(name, [])}
        named = [edition for stamp, edition in known.items() if stamp in stamps]
        return named[-1] if named else known.get(self.unstamped.get(name, ""))

    def is_superseded(self, name: str, edition: Edition) -> bool:
        stamps = [fingerprint(known) for known in self.editions.get(name, [])]
        return fingerprint(edition) in stamps[:-1] and fingerprint(edition) != stamps[-1]

    def remember(self, name: str, content: bytes, edition: Edition | None) -> None:
        self.files[name] = storage.digest(content)
        if edition is not None:
            stamp = fingerprint(edition)
            earlier = [
                other for other in self.editions.get(name, []) if fingerprint(other) != stamp
            ]
            self.editions[name] = [*earlier, edition]
            self.unstamped.setdefault(name, stamp)

    def forget(self, name: str) -> None:
        del self.files[name]  # its editions stay, in case it comes back to a student who kept it

    def encoded(self) -> bytes:
        return json.dumps({"format": FORMAT, **asdict(self)}).encode() + b"\n"

    def write(self, folder: Path) -> None:
        storage.write_bytes(folder / MANIFEST, self.encoded())


def is_packed(path: Path) -> bool:
    """Whether it is a zip that `init` wrote."""
    with contextlib.suppress(zipfile.BadZipFile, OSError), zipfile.ZipFile(path) as archive:
        return archive.comment == b"coursekit"
    return False


@functools.cache
def first_release() -> dict[str, list[Edition]]:
    return _editions(json.loads(FIRST_RELEASE.read_bytes()))


def _editions(stored: Any) -> dict[str, list[Edition]]:
    try:
        return {
            name: [[CellRecord(*cell) for cell in edition] for edition in editions]
            for name, editions in mapping(stored).items()
        }
    except TypeError:
        return {}


def _is_within(name: str) -> bool:
    return not Path(name).anchor and ".." not in Path(name).parts
