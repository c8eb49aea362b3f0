"""Adapt Markdown and notebooks that are written for GitHub and Jupyter to Sphinx."""

import base64
import html
import io
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat
from PIL import Image

from coursekit.publish.book.contents import FILES, Book
from coursekit.publish.book.headings import with_one_title
from coursekit.publish.book.links import Links
from coursekit.publish.book.passages import JUPYTER, for_the_book
from coursekit.publish.book.playground import playground_markup
from coursekit.publish.book.sheets import with_exercises, workable
from coursekit.publish.frames import Frames, save_picture
from coursekit.publish.notebook import is_explorer_output
from coursekit.sheets.notebook import Cell, cells_of, joined, mapping, parse
from coursekit.workspace.places import is_solution

SUMMARY = re.compile(r"<summary>.*?</summary>", flags=re.DOTALL)
REVIEW = re.compile(r"(?ms)^<!-- *review:.*?-->")
ROW_OF_LINKS = re.compile(r"(?m)^(?!#).*? · ")
# In the place of the notebook's own, whose saved widgets would fetch scripts from another host.
METADATA = {"language_info": {"name": "python", "pygments_lexer": "ipython3"}}
SHOWN = re.compile(r"text/(plain|html|markdown|latex)|image/(png|jpeg|gif|svg\+xml)")


def adapt_markdown(book: Book, name: str, fallback_title: str) -> str:
    links = Links(book, name)
    title, [text] = with_one_title([_prose(book.texts[name], links)], fallback_title)
    links.report()
    return f"{title}\n\n{text}".lstrip()


def adapt_notebook(
    book: Book, name: str, figures: Path, explorers: Mapping[int, list[Frames]], deck: str
) -> str:
    """The notebook, with its pictures and its `explorers`' frames saved in `figures`.

    `deck` is the address of its slides, if it has any.
    """
    originals = cells_of(parse(book.course.files[name], name))
    cells, links, top = list(map(_tidy, originals)), Links(book, name), book.to_top(name)
    for i, (cell, original) in enumerate(zip(cells, originals, strict=True)):
        if cell.cell_type == "markdown":
            cell.source = _prose(cell.source, links, mapping(original.raw.get("attachments")))
        elif cell.cell_type == "code":
            frames = explorers.get(i, [])
            if frames and len(frames) != sum(map(is_explorer_output, cell.outputs)):
                book.warn(name, f"cell {i + 1} has stale outputs. Run the notebook, and save it.")
                frames = []
            cell.outputs = list(_outputs(cell.outputs, frames, figures, top))
    links.report()

    prose = [c for c, own in zip(cells, originals, strict=True) if own.kind == "markdown"]
    ending = " (solution)" if is_solution(name) else ""
    title, texts = with_one_title([cell.source for cell in prose], Path(name).stem, ending)
    for cell, text in zip(prose, texts, strict=True):
        cell.source = text
    opening = [nbformat.v4.new_markdown_cell(title)] if title else []
    if any(cell.nbgrader.get("solution") for cell in originals):
        cells = workable(book, name, cells, has_title=not title)
    else:
        row = [f'<a href="{top}{deck}">Slides</a>'] * bool(deck)
        row.append(f'<a href="{top}{FILES}/{quote(name)}" download>Download</a>')
        first = opening[0] if title else next(c for c in prose if re.search("(?m)^# ", c.source))
        has_row = not title and ") · [" in originals[0].source
        first.source = _with_links(first.source, " · ".join(row), has_row=has_row)
        cells = with_exercises(name, cells, originals)
    notebook = nbformat.v4.new_notebook(metadata=METADATA)
    notebook.cells = [*opening, *cells]
    return nbformat.v4.writes(notebook)


def _tidy(cell: Cell) -> Any:
    """A cell that is valid, whichever editor saved it."""
    if JUPYTER in cell.tags:
        return nbformat.v4.new_markdown_cell()
    if cell.kind == "markdown":
        return nbformat.v4.new_markdown_cell(cell.source)
    if cell.kind != "code":
        return nbformat.v4.new_raw_cell()
    tidy = nbformat.v4.new_code_cell(cell.source)
    for output in map(mapping, cell.raw.get("outputs") or []):
        if "data" in output:
            data = {k: joined(v) for k, v in mapping(output["data"]).items() if SHOWN.fullmatch(k)}
            metadata = mapping(output.get("metadata"))
            output = {"output_type": "display_data", "data": data, "metadata": metadata}
        if output.get("data", True):
            tidy.outputs.append(nbformat.from_dict(output))
    return tidy


def _prose(text: str, links: Links, attachments: Mapping[str, Any] = {}) -> str:
    def summary(match: re.Match[str]) -> str:
        # Jupyter finds formulas in raw HTML too.
        return re.sub(r"\$([^$]+)\$", r'<span class="math">\\(\1\\)</span>', match[0])

    return SUMMARY.sub(summary, links.adapted(REVIEW.sub("", for_the_book(text)), attachments))


def _with_links(text: str, link: str, *, has_row: bool) -> str:
    """In the row of links under the title, or else in a row of their own."""
    if has_row:
        return ROW_OF_LINKS.sub(lambda start: f"{start[0]}{link} · ", text, count=1)
    return re.sub("(?m)^# .*", lambda title: f"{title[0]}\n\n{link}\n", text, count=1)


def _outputs(stored: list, explorers: list[Frames], figures: Path, top: str) -> Iterator[Any]:
    """The outputs of a cell, with each explorer in the place of its still."""
    outputs, waiting, address = iter(stored), iter(explorers), top + figures.name
    for output in outputs:
        if is_explorer_output(output) and (frames := next(waiting, None)):
            next(outputs, None), next(outputs, None)  # the still, and its caption
            frames.save(figures)
            output.data = {"text/html": frames.html(address)}
        elif state := output.get("metadata", {}).get("playground"):
            next(outputs, None)  # the still
            output.data = {"text/html": playground_markup(state)}
        elif "image/png" in output.get("data", {}):
            about = mapping(output.metadata.get("image/png"))
            png = base64.b64decode(output.data["image/png"])
            output.data = {"text/html": _picture(png, about, figures, address)}
        yield output


def _picture(png: bytes, about: Mapping[str, Any], figures: Path, folder: str) -> str:
    """myst-nb would drop the alt text. The link opens the picture in full size on a phone."""
    with Image.open(io.BytesIO(png)) as image:
        white = Image.new("RGBA", image.size, "white")  # behind a transparent figure
        flat = Image.alpha_composite(white, image.convert("RGBA"))
    address, (width, height) = f"{folder}/{save_picture(flat, figures)}", flat.size
    alt = html.escape(str(about.get("alt") or "The figure that this cell draws"))
    layout = {key: about[key] for key in ("label", "panels") if key in about}
    data = f'data-layout="{html.escape(json.dumps(layout))}" ' * (len(layout) == 2)
    return (
        f'<a href="{address}"><img src="{address}" alt="{alt}" {data}'
        f'width="{width}" height="{height}" loading="lazy"></a>'
    )
