"""A different feature map for each kind of column in a table."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple, Self

import numpy as np

from coursekit.core import lazy
from coursekit.core.arrays import Labels, Samples
from coursekit.core.base import Transformer, clone
from coursekit.core.errors import RowError
from coursekit.core.lazy import is_sparse
from coursekit.core.validation import (
    SPARSE_BELOW,
    as_samples,
    as_weights,
    check_columns,
    check_dense_size,
    check_fitted,
    column_names,
    known_columns,
    remember_columns,
)
from coursekit.core.wrapping import as_groups_to_pass_on, fit_and_transform
from coursekit.features.columns import as_cells, as_columns, name_of


class ColumnMap(NamedTuple):
    """A feature map (or "keep") and the positions of the columns that it is given."""

    feature_map: Any
    columns: list[int]


class ByColumn(Transformer):
    """Apply feature maps to different columns of a table, and set the results side by side.

    `maps` is a dictionary from a column (its name or position), or a tuple of columns, to a feature
    map. Of the other columns, those that hold only numbers go to `numbers` and the rest to
    `categories`. In place of a map, "keep" copies columns and "drop" leaves them out.

    The result holds the features from `maps`, then `numbers`, then `categories`. It is sparse if a
    map gives a sparse result and under a tenth of all entries at `fit` are non-zero.
    ``parts_`` holds, by name, each fitted copy of a map with the positions of its columns. The same
    names reach options: ``numbers__strategy``, or ``review__norm`` for the map of column "review".

    >>> from coursekit.features import Impute, OneHot
    >>> table = [[1.0, "red"], [None, "blue"], [3.0, "red"]]
    >>> ByColumn(numbers=Impute(), categories=OneHot()).fit_transform(table).tolist()
    [[1.0, 0.0, 1.0], [2.0, 1.0, 0.0], [3.0, 0.0, 1.0]]
    """

    _only_passes_groups_on = True

    def __init__(
        self, maps: Any = None, *, numbers: Any = "keep", categories: Any = "keep"
    ) -> None:
        self.maps = maps
        self.numbers = numbers
        self.categories = categories

    def fit(self, X: Any, y: Any = None, *, sample_weight: Any = None, groups: Any = None) -> Self:
        """Share out the columns, and fit a copy of each map to its own.

        `sample_weight` goes to each map that takes it, and `groups` to each that cuts folds.
        """
        self.fit_transform(X, y, sample_weight=sample_weight, groups=groups)
        return self

    def fit_transform(
        self, X: Any, y: Any = None, *, sample_weight: Any = None, groups: Any = None
    ) -> Samples:
        """`fit`, and then `transform` the same samples."""
        cells = _as_table(X)
        parts = self._share_out(X, cells)
        given = y, as_weights(sample_weight, len(cells)), as_groups_to_pass_on(self, groups, X)
        blocks = [_apply(name, part, X, cells, fit=given) for name, part in parts.items()]
        stored = sum(block.size for block in blocks)  # a sparse matrix counts only its non-zeros
        entries = len(cells) * sum(block.shape[1] for block in blocks)
        stays_sparse = stored < SPARSE_BELOW * entries
        result = _side_by_side(blocks, stays_sparse)
        self.parts_, self.sparse_output_ = parts, stays_sparse
        remember_columns(self, X)
        return result

    def transform(self, X: Any) -> Samples:
        """Shape (n, number of features from all maps together)."""
        check_fitted(self)
        used = {j for part in self.parts_.values() for j in part.columns}
        X = known_columns(self, X, unused=set(range(self.n_features_in_)) - used)
        cells = _as_table(X)
        check_columns(self, X)
        blocks = [_apply(name, part, X, cells) for name, part in self.parts_.items()]
        return _side_by_side(blocks, self.sparse_output_)

    def _share_out(self, X: Any, cells: Labels) -> dict[str, ColumnMap]:
        if not (self.maps is None or isinstance(self.maps, Mapping)):
            raise ValueError(
                f"maps={self.maps!r} was given, but a dictionary from columns to feature maps is "
                'needed, such as {"review": TfIdf(), ("city", "job"): OneHot()}.'
            )
        d = cells.shape[1]
        parts = {
            name: ColumnMap(
                dict(self.maps or {})[key], [_position(column, X, d) for column in _as_tuple(key)]
            )
            for name, key in self._keys().items()
        }
        rest = [j for j in range(d) if all(j not in part.columns for part in parts.values())]
        numeric = {j for j in rest if _holds_numbers(cells, j)}
        parts["numbers"] = ColumnMap(self.numbers, sorted(numeric))
        parts["categories"] = ColumnMap(self.categories, [j for j in rest if j not in numeric])
        for name, part in parts.items():
            _check_map(part.feature_map, name)
        used = {
            name: ColumnMap(clone(feature_map), columns)
            for name, (feature_map, columns) in parts.items()
            if columns and feature_map != "drop"
        }
        if not used:
            raise ValueError("ByColumn drops every column of X. At least one must be kept.")
        return used

    def _keys(self) -> dict[str, Any]:
        """The keys of `maps`, each under a name that no other option has."""
        keys: dict[str, Any] = {}
        for key in self.maps if isinstance(self.maps, Mapping) else ():
            name = "+".join(map(str, _as_tuple(key))).replace("__", "-").strip("_")
            while name in (*keys, "maps", "numbers", "categories"):
                name = f"column_{name}"
            keys[name] = key
        return keys

    def _parts(self) -> dict[str, Any]:
        named = {name: self.maps[key] for name, key in self._keys().items()}
        return super()._parts() | {k: v for k, v in named.items() if hasattr(v, "get_params")}

    def _set_option(self, name: str, value: Any) -> None:
        if name in self._keys():
            self.maps = {**self.maps, self._keys()[name]: value}
        else:
            super()._set_option(name, value)

    def _names_out(self, names: list[str]) -> list[str]:
        result = []
        for feature_map, columns in self.parts_.values():
            given = [names[j] for j in columns]
            made = given if feature_map == "keep" else feature_map.get_feature_names_out(given)
            # A word's name would not say which column it came from.
            words = feature_map != "keep" and not hasattr(feature_map, "n_features_in_")
            result += [f"{given[0]}: {name}" if words else name for name in made]
        return result


def _as_table(X: Any) -> Any:
    """X itself if its columns have types of their own, and otherwise its cells."""
    typed = hasattr(X, "iloc") or (type(X) is np.ndarray and X.dtype.kind in "biuf")
    return X if typed and X.ndim == 2 and X.size else as_cells(X)


def _as_tuple(key: Any) -> tuple[Any, ...]:
    return key if isinstance(key, tuple) else (key,)


def _position(column: Any, X: Any, d: int) -> int:
    names = column_names(X) or []
    places = {names.index(str(column))} if str(column) in names else set()
    if isinstance(column, Integral) and -d <= int(column) < d:
        places.add(int(column) % d)
    if len(places) > 1:
        raise ValueError(
            f"maps asks for column {column}, which is the name of one column and the position of "
            f"another. Write the name as a string: {str(column)!r}, or {names[int(column)]!r}."
        )
    if places:
        return places.pop()
    known = f"the columns {names}" if names else f"no names, only the positions 0 to {d - 1}"
    raise ValueError(f"maps asks for column {column!r}, but X has {known}.")


def _holds_numbers(table: Any, j: int) -> bool:
    is_frame = hasattr(table, "iloc")
    column = table.iloc[:, [j]] if is_frame else table[:, [j]]
    declared = column.dtypes.iloc[0] if is_frame else column.dtype
    if declared.kind in "biuf" or str(declared) == "category":
        return declared.kind in "biuf"
    if isinstance(np.asarray(column[:1])[0, 0], str):
        return False
    kinds = {type(value) for value in as_columns(column)[0].values if value is not None}
    return all(issubclass(kind, Real | np.bool_) for kind in kinds) if kinds else not is_frame


def _check_map(feature_map: Any, name: str) -> None:
    is_map = hasattr(feature_map, "fit_transform") and not isinstance(feature_map, type)
    if not is_map and feature_map not in ("keep", "drop"):
        raise ValueError(
            f"ByColumn was given {feature_map!r} for {name!r}, but a feature map such as OneHot() "
            '(with its brackets), "keep" or "drop" is needed.'
        )


def _apply(
    name: str, part: ColumnMap, X: Any, cells: Labels, *, fit: tuple[Any, Any, Any] | None = None
) -> Samples:
    """One part's features; `fit` holds y, weights and groups. An error names its columns."""
    feature_map, columns = part
    block: Any = X.iloc[:, columns] if hasattr(X, "iloc") else cells[:, columns]
    if hasattr(block, "iloc") and not column_names(X):  # or the positions would pass for names
        block = block.set_axis(range(len(columns)), axis=1)
    try:
        if feature_map != "keep":
            block = (
                fit_and_transform(feature_map, block, *fit) if fit else feature_map.transform(block)
            )
        # A column of nothing but gaps has no categories, and so gives no features.
        return block if np.shape(block)[1] == 0 else as_samples(block, allow_nan=True)
    except ValueError as error:
        listed = ", ".join(name_of(X, j) for j in columns)
        where = f"In ByColumn's part {name!r} (columns {listed}): "
        if isinstance(error, RowError):
            raise error.introduced(where) from None
        raise ValueError(f"{where}{error}") from None


def _side_by_side(blocks: list[Samples], stays_sparse: bool) -> Samples:
    if stays_sparse:
        return lazy.sparse.hstack([lazy.sparse.csr_array(block) for block in blocks], format="csr")
    shape = (blocks[0].shape[0], sum(block.shape[1] for block in blocks))
    check_dense_size(shape, "ByColumn's result", "Transform fewer rows at a time.")
    return np.hstack([block.toarray() if is_sparse(block) else block for block in blocks])
