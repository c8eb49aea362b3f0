"""Give a page exactly one title, which is its entry in the sidebar."""

import itertools
import re
import string
from collections.abc import Iterator

from coursekit.publish.markdown import parser


def as_text(words: str) -> str:
    """Markdown that shows these words as they are."""
    return re.sub(f"[{re.escape(string.punctuation)}]", lambda found: f"&#{ord(found[0])};", words)


def with_one_title(texts: list[str], fallback: str, ending: str = "") -> tuple[str, list[str]]:
    """A title to put first if these Markdown cells lack one, and the cells to put below it.

    If later headings are of the first level too, all but the title move one level down.
    """
    found = [(i, *heading) for i, text in enumerate(texts) for heading in _headings(text)]
    has_title = bool(found) and found[0][1] == 1
    shift = any(level == 1 for _, level, *_ in found[has_title:])
    cells = [text.split("\n") for text in texts]
    for k, (i, level, words, lines) in reversed(list(enumerate(found))):
        if k == 0 and has_title:
            cells[i][lines] = [f"# {words}{ending}"]
        elif shift:
            cells[i][lines] = [f"{'#' * min(level + 1, 6)} {words}"]
    title = "" if has_title else f"# {as_text(fallback)}{ending}"
    return title, ["\n".join(lines) for lines in cells]


def _headings(text: str) -> Iterator[tuple[int, str, slice]]:
    tokens = parser().parse(text)
    for token, inner in itertools.pairwise(tokens):
        is_formula = inner.content.count("$$") % 2  # with = on a line of its own
        if token.type == "heading_open" and token.map and not (token.level or is_formula):
            yield int(token.tag[1]), " ".join(inner.content.split("\n")), slice(*token.map)
