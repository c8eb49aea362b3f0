"""The index that static/search.js reads: the sentences of every section of the built pages.

Sphinx's own search fetches each page for its excerpt, which browsers refuse on file://.
"""

import json
import re
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag

from coursekit.publish.book.contents import FRONT, SECTIONS, Book

SENTENCE = re.compile(r"\S(?:\\\(.*?\\\)|.)*?(?:[.?!](?= )|$)")  # never ends within a formula
UNREAD = ".headerlink, div.math, .aside, .answer, .buttons, course-explorer, .solution, script"
UNREAD += ", form[hidden], .way-in"
PASSAGES = "section[id], form[id], dl.py:has(> dt[id])"


def write_index(book: Book, site: Path) -> None:
    """Replace Sphinx's index in the built `site`. Results are ranked in the order of its pages."""
    kinds = {
        book.addresses[name]: kind
        for folder, (_, kind) in SECTIONS.items()
        for name in book.section(folder)
    }
    kinds |= {book.addresses[name]: book.pages_heading for name in book.pages}
    kinds[FRONT] = book.pages_heading
    kinds |= {f"api/{path.stem}": "Reference" for path in sorted(site.glob("api/*.html"))}
    pages = [_page(site / f"{address}.html", site, kind) for address, kind in kinds.items()]
    data = json.dumps(pages, ensure_ascii=False, separators=(",", ":"))
    (site / "searchindex.js").write_text(f"const pages = {data};\n", encoding="utf-8")


def _page(path: Path, site: Path, kind: str) -> dict[str, Any]:
    article: Any = BeautifulSoup(path.read_bytes(), "html.parser").article
    for tag in article.select(UNREAD):
        tag.extract()
    # From the last, so that each section is without its subsections by the time that it is read.
    sections = [_section(tag.extract()) for tag in reversed(article.select(PASSAGES))][::-1]
    title = sections[0]["title"] if sections else path.stem
    address = path.relative_to(site).as_posix()
    return {"address": address, "kind": kind, "title": title, "sections": sections}


def _section(section: Tag) -> dict[str, Any]:
    heading: Any = section.select_one("h1, h2, h3, h4, h5, h6, dt")
    prose = [
        _text(block) for block in section.select("p, summary, tr") if not block.find_parent("tr")
    ]
    code = [line.strip() for block in section.select("pre") for line in block.text.splitlines()]
    return {
        "id": section.get("id") or heading["id"],
        "title": heading.get("id") or _text(heading),
        "sentences": [sentence for text in prose for sentence in SENTENCE.findall(text)],
        "code": list(filter(None, code)),
    }


def _text(tag: Tag) -> str:
    return " · ".join(" ".join(part.text.split()) for part in tag.select("td, th") or [tag])
