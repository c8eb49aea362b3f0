"""A word as a point, placed so that words with like meanings are near each other."""

from typing import Any, Self

import numpy as np

from coursekit.core.arrays import Matrix, Vector
from coursekit.core.base import Transformer
from coursekit.core.validation import check_fitted, check_integer, numbered
from coursekit.features.stop_words import as_stop_words
from coursekit.features.text import unit_rows
from coursekit.features.tokens import as_texts, normal_form, words_of
from coursekit.features.vector_files import VectorTable, load_vectors


class WordVectors(Transformer):
    """Look up a vector for each word. Nothing is learned from your data.

    The bundled vectors have 64 dimensions and length 1, for about 12,000 English words. They are
    the input embeddings of sentence-transformers/all-MiniLM-L6-v2 (Apache-2.0), reduced by
    principal component analysis. `path` names a GloVe or word2vec text file to use instead, and
    `max_words` reads only the start of it, where the commonest words are.

    ``vectors["tiger"]``, ``"tiger" in vectors``, `words`, `distance` and `nearest` need no `fit`.
    As a feature map it takes one word a sample, and gives zeros for a word that it does not know.

    >>> vectors = WordVectors()
    >>> vectors["tiger"].shape
    (64,)
    >>> vectors.distance("tiger", "lion") < vectors.distance("tiger", "electron")
    True
    """

    __iter__ = None  # or Python would try vectors[0], vectors[1], …

    def __init__(self, *, path: Any = None, max_words: int | None = None) -> None:
        self.path = path
        self.max_words = max_words

    def fit(self, X: Any = None, y: Any = None) -> Self:
        """Read the vectors and keep them, so that a pickled model does not need the file."""
        self.table_ = load_vectors(self.path, self.max_words)
        return self

    def transform(self, X: Any) -> Matrix:
        """The vector of each of n words. Shape (n, dimensions)."""
        check_fitted(self)
        words, codes = numbered(as_texts(X))
        V, rows = self.table_.vectors, (_row(self.table_, word) for word in words)
        return np.array([np.zeros(V.shape[1]) if row is None else V[row] for row in rows])[codes]

    @property
    def words(self) -> tuple[str, ...]:
        """Every word that has a vector, in the order of the file."""
        return self._table().words

    def __contains__(self, word: object) -> bool:
        return _row(self._table(), word) is not None

    def __getitem__(self, word: str) -> Vector:
        table = self._table()
        if (row := _row(table, word)) is None:
            raise ValueError(
                f"{word!r} is not among the {len(table.words):,} words that have a vector. "
                "Try a more common word, or ask first with `word in vectors`."
            )
        return table.vectors[row].copy()

    def distance(self, first: str, second: str) -> float:
        """The Euclidean distance between the vectors of two words."""
        return float(np.linalg.norm(self[first] - self[second]))

    def nearest(self, word: str, count: int = 5) -> list[tuple[str, float]]:
        """The `count` other words at the smallest `distance`, each with it, nearest first."""
        table, v = self._table(), self[word]
        V, own = table.vectors, _row(table, word)
        # ‖u − v‖² = ‖u‖² − 2⟨u, v⟩ + ‖v‖², and the last term is the same for every u.
        order = np.argsort(np.einsum("ij,ij->i", V, V) - 2 * (V @ v), kind="stable")
        others = order[order != own][: check_integer(count, "count")]
        return [(table.words[i], float(np.linalg.norm(V[i] - v))) for i in others]

    def _table(self) -> VectorTable:
        return self.table_ if hasattr(self, "table_") else load_vectors(self.path, self.max_words)

    def _names_out(self, names: list[str]) -> list[str]:
        return _dimension_names(self.table_)


class MeanWordVector(Transformer):
    """A text as the mean of the vectors of its words; a repeated word counts each time.

    `vectors` is a `WordVectors`, by default the bundled one. Words with no vector and `stop_words`
    ("english" or a list) are left out of the mean. A text with no other word gives zeros.

    >>> MeanWordVector().fit_transform(["the tiger sleeps", "qqqq"]).shape
    (2, 64)
    """

    def __init__(self, vectors: WordVectors | None = None, *, stop_words: Any = None) -> None:
        self.vectors = vectors
        self.stop_words = stop_words

    def fit(self, X: Any, y: Any = None) -> Self:
        """Read the vectors. Nothing is learned from the texts."""
        if not isinstance(self.vectors, WordVectors | None):
            raise ValueError(
                f"vectors={self.vectors!r} was given, but None or a WordVectors is needed. "
                "For a file of your own, write MeanWordVector(WordVectors(path=...))."
            )
        as_texts(X)
        stop_words = as_stop_words(self.stop_words)
        self.table_ = (self.vectors or WordVectors())._table()
        self.vocabulary_ = {w: row for w, row in self.table_.rows.items() if w not in stop_words}
        return self

    def transform(self, X: Any) -> Matrix:
        """Shape (texts, dimensions): the relative bag of words times the table of vectors."""
        check_fitted(self)
        V = self.table_.vectors
        return unit_rows(words_of(X).counts(self.vocabulary_, len(V)), 1) @ V

    def _names_out(self, names: list[str]) -> list[str]:
        return _dimension_names(self.table_)


def _row(table: VectorTable, word: object) -> int | None:
    if not isinstance(word, str):
        return None
    return table.rows.get(word, table.rows.get(normal_form(word.strip())))


def _dimension_names(table: VectorTable) -> list[str]:
    return [f"dimension {j}" for j in range(table.vectors.shape[1])]
