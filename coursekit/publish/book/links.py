"""Point a page's links and pictures at their places in the book. What is not there becomes text."""

import html
import os
import posixpath
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote

from myst_parser.mdit_to_docutils.base import default_slugify

from coursekit.publish.book.contents import FILES, Book
from coursekit.publish.markdown import PIECE
from coursekit.sheets.notebook import joined, mapping
from coursekit.workspace.places import PARTS, course_folder

MOST_NAMED = 4  # in a warning
LABEL = r"(?:[^\[\]]|\[[^\[\]]*\])*"
TARGET = r"""<[^<>\n]*>|(?:[^()\n]|\([^()\n]*\))*?"""
TITLE = r"""(?:\s+(?:"[^"\n]*"|'[^'\n]*'))?"""
DEFINITION = re.compile(rf"(?m)^ {{0,3}}\[([^\[\]^]+)\]: +(<[^<>\n]*>|\S+){TITLE} *$")
# Code and formulas are matched too, so that f[i](x) in one of them is not taken for a link.
FOUND = re.compile(
    rf"(?P<bang>!?)\[(?P<label>{LABEL})\]\(\s*(?P<target>{TARGET}){TITLE}\s*\)"
    r"|(?P<mark>!?)\[(?P<words>[^\[\]`$]+)\](?:\[(?P<key>[^\[\]]*)\]|(?!:))"
    r"""|(?P<tag><(?P<element>a|img|video|audio|source|iframe)\b[^<>]*?\s)(?P<attribute>href|src)"""
    r"""\s*=\s*(?P<value>"[^"]*"|'[^']*'|[^\s<>]+)"""
    rf"|\\\[|{PIECE.pattern}",
    re.DOTALL,
)
ELSEWHERE = re.compile(r"(?!file:)[a-z][a-z+.-]+:|//", re.IGNORECASE)  # but C: is a disk


class Links:
    """Those of the page with this `name`."""

    def __init__(self, book: Book, name: str) -> None:
        self.book, self.name = book, name
        self.dead: dict[str, None] = {}

    def adapted(self, text: str, attachments: Mapping[str, Any] = {}) -> str:
        defined = {key.casefold(): target for key, target in DEFINITION.findall(text)}

        def adapt(found: re.Match[str]) -> str:
            target: str | None
            if found["tag"]:
                target = html.unescape(found["value"].strip("\"'"))
                address = self._address(target, attachments, is_picture=found["element"] != "a")
                value = f'{found["attribute"]}="{html.escape(address)}"' if address else ""
                return found["tag"] + value
            if found["words"]:
                target = defined.get((found["key"] or found["words"]).casefold())
                bang, label = found["mark"], found["words"]
            else:
                bang, label, target = found["bang"], found["label"], found["target"]
            if target is None:
                return found[0]
            target = target.strip("<>")
            if bang:
                address = self._address(target, attachments, is_picture=True)
                picture = f'<img src="{html.escape(address)}" alt="{html.escape(label)}">'
                # Alone on its line, a single tag would turn the lines below it into raw HTML.
                return f"<span>{picture}</span>" if address else label
            return self._link(FOUND.sub(adapt, label), target)

        return FOUND.sub(adapt, text)

    def report(self) -> None:
        if names := list(self.dead):
            more = f", and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
            listed = ", ".join(names[:MOST_NAMED]) + more
            self.book.warn(self.name, f"students do not get {listed}. Such links are plain text.")

    def _link(self, label: str, target: str) -> str:
        if ELSEWHERE.match(target):
            return f"[{label}](<{target}>)"
        name, anchor = self._resolved(target)
        if name in self.book.addresses:  # Sphinx checks the anchor
            ending = ".md" if name in self.book.texts else ".ipynb"
            return f"[{label}](/{self.book.addresses[name]}{ending}{anchor})"
        address = self._address(target, {}, is_picture=False)
        return f'<a href="{html.escape(address)}">{label}</a>' if address else label

    def _address(self, target: str, attachments: Mapping[str, Any], *, is_picture: bool) -> str:
        """For the page's HTML. It is empty if the book has nothing of that name."""
        if target.startswith("attachment:"):
            pasted = mapping(attachments.get(unquote(target.removeprefix("attachment:"))))
            for kind, content in pasted.items():
                return f"data:{kind};base64,{''.join(joined(content).split())}"
        elif ELSEWHERE.match(target) or target.startswith("#"):
            return target
        book, (name, anchor) = self.book, self._resolved(target)
        if is_picture and self.name in book.texts:
            book.add_picture(name)
        if name in book.addresses:
            return f"{book.to_top(self.name)}{book.addresses[name]}.html{anchor}"
        if name in book.files:
            fragment = "".join(target.partition("#")[1:])  # such as a PDF's page
            return f"{book.to_top(self.name)}{FILES}/{quote(name)}{fragment}"
        if not self._is_in_repository(name):
            self.dead[name] = None
        return ""

    def _resolved(self, target: str) -> tuple[str, str]:
        """Jupyter's anchors keep case and punctuation; Sphinx's are GitHub's, which do not."""
        path, _, anchor = target.partition("#")
        name = posixpath.normpath(posixpath.join(posixpath.dirname(self.name), unquote(path)))
        return name if path else self.name, anchor and f"#{default_slugify(unquote(anchor))}"

    def _is_in_repository(self, name: str) -> bool:
        """The manual also links to coursekit's source, for those who read it beside the code."""
        is_ours = self.book.root.resolve() == course_folder()
        exists = os.path.exists(self.book.root / name)  # noqa: PTH110  (Path's may raise)
        return is_ours and exists and name.partition("/")[0] not in PARTS
