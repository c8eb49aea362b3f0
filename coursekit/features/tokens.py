"""Cut texts into words, and count anything that has been cut into pieces."""

import itertools
import unicodedata
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from coursekit.core import lazy
from coursekit.core.arrays import Indices, Samples
from coursekit.core.errors import RowError
from coursekit.core.lazy import is_sparse
from coursekit.core.validation import is_missing, numbered

NO_COLUMN = -1
ZERO_WIDTH_SPACE = "\u200b"  # invisible, but unlike a soft hyphen it ends a word
WRITTEN_WITHOUT_SPACES = ("CJK UNIFIED", "CJK COMPATIBILITY", "HIRAGANA LETTER")


def tokenize(text: str) -> list[str]:
    """The words of a text in lower case: its runs of letters and digits, in any script.

    One-letter words and accents are kept. Punctuation and symbols only separate words.
    Chinese characters and hiragana, which are written without spaces, are one word each.

    >>> tokenize("I'd like a CAFÉ crème, 2 sugars!")
    ['i', 'd', 'like', 'a', 'café', 'crème', '2', 'sugars']
    """
    if not isinstance(text, str):
        raise ValueError(f"tokenize was given a {type(text).__name__}, but one string is needed.")
    if text.isascii():  # the same rule, from a table of bytes, which is quicker to look up
        return text.encode().translate(_ASCII).decode().split()
    return normal_form(text).translate(_ANY_SCRIPT).split()


def normal_form(text: str) -> str:
    """The text in lower case, with é spelled one way whether it was typed as one sign or two."""
    return unicodedata.normalize("NFC", text.lower())


def _within_words(character: str) -> str:
    """What a character becomes, so that spaces and nothing else separate words."""
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if character != ZERO_WIDTH_SPACE and (category == "Cf" or "VARIATION SELECTOR" in name):
        return ""  # an invisible hint on how to draw its neighbours
    if name.startswith(WRITTEN_WITHOUT_SPACES):
        return f" {character} "
    # The pattern \w would miss the marks (Mn, Mc), and cut Hindi words apart at every vowel.
    return character if character.isalnum() or category in ("Mn", "Mc") else " "


class _Table(dict[int, str]):
    """`_within_words` for ``str.translate``, filled in as characters turn up."""

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, _within_words(chr(code)))


_ANY_SCRIPT = _Table()
_ASCII = "".join(_within_words(chr(k).lower()) for k in range(128)).encode().ljust(256)


def as_texts(X: Any, name: str = "X") -> list[str]:
    """X as a list of strings. A table of one column will do, and a missing text is empty."""
    if isinstance(X, str):
        raise ValueError(f"{name} is one string, but a list of texts is needed. Try [{name}].")
    if is_sparse(X) or isinstance(X, bytes | Mapping) or not isinstance(X, Iterable):
        raise ValueError(f"{name} is a {type(X).__name__}, but a list of texts is needed.")
    texts = np.asarray(X if hasattr(X, "shape") else list(X), dtype=object)
    if len(texts) == 0:
        raise ValueError(f"{name} has no rows. At least one text is needed.")
    if texts.shape[1:] not in ((), (1,)):
        raise ValueError(
            f"{name} has shape {texts.shape}, but a flat list of texts is needed. "
            "Select the one column that holds them, or use ByColumn."
        )
    given = texts.ravel().tolist()
    if set(map(type, given)) == {str}:
        return list(given)
    for row, text in enumerate(given):
        if not isinstance(text, str) and (np.ndim(text) > 0 or not is_missing(text)):
            raise RowError(
                f"{name} has {text!r} in row ", row, ", but a string is needed. Convert it first."
            )
    return [str(text) if isinstance(text, str) else "" for text in given]


class Pieces(NamedTuple):
    """Documents that have been cut into pieces, such as words, with each piece as a number."""

    distinct: list[Any]
    codes: Indices  # of all the documents, one after another
    lengths: Indices  # how many of those belong to each document

    def vocabulary(self) -> dict[Any, int]:
        """A column for each piece that occurs, in sorted order."""
        return {piece: j for j, piece in enumerate(sorted(self.distinct))}

    def counts(self, vocabulary: Mapping[Any, int], width: int | None = None) -> Samples:
        """Entry (i, j) is how often document i holds piece j. One with no column is left out."""
        columns = np.array([vocabulary.get(piece, NO_COLUMN) for piece in self.distinct], int)
        return ones_at(columns[self.codes], self.lengths, width or len(vocabulary))


def as_pieces(documents: Iterable[Collection[Hashable]]) -> Pieces:
    """Number the pieces. Only one document at a time is held as it is."""
    lengths = []

    def measured(document: Collection[Hashable]) -> Collection[Hashable]:
        lengths.append(len(document))
        return document

    distinct, codes = numbered(itertools.chain.from_iterable(map(measured, documents)))
    return Pieces(distinct, codes, np.array(lengths))


def words_of(X: Any) -> Pieces:
    """The words of a list of texts."""
    return as_pieces(map(tokenize, as_texts(X)))


def ones_at(columns: Indices, lengths: Indices, width: int) -> Samples:
    """A ``csr_array`` that adds 1 in each of the `columns`. Row i takes the next ``lengths[i]``."""
    starts = np.append(0, lengths.cumsum())
    if len(unused := np.flatnonzero(columns == NO_COLUMN)):
        columns, starts = np.delete(columns, unused), starts - unused.searchsorted(starts)
    # scikit-learn's solvers accept only 32-bit positions.
    position = np.int32 if max(starts[-1], width) < 2**31 else np.int64
    entries = np.ones(len(columns)), columns.astype(position), starts.astype(position)
    counts = lazy.sparse.csr_array(entries, shape=(len(lengths), width))
    counts.sum_duplicates()
    return counts
