"""Exact numbers, and how a teacher would write them on a board."""

import math
import numbers
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

import numpy as np


@dataclass(frozen=True)
class Irrational:
    """A fraction times the root or the natural logarithm of another."""

    factor: Fraction
    function: Literal["sqrt", "log"]
    argument: Fraction

    def __float__(self) -> float:
        return float(self.factor) * getattr(math, self.function)(self.argument)


Exact = Fraction | Irrational


def fraction(number: Any) -> Fraction:
    """The number, exactly. A float stands for the short fraction of which it is a rounding.

    >>> fraction(0.1 + 0.2), fraction(1 / 3)
    (Fraction(3, 10), Fraction(1, 3))
    """
    if isinstance(number, numbers.Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    short = Fraction(float(number)).limit_denominator(1000)
    return short if abs(short - float(number)) < 1e-12 else Fraction(f"{float(number):.12g}")


def root(square: Any, times: Any = 1) -> Exact:
    """times · √square, with the smallest whole number under the root.

    >>> plain(root(Fraction(9, 8))), plain(root(4, times=-3))
    ('3*sqrt(2)/4', '-6')
    """
    square, times = fraction(square), fraction(times)
    whole = square.numerator * square.denominator
    out = max((k for k in range(1, math.isqrt(whole) + 1) if whole % k**2 == 0), default=0)
    factor = Fraction(out, square.denominator) * times
    if factor == 0 or whole == out**2:
        return factor
    return Irrational(factor, "sqrt", Fraction(whole // out**2))


def over_root(top: Any, square: Any) -> Exact:
    """top / √square."""
    return root(1 / fraction(square), times=top)


def log(argument: Any, times: Any = 1) -> Exact:
    """times · log(argument), written with an argument above 1."""
    argument, times = fraction(argument), fraction(times)
    if argument == 1 or times == 0:
        return Fraction(0)
    if argument < 1:
        return log(1 / argument, -times)
    return Irrational(times, "log", argument)


def plain(value: Any) -> str:
    """A number, vector or matrix as a student could type it."""
    if np.ndim(value):
        return f"({', '.join(map(plain, value))})"
    if not isinstance(value, Irrational):
        return str(value)
    top = {1: "", -1: "-"}.get(value.factor.numerator, f"{value.factor.numerator}*")
    bottom = f"/{value.factor.denominator}" if value.factor.denominator > 1 else ""
    return f"{top}{value.function}({value.argument}){bottom}"


def tex(value: Any) -> str:
    """A number, vector or matrix in LaTeX. A string is LaTeX already."""
    if isinstance(value, str):
        return value
    if np.ndim(value) == 2:
        rows = r" \\ ".join(" & ".join(map(tex, row)) for row in value)
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
    if np.ndim(value) == 1:
        return "(" + r",\, ".join(map(tex, value)) + ")"
    sign = "-" if float(value) < 0 else ""
    factor = abs(value.factor if isinstance(value, Irrational) else fraction(value))
    size = str(factor) if factor.denominator == 1 else rf"\tfrac{{{factor.numerator}}}"
    size += "" if factor.denominator == 1 else f"{{{factor.denominator}}}"
    if isinstance(value, Irrational):
        call = r"\sqrt{%s}" if value.function == "sqrt" else r"\log %s"
        return sign + ("" if factor == 1 else size) + call % tex(value.argument)
    return sign + size


def decimal(value: Any) -> str:
    """A fraction whose decimals end, such as a probability, written with them."""
    return f"{float(value):g}"


def signed(label: Any) -> str:
    return f"{int(label):+}"


def factor(value: Any) -> str:
    """A number that follows an operator: in brackets if it is negative."""
    return f"({tex(value)})" if float(value) < 0 else tex(value)


def frac(top: object, bottom: object) -> str:
    return rf"\frac{{{top}}}{{{bottom}}}"


def added(terms: Iterable[Any]) -> str:
    """A sum of numbers or of pieces of LaTeX, written out: 3 - 2 + 1."""
    return " + ".join(map(tex, terms)).replace("+ -", "- ")


def products(left: Iterable[Any], right: Iterable[Any], *more: Any) -> str:
    """An inner product written out, and any further terms."""
    return added(
        [*(rf"{tex(a)} \cdot {factor(b)}" for a, b in zip(left, right, strict=True)), *more]
    )


def combination(weights: Iterable[Any], vectors: Iterable[Any]) -> str:
    """A weighted sum of vectors or of symbols, written out."""
    fronts = ({1: "", -1: "-"}.get(weight, tex(weight)) for weight in weights)
    return added(front + tex(vector) for front, vector in zip(fronts, vectors, strict=True))


def squares(vector: Iterable[Any]) -> str:
    """A squared length written out."""
    return " + ".join(
        f"{entry}^2" if entry >= 0 and entry.denominator == 1 else f"({tex(entry)})^2"
        for entry in vector
    )


def table(head: Sequence[str], rows: Iterable[Iterable[Any]]) -> str:
    """A paragraph that is a Markdown table. Strings stay as they are; all else is a formula."""
    cells = [[c if isinstance(c, str) else f"${tex(c)}$" for c in row] for row in rows]
    lines = [f"| {' | '.join(row)} |" for row in [head, [":-:"] * len(head), *cells]]
    return "\n\n" + "\n".join(lines) + "\n\n"


def by_sample(columns: dict[str, Iterable[Any]]) -> str:
    """A table with a row for each sample i = 1, 2, ..., from its columns."""
    rows = zip(*columns.values(), strict=True)
    return table(["$i$", *columns], ([i, *row] for i, row in enumerate(rows, 1)))


def training_set(X: np.ndarray, y: np.ndarray) -> str:
    """Samples and their labels, in a table with a column for each."""
    head = ["$i$", *(f"${i + 1}$" for i in range(len(y)))]
    samples = X[:, 0] if X.shape[1] == 1 else X
    return table(head, [["$x_i$", *samples], ["$y_i$", *(f"${signed(label)}$" for label in y)]])


def scores_worked(w: np.ndarray, b: Any, X: np.ndarray) -> list[str]:
    """For each sample, the score ⟨w, x⟩ + b written out, and its value."""
    return [f"${products(w, x, b)} = {tex(w @ x + b)}$" for x in X]
