"""Warnings that a lesson has changed under the words which its slides keep in the metadata."""

import difflib
import re
from collections.abc import Iterator
from typing import Any

from coursekit.publish.markdown import Masked
from coursekit.publish.slides.pieces import Piece

AROUND = 8  # cells on either side, in which a slide's symbols and numbers must occur
QUOTED = 45  # characters
GREEK = [
    "alpha",
    "beta",
    "gamma",
    "delta",
    "epsilon",
    "varepsilon",
    "zeta",
    "eta",
    "theta",
    "kappa",
    "lambda",
    "mu",
    "nu",
    "xi",
    "pi",
    "rho",
    "sigma",
    "tau",
    "phi",
    "varphi",
    "chi",
    "psi",
    "omega",
]
NO_SYMBOL = re.compile(r"\\(text\w*|mathrm|operatorname|begin|end)\{[^{}]*\}")
NUMBER = re.compile(r"\d+\.\d+|\d{2,}")  # a single digit is found anywhere


def about_gone(wish: str, cell: int, near: list[Piece]) -> str:
    kind, _, words = wish.partition(":")
    starts = [" ".join(piece.text.strip("$ \n").split())[:QUOTED] for piece in near]
    like = difflib.get_close_matches(words.strip(), starts, 1, 0.5)
    advice = "".join(f' If it is now "{kind}: {text}", write that.' for text in like)
    return (
        f'Cell {cell + 1} asks a slide to show "{wish}", which is gone.{advice} '
        "The slide's headline and own words may be stale too."
    )


def about_stale(entry: dict[str, Any], cell: int, pieces: list[Piece]) -> list[str]:
    """If the headline or a "say" has a symbol or a number that the lesson has nowhere near."""
    said = [wish.partition(":")[2] for wish in entry["show"] if re.match(r"\s*say\s*:", wish)]
    own = "\n\n".join([entry.get("headline", ""), *said])
    near = [piece for piece in pieces if abs(piece.cell - cell) <= AROUND]
    texts = [each.text for piece in near for each in (piece, *piece.parts)]
    symbols = {symbol for text in texts for symbol in _symbols(text)}
    numbers = set(_numbers(" ".join(texts)))
    missing = sorted({*_symbols(own)} - symbols) + sorted({*_numbers(own)} - numbers)
    words = " ".join(own.split())[:QUOTED]
    warning = (
        f'Cell {cell + 1}: the slide "{words}…" may be stale. Its own words, in the cell\'s '
        f"metadata, have {', '.join(missing)}, which the cells around it do not."
    )
    return [warning] if missing else []


def _symbols(text: str) -> Iterator[str]:
    for formula in Masked(text).formulas:
        for token in re.findall(r"\\[A-Za-z]+|[A-Za-z]", NO_SYMBOL.sub("", formula.latex)):
            if len(token) == 1 or token[1:].lower() in GREEK:
                yield token


def _numbers(text: str) -> list[str]:
    return NUMBER.findall(re.sub(r"(?<=\d)(,|\{,\})(?=\d{3})", "", text))
