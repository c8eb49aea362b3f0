"""The playground in a page: the widget's own module, with the book's Python to answer it."""

from typing import Any

from coursekit.explore.playgrounds import SCRIPT
from coursekit.explore.playgrounds.setup import fitted, setup
from coursekit.publish.book.markup import macros


def playground_markup(state: dict[str, Any]) -> str:
    """A playground whose first picture is fitted already, so that it shows without Python."""
    script = SCRIPT.read_text(encoding="utf-8")
    return str(macros("playground.html").playground(script, setup(), fitted(state)))
