"""The playground in a page: the widget's own module, with the book's Python to answer it."""

import re
from typing import Any

from coursekit.explore.playgrounds import SCRIPT
from coursekit.explore.playgrounds.setup import fitted, playground, setup
from coursekit.publish.book.markup import macros

SOLVER = "textbook"  # the others need SciPy
PICTURE = re.compile(r"^<span><img .*\n\n", re.MULTILINE)
INSTALL = "Get a copy of this repository"
WAY_IN = (
    "**You need not install anything.** Here you can move the lessons' controls, and have your "
    "exercises checked. Begin with [lesson 00](/notebooks/00_start_here.ipynb).\n\n"
    "## On your own computer\n\nIn Jupyter you can also change and run the lessons' code."
)


def playground_markup(state: dict[str, Any]) -> str:
    """A playground whose first picture is fitted already, so that it shows without Python."""
    script = SCRIPT.read_text(encoding="utf-8")
    return str(macros("playground.html").playground(script, setup(), fitted(state, SOLVER), SOLVER))


def with_playground(front_page: str) -> str:
    """A playground for the page's picture. Our README also gets a way in with no install."""
    title, _, rest = PICTURE.sub("", front_page, count=1).partition("\n")
    rest = rest.replace(INSTALL, f"{WAY_IN} {INSTALL}", 1)
    invitation = "Drag a point, or add some, and watch the classifier follow."
    markup = playground_markup(playground()._state)
    raw = f"````{{raw}} html\n{markup}\n````"
    return "\n\n".join([title, invitation, raw, rest])
