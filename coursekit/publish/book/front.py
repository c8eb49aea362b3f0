"""The front page, whose contents are also the sidebar."""

import re

from coursekit.explore.playgrounds.setup import playground
from coursekit.publish.book.contents import REVIEW, SECTIONS, Book
from coursekit.publish.book.headings import as_text
from coursekit.publish.book.markup import macros, raw_block
from coursekit.publish.book.pages import adapt_markdown
from coursekit.publish.book.playground import playground_markup

OPENING = re.compile(r"(?m)^# .*\n*(?:(?=\w)(?:.+\n?)+)?")  # the title, and any paragraph after it
INVITATION = "Drag a point, or add some, and watch the classifier follow."
HANDOUT = "handout.zip"
WELCOME = "Read the lessons here, and work the sheets in your browser."
IN_JUPYTER = f"""## Download the course

<a href="{HANDOUT}" download>{HANDOUT}</a> has the notebooks of this site, with their data. Unpack \
it, and open them in Jupyter. Or run this command, which keeps your answers when you run it again \
with a newer download:

```sh
coursekit init course --from {HANDOUT}
```"""


def front_page(book: Book, *, has_review: bool) -> str:
    sections = [
        (heading, [book.addresses[name] for name in book.section(folder)])
        for folder, (heading, _) in SECTIONS.items()
    ]
    sections.append((book.pages_heading, [book.addresses[name] for name in book.pages]))
    first = next(addresses[0] for _, addresses in sections if addresses)
    dict(sections)[SECTIONS["notebooks/reference"][0]][:0] = [REVIEW] * has_review
    if book.front:
        text = adapt_markdown(book, book.front, book.title)
    else:
        has_both = book.section("notebooks") and book.section("exercises")
        text = f"# {as_text(book.title)}\n\n{WELCOME if has_both else ''}"
    added = [raw_block(macros("review.html").way_in(first, has_review))]
    if book.course.settings.book.get("playground"):
        added += [INVITATION, raw_block(playground_markup(playground()._state))]
    text = OPENING.sub(lambda opening: "\n\n".join([opening[0], *added, ""]), text, count=1)
    lists = [
        toctree(addresses, heading, hidden=bool(book.front))
        for heading, addresses in sections
        if addresses
    ]
    return "\n\n".join([text, *lists, IN_JUPYTER, ""])


def toctree(addresses: list[str], heading: str = "", *, hidden: bool = True) -> str:
    """A part of the sidebar. Unless it is `hidden`, the page lists it too."""
    quoted = heading.replace("'", "''")
    options = [":hidden:" if hidden else ":maxdepth: 1", *[f":caption: '{quoted}'"] * bool(heading)]
    return "\n".join(["```{toctree}", *options, "", *(f"/{one}" for one in addresses), "```"])
