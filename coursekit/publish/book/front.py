"""The front page, whose contents are also the sidebar."""

from coursekit.publish.book.contents import SECTIONS, Book
from coursekit.publish.book.headings import as_text
from coursekit.publish.book.pages import adapt_markdown
from coursekit.publish.book.playground import with_playground

HANDOUT = "handout.zip"
WELCOME = "Read the lessons here, and work the sheets in your browser."
IN_JUPYTER = f"""## Download the course

<a href="{HANDOUT}" download>{HANDOUT}</a> has the notebooks of this site, with their data. Unpack \
it, and open them in Jupyter. Or run this command, which keeps your answers when you run it again \
with a newer download:

```sh
coursekit init course --from {HANDOUT}
```"""


def front_page(book: Book) -> str:
    sections = [(heading, book.section(folder)) for folder, (heading, _) in SECTIONS.items()]
    sections.append((book.pages_heading, book.pages))
    if book.front:
        text = adapt_markdown(book, book.front, book.title)
    else:
        has_both = book.section("notebooks") and book.section("exercises")
        text = f"# {as_text(book.title)}\n\n{WELCOME if has_both else ''}"
    if book.course.settings.book.get("playground"):
        text = with_playground(text)
    lists = [
        toctree([book.addresses[name] for name in names], heading, hidden=bool(book.front))
        for heading, names in sections
        if names
    ]
    return "\n\n".join([text, *lists, IN_JUPYTER, ""])


def toctree(addresses: list[str], heading: str = "", *, hidden: bool = True) -> str:
    """A part of the sidebar. Unless it is `hidden`, the page lists it too."""
    quoted = heading.replace("'", "''")
    options = [":hidden:" if hidden else ":maxdepth: 1", *[f":caption: '{quoted}'"] * bool(heading)]
    return "\n".join(["```{toctree}", *options, "", *(f"/{one}" for one in addresses), "```"])
