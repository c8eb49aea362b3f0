"""Deal the samples into k folds. Each fold in turn is held out, and the others are trained on."""

import heapq
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from numbers import Number
from typing import Any, TypeAlias

import numpy as np

from coursekit.core.arrays import Indices, Labels
from coursekit.core.rows import count_rows
from coursekit.core.validation import (
    as_generator,
    as_labels,
    check_flag,
    check_groups_whole,
    check_integer,
    unique_labels,
)
from coursekit.selection.scoring import predicts_classes

Split: TypeAlias = tuple[Indices, Indices]
"""The rows to train on, and the rows to hold out."""


@dataclass(eq=False)
class Splitter:
    """What the splitters share. They differ in how they give each sample its fold."""

    n_splits: int = 5
    _: KW_ONLY
    shuffle: bool = True
    random_state: Any = 0

    def __post_init__(self) -> None:
        check_integer(self.n_splits, "n_splits", minimum=2)
        check_flag(self.shuffle, "shuffle")
        as_generator(self.random_state)

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Split]:
        """For each fold, the positions of the training rows and of the held-out rows."""
        n = count_rows(X)
        self._check_enough(n, "rows in X")
        if groups is not None and not isinstance(self, GroupKFold):
            warnings.warn(
                f"{type(self).__name__} ignores groups. Use GroupKFold to keep each in one fold.",
                stacklevel=2,
            )
        fold = self._folds(n, y, groups)
        return (
            (np.flatnonzero(fold != j), np.flatnonzero(fold == j)) for j in range(self.n_splits)
        )

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of folds."""
        return self.n_splits

    def _folds(self, n: int, y: Any, groups: Any) -> Indices:
        """The fold of each of the n samples."""
        raise NotImplementedError

    def _check_enough(self, count: int, what: str) -> None:
        if count < self.n_splits:
            raise ValueError(
                f"n_splits={self.n_splits} was given, but the number of {what} is {count}, and "
                f"each fold needs one sample or more. Use fewer folds, or more data."
            )


class KFold(Splitter):
    """k folds whose sizes differ by at most one. With ``shuffle=False`` they are runs of rows.

    >>> [test.tolist() for train, test in KFold(3, shuffle=False).split(range(7))]
    [[0, 1, 2], [3, 4], [5, 6]]
    """

    def _folds(self, n: int, y: Any, groups: Any) -> Indices:
        fold = np.sort(np.arange(n) % self.n_splits)
        return as_generator(self.random_state).permutation(fold) if self.shuffle else fold


class StratifiedKFold(Splitter):
    """k folds that share out each class evenly: its counts differ by at most one, as do the sizes.

    >>> y = list("aaaabb")
    >>> [test.tolist() for train, test in StratifiedKFold(2, shuffle=False).split(y, y)]
    [[0, 1, 4], [2, 3, 5]]
    """

    def _folds(self, n: int, y: Any, groups: Any) -> Indices:
        classes, codes = unique_labels(as_labels(y, n))
        counts = np.bincount(codes)
        if classes.dtype.kind == "f" and len(classes) > max(2, n / 2) and np.any(classes % 1):
            raise ValueError(
                "y looks like a continuous measurement, but stratified folds need classes. "
                "Cut the values into bands for a classifier, or use KFold for a regression."
            )
        self._check_enough(counts.max(), "rows in the largest class")
        if counts.min() < self.n_splits:
            warnings.warn(
                f"The class {classes.tolist()[counts.argmin()]!r} has {counts.min()} of the rows, "
                f"so some of the {self.n_splits} folds will have none of it.",
                stacklevel=3,
            )
        rng, fold, dealt = as_generator(self.random_state), np.empty(n, dtype=int), 0
        for k in dict.fromkeys(codes.tolist()):
            # Deal like cards, going on where the last class stopped, so that the sizes stay even.
            hand = np.sort((dealt + np.arange(counts[k])) % self.n_splits)
            fold[codes == k] = rng.permutation(hand) if self.shuffle else hand
            dealt += counts[k]
        return fold


class GroupKFold(Splitter):
    """k folds that never part a group, such as the samples of one patient.

    Each group in turn joins the fold that is smallest so far. They come in random order, or with
    ``shuffle=False`` largest first.

    >>> groups = ["p", "q", "p", "r"]
    >>> [test.tolist() for train, test in GroupKFold(2, shuffle=False).split(groups, None, groups)]
    [[0, 2], [1, 3]]
    """

    def _folds(self, n: int, y: Any, groups: Any) -> Indices:
        group = unique_labels(as_labels(groups, n, "groups"))[1]
        sizes = np.bincount(group)
        self._check_enough(len(sizes), "groups")
        order = np.argsort(sizes, kind="stable")[::-1]
        if self.shuffle:
            order = as_generator(self.random_state).permutation(len(sizes))
        fold_of_group = np.empty(len(sizes), dtype=int)
        folds = [(0, k) for k in range(self.n_splits)]  # a heap, with the smallest fold first
        for g, size in zip(order.tolist(), sizes[order].tolist(), strict=True):
            filled, k = folds[0]
            heapq.heapreplace(folds, (filled + size, k))
            fold_of_group[g] = k
        return fold_of_group[group]


def as_splits(
    cv: Any, estimator: Any, X: Any, y: Labels, groups: Any, scoring: Any = None
) -> list[Split]:
    """The splits that `cv` stands for: a number of folds, a splitter, or (train, test) pairs."""
    if isinstance(cv, Number):
        kind = StratifiedKFold if predicts_classes(estimator, y, scoring) else KFold
        cv = (kind if groups is None else GroupKFold)(check_integer(cv, "cv", minimum=2))
    if isinstance(cv, str | type) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise ValueError(
            f"cv={cv!r} was given, but a number of folds, a splitter such as KFold(5), "
            "or a list of (train, test) rows is needed."
        )
    pairs = list(cv.split(X, y, groups) if hasattr(cv, "split") else cv)
    if not pairs:
        raise ValueError("cv holds no splits. A generator is used up by one pass: make it a list.")
    splits = [_as_split(pair, j, len(y)) for j, pair in enumerate(pairs)]
    if groups is not None:
        check_groups_whole(splits, groups, len(y))
    return splits


def _as_split(pair: Any, j: int, n: int) -> Split:
    try:
        train, test = (np.arange(n)[np.asarray(rows)] for rows in pair)
    except (IndexError, TypeError, ValueError):
        train = test = np.arange(0)
    if any(rows.ndim != 1 or len(rows) == 0 for rows in (train, test)):
        raise ValueError(
            f"Split {j} of cv is not usable. It must be a pair (train, test) of lists of row "
            f"positions from 0 to {n - 1}, with neither of them empty."
        )
    return train, test
