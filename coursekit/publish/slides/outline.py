"""Deal a notebook's pieces out to slides, as its cells ask in their metadata.

    "slides": [{"headline": "A claim", "show": ["say: Some words", "formula: y_i f(x_i) > 0"]}]

An entry names a piece by some of its exact words, so that a change to a cell changes its slides.
"""

import dataclasses
import itertools
from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from coursekit.files.errors import UserError
from coursekit.publish.slides.headings import by_headings
from coursekit.publish.slides.markup import phrase
from coursekit.publish.slides.pieces import Piece
from coursekit.publish.slides.slide import LINES, WORDS, Slide, height, in_pages
from coursekit.publish.slides.staleness import about_gone, about_stale
from coursekit.sheets.notebook import Cell, mapping

KINDS = "figure explorer formula table list quote question code source output sentence say"
NEAR = 3  # cells on either side, in which quoted words are looked for
SPOKEN = ("paragraph", "formula", "list", "table", "quote", "question", "fold", "output")


def outline(cells: list[Cell], pieces: list[Piece], name: str, warnings: list[str]) -> list[Slide]:
    """The slides, with their notes. `name` is the title if the notebook has none."""
    skipped = {i for i, cell in enumerate(cells) if _slide_type(cell) == "skip"}
    tasks = _tasks(pieces)
    taken = {piece for each in tasks.values() for piece in each}
    slides, marked = [], set(skipped)
    for i, cell in enumerate(cells):
        entries = mapping(cell.raw.get("metadata")).get("slides")
        if entries is not None or _slide_type(cell) == "notes":
            marked.add(i)
        if entries is not None and i not in skipped:
            slides += _asked_for(entries, i, pieces, warnings)
    slides = _without_copies(slides)
    taken |= {pieces[p.place] for slide in slides for p in slide.pieces if p.kind != "say"}
    left = [piece for piece in pieces if piece not in taken and piece.cell not in skipped]
    slides += [Slide(piece.place, [piece]) for piece in left if _is_asked(piece, marked)]
    warnings += [
        f"Cell {piece.cell + 1}: a slide cannot show {piece.text}, which is left out."
        for piece in left
        if piece.kind == "lost" and piece.cell not in marked
    ]
    slides += by_headings(pieces, {piece for piece in left if piece.cell not in marked})
    slides.sort(key=lambda slide: slide.place)

    _head(slides, pieces, name)
    for slide in slides:
        if (explorer := slide.first("explorer")) in tasks:
            slide.pieces.append(dataclasses.replace(tasks[explorer][0], kind="tasks"))
    _add_notes(slides, [piece for piece in pieces if piece.cell not in skipped], tasks)
    return [page for slide in slides for page in _continued(slide)]


def _is_asked(piece: Piece, marked: set[int]) -> bool:
    """Every folded question is. A problem is not, if its cell chooses its own slides."""
    return piece.kind == "question" and not (piece.parts[0].kind == "task" and piece.cell in marked)


def _slide_type(cell: Cell) -> Any:
    """What JupyterLab's own menu for slides has set."""
    return mapping(mapping(cell.raw.get("metadata")).get("slideshow")).get("slide_type")


def _tasks(pieces: list[Piece]) -> dict[Any, list[Piece]]:
    """For an explorer, the list of things to try just before it, and any folded findings."""
    tasks = {}
    for explorer in (piece for piece in pieces if piece.kind == "explorer"):
        before = [piece for piece in pieces if piece.cell == explorer.cell - 1]
        for kinds in (["list"], ["list", "fold"]):
            if [piece.kind for piece in before[-len(kinds) :]] == kinds:
                tasks[explorer] = before[-len(kinds) :]
    return tasks


def _asked_for(entries: Any, cell: int, pieces: list[Piece], warnings: list[str]) -> list[Slide]:
    if not isinstance(entries, list) or not all(map(_is_entry, entries)):
        raise UserError(
            f'The "slides" in the metadata of cell {cell + 1} must be a list such as '
            '[{"headline": "A claim", "show": ["figure"]}].'
        )
    slides: list[Slide] = []
    start = next((piece.place for piece in pieces if piece.cell >= cell), len(pieces))
    for entry in entries:
        shown: list[Piece] = []
        for wish in entry["show"]:
            if not (found := find(wish, cell, pieces)):
                warnings.append(about_gone(wish, cell, _near(wish, cell, pieces)))
            shown += found
        warnings += about_stale(entry, cell, pieces)
        own = [piece.place for piece in shown if piece.cell == cell and piece.kind != "say"]
        if any(piece.kind != "say" for piece in shown) or len(shown) == len(entry["show"]):
            place = min(own, default=slides[-1].place if slides else start)
            slides.append(Slide(place, shown, phrase(entry.get("headline", ""))))
    return slides


def _is_entry(entry: Any) -> bool:
    show = mapping(entry).get("show")
    return (
        isinstance(show, list)
        and entry.keys() <= {"headline", "show"}
        and all(isinstance(text, str) for text in [entry.get("headline", ""), *show])
    )


def find(wish: str, cell: int, pieces: list[Piece]) -> list[Piece]:
    """For "formula", all those of the cell. For "formula: words", the nearest that has them."""
    kind, _, words = (part.strip() for part in wish.partition(":"))
    if kind not in KINDS.split():
        kinds = ", ".join(KINDS.split())
        raise UserError(f'Cell {cell + 1} asks a slide to show "{kind}". Choose from: {kinds}.')
    if kind == "say":
        return [Piece("say", words, phrase(words))]
    near = _near(wish, cell, pieces)
    if not words:
        return [piece for piece in near if piece.cell == cell]
    return [piece for piece in near if _bare(words) in _bare(piece.text)][:1]


def _near(wish: str, cell: int, pieces: list[Piece]) -> list[Piece]:
    """The pieces of the kind that is wished for, the nearest first."""
    kind = wish.partition(":")[0].strip()
    of_kind = [each for piece in pieces for each in (piece, *piece.parts) if each.kind == kind]
    near = [piece for piece in of_kind if abs(piece.cell - cell) <= NEAR]
    return sorted(near, key=lambda piece: abs(piece.cell - cell))


def _bare(text: str) -> str:
    return "".join(text.lower().split())


def _without_copies(slides: list[Slide]) -> list[Slide]:
    """Splitting a cell in JupyterLab gives both halves its metadata."""
    unique: dict[Any, Slide] = {}
    for slide in slides:
        key = (slide.headline, *(piece.html for piece in slide.pieces))
        if key not in unique or slide.place in [piece.place for piece in slide.pieces]:
            unique[key] = slide
    return list(unique.values())


def _head(slides: list[Slide], pieces: list[Piece], name: str) -> None:
    """Give each slide its section and a headline, and the deck a title slide."""
    headings = [piece for piece in pieces if piece.kind in ("title", "heading")]
    title = next((p.html for p in headings[:1] if p.kind == "title"), Markup.escape(name))
    for slide in slides:
        slide.section = [title, *(p.html for p in headings if p.place <= slide.place)][-1]
        default = Markup("A question to the room") if slide.first("question") else slide.section
        slide.headline = slide.headline or default
    opening = [p for slide in slides[:1] if slide.headline == title for p in slide.pieces]
    if not opening or any(p.kind not in ("list", *WORDS) for p in opening):
        slides.insert(0, Slide(-1, [], title, title))
    slides[0].is_title = True


def _add_notes(slides: list[Slide], pieces: list[Piece], tasks: dict[Any, list[Piece]]) -> None:
    """Prose goes to the slide that it leads up to, or to the figure that it comments on."""
    sections = list(itertools.accumulate(p.kind in ("title", "heading") for p in pieces))
    section = {piece.place: count for piece, count in zip(pieces, sections, strict=True)}
    showing = {p.place: slide for slide in slides for p in slide.pieces if p.kind != "say"}
    showing |= {p.place: showing[e.place] for e in tasks if e.place in showing for p in tasks[e]}
    for previous, piece in itertools.pairwise([*pieces[:1], *pieces]):
        before = [slide for slide in slides if slide.place <= piece.place] or slides[:1]
        ahead = [s for s in slides[len(before) :] if section.get(s.place) == section[piece.place]]
        inside = any(p.place > piece.place and p.kind not in WORDS for p in before[-1].pieces)
        comments = previous.cell != piece.cell and previous.place in showing
        slide = before[-1] if inside or comments or not ahead else ahead[0]
        if piece.kind != "paragraph":
            slide = showing.get(piece.place, slide)
        if piece.kind in SPOKEN:
            slide.notes.append(piece)
    paragraphs = [piece for piece in pieces if piece.kind == "paragraph"]
    for slide in slides:  # also the paragraphs that it quotes, or at least the nearest one
        quoted = [p for p in paragraphs if any(part in slide.pieces for part in p.parts)]
        near = [p for p in paragraphs if section[p.place] == section.get(slide.place)]
        near.sort(key=lambda p: (p.place < slide.place, abs(p.place - slide.place)))
        spoken = {*slide.notes, *quoted}
        spoken |= set(near[:1]) if spoken.isdisjoint(paragraphs) else set()
        slide.notes = sorted(spoken, key=lambda piece: piece.place)


def _continued(slide: Slide) -> Iterator[Slide]:
    """The slide, or several of the same headline if its list is too long for one."""
    listed = slide.first("list")
    if listed is None or slide.is_title or height(listed) <= LINES + 1:
        yield slide
        return
    k = slide.pieces.index(listed)
    pages = in_pages(listed.parts)
    for page in pages:
        before = slide.pieces[:k] if page is pages[0] else []
        after = slide.pieces[k + 1 :] if page is pages[-1] else []
        part = dataclasses.replace(listed, parts=page)
        yield dataclasses.replace(slide, pieces=[*before, part, *after])
