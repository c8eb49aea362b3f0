"""What is made of a lesson besides its page: its explorers' frames, and its deck."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from joblib import cpu_count

from coursekit.files.errors import UserError
from coursekit.publish.book.contents import Book
from coursekit.publish.book.playground import playground_markup
from coursekit.publish.frames import Frames
from coursekit.publish.notebook import NotebookFailed, explorer_frames, is_explorer_output
from coursekit.publish.slides.deck import Deck, write_shared
from coursekit.sheets.notebook import cells_of, parse
from coursekit.workspace.places import FIRST_LESSON

Explorers = dict[str, dict[int, list[Frames]]]  # by the lesson's name, and the cell's index


def draw_explorers(book: Book, copy: Path, cache: Path) -> Explorers:
    """Run the lessons that show an explorer, in a student's `copy`. Each core runs one."""

    def draw(name: str) -> dict[int, list[Frames]]:
        shelf = cache / Path(name).parent.relative_to("notebooks")
        try:
            found = explorer_frames(copy / name, shelf)
        except NotebookFailed as error:
            why = str(error).replace(f" of {copy / name}", "")
            book.warn(name, f"its explorers are still pictures. {why}")
            return {}
        count = sum(len(frames.pictures) for each in found.values() for frames in each)
        print(f"{name}: {count} frames", flush=True)
        return found

    lessons = [name for name in book.course.lessons if _shows_explorer(book, name)]
    if lessons:
        print("Drawing the explorers. The first time, this can take some minutes.", flush=True)
    with ThreadPoolExecutor(cpu_count()) as pool:
        return dict(zip(lessons, pool.map(draw, lessons), strict=True))


def write_decks(book: Book, copy: Path, site: Path, explorers: Explorers) -> dict[str, str]:
    """Give the address of each lesson's slides. They play the same frames as its page."""
    addresses = {}
    for name in book.section("notebooks"):
        if name == FIRST_LESSON or name not in book.course.lessons:  # nothing to lecture on
            continue
        try:
            deck = Deck(copy / name)
        except UserError as error:
            book.warn(name, f"it has no slides. {str(error).removeprefix(f'{copy / name}: ')}")
            continue
        for warning in deck.warnings:
            book.warn(name, warning)
        if deck.slides:
            stem = book.addresses[name].removeprefix("notebooks/").replace("/", ".")
            deck.path = Path(f"{stem}.ipynb")  # which names its page
            frames = explorers.get(name, {})
            page = deck.write(site / "slides", frames, site / "figures", playground_markup)
            addresses[name] = page.relative_to(site).as_posix()
    if addresses:
        write_shared(site / "slides")
    return addresses


def _shows_explorer(book: Book, name: str) -> bool:
    cells = cells_of(parse(book.course.files[name], name))
    return any(is_explorer_output(one) for cell in cells for one in cell.raw.get("outputs") or [])
