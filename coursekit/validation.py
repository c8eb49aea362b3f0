"""Turn what a user gives into what the algorithms need, or say what is wrong with it.

Every message says what was given, what is needed and what to try. Rows and columns count from 0.
"""

import math
from collections.abc import Collection, Hashable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from scipy import sparse

from coursekit.arrays import Indices, Labels, Matrix, Samples, Signs, Vector

MAX_DENSE_BYTES = 2e9  # what a modest laptop can spare for one array


def as_samples(X: Any, name: str = "X", *, allow_nan: bool = False) -> Samples:
    """X as finite float64 of shape (n, d). Sparse input gives a ``csr_array``.

    A dense result is read-only, since it may share memory with the caller's array.
    """
    table = X if sparse.issparse(X) else _as_array(X, name)
    if table.shape == ():
        raise ValueError(
            f"{name} is a {type(X).__name__}, but a table of shape (samples, features) is needed: "
            "an array, a DataFrame or a list of rows. A data set keeps its table in data.X."
        )
    _check_shape(table.shape, name)
    if table.dtype.kind in "cMm":
        kind = "complex numbers" if table.dtype.kind == "c" else "dates or times"
        raise ValueError(f"{name} holds {kind}, but real numbers are needed. Convert them first.")
    if sparse.issparse(table):
        table = sparse.csr_array(table, dtype=np.float64, copy=True)
        table.sum_duplicates()
    else:
        table = _as_floats(table, name, column_names(X)).view()
        table.flags.writeable = False
    _check_finite(table, name, column_names(X), allow_nan)
    return table


def as_matrix(X: Any, name: str = "X", *, allow_nan: bool = False) -> Matrix:
    """Like `as_samples`, for a method that needs a dense array."""
    X = as_samples(X, name, allow_nan=allow_nan)
    if sparse.issparse(X):
        check_dense_size(X.shape, f"A dense copy of {name}", "Use fewer columns.")
        return X.toarray()
    return X


def as_vector(values: Any, name: str, length: int | None = None) -> Vector:
    """`values` as finite float64 of shape (length,). A single column is accepted too."""
    array = _as_array(values, name)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1 or length not in (None, len(array)):
        needed = "a flat list of numbers" if length is None else f"shape ({length},)"
        raise ValueError(f"{name} has shape {array.shape}, but {needed} is needed.")
    return as_matrix(array[:, None], name)[:, 0]


def column_names(X: Any) -> list[str] | None:
    """The names of a DataFrame's columns, or None if X has none."""
    names = list(getattr(X, "columns", []))
    return names if names and all(isinstance(name, str) for name in names) else None


def is_missing(value: Any) -> bool:
    """Whether one cell is None, NaN, or pandas' NA or NaT."""
    same = value == value
    return value is None or not (isinstance(same, bool | np.bool_) and same)


def _as_array(values: Any, name: str) -> np.ndarray:
    if np.ma.is_masked(values):  # asarray would bring hidden values back; tolist gives None
        return np.array(values.tolist(), dtype=object)
    try:
        return np.asarray(values)
    except ValueError:
        lengths = [len(row) if hasattr(row, "__len__") else 1 for row in values]
        row = next((i for i, length in enumerate(lengths) if length != lengths[0]), 0)
        raise ValueError(
            f"Row {row} of {name} has {lengths[row]} entries and row 0 has {lengths[0]}. "
            "Every row needs the same number of entries, each a single number."
        ) from None


def _check_shape(shape: tuple[int, ...], name: str) -> None:
    if shape[:1] == (0,):
        raise ValueError(f"{name} has no rows. At least one sample is needed.")
    if len(shape) != 2:
        advice = (
            f" Use np.reshape({name}, (-1, 1)) for one feature, or [{name}] for one sample. "
            "Texts and graphs need a map from coursekit.features first."
        )
        raise ValueError(
            f"{name} has shape {shape}, but a table of shape (samples, features) is needed."
            + (advice if len(shape) == 1 else "")
        )
    if shape[1] == 0:
        raise ValueError(f"{name} has no columns. At least one feature is needed.")


def _place(row: int, column: int, names: list[str] | None) -> str:
    return f"row {row}, column {repr(names[column]) if names else column}"


def _as_floats(table: np.ndarray, name: str, names: list[str] | None) -> Matrix:
    if table.dtype.kind in "biuf":
        return table.astype(np.float64, copy=False)
    numbers = np.empty(table.shape)
    for (row, column), value in np.ndenumerate(table.astype(object)):
        try:
            numbers[row, column] = np.nan if is_missing(value) else float(value)
        except OverflowError:  # an integer beyond the largest float
            numbers[row, column] = np.inf
        except (TypeError, ValueError):
            raise ValueError(
                f"{name} has {value!r} in {_place(row, column, names)}, but a number is needed. "
                "Code categories with OneHot or Ordinal from coursekit.features."
            ) from None
    return numbers


def _check_finite(X: Samples, name: str, names: list[str] | None, allow_nan: bool) -> None:
    values = X.data if sparse.issparse(X) else X
    usable = ~np.isinf(values) if allow_nan else np.isfinite(values)
    if usable.all():
        return
    first = int(usable.argmin())
    row, column = (
        (np.searchsorted(X.indptr, first, side="right") - 1, X.indices[first])
        if sparse.issparse(X)
        else divmod(first, X.shape[1])
    )
    found, advice = (
        ("a missing value (NaN)", "Drop that row, or fill the gap with coursekit.features.Impute.")
        if np.isnan(X[row, column])
        else ("an infinite value (inf)", "Look for a division by zero or an overflow.")
    )
    raise ValueError(
        f"{name} has {found} in {_place(int(row), column, names)}, "
        f"but finite numbers are needed. {advice}"
    )


def as_labels(y: Any, n_samples: int | None = None, name: str = "y") -> Labels:
    """y as an array of shape (n,), with none missing and each of the type that it was given in."""
    if n_samples == 0:
        _check_shape((0,), "X")
    if y is None:
        raise ValueError(f"{name} is None, but one label for each sample is needed.")
    # NumPy would turn [1, "a"] into two strings, and a list of tuples into a table.
    if isinstance(y, list | tuple) and _needs_objects({type(label) for label in y}):
        labels = np.fromiter(y, dtype=object, count=len(y))
    else:
        labels = _as_array(y, name)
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
    for row, label in enumerate(labels if labels.dtype == object else ()):
        if not isinstance(label, Hashable):
            raise ValueError(
                f"{name} has a {type(label).__name__} in row {row}, but each sample needs a "
                "single label, such as a name or a number."
            )
    if labels.dtype.kind in "fO":
        bad = ~np.isfinite(labels) if labels.dtype.kind == "f" else list(map(is_missing, labels))
        if np.any(bad):
            row = int(np.argmax(bad))
            raise ValueError(
                f"{name} has {labels[row]} in row {row}, which is not a label. Drop that row."
            )
    return labels


def _needs_objects(types: set[type]) -> bool:
    is_text = {issubclass(kind, str) for kind in types}
    return len(is_text) > 1 or any(issubclass(kind, tuple) for kind in types)


def unique_labels(labels: Labels) -> tuple[Labels, Indices]:
    """The distinct labels in sorted order, and each label's position among them."""
    if labels.dtype != object:
        return np.unique(labels, return_inverse=True)
    distinct = list(dict.fromkeys(labels))
    try:
        distinct = sorted(distinct)
    except TypeError:  # labels of mixed types have no order of their own
        distinct = sorted(distinct, key=repr)
    position = {label: k for k, label in enumerate(distinct)}
    classes = np.fromiter(distinct, dtype=object, count=len(distinct))
    return classes, np.array([position[label] for label in labels])


def encode_classes(y: Any, n_samples: int) -> tuple[Labels, Indices]:
    """The K ≥ 2 classes in y, and for each sample its class as a number from 0 to K − 1."""
    classes, codes = unique_labels(as_labels(y, n_samples))
    if len(classes) < 2:
        raise ValueError(
            f"y holds only one class, {classes.tolist()[0]!r}. "
            "A classifier needs samples of at least two: check how the rows were selected."
        )
    if len(classes) > max(2, n_samples / 2) and any(_is_number(k) and k % 1 for k in classes):
        raise ValueError(
            f"y has {len(classes)} different decimal values in {n_samples} rows, so it looks like "
            "a continuous measurement. A classifier needs classes: cut the values into bands."
        )
    return classes, codes


def encode_signs(y: Any, n_samples: int, user: str) -> tuple[Labels, Signs]:
    """The two classes in y, and for each sample −1 (the first class) or +1 (the second)."""
    classes, codes = encode_classes(y, n_samples)
    if len(classes) > 2:
        raise ValueError(
            f"y holds {len(classes)} classes, but {user} handles exactly two. "
            "Wrap a binary model in OneVsRest, or use SoftmaxRegression."
        )
    return classes, 2.0 * codes - 1.0


def class_weights(class_weight: Any, classes: Labels, codes: Indices) -> Vector:
    """One weight for each sample, from None, "balanced" (n / (K nₖ)) or {label: weight}."""
    if class_weight is None:
        return np.ones(len(codes))
    if isinstance(class_weight, str) and class_weight == "balanced":
        return (len(codes) / (len(classes) * np.bincount(codes)))[codes]
    if not isinstance(class_weight, Mapping):
        raise ValueError(
            f'class_weight={class_weight!r} is not known. Use None, "balanced", '
            "or a dictionary from label to weight."
        )
    known = classes.tolist()
    for label, weight in class_weight.items():
        if label not in known:
            raise ValueError(f"class_weight names {label!r}, but the classes in y are {known}.")
        check_positive(weight, f"class_weight[{label!r}]")
    return np.array([float(class_weight.get(label, 1)) for label in known])[codes]


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def check_number(value: Any, name: str) -> float:
    """`value` as a finite float."""
    if not (_is_number(value) and math.isfinite(value)):
        raise ValueError(f"{name}={value!r} was given, but a finite number is needed.")
    return float(value)


def check_positive(
    value: Any, name: str, *, allow_inf: bool = False, allow_zero: bool = False
) -> float:
    """`value` as a float above 0."""
    in_range = _is_number(value) and (value >= 0 if allow_zero else value > 0)
    if not in_range or (math.isinf(value) and not allow_inf):
        needed = (
            f"a {'' if allow_inf else 'finite '}number {'from 0 up' if allow_zero else 'above 0'}"
        )
        raise ValueError(f"{name}={value!r} was given, but {needed} is needed.")
    return float(value)


def check_integer(value: Any, name: str, minimum: int = 1) -> int:
    """`value` as an int of at least `minimum`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(
            f"{name}={value!r} was given, but a whole number of at least {minimum} is needed."
        )
    return int(value)


def check_choice(value: Any, name: str, choices: Collection[Any]) -> None:
    """Refuse an option that is not among `choices`."""
    comparable = isinstance(value, Hashable) and (value is None or not is_missing(value))
    if not comparable or value not in list(choices):
        known = ", ".join(map(repr, choices))
        raise ValueError(f"{name}={value!r} is not known. Choose one of {known}.")


def check_flag(value: Any, name: str) -> bool:
    """`value` as a bool. Anything else is refused, because the text "False" counts as true."""
    check_choice(value, name, (True, False))
    return bool(value)


def as_generator(random_state: Any) -> np.random.Generator:
    """A source of random numbers from a seed, a NumPy generator, or None for a fresh seed."""
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError):
        raise ValueError(
            f"random_state={random_state!r} was given, but a whole number from 0 up, "
            "a NumPy Generator or None is needed."
        ) from None


def check_dense_size(shape: tuple[int, ...], what: str, advice: str) -> None:
    """Refuse a float64 array above the limit, before any of it is allocated."""
    size = 8 * math.prod(map(int, shape))
    if size > MAX_DENSE_BYTES:
        raise ValueError(
            f"{what} would have shape {tuple(map(int, shape))} and take {size / 10**9:,.1f} GB, "
            f"above the limit of {MAX_DENSE_BYTES / 1e9:g} GB. {advice}"
        )


def check_fitted(estimator: Any) -> None:
    """Refuse to use an estimator that has learned nothing yet."""
    if not any(name.endswith("_") and not name.startswith("_") for name in vars(estimator)):
        raise ValueError(
            f"This {type(estimator).__name__} is not fitted yet. Call its fit method first."
        )


def remember_columns(estimator: Any, X: Any) -> None:
    """Record the width and any column names of the table X. Call it when `fit` has succeeded."""
    estimator.n_features_in_ = _width(X)
    vars(estimator).pop("feature_names_in_", None)
    if names := column_names(X):
        estimator.feature_names_in_ = np.array(names, dtype=object)


def check_columns(estimator: Any, X: Any) -> None:
    """Refuse a table X whose columns are not those that `remember_columns` recorded."""
    model = type(estimator).__name__
    if _width(X) != estimator.n_features_in_:
        raise ValueError(
            f"X has {_width(X)} columns, but {model} was fitted on {estimator.n_features_in_}. "
            "Give it the same features, through the same feature maps, as in fit."
        )
    expected = getattr(estimator, "feature_names_in_", [])
    for column, (given, known) in enumerate(zip(column_names(X) or [], expected, strict=False)):
        if given != known:
            raise ValueError(
                f"Column {column} of X is {given!r}, but {model} was fitted with {known!r} there. "
                "Give it the same columns in the same order."
            )


def _width(X: Any) -> int:
    return int((X if hasattr(X, "shape") else np.asarray(X, dtype=object)).shape[1])


def as_new_samples(estimator: Any, X: Any, *, dense: bool = False) -> Samples:
    """X for `predict` or `transform`: the estimator is fitted, and X has the columns it knows."""
    check_fitted(estimator)
    samples = as_matrix(X) if dense else as_samples(X)
    check_columns(estimator, X)
    return samples
