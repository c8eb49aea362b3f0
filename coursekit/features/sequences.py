"""Describe a sequence of any length by how often each short piece occurs in it."""

import itertools
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np

from coursekit.core.arrays import Samples
from coursekit.core.base import Transformer
from coursekit.core.validation import check_choice, check_fitted, check_integer, unique_labels
from coursekit.features.tokens import Pieces, as_pieces, as_texts, tokenize

BETWEEN = {"letters": "", "words": " "}  # what stands between the units of an n-gram
MAX_LISTED = 5_000_000  # a dictionary of so many n-grams takes about 0.7 GB


class NGrams(Transformer):
    """Count each run of ``n`` consecutive letters or words, overlaps included. Sparse result.

    ``unit``
        "letters" takes every character as it is, capitals and spaces too.
        "words" takes the words that ``tokenize`` finds.
    ``alphabet``
        None gives a column to each n-gram seen in ``fit``, in sorted order. A string of letters or
        a list of words gives one to each possible n-gram over it, in its order, seen or not.

    An n-gram that has no column is not counted, and a sequence shorter than n is a row of zeros.
    ``vocabulary_`` gives the column of each n-gram.

    >>> phi = NGrams(2, alphabet="AT").fit(["ATTT"])
    >>> phi.get_feature_names_out().tolist()
    ['AA', 'AT', 'TA', 'TT']
    >>> phi.transform(["ATTT"]).toarray().tolist()
    [[0.0, 1.0, 0.0, 2.0]]
    >>> NGrams(2, unit="words").fit(["Not bad, not good"]).get_feature_names_out().tolist()
    ['bad not', 'not bad', 'not good']
    """

    def __init__(self, n: int, *, unit: str = "letters", alphabet: Any = None) -> None:
        self.n = n
        self.unit = unit
        self.alphabet = alphabet

    def fit(self, X: Any, y: Any = None) -> Self:
        """Choose the columns: ``vocabulary_`` maps each n-gram to its own."""
        self._learn(X)
        return self

    def transform(self, X: Any) -> Samples:
        """The counts: one row a sequence, one column an n-gram."""
        check_fitted(self)
        return self._grams(as_texts(X)).counts(self.vocabulary_)

    def fit_transform(self, X: Any, y: Any = None) -> Samples:
        """`fit`, and then `transform` the same sequences."""
        return self._learn(X).counts(self.vocabulary_)

    def _learn(self, X: Any) -> Pieces:
        n = check_integer(self.n, "n")
        check_choice(self.unit, "unit", BETWEEN)
        texts = as_texts(X)
        grams = self._grams(texts)
        vocabulary = grams.vocabulary()
        if not vocabulary:
            longest = max(len(self._units(text)) for text in texts)
            raise ValueError(
                f"n={n} was given, but the longest sequence in X has {longest} {self.unit}, "
                "so there is nothing to count. Use a smaller n or longer sequences."
            )
        if self.alphabet is not None:
            seen, vocabulary = vocabulary, self._all_possible(n)
            if vocabulary.keys().isdisjoint(seen):
                raise ValueError(
                    f"No {n}-gram of X, such as {next(iter(seen))!r}, can be spelled with "
                    f"alphabet={self.alphabet!r}. Check the capitals, or use alphabet=None."
                )
        self.vocabulary_ = vocabulary
        return grams

    def _units(self, text: str) -> Sequence[str]:
        # NFC makes é one letter, whether it was typed as one sign or two.
        return tokenize(text) if self.unit == "words" else unicodedata.normalize("NFC", text)

    def _grams(self, texts: list[str]) -> Pieces:
        """The n-grams of all the texts at once, from one long row of their units."""
        if self.unit == "words":
            symbols, units, lengths = as_pieces(map(tokenize, texts))
        else:
            symbols, units, lengths = _letters([str(self._units(text)) for text in texts])
        n = min(self.n, len(units) + 1)
        starts = np.flatnonzero(np.arange(len(units)) + n <= lengths.cumsum().repeat(lengths))
        if not len(starts):
            return Pieces([], starts, 0 * lengths)
        # An n-gram is a number with n digits, in the base len(symbols). If one more digit might
        # not fit in 64 bits, the beginnings that occur are first numbered afresh.
        keys = np.zeros(len(starts), dtype=np.int64)
        for k in range(n):
            if keys.max() >= 2**62 // len(symbols):
                keys = unique_labels(keys)[1].astype(np.int64)
            keys = keys * len(symbols) + units[starts + k]
        distinct, codes = unique_labels(keys)
        example = np.empty(len(distinct), dtype=int)
        example[codes] = starts
        spelt = np.array(symbols, dtype=object)[units[example[:, None] + np.arange(n)]]
        grams = list(map(BETWEEN[self.unit].join, spelt.tolist()))
        return Pieces(grams, codes, np.maximum(lengths - n + 1, 0))

    def _all_possible(self, n: int) -> dict[str, int]:
        symbols = self._symbols()
        if len(symbols) ** n > MAX_LISTED:
            raise ValueError(
                f"n={n} over an alphabet of {len(symbols)} gives {len(symbols)}^{n} columns, above "
                f"the limit of {MAX_LISTED:,}. Use alphabet=None, to keep only those that occur."
            )
        grams = itertools.product(symbols, repeat=n)
        return {BETWEEN[self.unit].join(gram): j for j, gram in enumerate(grams)}

    def _symbols(self) -> list[str]:
        given = self.alphabet
        if isinstance(given, str):
            given = self._units(given)
        elif isinstance(given, set | frozenset):  # its own order changes from run to run
            given = sorted(given, key=str)
        entries = given if isinstance(given, Iterable) else [given]
        symbols = [self._units(entry) if isinstance(entry, str) else "" for entry in entries]
        if {len(symbol) for symbol in symbols} != {1} or len({s[0] for s in symbols}) < len(
            symbols
        ):
            raise ValueError(
                f"alphabet={self.alphabet!r} was given, but single {self.unit} are needed, "
                "each listed once: for example \"ACGT\", or ['yes', 'no'] with unit=\"words\"."
            )
        return [symbol[0] for symbol in symbols]

    def _names_out(self, names: list[str]) -> list[str]:
        return list(self.vocabulary_)


def _letters(texts: list[str]) -> Pieces:
    """What `as_pieces` would find in the texts, from the numbers that Unicode gives to letters."""
    points = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), dtype="<u4")
    distinct, codes = unique_labels(points.astype(int))
    return Pieces(list(map(chr, distinct)), codes, np.array(list(map(len, texts))))
