"""A text as the counts of its words, plain or weighted."""

from collections.abc import Callable
from itertools import compress
from typing import Any, Self

import numpy as np

from coursekit.core.arrays import Samples, Vector
from coursekit.core.base import Transformer
from coursekit.core.validation import (
    as_counts,
    check_choice,
    check_fitted,
    check_flag,
    check_integer,
)
from coursekit.features.stop_words import as_stop_words
from coursekit.features.tokens import words_of

# From the number of texts n, and the number n_t of them that hold each word.
INVERSE_DOCUMENT_FREQUENCIES: dict[str, Callable[[float, Any], Vector]] = {
    "log": lambda n, n_t: np.log(n / (1 + n_t)),
    "smooth": lambda n, n_t: np.log((1 + n) / (1 + n_t)) + 1,
    "constant": lambda n, n_t: np.ones(len(n_t)),
}


class _WordCounts(Transformer):
    """What both maps share: a vocabulary, and one column for each word in it."""

    stop_words: Any
    min_texts: int
    vocabulary_: dict[str, int]

    def fit(self, X: Any, y: Any = None, *, sample_weight: Any = None) -> Self:
        """Learn from a list of texts, each counted `sample_weight` times."""
        self._learn(X, sample_weight)
        return self

    def transform(self, X: Any) -> Samples:
        """A sparse matrix of shape (texts, words)."""
        check_fitted(self)
        return self._weigh(words_of(X).counts(self.vocabulary_))

    def fit_transform(self, X: Any, y: Any = None) -> Samples:
        """`fit`, and then `transform` the same texts."""
        return self._weigh(self._learn(X, None))

    def _learn(self, X: Any, sample_weight: Any) -> Samples:
        """Fit, and return the counts of these texts."""
        raise NotImplementedError

    def _weigh(self, counts: Samples) -> Samples:
        raise NotImplementedError

    def _learn_words(self, X: Any, sample_weight: Any) -> tuple[Samples, float, Vector]:
        """Set the vocabulary. Returns the counts, n, and how many texts hold each word."""
        stop_words = as_stop_words(self.stop_words)
        min_texts = check_integer(self.min_texts, "min_texts")
        words = words_of(X)
        weights = as_counts(sample_weight, len(words.lengths))
        seen = words.vocabulary()
        counts = words.counts(seen)
        n_t = np.bincount(counts.indices, weights.repeat(np.diff(counts.indptr)), len(seen))
        kept = (n_t > 0) & (np.maximum(n_t, 1) >= min_texts)  # to be seen at all is once
        kept[[seen[word] for word in stop_words if word in seen]] = False
        if not kept.any():
            raise ValueError(
                f"X holds no word that occurs in at least min_texts={min_texts} of its "
                f"{len(weights)} texts and is not among the stop_words. At least one is needed."
            )
        self.vocabulary_ = {word: j for j, word in enumerate(compress(seen, kept))}
        return counts if kept.all() else counts[:, kept], weights.sum(), n_t[kept].astype(float)

    def _names_out(self, names: list[str]) -> list[str]:
        return list(self.vocabulary_)


class BagOfWords(_WordCounts):
    """Count how often each word occurs in each text. The order of the words is lost.

    ``vocabulary_`` gives a column, in sorted order, to each word that `fit` saw in at least
    `min_texts` texts, except the `stop_words` ("english" or a list). Other words are not counted.
    With `relative`, each row is divided by its sum. A text with no known word gives zeros.

    >>> bag = BagOfWords().fit(["A cat saw a dog."])
    >>> bag.vocabulary_
    {'a': 0, 'cat': 1, 'dog': 2, 'saw': 3}
    >>> bag.transform(["a dog, a fox"]).toarray().tolist()
    [[2.0, 0.0, 1.0, 0.0]]
    """

    def __init__(
        self, *, relative: bool = False, stop_words: Any = None, min_texts: int = 1
    ) -> None:
        self.relative = relative
        self.stop_words = stop_words
        self.min_texts = min_texts

    def _learn(self, X: Any, sample_weight: Any) -> Samples:
        check_flag(self.relative, "relative")
        return self._learn_words(X, sample_weight)[0]

    def _weigh(self, counts: Samples) -> Samples:
        return unit_rows(counts, 1) if self.relative else counts


class TfIdf(_WordCounts):
    """Weigh each word of a text by tf · idf: high if it is frequent here and rare elsewhere.

    Word t occurs c times in the text, and in nₜ of the n texts that `fit` saw.

    `tf`
        "count": c. "relative": c over the sum of the text's counts. "boolean": 1.
        "log": 1 + log c. Each is 0 where c = 0.
    `idf`
        "log": log(n / (1 + nₜ)), which is negative for a word in every text.
        "smooth": log((1 + n) / (1 + nₜ)) + 1. "constant": 1. The values are in ``idf_``.
    `norm`
        None; or "l1" or "l2", to scale each row to length 1 in that norm.

    `stop_words`, `min_texts` and ``vocabulary_`` are as in `BagOfWords`. scikit-learn's default is
    ``idf="smooth", norm="l2"``.

    >>> texts = ["cat cat dog", "dog", "dog fox", "fox"]
    >>> TfIdf().fit_transform(texts).toarray()[0].round(3).tolist()  # 2 log(4/2), log(4/4), absent
    [1.386, 0.0, 0.0]
    """

    def __init__(
        self,
        *,
        tf: str = "count",
        idf: str = "log",
        norm: str | None = None,
        stop_words: Any = None,
        min_texts: int = 1,
    ) -> None:
        self.tf = tf
        self.idf = idf
        self.norm = norm
        self.stop_words = stop_words
        self.min_texts = min_texts

    def _learn(self, X: Any, sample_weight: Any) -> Samples:
        check_choice(self.tf, "tf", ("count", "relative", "boolean", "log"))
        check_choice(self.idf, "idf", INVERSE_DOCUMENT_FREQUENCIES)
        check_choice(self.norm, "norm", (None, "l1", "l2"))
        counts, n, n_t = self._learn_words(X, sample_weight)
        self.idf_ = INVERSE_DOCUMENT_FREQUENCIES[self.idf](n, n_t)
        return counts

    def _weigh(self, counts: Samples) -> Samples:
        weights = counts  # its data holds only the counts above 0
        if self.tf == "relative":
            weights = unit_rows(weights, 1)
        elif self.tf == "boolean":
            weights.data[:] = 1
        elif self.tf == "log":
            weights.data = 1 + np.log(weights.data)
        weights.data *= self.idf_[weights.indices]
        weights.eliminate_zeros()
        return weights if self.norm is None else unit_rows(weights, {"l1": 1, "l2": 2}[self.norm])


def unit_rows(X: Samples, p: int) -> Samples:
    """Each row of a ``csr_array`` divided by its p-norm. A row with no entries stays as it is."""
    lengths = abs(X).power(p).sum(axis=1) ** (1 / p)
    scaled = X.copy()
    scaled.data /= np.repeat(lengths, np.diff(X.indptr))
    return scaled
