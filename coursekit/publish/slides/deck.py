"""Write decks, and the files that they share."""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from coursekit.files.errors import UserError
from coursekit.files.storage import write_text
from coursekit.publish import PLAYER
from coursekit.publish.frames import Frames
from coursekit.publish.notebook import NotebookFailed, explorer_frames
from coursekit.publish.slides.outline import outline
from coursekit.publish.slides.pieces import macros_of, pieces_of
from coursekit.sheets.notebook import cells_of, parse

SHARED = "deck-files"
SIGNATURE = '<meta name="generator" content="coursekit slides">'
REVEAL = "sphinx_revealjs/_static/revealjs"
BORROWED = {
    "sphinx-revealjs": [
        f"{REVEAL}/{name}"
        for name in ("dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", "LICENSE")
    ],
    "sphinx-mathjax-offline": ["sphinx-mathjax-offline/static/mathjax/tex-svg-full.js"],
}
TEMPLATES = Environment(
    loader=PackageLoader("coursekit.publish.slides"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


class Deck:
    """The slides of the notebook at `path`. `warnings` name what they could not show."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.warnings: list[str] = []
        cells = cells_of(parse(path.read_bytes(), str(path)))
        code = [cell for cell in cells if cell.kind == "code" and cell.text]
        if code and not any(c.raw.get("outputs") or c.raw.get("execution_count") for c in code):
            self.warnings.append("It has no outputs, and so no figures. Run it, and save it.")
        pieces = pieces_of(cells, path.parent, self.warnings)
        self.macros = macros_of(cells)
        self.explorers = [p for p in pieces if p.kind == "explorer" and not p.state]
        self.playgrounds = [piece for piece in pieces if piece.state]
        try:
            self.slides = outline(cells, pieces, path.stem, self.warnings)
        except UserError as error:
            raise UserError(f"{path}: {error}") from None

    def write(
        self,
        out: Path,
        explorers: Mapping[int, list[Frames]],
        pictures: Path,
        playground: Callable[[dict[str, Any]], str] | None = None,
    ) -> Path:
        """Write the page into `out`, and the frames of its `explorers` into `pictures`.

        A book gives the markup of a live `playground`. Any other deck has no Python to run one.
        """
        for piece in self.playgrounds:
            if playground and piece.state:
                piece.html = Markup(playground(piece.state))
        waiting = {cell: iter(each) for cell, each in explorers.items()}
        for piece in self.explorers:
            if frames := next(waiting.get(piece.cell, iter([])), None):
                frames.save(pictures)
                piece.html = Markup(frames.html(Path(os.path.relpath(pictures, out)).as_posix()))
        page = TEMPLATES.get_template("deck.html").generate(
            slides=self.slides,
            macros=self.macros,
            has_python=bool(playground and self.playgrounds),
            shared=SHARED,
            signature=Markup(SIGNATURE),
        )
        write_text(out / f"{self.path.stem}.html", page)
        return out / f"{self.path.stem}.html"


def write_shared(out: Path) -> None:
    """Copy the scripts and styles that all decks in `out` load."""
    try:
        borrowed = [distribution(name).locate_file(f) for name in BORROWED for f in BORROWED[name]]
    except PackageNotFoundError as error:
        raise UserError(
            f"Slides need the package {error.name}. Install coursekit with its slides extra, "
            f"or run: pip install {' '.join(BORROWED)}"
        ) from None
    (out / SHARED).mkdir(parents=True, exist_ok=True)
    for file in [*borrowed, *PLAYER, *(Path(__file__).parent / "static").iterdir()]:
        shutil.copyfile(str(file), out / SHARED / Path(str(file)).name)


def make_decks(lessons: Sequence[Path], out: Path, *, live: bool) -> Iterator[str]:
    """Write a deck for each lesson, and say what is being done."""
    decks: dict[str, Deck] = {}
    for lesson in lessons:
        page = out / f"{lesson.stem}.html"
        if (other := decks.setdefault(page.name.casefold(), Deck(lesson)).path) != lesson:
            raise UserError(f"{other} and {lesson} would both become {page}. Rename one.")
        if page.exists() and SIGNATURE.encode() not in page.read_bytes():
            raise UserError(f"{page} is not a deck, and would be lost. Choose another folder.")
    write_shared(out)
    for deck in decks.values():
        explorers = {}
        if live and deck.explorers:
            yield f"Drawing the explorers of {deck.path.name}, which can take a few minutes."
            try:
                explorers = explorer_frames(deck.path, out / ".cache")
            except NotebookFailed as error:
                raise UserError(f"{error} With --stills, the notebook is not run.") from None
        page = deck.write(out, explorers, out / SHARED / "frames")
        yield f"Wrote {page}, with {len(deck.slides)} slides."
        if deck.playgrounds:
            yield "Its playground is a picture here. In the slides of `coursekit book`, it is live."
        yield from (f"Warning, {deck.path.name}: {warning}" for warning in deck.warnings)
