"""Words that are only for Jupyter, or only for the book, in one Markdown source.

    <span class="jupyter">Run the cell.</span><!-- book: Click Check. -->

Jupyter and GitHub show the element and hide the comment. The book does the opposite. Whole
paragraphs go into a ``div`` of that class, and a whole cell gets the tag ``jupyter``.
"""

import re

JUPYTER = "jupyter"
PASSAGE = re.compile(
    r"(?<!`)(?P<ticks>`++).+?(?<!`)(?P=ticks)(?!`)"  # code stays as it is
    rf"""|<(?P<tag>span|div) class=["']{JUPYTER}["']>.*?</(?P=tag)>"""
    r"|<!-- *book:\s?(?P<words>.*?)\s*-->",
    re.DOTALL | re.IGNORECASE,
)


def for_the_book(text: str) -> str:
    return PASSAGE.sub(lambda found: found[0] if found["ticks"] else found["words"] or "", text)
