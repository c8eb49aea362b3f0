"""What all estimators share: scikit-learn's conventions, without scikit-learn.

The constructor only stores its options, `fit` learns and returns self, and whatever was learned
is kept in attributes whose names end in an underscore.
"""

import copy
import inspect
from collections.abc import Callable, Mapping, Sequence, Set
from functools import cache
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

import numpy as np
from scipy import sparse

from coursekit.arrays import Indices, Labels
from coursekit.metrics import accuracy
from coursekit.validation import check_fitted

Method = TypeVar("Method", bound=Callable[..., Any])


@cache
def _defaults(kind: type) -> dict[str, Any]:
    return {name: option.default for name, option in inspect.signature(kind).parameters.items()}


class Estimator:
    """Anything that learns from data."""

    n_features_in_: int

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's options; with `deep`, also those of wrapped estimators, as a__b."""
        params = {name: getattr(self, name) for name in _defaults(type(self))}  # type: ignore[arg-type]
        if deep:
            for name, part in self._parts().items():
                params[name] = part
                params |= {f"{name}__{key}": value for key, value in part.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Change options. ``estimator__C=10`` reaches into the part called ``estimator``."""
        # Outer options first, so that a part is replaced before its own options are set.
        for key in sorted(params, key=lambda key: key.count("__")):
            name, _, inner = key.partition("__")
            if inner and name in self._parts():
                self._parts()[name].set_params(**{inner: params[key]})
            elif not inner and name in self.get_params():
                self._set_option(name, params[key])
            else:
                raise ValueError(
                    f"{type(self).__name__} has no option {key!r}. "
                    f"Its options are: {', '.join(self.get_params()) or 'none'}."
                )
        return self

    def _parts(self) -> dict[str, Any]:
        """The estimators inside this one, by name."""
        options = self.get_params(deep=False)
        return {name: value for name, value in options.items() if _is_estimator(value)}

    def _set_option(self, name: str, value: Any) -> None:
        setattr(self, name, value)

    def _keep(self, learned: dict[str, Any]) -> None:
        """Replace all that an earlier fit learned, at once."""
        kept = {name: value for name, value in vars(self).items() if not name.endswith("_")}
        self.__dict__ = kept | learned

    def __repr__(self) -> str:
        defaults = _defaults(type(self))  # type: ignore[arg-type]
        changed = [
            f"{name}={value!r}"
            for name, value in self.get_params(deep=False).items()
            if repr(value) != repr(defaults[name])
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        """Describe this estimator to scikit-learn, which is the only caller."""
        from sklearn.utils import InputTags, Tags, TargetTags

        return Tags(
            estimator_type=None,
            target_tags=TargetTags(required=False),
            input_tags=InputTags(sparse=True),
        )


class Classifier(Estimator):
    """An estimator that gives each sample a score, or one score a class, and a label from that."""

    _estimator_type = "classifier"
    _binary_only = False
    classes_: Labels

    if TYPE_CHECKING:  # not at run time, for a classifier without scores must not seem to have any

        def decision_function(self, X: Any) -> np.ndarray:
            """Scores of shape (n,) for two classes, or (n, K) for more."""

    def predict(self, X: Any) -> Labels:
        """The class with the largest score. A tie goes to the class that is first in `classes_`."""
        return self._labels_for(self.decision_function(X))

    def _labels_for(self, scores: np.ndarray) -> Labels:
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(1)]

    def score(self, X: Any, y: Any) -> float:
        """The accuracy: the fraction of the samples X that get their label y."""
        return accuracy(y, self.predict(X))

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags

        tags = super().__sklearn_tags__()
        tags.estimator_type = "classifier"
        tags.target_tags.required = True
        tags.classifier_tags = ClassifierTags(multi_class=not self._binary_only)
        return tags


class Transformer(Estimator):
    """A feature map φ. `fit` learns whatever φ depends on, and `transform` applies it."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the map from the samples X. y is ignored."""
        raise NotImplementedError

    def transform(self, X: Any) -> Any:
        """φ(x) for each sample x, one a row."""
        raise NotImplementedError

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """`fit`, and then `transform` the same samples."""
        return self.fit(X, y).transform(X)

    def get_feature_names_out(self, input_features: Any = None) -> Labels:
        """One name for each column that `transform` returns."""
        check_fitted(self)
        return np.array(self._names_out(self._names_in(input_features)), dtype=object)

    def _names_in(self, given: Any) -> list[str]:
        width = getattr(self, "n_features_in_", None)  # texts and graphs have no columns
        if given is None:
            given = getattr(self, "feature_names_in_", [f"x{j}" for j in range(width or 0)])
        if width not in (None, len(given)):
            raise ValueError(f"input_features has {len(given)} names, but X had {width} columns.")
        return [str(name) for name in given]

    def _names_out(self, names: list[str]) -> list[str]:
        """The output's names, from the input's. By default a column keeps its name."""
        return names

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import TransformerTags

        tags = super().__sklearn_tags__()
        tags.transformer_tags = TransformerTags()
        return tags


def _is_estimator(value: Any) -> bool:
    return hasattr(value, "get_params") and not isinstance(value, type)


def estimator_type(estimator: Any) -> str | None:
    """Whether an estimator, ours or scikit-learn's, is a "classifier", a "regressor" or neither."""
    if isinstance(estimator, Estimator) or not hasattr(estimator, "__sklearn_tags__"):
        return getattr(estimator, "_estimator_type", None)
    return estimator.__sklearn_tags__().estimator_type


def is_classifier(estimator: Any) -> bool:
    """Whether an estimator predicts classes."""
    return estimator_type(estimator) == "classifier"


def check_estimator_like(value: Any, name: str, methods: tuple[str, ...] = ("fit",)) -> None:
    """Refuse anything but an estimator that has all the given methods."""
    if isinstance(value, type):
        raise ValueError(
            f"{name} is the class {value.__name__}, but an estimator is needed. "
            f"Add brackets: {value.__name__}()."
        )
    for method in (*methods, "get_params"):
        if not hasattr(value, method):
            raise ValueError(
                f"{name} is a {type(value).__name__}, which has no {method} method. "
                f"An estimator with {' and '.join(methods)} is needed."
            )


class _Delegated:
    def __init__(self, method: Callable[..., Any]) -> None:
        self.method = method

    def __get__(self, wrapper: Any, kind: type | None = None) -> Any:
        if wrapper is not None:
            getattr(wrapper._delegate, self.method.__name__)  # AttributeError if it has none
        return self.method.__get__(wrapper, kind)


def if_delegate_has_it(method: Method) -> Method:
    """Let a wrapper's method exist only if its ``_delegate`` has one of that name.

    Callers ask ``hasattr(model, "predict_proba")``, and a wrapper should give the true answer.
    """
    return cast(Method, _Delegated(method))


def clone(original: Any) -> Any:
    """A new, unfitted estimator with the same options. It works on scikit-learn's too."""
    if original is None or isinstance(original, str | int | float):
        return original
    if _is_estimator(original):
        if hasattr(original, "__sklearn_clone__"):
            return original.__sklearn_clone__()
        return type(original)(**clone(original.get_params(deep=False)))
    if type(original) is dict:
        return {key: clone(value) for key, value in original.items()}
    if type(original) in (list, tuple):
        return type(original)(clone(item) for item in original)
    return copy.deepcopy(original)


def attributes_of(model: Any, *names: str) -> dict[str, Any]:
    """Those of the named attributes that the model has."""
    return {name: getattr(model, name) for name in names if hasattr(model, name)}


def same_options(a: Any, b: Any) -> bool:
    """Whether two estimators, or two values of an option, are sure to behave alike."""
    if a is b or type(a) is not type(b):
        return a is b
    if _is_estimator(a) and not hasattr(a, "__sklearn_clone__"):  # that may keep what was learned
        return same_options(a.get_params(deep=False), b.get_params(deep=False))
    if isinstance(a, dict):
        return same_options(list(a.items()), list(b.items()))
    if isinstance(a, list | tuple):
        return len(a) == len(b) and all(map(same_options, a, b))
    return isinstance(a, str | int | float | np.generic | np.ndarray) and np.array_equal(a, b)


def first_twins(values: Sequence[Any]) -> list[int]:
    """For each value, the position of the first one that has the `same_options`."""
    distinct: list[int] = []
    twins = []
    for i, value in enumerate(values):
        twins.append(next((j for j in distinct if same_options(value, values[j])), i))
        if twins[-1] == i:
            distinct.append(i)
    return twins


def count_rows(X: Any) -> int:
    """The number of samples in an array, sparse matrix, DataFrame or list."""
    if sparse.issparse(X):
        return int(X.shape[0])
    single = isinstance(X, str | Mapping | Set) or getattr(X, "shape", None) == ()
    if single or not (hasattr(X, "__len__") or hasattr(X, "__array__")):
        raise ValueError(f"X is a {type(X).__name__}, but a table or a list of samples is needed.")
    return len(X) if hasattr(X, "__len__") else len(np.asarray(X))


def take_rows(X: Any, rows: Indices) -> Any:
    """The given rows of X, by position, in the same kind of container."""
    if hasattr(X, "iloc"):
        return X.iloc[rows]
    if sparse.issparse(X):
        return X.tocsr()[rows]
    return [X[i] for i in rows] if isinstance(X, list | tuple) else np.asarray(X)[rows]
