"""Markdown with formulas, as HTML that needs no script and no other file.

The text may be a student's. So HTML, links and pictures in it stay as they were typed, and so does
any formula that cannot be read, or is beyond a limit. Formulas become MathML, which browsers draw.
A page that shows the result includes ``templates/typeset.css``.
"""

import functools
import html
import re
from collections.abc import Callable

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup

from coursekit.grading.pages.mathml import ConverterStopped, to_mathml
from coursekit.publish.markdown import UNWRITABLE, Formula, Masked, parser

MOST_CHARACTERS = 20_000  # in a text; some Markdown takes a time that grows with their square
# A macro that doubles its argument could fill the memory before the converter's time is up.
DEFINITION = re.compile(r"\\([egx]?def|let|[a-z]*command)(?![a-zA-Z])")
DEEPEST = 30  # elements within one another, in a formula or in the text around it

PUNCTUATED = re.compile(r"<math>(?:(?!</?math).)*+</math>[,.;:?]", re.DOTALL)

PROSE_TAGS = "p br hr h1 h2 h3 h4 h5 h6 em strong s code pre blockquote ul ol li span"
TABLE_TAGS = "table thead tbody tr th td"
MATH_TAGS = (
    "math mi mn mo mtext mspace mrow mfrac msqrt mroot msub msup msubsup munder mover munderover "
    "mmultiscripts mprescripts mtable mtr mtd mstyle mpadded mphantom menclose"
)
ATTRIBUTES = (
    "accent accentunder display displaystyle form largeop linethickness lspace mathvariant maxsize "
    "minsize movablelimits notation rspace scriptlevel stretchy style symmetric width"
)
STYLES = "text-align justify-items padding-left padding-right border-left border-right border-top"
HUGE = re.compile(r"(?<![\d.])(-[1-9]|\d{2})")  # a length that could push other text out of sight


@functools.lru_cache(maxsize=256)
def typeset(text: str) -> Markup:
    """The text as one ``<div>`` of safe HTML.

    >>> print(typeset("**if** $a<b$ <br>"))
    <div class="typeset"><p><strong>if</strong> <math><mi>a</mi><mo>&lt;</mo><mi>b</mi></math> &lt;br&gt;</p></div>
    """  # noqa: E501
    return Markup('<div class="typeset">{}</div>').format(_html(text, _formula))


def for_mathjax(text: str) -> Markup:
    r"""Safe HTML for a site that typesets formulas itself, as Moodle does.

    >>> print(for_mathjax("**if** $a<b$"))
    <p><strong>if</strong> \(a&lt;b\)</p>
    """
    return _html(text, Formula.for_mathjax)


def _html(text: str, show_formula: Callable[[Formula], str]) -> Markup:
    text = UNWRITABLE.sub("\ufffd", text).replace("\r\n", "\n")
    if len(text) > MOST_CHARACTERS:
        return _as_typed(text)
    masked, markdown = Masked(text), _markdown()
    tokens = markdown.parse(masked.text)
    if any(token.level >= DEEPEST - 1 for token in tokens):  # the parser drops what lies deeper
        return _as_typed(text)
    page = markdown.renderer.render(tokens, markdown.options, {})
    try:
        page = _cleaner().clean(masked.with_formulas(page, show_formula)).strip()
    except ConverterStopped:  # the text's other formulas might each take as long
        return _as_typed(text)
    # Or else a comma may open a line.
    return Markup(PUNCTUATED.sub(r'<span class="tied">\g<0></span>', page))


def _as_typed(text: str) -> Markup:
    return Markup("<pre>{}</pre>").format(text)


def _formula(formula: Formula) -> str:
    # The converter knows no formula within text, as in \text{if $x > 0$}, so the text is closed.
    latex = re.sub(r"(?<!\\)\$([^$]+)\$", r"}\1\\text{", formula.latex)
    mathml = _mathml(latex, display=not formula.is_inline)
    return mathml or f"<code>{html.escape(formula.source)}</code>"


@functools.lru_cache(maxsize=2**14)  # the worked problems of a class share most formulas
def _mathml(latex: str, *, display: bool) -> str | None:
    if DEFINITION.search(latex) or not (mathml := to_mathml(latex, display=display)):
        return None
    depth = 0
    for closes, empty in re.findall(r"<(/?)[^>]*?(/?)>", mathml):
        depth += -1 if closes else not empty
        if depth > DEEPEST:
            return None
    return mathml


@functools.cache
def _markdown() -> MarkdownIt:
    markdown = parser(html=False, maxNesting=DEEPEST)
    return markdown.disable(["link", "image", "autolink", "reference"])


@functools.cache
def _cleaner() -> nh3.Cleaner:
    """Whatever the two converters let through, only these elements and attributes reach a page."""
    return nh3.Cleaner(
        tags={*PROSE_TAGS.split(), *TABLE_TAGS.split(), *MATH_TAGS.split()},
        attributes={"*": {*ATTRIBUTES.split()}, "ol": {"start"}},
        filter_style_properties={*STYLES.split()},
        attribute_filter=lambda _, name, value: (
            None if name not in ("start", "style") and HUGE.search(value) else value
        ),
    )
