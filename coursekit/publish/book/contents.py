"""What a book holds: the course as students get it, and the pages that course.toml names."""

import posixpath
import re
from dataclasses import dataclass, field
from pathlib import Path

from bs4 import UnicodeDammit

from coursekit.files.errors import UserError
from coursekit.files.storage import is_litter
from coursekit.sheets.leaks import refuse_leaks
from coursekit.workspace.course import Course, read_course
from coursekit.workspace.places import PARTS, is_notebook
from coursekit.workspace.settings import SETTINGS

FRONT, REVIEW = "index", "review"
FILES = "files"  # the site's folder for data, helpers and pictures
# The notebooks' folders in the order of the sidebar, with a heading and a word for one of them.
SECTIONS = {
    "notebooks": ("Lessons", "Lesson"),
    "notebooks/reference": ("To revise", "To revise"),
    "exercises": ("Sheets", "Sheet"),
    "solutions": ("Solutions", "Solution"),
    "data": ("Data", "Data"),
}
RESERVED = {FRONT, REVIEW, "search", "genindex", "py-modindex"}
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")


@dataclass
class Book:
    """A *name* is a path in the course, and an *address* is that of a page, without ``.html``."""

    root: Path
    course: Course
    front: str = ""  # the name of the front page, if it has one
    texts: dict[str, str] = field(default_factory=dict)  # of the Markdown pages, in order
    addresses: dict[str, str] = field(default_factory=dict)  # of every page
    files: dict[str, bytes] = field(default_factory=dict)  # what goes into FILES
    warnings: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        return " ".join(self.course.settings.title.split()) or self.root.resolve().name

    @property
    def notebooks(self) -> list[str]:
        return sorted(filter(is_notebook, self.course.files), key=_in_counting_order)

    @property
    def pages(self) -> list[str]:
        return [name for name in self.texts if name != self.front]

    @property
    def pages_heading(self) -> str:
        return " ".join(self.course.settings.book.get("pages_heading", "").split()) or "More"

    def section(self, folder: str) -> list[str]:
        return [name for name in self.notebooks if section_of(name) == folder]

    def to_top(self, name: str) -> str:
        """The way from this page to the top of the site."""
        return "../" * self.addresses[name].count("/")

    def warn(self, name: str, text: str) -> None:
        self.warnings.append(f"Warning, {name}: {text}")

    def add_picture(self, name: str) -> None:
        """A Markdown page may show a picture from outside the folders that are handed out."""
        path, top = self.root / name, name.partition("/")[0]
        if name.lower().endswith(PICTURES) and top not in PARTS and _is_within(path, self.root):
            self.files[name] = path.read_bytes()


def read_book(root: Path) -> Book:
    if not root.is_dir():
        raise UserError(f"{root} is not a folder. Name the folder of a course.")
    course = read_course(root, solutions=False)
    book = Book(root, course, files={n: c for n, c in course.files.items() if not is_notebook(n)})
    if entry := course.settings.book.get("front_page"):
        book.front, *others = _named(book, entry, "front_page")
        if others:
            raise UserError(
                f"{SETTINGS}: 'front_page' must name one file, but '{entry}' fits more."
            )
        book.texts[book.front] = _text(root / book.front)
    rows = re.findall(r"(?m)^\| \[[^\]]*\]\(([^)]+)\)", book.texts.get(book.front, ""))
    for entry in course.settings.book.get("pages", []):
        names = _named(book, entry, "pages")
        for name in [*(row for row in rows if row in names), *names]:
            book.texts.setdefault(name, _text(root / name))
    shown = {name: course.files[name] for name in [*course.lessons, *course.posted]}
    pages = {name: text.encode() for name, text in book.texts.items()}
    refuse_leaks(course.sheets, pages | shown, list(shown))

    taken = set(RESERVED)
    for name in [*book.notebooks, *book.pages]:
        address = re.sub(r"[^\w/-]+", "-", posixpath.splitext(name)[0])
        while address.casefold() in taken:
            address += "-"
        taken.add(address.casefold())
        book.addresses[name] = address
    book.addresses[book.front] = FRONT
    return book


def section_of(name: str) -> str:
    return max((folder for folder in SECTIONS if name.startswith(f"{folder}/")), key=len)


def _named(book: Book, entry: str, key: str) -> list[str]:
    """The Markdown files that a path or a pattern means."""
    pattern = posixpath.normpath(entry.replace("\\", "/"))
    if Path(pattern).anchor or pattern.partition("/")[0] in (".", ".."):
        raise UserError(f"{SETTINGS}: '{key}' has '{entry}'. Name a file inside the course.")
    pattern += "/*.md" * (book.root / pattern).is_dir()
    paths = [path for path in book.root.glob(pattern) if _is_within(path, book.root)]
    names = [p.relative_to(book.root).as_posix() for p in paths if p.suffix.lower() == ".md"]
    names = [name for name in names if not any(map(is_litter, name.split("/")))]
    if not names:
        raise UserError(f"{SETTINGS}: '{key}' has '{entry}', but there is no such .md file.")
    for name in names:
        if name.partition("/")[0] in PARTS and name not in book.course.files:
            raise UserError(f"{SETTINGS}: '{key}' has {name}, which students do not get.")
    return sorted(names, key=_in_counting_order)


def _is_within(path: Path, root: Path) -> bool:
    return path.is_file() and path.resolve().is_relative_to(root.resolve())


def _text(path: Path) -> str:
    read = UnicodeDammit(path.read_bytes() or b"\n", user_encodings=["utf-8", "windows-1252"])
    return (read.unicode_markup or "").replace("\r\n", "\n")


def _in_counting_order(name: str) -> list[str]:
    """So that week2 comes before week10."""
    return [
        part.zfill(12) if part.isdecimal() else part for part in re.split(r"(\d+)", name.lower())
    ]
