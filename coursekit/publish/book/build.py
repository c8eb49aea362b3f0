"""``coursekit book``: a course as a site, with live explorers and sheets to work in the page.

Every step reads a copy of what students get, and never the course's own folder. So no link can
bring a solution into the site.
"""

import contextlib
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from importlib.metadata import distribution
from pathlib import Path

from coursekit.files.errors import UserError
from coursekit.publish.book import folder
from coursekit.publish.book.contents import FILES, FRONT, REVIEW, Book, read_book
from coursekit.publish.book.front import HANDOUT, front_page, toctree
from coursekit.publish.book.lessons import Explorers, draw_explorers, write_decks
from coursekit.publish.book.pages import adapt_markdown, adapt_notebook
from coursekit.publish.book.python import install_python
from coursekit.publish.book.reference import MODULE_HEADING, link_names, module_page
from coursekit.publish.book.review import review_page
from coursekit.publish.book.search import write_index
from coursekit.workspace.update import packed

CACHE = ".book_cache"  # in the course. Being hidden, it is never handed out


def build(
    root: Path,
    out: Path,
    *,
    frames: bool,
    python: bool,
    strict: bool = False,
    cache: Path | None = None,
) -> None:
    """Replace the book in `out`, once the new one is complete."""
    folder.refuse_unfit(out, root)
    book, cache = read_book(root), (cache or root / CACHE).resolve()
    for note in book.course.notes:
        if not note.startswith("Warning"):
            print(note, flush=True)
    dead_links = set(book.course.dead_links())  # the pages report these themselves
    book.warnings += [
        n for n in book.course.notes if n.startswith("Warning") and n not in dead_links
    ]
    with tempfile.TemporaryDirectory() as name:
        copy, source, site = (Path(name, part).resolve() for part in ("course", "source", "site"))
        _write_all(copy, book.course.files)
        _write_all(site, {HANDOUT: packed(book.course, HANDOUT)})
        if python:
            install_python(site / "_static" / "python", list(book.files), cache / "python")
        explorers = draw_explorers(book, copy, cache / "frames") if frames else {}
        (site / "figures").mkdir()
        decks = write_decks(book, copy, site, explorers)
        _write_all(source, _pages(book, copy, site / "figures", explorers, decks))
        _write_all(site / FILES, book.course.files | book.files)
        _run_sphinx(book, source, site)
        write_index(book, site)
        _copy_mathjax(site / "_static")
        for warning in book.warnings:
            print(warning)
        if strict and book.warnings:
            raise UserError(f"With --strict, a warning is an error. {out} was not changed.")
        folder.replace(out, site)
    print(f"The book is in {out}. To see it, run this, and open the address that it prints:")
    print(f'  python -m http.server -b 127.0.0.1 -d "{out}"')
    if not python:
        print("Its checks do not run. Before you publish it, build it without --quick.")


def _pages(
    book: Book, copy: Path, figures: Path, explorers: Explorers, decks: Mapping[str, str]
) -> dict[str, bytes]:
    """What Sphinx reads. The notebooks' pictures are saved in `figures`."""
    with contextlib.chdir(copy):  # where the course's own problems are found
        review = review_page(book)
        pages = {f"{REVIEW}.md": review} if review else {}
        for name in book.notebooks:
            text = adapt_notebook(book, name, figures, explorers.get(name, {}), decks.get(name, ""))
            pages[f"{book.addresses[name]}.ipynb"] = text
    pages[f"{FRONT}.md"] = front_page(book, has_review=bool(review))
    for name in book.pages:
        text = adapt_markdown(book, name, Path(name).stem)
        if modules := MODULE_HEADING.findall(text):
            text = f"{link_names(text)}\n{toctree([f'api/{module}' for module in modules])}\n"
            pages |= {f"api/{module}.rst": module_page(module) for module in modules}
        pages[f"{book.addresses[name]}.md"] = text
    return {name: text.encode(errors="replace") for name, text in pages.items()}


def _write_all(top: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_bytes(content)


def _run_sphinx(book: Book, source: Path, site: Path) -> None:
    """Its warnings join the book's, under the names that the author knows."""
    options = ["--quiet", "--no-color", "--conf-dir", Path(__file__).parent]
    options += ["-d", source.with_name("trees"), "-D", f"html_title={book.title}"]
    command = [sys.executable, "-X", "utf8", "-W", "ignore", "-m", "sphinx", *options, source, site]
    run = subprocess.run(
        list(map(str, command)), capture_output=True, encoding="utf-8", check=False
    )
    if run.returncode:
        raise UserError(f"The book was not built. Sphinx says:\n{run.stderr}")
    names = {address: name for name, address in book.addresses.items()}
    start = rf"(?m)^{re.escape(str(source))}.([^:]*?)(?:\.\w+)*:[\d:]* *(?:[A-Z]+: )?"
    before, *found = re.split(start, run.stderr)
    for address, text in [("Sphinx", before), *zip(found[::2], found[1::2], strict=True)]:
        if text.strip():
            book.warn(names.get(Path(address).as_posix()) or address, " ".join(text.split()))


def _copy_mathjax(static: Path) -> None:
    """MathJax, with the fonts and the extensions that it loads when a formula needs them."""
    mathjax = distribution("sphinx-mathjax-offline").locate_file(
        "sphinx-mathjax-offline/static/mathjax"
    )
    shutil.copy(f"{mathjax}/tex-chtml.js", static)
    for part in ("output/chtml/fonts/woff-v2", "input/tex/extensions"):
        shutil.copytree(f"{mathjax}/{part}", static / part)
