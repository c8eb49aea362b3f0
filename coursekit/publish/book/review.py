"""The review page, which holds every card. static/review.js chooses the day's.

A card is a problem, a derivation, or a folded question that has a wording to stand alone:

    <!-- review: The question, with all that it needs.
    answer: The answer, if the fold's own would not do. -->
"""

import re
from collections.abc import Iterator

from coursekit.files.storage import digest
from coursekit.problems.catalogue import other_ways
from coursekit.publish.book.browser.problems import as_html
from coursekit.publish.book.contents import Book
from coursekit.publish.book.markup import macros, raw_block
from coursekit.publish.book.passages import for_the_book
from coursekit.publish.book.problems import form, problems_in
from coursekit.sheets.notebook import cells_of, parse

FOLD = re.compile(r"(?s)</summary>((?:(?!</summary>).)*?)<!-- *review:(.*?)-->")
LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
HEADING = re.compile(r"(?m)^#+ (.*)")


def review_page(book: Book) -> str:
    """Markdown, or nothing if no lesson has a card."""
    lessons = [
        {"page": book.addresses[name], "cards": cards}
        for name in book.section("notebooks")
        if (cards := list(_cards(book, name)))
    ]
    return f"# Review\n\n{raw_block(macros('review.html').review(lessons))}" if lessons else ""


def _cards(book: Book, name: str) -> Iterator[dict[str, str]]:
    heading = ""
    for cell in cells_of(parse(book.course.files[name], name)):
        text = for_the_book(cell.source) if cell.kind == "markdown" else ""
        for found in FOLD.finditer(text):
            question, *own = re.split(r"(?im)^ *answer:", found[2], maxsplit=1)
            yield {
                "kind": "question",
                "id": digest(question.strip())[:8],
                "anchor": _anchor([heading, *HEADING.findall(text[: found.start()])][-1]),
                "question": as_html(question),
                "answer": as_html(LINK.sub(r"\1", own[0] if own else found[1])),
            }
        heading = [heading, *HEADING.findall(text)][-1]
        for problem, seed in problems_in(cell.raw):
            ways = [way for way in other_ways(problem).values() if way != problem]
            for each in ways or [problem]:  # on paper, a derivation would take too long
                card = {"kind": "problem", "id": each, "anchor": f"problem-{problem}"}
                yield card | {"form": form(each, seed)}


def _anchor(heading: str) -> str:
    """As docutils makes it."""
    return re.sub(r"[^a-z0-9]+", "-", heading.lower()).lstrip("-0123456789").rstrip("-")
