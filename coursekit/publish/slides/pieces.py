"""Cut a notebook's cells into the pieces that a slide can show."""

import ast
import base64
import io
import itertools
import json
import mimetypes
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup
from markupsafe import Markup
from PIL import Image

from coursekit.publish.notebook import is_explorer_output
from coursekit.publish.slides.markup import MARKDOWN, SlideText, cleaned, listing
from coursekit.sheets.notebook import Cell, joined, mapping

BLOCKS = {"bullet_list": "list", "ordered_list": "list", "table": "table", "blockquote": "quote"}
FOLD = re.compile(r"(?ms)^<details[^>]*>\s*<summary[^>]*>(.*?)</summary>(.*?)</details>")
PICTURE = re.compile(r"""(!\[[^\]]*\]\(|<img\b[^>]*?\bsrc=["'])([^)"']+?)(?=\s*[)"'])""")
ABBREVIATIONS = "e.g i.e i.i.d w.r.t s.t vs cf al Eq Eqn Fig Sec Ch Thm Dr Prof Mr Ms approx resp"
SENTENCE_END = re.compile(
    "".join(rf"(?<!\b{re.escape(short)}\.)" for short in ABBREVIATIONS.split())
    + r"""(?:(?<=[.?!])|(?<=[.?!][)"])|(?<=[.?!]\*\*))\s+(?![a-z])"""
)
COMMENT = re.compile(r"(?s)<!--.*?-->")
MACRO = re.compile(r"\\((re)?newcommand|newenvironment|def|let|DeclareMathOperator)\b")
TERMINAL_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
MOST_LINES = 14  # of an output; the rest would not fit on a slide


@dataclass(eq=False)
class Piece:
    """One formula, figure, paragraph or the like. `text` is its source, or a figure's alt text.

    `parts` are a paragraph's sentences, a list's items, or a question and its answer. A fold is
    like a question, but its summary asks nothing.
    """

    kind: str
    text: str
    html: Markup
    parts: list["Piece"] = field(default_factory=list)
    wide: bool = True  # if not, it leaves room beside it
    state: dict[str, Any] | None = None  # of a playground
    number: int | None = None  # of an item in a numbered list
    cell: int = 0
    place: int = 0  # among all the pieces of the notebook


def pieces_of(cells: list[Cell], folder: Path, warnings: list[str]) -> list[Piece]:
    """All pieces, in order. `folder` is the notebook's, where its picture files are."""
    pieces: list[Piece] = []
    for index, cell in enumerate(cells):
        if cell.kind == "markdown":
            found = _markdown(_with_pictures(cell, folder, warnings))
        elif cell.kind == "code":
            found = _code(cell)
        else:
            continue
        for piece in found:
            for each in (piece, *piece.parts):
                each.cell, each.place = index, len(pieces)
            pieces.append(piece)
    return pieces


def macros_of(cells: list[Cell]) -> Markup:
    """The formulas that define LaTeX commands. They hold for all slides, wherever they stand."""
    texts = [cell.source for cell in cells if cell.kind == "markdown"]
    outputs = (mapping(output) for cell in cells for output in cell.raw.get("outputs") or [])
    texts += [joined(mapping(output.get("data")).get("text/latex")) for output in outputs]
    found = [one for text in texts for one in SlideText(text).formulas if MACRO.search(one.latex)]
    return Markup("".join(f'<span class="math">{one.for_mathjax()}</span>' for one in found))


def _with_pictures(cell: Cell, folder: Path, warnings: list[str]) -> str:
    """The cell's Markdown, with the pictures that it names embedded."""

    def embed(found: re.Match[str]) -> str:
        name = unquote(found[2])
        attached = mapping(cell.raw.get("attachments")).get(name.removeprefix("attachment:"))
        for kind, content in mapping(attached).items():
            return found[1] + _address(kind, base64.b64decode(joined(content)))
        if name.startswith("data:"):
            return found[0]
        try:
            return found[1] + _address(mimetypes.guess_type(name)[0], (folder / name).read_bytes())
        except OSError:
            warnings.append(f"The picture {name} is left out, as it is no file on this computer.")
            return found[0]

    return PICTURE.sub(embed, cell.source)


def _address(kind: str | None, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _markdown(source: str) -> Iterator[Piece]:
    masked = SlideText(source)
    before, *folds = FOLD.split(COMMENT.sub("", masked.text))
    yield from _blocks(before, masked)
    for question, answer, after in zip(folds[::3], folds[1::3], folds[2::3], strict=True):
        parts = [
            Piece("asked", masked.source(question), masked.html(question.strip(), inline=True)),
            Piece("answer", masked.source(answer), masked.html(answer)),
        ]
        both = Markup("<p>{}</p>{}").format(*(part.html for part in parts))
        yield Piece("question" if "?" in question else "fold", parts[0].text, both, parts)
        yield from _blocks(after, masked)


def _blocks(text: str, masked: SlideText) -> Iterator[Piece]:
    lines, tokens = text.split("\n"), MARKDOWN.parse(text)
    for k, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        name, block = token.type.removesuffix("_open"), "\n".join(lines[slice(*token.map)])
        if name == "heading":
            words = tokens[k + 1].content
            kind = "title" if token.tag == "h1" else "heading"
            yield Piece(kind, masked.source(words), masked.html(words, inline=True))
        elif name in ("fence", "code_block"):
            yield from _functions(masked.source(token.content), "code")
        elif name in BLOCKS:
            piece = Piece(BLOCKS[name], masked.source(block), masked.html(block))
            if piece.kind == "list":
                items = _soup(piece.html).select("li:not(li li)")
                piece.parts = [Piece("item", li.text, Markup(li.decode_contents())) for li in items]
                if name == "ordered_list":
                    for number, item in enumerate(piece.parts, int(token.attrs.get("start", 1))):
                        item.number = number
            yield piece
        else:
            for part, is_formula in zip(masked.around_displays(block), itertools.cycle([0, 1])):
                if is_formula and MACRO.match(masked.source(part).strip("$ \n")):
                    continue
                if is_formula:
                    yield Piece("formula", masked.source(part), masked.html(part, inline=True))
                else:
                    yield from _prose(part.strip(), masked)


def _prose(text: str, masked: SlideText) -> Iterator[Piece]:
    page = _soup(masked.html(text))
    if embedded := re.search(r"(?i)<(iframe|video|audio|object|embed|svg|canvas)\b", text):
        yield Piece("lost", f"its <{embedded[1]}>", Markup())
    for image in page.select("img"):
        if image.extract().get("src"):
            yield _picture(str(image["src"]), str(image.get("alt", "")))
    if page.table:
        yield Piece("table", masked.source(text), Markup(page))
    elif any(re.search(r"\w", s) and not s.find_parent("a") for s in page.find_all(string=True)):
        sentences = [  # A row of links, which has no words of its own, is left out.
            Piece("sentence", masked.source(each), masked.html(each, inline=True))
            for each in SENTENCE_END.split(re.sub(r"!\[.*?\]\(.*?\)|<img.*?>", "", text).strip())
        ]
        yield Piece("paragraph", masked.source(text), Markup(page), sentences)


def _functions(code: str, kind: str) -> Iterator[Piece]:
    """A piece for each function, less its docstring. Any other code is one piece, as it is."""
    try:
        body = ast.parse(code).body
    except (SyntaxError, ValueError):
        body = []
    functions = [node for node in body if isinstance(node, ast.FunctionDef)]
    if not body or functions != body:
        yield Piece(kind, code, listing(code))
        return
    lines = code.split("\n")
    for function in functions:
        first = min([function.lineno, *(node.lineno for node in function.decorator_list)])
        numbers = set(range(first, (function.end_lineno or 0) + 1))
        if ast.get_docstring(function) and len(function.body) > 1:
            numbers -= set(range(function.body[0].lineno, (function.body[0].end_lineno or 0) + 1))
        text = "\n".join(lines[n - 1] for n in sorted(numbers) if lines[n - 1].strip())
        yield Piece(kind, text, listing(text))


def _code(cell: Cell) -> Iterator[Piece]:
    stored = [mapping(output) for output in cell.raw.get("outputs") or []]
    ours = [mapping(mapping(output.get("metadata")).get("coursekit")) for output in stored]
    if any(ours):
        said = [o["data"]["text/markdown"] for o, mark in zip(stored, ours, strict=True) if mark]
        yield from map(_problem, map(joined, said[::2]), map(joined, said[1::2]))
        return
    if cell.text:
        yield from _functions(cell.source, "code")
    printed = "".join(joined(o.get("text")) for o in stored if o.get("name") == "stdout")
    printed += "".join(f"{o['ename']}: {o.get('evalue')}\n" for o in stored if "ename" in o)
    if printed.strip():
        yield _printed(printed)
    outputs = (output for output in stored if "data" in output)
    for output in outputs:
        if is_explorer_output(output):
            still, caption = list(_output(next(outputs, {}))), _plain(next(outputs, {}))
            for piece in still[:1]:
                page = Markup('<div class="still">{}<p class="explorer-caption">{}</p></div>')
                yield replace(piece, kind="explorer", html=page.format(piece.html, caption))
        elif state := mapping(output.get("metadata")).get("playground"):
            for piece in _output(next(outputs, {})):  # its still
                yield replace(piece, kind="explorer", state=state)
        else:
            yield from _output(output)


def _problem(statement: str, solution: str) -> Piece:
    """A problem to work by hand, as a question to the room."""
    heading, _, asked = statement.partition("\n")
    asked, answer = re.sub("<small>.*", "", asked), re.sub("</?details>|<summary>.*", "", solution)
    shown = [(SlideText(text), kind) for text, kind in ((asked, "task"), (answer, "answer"))]
    parts = [Piece(kind, text.source(text.text), text.html(text.text)) for text, kind in shown]
    return Piece("question", heading, Markup().join(part.html for part in parts), parts)


def _plain(output: dict[str, Any]) -> str:
    return joined(mapping(output.get("data")).get("text/plain"))


def _output(output: dict[str, Any]) -> Iterator[Piece]:
    """The richest form of the output that works with no kernel."""
    data = {kind: joined(content) for kind, content in mapping(output.get("data")).items()}
    for kind in ("image/png", "image/jpeg", "image/gif", "image/svg+xml"):
        if kind in data:
            content = data[kind].encode() if "svg" in kind else base64.b64decode(data[kind])
            about = mapping(mapping(output.get("metadata")).get(kind))
            layout = {key: about[key] for key in about.keys() & {"label"}}
            yield _picture(_address(kind, content), str(about.get("alt", "")), layout)
            return
    if text := data.get("text/markdown") or data.get("text/latex"):
        for piece in _markdown(text):
            piece.kind = "source" if piece.kind == "code" else piece.kind
            yield piece
    elif tables := _soup(cleaned(data.get("text/html", ""))).select("table"):
        for table in tables:
            if surplus := table.select("tr")[MOST_LINES - 4 :]:
                surplus[0].replace_with(_soup("<tr><td>…</td></tr>"))
                for row in surplus[1:]:
                    row.decompose()
            yield Piece("table", table.get_text(" "), Markup(table))
    elif rich := sorted(data.keys() - {"text/plain", "text/html"}):
        yield Piece("lost", f"its output of the type {rich[0]}", Markup())
    elif re.match(r"\s*[^<\s]", _plain(output)):  # but no <Axes at 0x…>
        yield _printed(_plain(output))
    elif "text/html" in data:
        found = list(_prose(data["text/html"], SlideText("")))
        yield from found or [Piece("lost", "its output in HTML", Markup())]


def _printed(text: str) -> Piece:
    lines = TERMINAL_CODE.sub("", text).rstrip().split("\n")
    text = "\n".join(lines if len(lines) <= MOST_LINES else [*lines[: MOST_LINES - 1], "…"])
    columns = max(map(len, text.split("\n")))
    return Piece(
        "output", text, Markup('<pre style="--columns: {}">{}</pre>').format(columns, text)
    )


def _picture(address: str, alt: str, layout: dict[str, Any] | None = None) -> Piece:
    try:
        width, height = Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).size
    except (OSError, ValueError):  # a drawing, which has no size in pixels
        width, height = 2, 1
    page = Markup('<img src="{}" alt="{}" data-layout="{}">')
    page = page.format(address, alt, json.dumps(layout or {}))
    return Piece("figure", alt, page, wide=width > 1.7 * height)


def _soup(page: str) -> BeautifulSoup:
    return BeautifulSoup(f"{page}\n", "html.parser")
