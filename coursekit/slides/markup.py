"""A notebook's Markdown and HTML, as HTML that runs no script and asks no other host for anything.

Formulas stay LaTeX, in ``<span class="math">``, for MathJax to draw in the browser.
"""

import html
import re

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from coursekit.classroom.pages.typeset import MARK, MARKED, PIECE, UNWRITABLE

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
MARKDOWN.validateLink = lambda url: True  # type: ignore[method-assign]  # `cleaned` decides
COLUMNS = 85  # of code that fit across a slide
COMMENTED = re.compile(r'(.*\S) +(<span class="c1">[^<]*</span>)')
PUNCTUATED = re.compile(MARKED.pattern + "([.,:;?!)]*)")  # or a full stop may wrap on its own
COLOURS = HtmlFormatter(nowrap=True)


class Masked:
    """Markdown with a short mark in the place of each formula, so that it is safe to cut up."""

    def __init__(self, source: str) -> None:
        self.formulas: list[re.Match[str]] = []
        self.text = PIECE.sub(self._mark, UNWRITABLE.sub("\ufffd", source))

    def _mark(self, found: re.Match[str]) -> str:
        if not (found["display"] or found["inline"] or found["bare"]):
            return found[0]
        self.formulas.append(found)
        return f"{MARK}{len(self.formulas) - 1}{MARK}"

    def source(self, part: str) -> str:
        """A part of `text`, as it was typed."""
        return MARKED.sub(lambda mark: self.formulas[int(mark[1])][0], part)

    def around_displays(self, part: str) -> list[str]:
        """A part of `text`, cut so that every second item is a displayed formula."""
        marks = [f"{MARK}{k}{MARK}" for k, found in enumerate(self.formulas) if not found["inline"]]
        return re.split(f"({'|'.join(marks)})", part) if marks else [part]

    def html(self, part: str, *, inline: bool = False) -> Markup:
        """A part of `text`, typeset."""
        page = MARKDOWN.renderInline(part) if inline else MARKDOWN.render(part)
        # A formula has no place in code or in an attribute, such as a picture's alt text.
        page = re.sub(r"(?s)<code.*?</code>|<[^>]*>", self._as_typed, cleaned(page))
        return Markup(PUNCTUATED.sub(self._formula, page))

    def _as_typed(self, found: re.Match[str]) -> str:
        return MARKED.sub(lambda mark: html.escape(self.source(mark[0])), found[0])

    def _formula(self, mark: re.Match[str]) -> str:
        found = self.formulas[int(mark[1])]
        latex = found["display"] or found["inline"] or found["bare"]
        if found.string[: found.start()].rpartition("\n")[2].lstrip().startswith(">"):
            latex = re.sub(r"\n *>", "\n", latex)  # a quotation's, and no part of the formula
        if not found["inline"]:  # On a slide it is no longer part of a sentence.
            latex = re.sub(r"(?<!\\)(?<!\\right)[.,](?=\s*(\\end\{\w+\}\s*)?$)", "", latex)
        left, right = (r"\(", r"\)") if found["inline"] else (r"\[", r"\]")
        return f'<span class="math">{left}{html.escape(latex)}{right}{mark[2]}</span>'


def phrase(source: str) -> Markup:
    """A line of Markdown, such as a headline. What looks like HTML stays text."""
    masked = Masked(source)
    text = re.sub(r"(`+).*?\1|<", lambda found: found[0] if found[1] else "&lt;", masked.text)
    return masked.html(text, inline=True)


def cleaned(page: str) -> Markup:
    """Without scripts, styles, links to neighbouring files, and pictures that are not embedded."""

    def kept(_: str, attribute: str, value: str) -> str | None:
        start = {"href": ("http:", "https:"), "src": ("data:image/",)}.get(attribute, ("",))
        return value if value.startswith(start) else None

    return Markup(nh3.clean(page, attribute_filter=kept, url_schemes={"http", "https", "data"}))


def listing(code: str) -> Markup:
    """Python in colour. A line is an element, so that a long one can wrap under its own start.

    The comment of such a line goes above it: wrapped, it would seem to speak of the next.
    """
    row = Markup('<span class="line" style="--indent: {}ch">{}\n</span>')
    rows = []
    for line in highlight(code, PythonLexer(), COLOURS).splitlines():
        indent = len(line) - len(line.lstrip())
        is_long = len(html.unescape(re.sub("<.*?>", "", line))) > COLUMNS
        found = COMMENTED.fullmatch(line) if is_long else None
        for part in [" " * indent + found[2], found[1]] if found else [line]:
            rows.append(row.format(indent + 8, Markup(part)))
    return Markup("<pre>{}</pre>").format(Markup().join(rows))
