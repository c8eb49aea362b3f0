"""Labels of any type, and the classes, signs and weights that they stand for."""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from coursekit.core.arrays import Indices, Labels, Signs
from coursekit.core.errors import RowError
from coursekit.core.validation.options import is_number
from coursekit.core.validation.samples import as_array, check_shape, is_missing

FEW_CLASSES = 50  # so many may each have one sample, as the letters of an alphabet might


def as_labels(y: Any, n_samples: int | None = None, name: str = "y") -> Labels:
    """y as an array of shape (n,), with none missing and each of the type that it was given in."""
    if n_samples == 0:
        check_shape((0,), "X")
    if y is None:
        raise ValueError(f"{name} is None, but one label for each sample is needed.")
    # NumPy would turn [1, "a"] into two strings, and a list of tuples into a table.
    if isinstance(y, list | tuple) and _needs_objects(set(map(type, y))):
        labels = np.fromiter(y, dtype=object, count=len(y))
    else:
        labels = as_array(y, name)
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1:
        raise ValueError(
            f"{name} has shape {labels.shape}, but a flat list with one label for each sample is "
            f"needed. If it is 1-of-K coded, use {name}.argmax(axis=1)."
        )
    if n_samples not in (None, len(labels)):
        raise ValueError(
            f"X has {n_samples} rows but {name} has {len(labels)} labels. "
            "Each row needs one label: select the same rows from both."
        )
    if len(labels) == 0:
        raise ValueError(f"{name} is empty. At least one label is needed.")
    if labels.dtype == object:
        _check_objects(labels.tolist(), name)
    elif labels.dtype.kind == "f" and not (usable := np.isfinite(labels)).all():
        raise _no_label(labels, int(usable.argmin()), name)
    return labels


def _check_objects(labels: list[Any], name: str) -> None:
    if unfit := {kind for kind in set(map(type, labels)) if not issubclass(kind, Hashable)}:
        row = next(i for i, label in enumerate(labels) if type(label) in unfit)
        raise RowError(
            f"{name} has a {type(labels[row]).__name__} in row ",
            row,
            ", but each sample needs a single label, such as a name or a number.",
        )
    if any(map(is_missing, set(labels))):
        raise _no_label(labels, list(map(is_missing, labels)).index(True), name)


def _no_label(labels: Any, row: int, name: str) -> RowError:
    return RowError(
        f"{name} has {labels[row]} in row ", row, ", which is not a label. Drop that row."
    )


def _needs_objects(types: set[type]) -> bool:
    is_text = {issubclass(kind, str) for kind in types}
    return len(is_text) > 1 or any(issubclass(kind, tuple) for kind in types)


def unique_labels(labels: Labels) -> tuple[Labels, Indices]:
    """The distinct labels in sorted order, and each label's position among them."""
    if labels.dtype == int and labels.ndim == 1 and len(labels):
        least = labels.min()
        if int(labels.max()) - int(least) < len(labels):  # counting is quicker than sorting
            present = np.bincount(shifted := labels - least) > 0
            return present.nonzero()[0] + least, (present.cumsum() - 1)[shifted]
    if labels.dtype != object:
        return np.unique(labels, return_inverse=True)
    distinct, codes = numbered(labels.tolist())
    try:
        order = sorted(range(len(distinct)), key=distinct.__getitem__)
    except TypeError:  # labels of mixed types have no order of their own
        order = sorted(range(len(distinct)), key=lambda k: repr(distinct[k]))
    return np.fromiter(distinct, dtype=object)[order], np.argsort(order)[codes]


def numbered(values: Iterable[Hashable]) -> tuple[list[Any], Indices]:
    """The distinct values in the order in which they come, and each value's position among them.

    Whatever has to be asked of many values can then be asked of the distinct ones alone.

    >>> numbered("abca")
    (['a', 'b', 'c'], array([0, 1, 2, 0]))
    """
    position: defaultdict[Hashable, int] = defaultdict(itertools.count().__next__)
    codes = np.fromiter(map(position.__getitem__, values), dtype=np.intp)
    return list(position), codes


def encode_classes(y: Any, n_samples: int) -> tuple[Labels, Indices]:
    """The K ≥ 2 classes in y, and for each sample its class as a number from 0 to K − 1."""
    classes, codes = unique_labels(as_labels(y, n_samples))
    if len(classes) < 2:
        raise ValueError(
            f"y holds only one class, {classes.tolist()[0]!r}. "
            "A classifier needs samples of at least two: check how the rows were selected."
        )
    if len(classes) > max(2, n_samples / 2) and any(is_number(k) and k % 1 for k in classes):
        raise ValueError(
            f"y has {len(classes)} different decimal values in {n_samples} rows, so it looks like "
            "a continuous measurement. A classifier needs classes: cut the values into bands."
        )
    many = len(classes) > max(FEW_CLASSES, n_samples / 2)
    if many and np.mean(np.bincount(codes) == 1) > 0.5:
        raise ValueError(
            f"y has {len(classes)} different values in {n_samples} rows, and most occur only once. "
            "Is the target an id, or a measurement? A classifier needs classes that repeat: choose "
            "another column, or cut the values into bands."
        )
    return classes, codes


def encode_signs(y: Any, n_samples: int, user: str) -> tuple[Labels, Signs]:
    """The two classes in y, and for each sample −1 (the first class) or +1 (the second)."""
    classes, codes = encode_classes(y, n_samples)
    check_two_classes(classes, user)
    return classes, 2.0 * codes - 1.0


def check_two_classes(classes: Labels, user: str) -> None:
    """Refuse more than two classes, on behalf of the model or function named `user`."""
    if len(classes) > 2:
        raise ValueError(
            f"y holds {len(classes)} classes, but {user} handles exactly two. "
            "Wrap a binary model in OneVsRest, or use SoftmaxRegression."
        )


def as_label_pair(y_true: Any, y_pred: Any) -> tuple[Labels, Labels]:
    truth, predicted = as_labels(y_true, name="y_true"), as_labels(y_pred, name="y_pred")
    if len(truth) != len(predicted):
        raise ValueError(
            f"y_true has {len(truth)} labels but y_pred has {len(predicted)}. "
            "Both must belong to the same samples."
        )
    if {_text_or_not(truth), _text_or_not(predicted)} == {"text", "not text"}:
        raise ValueError(
            f"y_true has labels like {truth.tolist()[0]!r} but y_pred has labels like "
            f"{predicted.tolist()[0]!r}, so none could match. Code both in the same way."
        )
    if predicted.dtype.kind == "f" and truth.dtype.kind in "biu" and np.any(predicted % 1):
        row = int(np.argmax(predicted % 1 != 0))
        raise RowError(
            f"y_pred has {predicted[row]:g} in row ",
            row,
            ", but the labels in y_true are whole numbers. "
            "Give the labels from predict, not scores or probabilities.",
        )
    return truth, predicted


def _text_or_not(labels: Labels) -> str:
    if labels.dtype != object:
        return "text" if labels.dtype.kind in "US" else "not text"
    kinds = {"text" if issubclass(kind, str) else "not text" for kind in set(map(type, labels))}
    return kinds.pop() if len(kinds) == 1 else "mixed"
