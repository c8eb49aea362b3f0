"""Adapt Markdown and notebooks that are written for GitHub and Jupyter to Sphinx."""

import base64
import html
import os
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote

import nbformat
from myst_parser.mdit_to_docutils.base import default_slugify
from PIL import Image

LINK = re.compile(r"(?<!!)\[([^\[\]]*)\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]*))?\)")
SUMMARY = re.compile(r"<summary>.*?</summary>", flags=re.DOTALL)


def adapt_markdown(text: str, path: Path, pages: Mapping[Path, Path]) -> str:
    """The text of the file at `path`, where `pages` gives each page's place in the book."""

    def link(match: re.Match[str]) -> str:
        label, name, anchor = match.groups()
        target = (path.parent / unquote(name)).resolve() if name else path
        if target not in pages:
            # Sphinx would offer the file as a download. A broken link stays, for it to report.
            return label if target.exists() else match[0]
        address = Path(os.path.relpath(pages[target], pages[path].parent)).as_posix()
        # Jupyter's anchors keep case and punctuation; Sphinx's are GitHub's, which do not.
        return f"[{label}]({address}{'#' + default_slugify(unquote(anchor)) if anchor else ''})"

    def summary(match: re.Match[str]) -> str:
        # Jupyter finds formulas in raw HTML too.
        return re.sub(r"\$([^$]+)\$", r'<span class="math">\\(\1\\)</span>', match[0])

    return SUMMARY.sub(summary, LINK.sub(link, text))


def adapt_notebook(path: Path, pages: Mapping[Path, Path], figures: Path) -> str:
    """The notebook at `path`, with its pictures saved in the folder `figures`."""
    notebook = nbformat.read(path, as_version=4)
    for i, cell in enumerate(notebook.cells):
        is_answer = cell.metadata.get("nbgrader", {}).get("solution")
        if is_answer and not re.search("YOUR (CODE|ANSWER) HERE", cell.source):
            raise SystemExit(f"Cell {i + 1} of {path} holds an answer. The book needs it blank.")
        if cell.cell_type == "markdown":
            cell.source = adapt_markdown(cell.source, path, pages)
        for j, output in enumerate(cell.get("outputs", [])):
            if "image/png" in output.get("data", {}):
                file = figures / f"{path.parent.name}-{path.stem}-{i}-{j}.png"
                file.write_bytes(base64.b64decode(output.data["image/png"]))
                alt = output.metadata.get("image/png", {}).get("alt")
                if not alt:
                    raise SystemExit(f"Cell {i + 1} of {path} has a picture with no alt text.")
                output.data = {"text/html": _picture(file, alt)}
    return nbformat.writes(notebook)


def _picture(file: Path, alt: str) -> str:
    """myst-nb would drop the alt text. The link opens the picture in full size on a phone."""
    with Image.open(file) as image:
        width, height = image.size
    address = f"../{file.parent.name}/{file.name}"
    return (
        f'<a href="{address}"><img src="{address}" alt="{html.escape(alt)}" '
        f'width="{width}" height="{height}"></a>'
    )
